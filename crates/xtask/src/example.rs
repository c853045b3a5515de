//! Builds the programs in examples/firmware, and reads what they say.

use std::fs;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use defmt_decoder::{DecodeError, Table};

use crate::cargo::{Build, OptLevel};
use crate::cpu::Cpu;
use crate::elf::Elf;
use crate::emulator::Emulator;

/// The arguments that connect the board's UART to QEMU's standard input and output.
pub const UART: [&str; 2] = ["-serial", "stdio"];

pub struct Example {
    cpu: Cpu,
    elf: Elf,
}

impl Example {
    pub fn build(program: &str, cpu: Cpu) -> Result<Self> {
        let elf = Build::new("examples/firmware", program, cpu, OptLevel::Speed).env("DEFMT_LOG", "info").run()?;
        Ok(Self { cpu, elf: Elf::read(&elf)? })
    }

    pub fn emulator(&self) -> Emulator {
        Emulator::new(self.cpu, &self.elf.path)
    }

    /// An emulator with the board's two partitions filled.
    pub fn emulator_with(&self, vocab: &[u8], data: &[u8]) -> Result<Emulator> {
        let address = |symbol| self.elf.symbol(symbol).map(|symbol| symbol.address);
        self.emulator().load(address("_vocab_partition")?, vocab)?.load(address("_data_partition")?, data)
    }

    /// Runs the program, and returns the messages of its log.
    pub fn log(&self, emulator: &Emulator) -> Result<Vec<String>> {
        let (output, mut messages) = (emulator.finish(&emulator.command().stdin_null())?, Vec::new());
        decode_log(&self.elf.path, &output.stdout[..], |message| messages.push(message))?;
        emulator.check(&output).with_context(|| format!("after logging {:?}", messages.last()))?;
        Ok(messages)
    }
}

/// Runs the program with `input` on its UART, and returns what it sent there.
pub fn converse(emulator: Emulator, input: &[u8]) -> Result<String> {
    let emulator = emulator.args(UART);
    let output = emulator.finish(&emulator.command().stdin_bytes(input))?;
    emulator.check(&output)?;
    Ok(String::from_utf8(output.stdout)?)
}

/// Calls `each` with the messages in a defmt log as they arrive.
pub fn decode_log(elf: &Path, mut log: impl Read, mut each: impl FnMut(String)) -> Result<()> {
    let table = Table::parse(&fs::read(elf)?)?.with_context(|| format!("{} does not use defmt", elf.display()))?;
    let (mut decoder, mut buffer) = (table.new_stream_decoder(), [0; 1024]);
    loop {
        match decoder.decode() {
            Ok(frame) => each(frame.display_message().to_string()),
            Err(DecodeError::UnexpectedEof) => match log.read(&mut buffer)? {
                0 => return Ok(()),
                len => decoder.received(&buffer[..len]),
            },
            Err(error) => return Err(error).context("cannot decode the defmt log"),
        }
    }
}

//! Runs firmware under QEMU.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::Path;
use std::process::Output;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use tempfile::NamedTempFile;

use crate::cpu::Cpu;

const TIME_LIMIT: Duration = Duration::from_secs(300);
const COMMON_ARGS: &str =
    "-display none -monitor none -icount shift=0,sleep=off -semihosting-config enable=on,target=native";

/// One run of a program, in which each instruction takes a nanosecond of the board's time.
pub struct Emulator {
    cpu: Cpu,
    program: &'static str,
    args: Vec<String>,
    loaded: Vec<NamedTempFile>,
}

impl Emulator {
    pub fn new(cpu: Cpu, elf: &Path) -> Self {
        let (program, machine) = match cpu {
            Cpu::M0 => ("qemu-system-arm", "-M microbit -global nrf51-soc.flash-size=0x1400000"),
            Cpu::M3 => ("qemu-system-arm", "-M mps2-an385"),
            Cpu::M4f => ("qemu-system-arm", "-M mps2-an386"),
            Cpu::Rv32 => ("qemu-system-riscv32", "-M virt -bios none"),
        };
        let emulator = Self { cpu, program, args: Vec::new(), loaded: Vec::new() };
        emulator.args(machine.split(' ').chain(COMMON_ARGS.split(' '))).args(["-kernel", &elf.to_string_lossy()])
    }

    pub fn args<'a>(mut self, args: impl IntoIterator<Item = &'a str>) -> Self {
        self.args.extend(args.into_iter().map(String::from));
        self
    }

    /// Puts `bytes` in the board's memory before the program starts.
    pub fn load(mut self, address: u64, bytes: &[u8]) -> Result<Self> {
        let mut file = NamedTempFile::new()?;
        file.write_all(bytes)?;
        // QEMU reads a doubled comma as a comma.
        let path = file.path().to_string_lossy().replace(',', ",,");
        self.loaded.push(file);
        Ok(self.args(["-device", &format!("loader,file={path},addr={address:#x},force-raw=on")]))
    }

    /// The command, for callers that connect its input and output themselves. It needs `self` to live on.
    pub fn command(&self) -> duct::Expression {
        duct::cmd(self.program, &self.args).unchecked()
    }

    /// Adds how to install QEMU to an error from starting it.
    pub fn explain(&self, error: io::Error) -> anyhow::Error {
        match error.kind() {
            ErrorKind::NotFound => anyhow!(
                "{} is missing: run `apt install qemu-system-arm qemu-system-misc` or `brew install qemu`",
                self.program
            ),
            _ => anyhow!("cannot start {}: {error}", self.program),
        }
    }

    /// Runs `command` to its end, however that comes about.
    pub fn finish(&self, command: &duct::Expression) -> Result<Output> {
        let running = command.stdout_capture().stderr_capture().start().map_err(|error| self.explain(error))?;
        if running.wait_timeout(TIME_LIMIT)?.is_none() {
            running.kill()?;
            bail!("the firmware on {} was still running after {TIME_LIMIT:?}", self.cpu);
        }
        Ok(running.into_output()?)
    }

    /// Fails unless the program ended well.
    pub fn check(&self, output: &Output) -> Result<()> {
        let cause = match output.status.code() {
            Some(101) => "a panic".into(),
            Some(102) => "a processor fault".into(),
            _ => output.status.to_string(),
        };
        let messages = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "the firmware on {} ended with {cause}\n{messages}", self.cpu);
        Ok(())
    }

    /// Runs the program, which must end well, and returns what it wrote through semihosting.
    pub fn output(&self) -> Result<Vec<u8>> {
        let output = self.finish(&self.command().stdin_null())?;
        self.check(&output)?;
        Ok(output.stdout)
    }

    /// Runs the program, and calls `each` with the address of every instruction.
    pub fn trace(self, mut each: impl FnMut(u64)) -> Result<()> {
        let emulator = self.args(["-singlestep", "-d", "exec,nochain"]);
        let log = emulator.command().stdin_null().stdout_null().stdout_stderr_swap().reader();
        let (log, mut messages) = (log.map_err(|error| emulator.explain(error))?, Vec::new());
        for line in BufReader::new(&log).lines() {
            let line = line?;
            // It reads "Trace 0: 0x7f3c44000100 [00800400/000001c4/00000110/ff020201] Reset".
            match line.strip_prefix("Trace").and_then(|line| line.split('/').nth(1)) {
                Some(address) => each(u64::from_str_radix(address, 16)?),
                None => messages = line.into_bytes(),
            }
        }
        emulator.check(&Output { stderr: messages, ..ended(&log)?.clone() })
    }
}

/// How a command ended, once all its output has been read.
pub fn ended(reader: &duct::ReaderHandle) -> Result<&Output> {
    reader.try_wait()?.context("QEMU closed its output and kept running")
}

//! `cargo xtask run`: the runner behind `cargo run` in examples/firmware.

use std::path::PathBuf;

use anyhow::Result;

use crate::cpu::Cpu;
use crate::emulator::{self, Emulator};
use crate::example;

#[derive(clap::Args)]
pub struct Args {
    /// The firmware
    elf: PathBuf,
    /// The processor that it was built for
    #[arg(long)]
    cpu: Cpu,
    /// Connect the terminal to the board's UART, and not to the defmt log
    #[arg(long)]
    uart: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let emulator = Emulator::new(args.cpu, &args.elf);
    if args.uart {
        let emulator = emulator.args(example::UART);
        return emulator.check(&emulator.command().run().map_err(|error| emulator.explain(error))?);
    }
    let log = emulator.command().stdin_null().reader().map_err(|error| emulator.explain(error))?;
    example::decode_log(&args.elf, &log, |message| println!("{message}"))?;
    emulator.check(emulator::ended(&log)?)
}

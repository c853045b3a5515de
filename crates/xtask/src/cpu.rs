//! The processors that firmware runs on.

use std::fmt::{self, Display, Formatter};

use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, Eq, Hash, ValueEnum)]
pub enum Cpu {
    /// Cortex-M0
    M0,
    /// Cortex-M3
    M3,
    /// Cortex-M4F
    M4f,
    /// RV32IMC
    Rv32,
}

impl Cpu {
    /// The Cortex-M4F runs integer code much as the Cortex-M3 does.
    pub const MEASURED: [Self; 3] = [Self::M3, Self::M0, Self::Rv32];

    /// Rust's name for it.
    pub fn target(self) -> &'static str {
        match self {
            Self::M0 => "thumbv6m-none-eabi",
            Self::M3 => "thumbv7m-none-eabi",
            Self::M4f => "thumbv7em-none-eabihf",
            Self::Rv32 => "riscv32imc-unknown-none-elf",
        }
    }
}

impl Display for Cpu {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::M0 => "Cortex-M0",
            Self::M3 => "Cortex-M3",
            Self::M4f => "Cortex-M4F",
            Self::Rv32 => "RV32IMC",
        })
    }
}

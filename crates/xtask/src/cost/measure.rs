//! Builds the measuring firmware for a vocabulary, and compares it with an empty one.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::job::{self, Case, Delivery};
use super::work::Work;
use crate::cargo::{Build, OptLevel};
use crate::cpu::Cpu;
use crate::elf::Elf;
use crate::host::{Compiled, Source};

pub const HARNESS: &str = "crates/xtask/harness";

#[derive(Clone, Serialize, Deserialize)]
pub struct Cost {
    pub instructions_per_byte: f64,
    pub startup_instructions: u64,
    pub table_bytes: u64,
    pub code_bytes: u64,
    pub ram_bytes: u64,
    pub heap_bytes: u64,
    pub text_bytes: u64,
    pub ids_match: bool,
    /// Counted from one among the lines that are not empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_wrong_line: Option<usize>,
}

impl Cost {
    /// Figures for wrong answers mean nothing.
    pub fn checked(self) -> Result<Self> {
        match self.first_wrong_line {
            Some(line) => bail!("the firmware gave an error, or not the host's answer, for non-empty line {line}"),
            None => Ok(self),
        }
    }
}

/// A vocabulary that is ready to be built into firmware.
pub struct Subject {
    pub compiled: Compiled,
    out_dir: PathBuf,
    is_phf: bool,
}

impl Subject {
    /// Its files go in a folder called `name`.
    pub fn new(source: &Source, name: &str) -> Result<Self> {
        let (compiled, out_dir) = source.embed(name)?;
        Ok(Self { compiled, out_dir, is_phf: source.phf })
    }

    /// Gives `build` this vocabulary as its module `vocab`.
    pub fn embed_in(&self, build: Build) -> Build {
        build.env("OUT_DIR", &self.out_dir)
    }

    fn build_program(&self, program: &str, cpu: Cpu, opt_level: OptLevel) -> Result<Firmware> {
        let built = self.embed_in(harness(HARNESS, program, cpu, opt_level)).run()?;
        let kept = self.out_dir.join(format!("{program}-{}.elf", cpu.target()));
        fs::copy(built, &kept)?;
        Firmware::new(&kept, cpu, opt_level)
    }

    /// Firmware for [`Work::Encode`] that holds the whole `.ftk` file, of byte-level BPE, and loads it at start-up.
    pub fn build_loading(&self, cpu: Cpu, opt_level: OptLevel) -> Result<Firmware> {
        fs::write(self.out_dir.join("vocab.ftk"), &self.compiled.0)?;
        let mut firmware = self.build_program("encode_loaded", cpu, opt_level)?;
        firmware.set_tables(self.compiled.0.len() as u64, self.compiled.0.len() as u64);
        Ok(firmware)
    }

    pub fn build(&self, work: Work, cpu: Cpu, opt_level: OptLevel) -> Result<Firmware> {
        let mut firmware = self.build_program(work.program(), cpu, opt_level)?;
        let symbols = ["vocab::ENCODING", "vocab::DECODING"].map(|name| firmware.elf.symbol(name));
        let embedded = symbols.into_iter().flatten().map(|symbol| symbol.size).sum();
        if self.is_phf && work != Work::Load {
            firmware.set_tables(firmware.added_constant_bytes(), firmware.added_constant_bytes());
        } else {
            ensure!(embedded > 0 || work == Work::Load, "{} has no symbol for its tables", firmware.elf.path.display());
            firmware.set_tables(self.compiled.0.len() as u64, embedded);
        }
        Ok(firmware)
    }
}

/// A build of a program that uses the harness.
pub fn harness(package: &str, program: &str, cpu: Cpu, opt_level: OptLevel) -> Build {
    Build::new(package, program, cpu, opt_level).link_arg("-Tlink.x")
}

pub struct Firmware {
    pub cpu: Cpu,
    pub elf: Elf,
    pub empty: Elf,
    table_bytes: u64,
    linked_table_bytes: u64,
}

impl Firmware {
    pub fn new(elf: &Path, cpu: Cpu, opt_level: OptLevel) -> Result<Self> {
        let built = harness(HARNESS, "empty", cpu, opt_level).run()?;
        let kept = built.with_extension(if opt_level == OptLevel::Size { "s.elf" } else { "3.elf" });
        fs::copy(built, &kept)?;
        let empty = Elf::read(&kept)?;
        let is_routine =
            |name: &str| name.starts_with("__aeabi_") || name.starts_with("mem") || name.contains("builtins::");
        if let Some(routine) = empty.symbols.iter().find(|symbol| symbol.is_function && is_routine(&symbol.name)) {
            bail!("the empty firmware links {}, which would then be missing from code sizes", routine.name);
        }
        Ok(Self { cpu, elf: Elf::read(elf)?, empty, table_bytes: 0, linked_table_bytes: 0 })
    }

    /// The only measure of a `phf` set, which is many unnamed constants.
    pub fn added_constant_bytes(&self) -> u64 {
        self.elf.constant_bytes - self.empty.constant_bytes
    }

    /// Says how large the tables are, and how much of that the linker kept. The rest is code.
    pub fn set_tables(&mut self, all: u64, linked: u64) {
        (self.table_bytes, self.linked_table_bytes) = (all, linked);
    }

    pub fn measure(&self, cases: &[Case], delivery: Delivery) -> Result<Cost> {
        let full = job::run(self.cpu, &self.elf.path, cases, delivery)?;
        let empty = job::run(self.cpu, &self.empty.path, cases, delivery)?;
        let text_bytes = cases.iter().map(|case| case.weight as u64).sum();
        let instructions = full.instructions.saturating_sub(empty.instructions);
        Ok(Cost {
            instructions_per_byte: (100.0 * instructions as f64 / text_bytes as f64).round() / 100.0,
            startup_instructions: full.startup_instructions.saturating_sub(empty.startup_instructions),
            table_bytes: self.table_bytes,
            code_bytes: self.elf.flash_bytes() - self.empty.flash_bytes() - self.linked_table_bytes,
            ram_bytes: full.stack_bytes + self.elf.static_ram_bytes() - self.empty.static_ram_bytes(),
            heap_bytes: full.heap_bytes,
            text_bytes,
            ids_match: full.first_wrong.is_none(),
            first_wrong_line: full.first_wrong.map(|index| index + 1),
        })
    }
}

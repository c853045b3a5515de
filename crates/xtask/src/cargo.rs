//! Builds firmware.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::command::RUSTFLAGS;
use crate::cpu::Cpu;
use crate::paths;

#[derive(Clone, Copy, PartialEq, Eq, Hash, ValueEnum)]
pub enum OptLevel {
    #[value(name = "3")]
    Speed,
    #[value(name = "s")]
    Size,
}

/// Fails, saying how to install it, if Rust lacks `target`.
pub fn require_target(target: &str) -> Result<()> {
    let libraries = duct::cmd!("rustc", "--print", "target-libdir", "--target", target).read()?;
    ensure!(Path::new(&libraries).is_dir(), "the target {target} is missing: run `rustup target add {target}`");
    Ok(())
}

/// Keeps other xtask processes from replacing this one's files, until it ends.
pub fn lock_firmware_target() -> Result<()> {
    static LOCK: OnceLock<File> = OnceLock::new();
    if LOCK.get().is_none() {
        fs::create_dir_all(paths::firmware_target())?;
        let file = File::create(paths::firmware_target().join("xtask.lock"))?;
        file.lock()?;
        LOCK.get_or_init(|| file);
    }
    Ok(())
}

/// A release build, with fat LTO, of one program in a firmware package.
pub struct Build {
    command: Command,
    rustc_args: Vec<String>,
    cpu: Cpu,
    program: String,
}

impl Build {
    /// `package` is a folder of the checkout.
    pub fn new(package: &str, program: &str, cpu: Cpu, opt_level: OptLevel) -> Self {
        let mut command = Command::new(env!("CARGO"));
        command.current_dir(paths::root(package));
        for name in RUSTFLAGS {
            command.env_remove(name);
        }
        command.args(["rustc", "--quiet", "--release", "--bin", program, "--target", cpu.target()]);
        command.arg("--target-dir").arg(paths::firmware_target());
        // Given here, they outrank the caller's environment, which would change the figures.
        let opt_level = if opt_level == OptLevel::Size { "opt-level='s'" } else { "opt-level=3" };
        for setting in [opt_level, "lto='fat'", "codegen-units=1", "debug=1"] {
            command.arg("--config").arg(format!("profile.release.{setting}"));
        }
        Self { command, rustc_args: Vec::new(), cpu, program: program.into() }
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn feature(mut self, name: &str) -> Self {
        self.command.args(["--features", name]);
        self
    }

    pub fn link_arg(mut self, arg: &str) -> Self {
        self.rustc_args.push(format!("-Clink-arg={arg}"));
        self
    }

    /// Returns the ELF file, which the next build of the same program replaces.
    pub fn run(mut self) -> Result<PathBuf> {
        require_target(self.cpu.target())?;
        lock_firmware_target()?;
        let output = self.command.arg("--").args(&self.rustc_args).output().context("cannot run cargo")?;
        let messages = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "cannot build `{}` for {}:\n{messages}", self.program, self.cpu);
        Ok(paths::firmware_target().join(self.cpu.target()).join("release").join(self.program))
    }
}

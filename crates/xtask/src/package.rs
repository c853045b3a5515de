//! `cargo xtask package`: what would be published works outside the checkout.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use duct::cmd;

use crate::command::{quietly, without_rustflags};
use crate::cpu::Cpu;
use crate::emulator::Emulator;
use crate::host::Compiled;
use crate::outside::Outside;
use crate::{cargo, paths};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const LIBRARY: &str = "flashtok";
const DEPENDENTS: [&str; 2] = ["flashtok-cli", "flashtok-capi"];

pub fn run() -> Result<()> {
    let outside = Outside::copy_checkout()?;
    let git = |args: &[&str]| quietly(cmd("git", args).dir(outside.checkout("")));
    git(&["init"])?;
    git(&["add", "--all"])?;
    git(&["-c", "user.name=xtask", "-c", "user.email=xtask@localhost", "commit", "--no-gpg-sign", "-m", "Copy"])?;

    // Cargo's own check would reuse its copy of an earlier package of the same version, so they are built below.
    let packages = [LIBRARY].into_iter().chain(DEPENDENTS).flat_map(|name| ["--package", name]);
    let package = Vec::from_iter(["package", "--no-verify"].into_iter().chain(packages));
    quietly(cargo_in(&outside.checkout(""), &package))?;
    let library = unpack(&outside, LIBRARY)?;
    let patch = format!("patch.crates-io.{LIBRARY}.path = {}", serde_json::to_string(&library)?);
    for name in DEPENDENTS {
        quietly(cargo_in(&unpack(&outside, name)?, &["build", "--config", &patch]))?;
        println!("{name} builds from its package");
    }
    check_firmware(&outside, &library)?;
    println!("firmware builds against the packaged library, and runs");
    check_install(&outside)?;
    println!("the command line installs from a git URL, and gives the library's ids");
    Ok(())
}

fn target_folder() -> PathBuf {
    paths::root("target/packaged")
}

fn cargo_in(folder: &Path, args: &[&str]) -> duct::Expression {
    cmd(env!("CARGO"), args)
        .dir(folder)
        .env("CARGO_TARGET_DIR", target_folder())
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
}

fn unpack(outside: &Outside, name: &str) -> Result<PathBuf> {
    let package = format!("{name}-{VERSION}");
    quietly(cmd!("tar", "xzf", target_folder().join(format!("package/{package}.crate"))).dir(outside.beside("")))?;
    Ok(outside.beside(&package))
}

fn check_firmware(outside: &Outside, library: &Path) -> Result<()> {
    // The example finds flashtok two folders up, which is now the package.
    let (project, cpu) = (library.join("examples/firmware"), Cpu::M3);
    fs::create_dir_all(library.join("examples"))?;
    fs::rename(outside.checkout("examples/firmware"), &project)?;
    cargo::require_target(cpu.target())?;
    let build = cargo_in(&project, &["build", "--bin", "firmware", "--target", cpu.target()]);
    quietly(without_rustflags(build))?;
    Emulator::new(cpu, &target_folder().join(cpu.target()).join("debug/firmware")).output().map(drop)
}

fn check_install(outside: &Outside) -> Result<()> {
    let url = format!("file://{}", outside.checkout("").display());
    let install = ["install", "--debug", "--locked", "--root", "installed", "--git", &url, "flashtok-cli"];
    quietly(cargo_in(&outside.beside(""), &install))?;

    let (ftk, text) = (outside.checkout("tests/fixtures/byte-bpe.ftk"), "Turn on the kitchen light.");
    let output = cmd!(outside.beside("installed/bin/flashtok"), "encode", &ftk).stdin_bytes(text).read()?;
    let ids = output.split_whitespace().map(str::parse).collect::<Result<Vec<u32>, _>>()?;
    ensure!(ids == Compiled(fs::read(ftk)?).ids(text)?, "it gave the ids {output}");
    Ok(())
}

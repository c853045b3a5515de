//! Keeps the committed header the same as cbindgen's.

use std::fs;

use anyhow::{Result, ensure};

use crate::{host, paths};

const HEADER: &str = "crates/capi/include/flashtok.h";

fn generate() -> Result<String> {
    let (manifest, target) = (paths::root("crates/xtask/header/Cargo.toml"), paths::root("target/header"));
    let command = duct::cmd!(env!("CARGO"), "run", "--quiet", "--manifest-path", manifest, "--target-dir", target);
    Ok(command.dir(paths::root("crates/capi")).read()? + "\n")
}

pub fn write() -> Result<()> {
    Ok(fs::write(paths::root(HEADER), generate()?)?)
}

pub fn check() -> Result<()> {
    let is_current = host::read_text(&paths::root(HEADER))? == generate()?;
    ensure!(is_current, "{HEADER} is out of date: run `cargo xtask c --write-header`");
    Ok(())
}

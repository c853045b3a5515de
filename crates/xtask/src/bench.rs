//! `cargo xtask bench`: runs the host benchmark, which stays outside the workspace because its peers are heavy.

use std::ffi::OsString;

use anyhow::{Result, ensure};

use crate::paths;

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Args {
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    args: Vec<OsString>,
}

pub fn run(Args { args }: &Args) -> Result<()> {
    let mut cargo = std::process::Command::new(env!("CARGO"));
    cargo.args(["run", "--release", "--manifest-path"]).arg(paths::root("crates/peers/host/Cargo.toml"));
    ensure!(cargo.arg("--").args(args).status()?.success(), "the benchmark failed");
    Ok(())
}

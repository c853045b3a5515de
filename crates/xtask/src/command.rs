//! Runs other programs.

use anyhow::{Context, Result, ensure};

/// The variables through which the caller's flags for the host would reach a firmware build.
pub const RUSTFLAGS: [&str; 2] = ["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS"];

pub fn without_rustflags(command: duct::Expression) -> duct::Expression {
    RUSTFLAGS.into_iter().fold(command, |command, name| command.env_remove(name))
}

/// Runs `command`, and shows its output only if it fails.
pub fn quietly(command: duct::Expression) -> Result<()> {
    let run = command.stderr_to_stdout().stdout_capture().unchecked().run();
    let output = run.with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stdout));
    Ok(())
}

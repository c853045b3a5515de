//! The `flashtok` command.

#![forbid(unsafe_code)]

mod args;
mod compile;
mod count;
mod decode;
mod encode;
mod failure;
#[cfg(feature = "hub")]
mod hub;
mod input;
mod inspect;
mod output;
mod progress;
mod show;
mod terminal;
mod train;
mod vocab;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use self::args::Command;
use self::failure::Result;
use self::output::Output;

fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "flashtok", &mut script);
    Output::STDOUT.write(|sink| sink.write(&script))
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Encode(args) => encode::run(&args),
        Command::Decode(args) => decode::run(&args),
        Command::Show(args) => show::run(&args),
        Command::Count(args) => count::run(&args),
        Command::Inspect(args) => inspect::run(&args),
        Command::Compile(args) => compile::run(&args),
        Command::Train(args) => train::run(&args),
        Command::Completions { shell } => print_completions(shell),
    };
    result.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}

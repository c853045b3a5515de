//! The project's own commands.

mod bench;
mod budget;
mod c;
mod cargo;
mod command;
mod compare;
mod cost;
mod cpu;
mod elf;
mod emulator;
mod example;
mod host;
mod no_panic;
mod outside;
mod package;
mod paths;
mod peers;
mod qemu;
mod report;
mod runner;
mod story;
mod table;
mod targets;
mod wasm;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Builds, checks and measures flashtok's firmware")]
enum Command {
    /// Measures what a vocabulary costs on a microcontroller: instructions, flash and RAM
    Cost(cost::Args),
    /// Runs the firmware examples on every processor, and compares their ids with the host's
    Qemu(qemu::Args),
    /// Runs one firmware under QEMU, and prints its defmt log
    Run(runner::Args),
    /// Fails if any way to load, encode or decode can reach a panic or an allocator
    NoPanic(no_panic::Args),
    /// Fails if instructions, flash or RAM have grown by more than 3%
    Budget(budget::Args),
    /// Prints the figures for microcontrollers as Markdown tables
    Report(targets::Data),
    /// Measures other tokenizers in the same firmware
    Peers(targets::Data),
    /// Runs a small language model on a Cortex-M4F, and compares its story with the host's
    Story(story::Args),
    /// Runs flashtok beside other tokenizers on this host
    Bench(bench::Args),
    /// Builds the C example with CMake, runs it here and under QEMU, and compares its cost with Rust's
    C(c::Args),
    /// Runs the WebAssembly example under Node, and compares its ids with the host's
    Wasm(wasm::Args),
    /// Packages the public crates, and builds and installs them outside the checkout
    Package,
    #[command(hide = true)]
    Embed(host::Source),
}

fn main() -> std::process::ExitCode {
    let result = match Command::parse() {
        Command::Cost(args) => cost::run(&args),
        Command::Qemu(args) => qemu::run(&args),
        Command::Run(args) => runner::run(&args),
        Command::NoPanic(args) => no_panic::run(&args),
        Command::Budget(args) => budget::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Peers(args) => peers::run(&args),
        Command::Story(args) => story::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::C(args) => c::run(&args),
        Command::Wasm(args) => wasm::run(&args),
        Command::Package => package::run(),
        Command::Embed(args) => host::embed(&args),
    };
    result.inspect_err(|error| eprintln!("error: {error:#}")).map_or(1, |()| 0).into()
}

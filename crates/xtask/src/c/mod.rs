//! `cargo xtask c`: the C interface, built as a user builds it, gives the host's ids.

mod cost;
mod embedded;
mod header;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use duct::cmd;
use flashtok::build::{self, BpeTrainer};

use crate::command::{quietly, without_rustflags};
use crate::cpu::Cpu;
use crate::elf::Elf;
use crate::emulator::Emulator;
use crate::host::Compiled;
use crate::outside::Outside;
use crate::{cargo, compare, paths};

const WARNINGS: [&str; 4] = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"];
const FIRMWARE_FLAGS: [&str; 4] = ["-O2", "--specs=nano.specs", "-nostartfiles", "-Tmps2/link.ld"];

#[derive(clap::Args)]
pub struct Args {
    /// Generate the header again, and check nothing
    #[arg(long)]
    write_header: bool,
    /// The processors to run the example on
    #[arg(long, value_delimiter = ',', default_value = "m3")]
    cpu: Vec<Cpu>,
    /// A folder of published vocabularies and texts, to compare the cost with Rust's
    #[arg(long, env = "FLASHTOK_DATA")]
    data: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    if args.write_header {
        return header::write();
    }
    header::check()?;
    println!("the header is current");

    let outside = Outside::copy_checkout()?;
    let vocab = BpeTrainer::new(600).train_files(&[paths::root(paths::CORPUS)])?.compile()?;
    let vocab = write_vocab(&outside, &vocab)?;

    let native = cmake(&outside, "example", None, &[])?;
    println!("{:10}  {} ids agree", "host", check_output(&cmd!(native.join("example")).read()?, &vocab)?);
    check_cpp(&outside, &native)?;
    println!("the header works in C++");

    for &cpu in &args.cpu {
        run_example(&outside, cpu, &vocab)?;
    }
    embedded::check(&outside, &vocab)?;
    println!("the built-in vocabulary pads and decodes as the host does");
    match &args.data {
        Some(data) => cost::check(&outside, data)?,
        None => println!("not measured: code size and speed, because FLASHTOK_DATA is not set"),
    }
    Ok(())
}

fn write_vocab(outside: &Outside, vocab: &build::Compiled) -> Result<Compiled> {
    fs::write(outside.checkout("examples/c/vocab.h"), vocab.to_c("vocab")?)?;
    Ok(Compiled(vocab.bytes().into()))
}

fn gcc_flags(cpu: Cpu) -> Result<&'static str> {
    match cpu {
        Cpu::M0 => Ok("-mthumb -mcpu=cortex-m0"),
        Cpu::M3 => Ok("-mthumb -mcpu=cortex-m3"),
        Cpu::M4f => Ok("-mthumb -mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16"),
        Cpu::Rv32 => anyhow::bail!("the C example has start-up code only for Arm"),
    }
}

/// Builds the target `example` or `flashtok` of examples/c in a new folder, and returns that.
fn cmake(outside: &Outside, target: &str, cpu: Option<Cpu>, extra: &[String]) -> Result<PathBuf> {
    let folder = tempfile::tempdir_in(outside.beside(""))?.keep();
    let mut settings = vec![format!("-DFLASHTOK_TARGET_DIR={}", paths::firmware_target().display())];
    settings.extend_from_slice(extra);
    if let Some(cpu) = cpu {
        cargo::require_target(cpu.target())?;
        settings.push("-DCMAKE_TOOLCHAIN_FILE=mps2/toolchain.cmake".into());
        settings.push(format!("-DCMAKE_C_FLAGS={}", gcc_flags(cpu)?));
        settings.push(format!("-DFLASHTOK_RUST_TARGET={}", cpu.target()));
    }
    settings.push(format!("-B{}", folder.display()));
    cargo::lock_firmware_target()?;
    quietly(cmd("cmake", settings).dir(outside.checkout("examples/c")))?;
    quietly(without_rustflags(cmd!("cmake", "--build", &folder, "--target", target)))?;
    Ok(folder)
}

fn run_example(outside: &Outside, cpu: Cpu, vocab: &Compiled) -> Result<()> {
    let folder = cmake(outside, "example", Some(cpu), &[])?;
    let library = Elf::read(&folder.join("flashtok/flashtok.obj"))?;
    let panic = library.symbols.iter().find(|symbol| symbol.name.contains("panic") || symbol.name == "abort");
    ensure!(panic.is_none(), "the library for {cpu} can reach {}", panic.map_or("", |symbol| &symbol.name));

    // The start-up code is for the MPS2 boards, where the Cortex-M3 runs the Cortex-M0's instructions.
    let output = Emulator::new(if cpu == Cpu::M0 { Cpu::M3 } else { cpu }, &folder.join("example")).output()?;
    println!("{cpu:10}  {} ids agree", check_output(&String::from_utf8(output)?, vocab)?);
    Ok(())
}

/// Checks the example's output, and returns how many ids there are.
fn check_output(output: &str, vocab: &Compiled) -> Result<usize> {
    let sentence = output.lines().find_map(|line| line.strip_prefix("sentence: ")).context("no sentence")?;
    let ids = vocab.ids(sentence)?;
    let (list, text) = (String::from_iter(ids.iter().map(|id| format!(" {id}"))), vocab.decode(&ids)?);
    compare::text(output.trim_end(), &format!("sentence: {sentence}\nids:{list}\nstreamed:{list}\ntext: {text}"))?;
    Ok(ids.len())
}

/// Builds a program in crates/xtask/c against the library in CMake's `folder`.
fn link(outside: &Outside, compiler: &str, source: &str, flags: &[&str], folder: &Path, name: &str) -> Result<PathBuf> {
    let (program, library) = (folder.join(name), folder.join("flashtok/libflashtok.a"));
    let files = [Path::new("-o"), &program, &paths::root("crates/xtask/c").join(source), &library];
    let common = WARNINGS.iter().chain(&["-I.", "-I../../crates/capi/include", "-Wl,--gc-sections"]);
    quietly(cmd(compiler, common.chain(flags).map(Path::new).chain(files)).dir(outside.checkout("examples/c")))?;
    Ok(program)
}

fn check_cpp(outside: &Outside, folder: &Path) -> Result<()> {
    quietly(cmd!(link(outside, "g++", "header.cpp", &["-std=c++11"], folder, "cpp")?))
}

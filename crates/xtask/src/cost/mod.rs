//! `cargo xtask cost`: what a vocabulary costs on a microcontroller.

pub mod job;
pub mod measure;
mod profile;
pub mod work;

use std::path::PathBuf;

use anyhow::Result;

use self::measure::{Cost, Subject};
use self::work::Work;
use crate::cargo::OptLevel;
use crate::cpu::Cpu;
use crate::host::{self, Source};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// A UTF-8 file. Each line that is not empty is one call, without template tokens
    text: PathBuf,
    /// The processor
    #[arg(long, default_value = "m3")]
    cpu: Cpu,
    /// What the firmware's code is optimized for
    #[arg(long, default_value = "3")]
    opt_level: OptLevel,
    /// What is measured
    #[arg(long, default_value = "encode")]
    work: Work,
    /// Print the figures as a JSON object
    #[arg(long)]
    json: bool,
    /// Also print where the instructions and the flash go
    #[arg(long, conflicts_with = "json")]
    profile: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let text = host::read_text(&args.text)?;
    let subject = Subject::new(&args.source, "cost")?;
    let (cases, delivery) = (args.work.cases(&subject.compiled, &text)?, args.work.delivery());
    let firmware = subject.build(args.work, args.cpu, args.opt_level)?;
    let cost = firmware.measure(&cases, delivery)?;
    if args.json {
        println!("{}", serde_json::to_string(&cost)?);
    } else {
        print(args.cpu, &cost);
    }
    if args.profile {
        println!("\n{}", profile::profile(&firmware, &cases, delivery)?);
    }
    cost.checked().map(drop)
}

fn print(cpu: Cpu, cost: &Cost) {
    println!("{cpu}, {} bytes of input", cost.text_bytes);
    println!("{:>10.2}  instructions a byte", cost.instructions_per_byte);
    println!("{:>10}  instructions at start-up", cost.startup_instructions);
    println!("{:>10}  bytes of tables", cost.table_bytes);
    println!("{:>10}  bytes of code", cost.code_bytes);
    println!("{:>10}  bytes of RAM", cost.ram_bytes);
    println!("{:>10}  with the host", if cost.ids_match { "agrees" } else { "DISAGREES" });
}

//! What GPT-2 costs a C program on the Cortex-M3, beside what `cargo xtask cost` finds for Rust.

use std::path::Path;

use anyhow::{Result, ensure};
use flashtok::build::Vocab;

use super::{build_example, gcc_flags, link, write_vocab};
use crate::cargo::OptLevel;
use crate::cost::work::Work;
use crate::cpu::Cpu;
use crate::elf::Elf;
use crate::outside::Outside;
use crate::table::Table;
use crate::{host, targets};

const MOST_EXTRA_CODE_BYTES: u64 = 2000;
const MOST_EXTRA_INSTRUCTIONS: f64 = 0.10;

pub fn check(outside: &Outside, data: &Path) -> Result<()> {
    let (work, text) = (Work::Encode, host::read_text(&data.join(targets::TEXT))?);
    let subject = targets::GPT2.subject(data)?;
    let cases = work.cases(&subject.compiled, &text)?;
    let mut firmware = subject.build(work, Cpu::M3, OptLevel::Speed)?;
    let rust = firmware.measure(&cases, work.delivery())?.checked()?;
    let rust_tables = firmware.elf.symbol("vocab::ENCODING")?.size;

    let source = std::path::absolute(targets::GPT2.source(data).vocab)?;
    let vocab = write_vocab(outside, &Vocab::open(&source)?.compile()?)?;
    let stages = vocab.tokenizer()?.info().stages();
    let settings = [format!("-DFLASHTOK_VOCAB={}", source.display()), format!("-DFLASHTOK_STAGES={stages}")];
    let folder = build_example(outside, Some(Cpu::M3), &settings)?;
    let build = |variant: &str| {
        let define = format!("-D{variant}");
        let flags = ["-O2", "--specs=nano.specs", "-nostartfiles", "-Tmps2/link.ld", "-fdata-sections", &define];
        let flags = Vec::from_iter(gcc_flags(Cpu::M3)?.split(' ').chain(flags));
        Elf::read(&link(outside, "arm-none-eabi-gcc", "measure.c", &flags, &folder, variant)?)
    };
    firmware.empty = build("EMPTY")?;
    let mut measure = |variant: &str, tables: u64| {
        firmware.elf = build(variant)?;
        firmware.set_tables(tables, tables);
        firmware.measure(&cases, work.delivery())?.checked()
    };
    let (c, loaded) = (measure("EMBEDDED", rust_tables)?, measure("LOADED", vocab.0.len() as u64)?);

    let columns = ["language", "instructions/byte", "code bytes", "instructions to load"];
    let mut table = Table::new("GPT-2 on Cortex-M3", &columns);
    for (name, cost) in [("Rust", &rust), ("C, built in", &c), ("C, loaded", &loaded)] {
        let speed = format!("{:.1}", cost.instructions_per_byte);
        table.push(name, [speed, cost.code_bytes.to_string(), cost.startup_instructions.to_string()]);
    }
    println!("\n{table}");
    let most = rust.code_bytes + MOST_EXTRA_CODE_BYTES;
    ensure!(c.code_bytes <= most, "with the vocabulary built in, C may take at most {most} bytes of code");
    let most = rust.instructions_per_byte * (1.0 + MOST_EXTRA_INSTRUCTIONS);
    ensure!(
        c.instructions_per_byte.max(loaded.instructions_per_byte) <= most,
        "C may take at most {most:.1} instructions a byte"
    );
    Ok(())
}

//! `cargo xtask report`: every figure that the documentation gives for microcontrollers.

use std::path::Path;

use anyhow::{Context, Result};

use crate::cargo::OptLevel;
use crate::cost::job;
use crate::cost::measure::{Cost, Firmware, Subject};
use crate::cost::work::Work;
use crate::cpu::Cpu;
use crate::table::{Table, kilobytes};
use crate::{host, paths, targets};

/// Longer texts are cut after the line that reaches this.
const TEXT_BYTES: usize = 20_500;

pub fn run(data: &targets::Data) -> Result<()> {
    let data = &data.folder;
    let (text, other_texts) = (host::read_text(&data.join(targets::TEXT))?, other_texts(data)?);
    let columns = ["vocabulary", "instructions/byte", "start-up", "tables KB", "code KB", "RAM bytes"];
    let mut by_cpu = Cpu::MEASURED.map(|cpu| Table::new(&format!("Encoding on {cpu}"), &columns));
    let mut small_code = Table::new("Encoding on Cortex-M3 at `opt-level = \"s\"`", &columns);
    let mut decoding = Table::new("Decoding on Cortex-M3", &columns);
    let columns = ["vocabulary", "whole lines", "64-byte chunks", "1-byte chunks"];
    let mut streaming = Table::new("Streaming on Cortex-M3, instructions/byte", &columns);
    let columns: Vec<_> =
        ["vocabulary"].into_iter().chain(other_texts.iter().map(|(name, _)| *name)).chain(["most RAM bytes"]).collect();
    let mut by_text = Table::new("Other texts on Cortex-M3, instructions/byte", &columns);
    let mut loading = Table::new("Loading GPT-2 at run time", &["processor", "instructions/byte of file", "code KB"]);

    for target in &targets::ALL {
        eprintln!("measuring {}", target.name);
        let (name, subject) = (target.name, &target.subject(data)?);
        let cost = |work, cpu, opt_level| measure(subject, &subject.build(work, cpu, opt_level)?, work, &text);
        for (table, cpu) in by_cpu.iter_mut().zip(Cpu::MEASURED) {
            let firmware = subject.build(Work::Encode, cpu, OptLevel::Speed)?;
            let whole = measure(subject, &firmware, Work::Encode, &text).context(name)?;
            table.push(name, row(&whole));
            if cpu == Cpu::M3 {
                let others = other_texts.iter().map(|(_, text)| measure(subject, &firmware, Work::Encode, text));
                let others = Vec::from_iter(others);
                let most_ram = others.iter().flatten().map(|cost| cost.ram_bytes).fold(whole.ram_bytes, u64::max);
                by_text.push(
                    name,
                    others.into_iter().map(|cost| speed_or_failure(name, cost)).chain([most_ram.to_string()]),
                );
                let firmware = subject.build(Work::Stream64, cpu, OptLevel::Speed)?;
                let chunked = [Work::Stream64, Work::Stream1].map(|work| measure(subject, &firmware, work, &text));
                streaming.push(name, [Ok(whole)].into_iter().chain(chunked).map(|cost| speed_or_failure(name, cost)));
            }
            if name == targets::GPT2.name {
                let cost = cost(Work::Load, cpu, OptLevel::Speed)?;
                loading.push(&cpu.to_string(), [speed(&cost), kilobytes(cost.code_bytes)]);
            }
        }
        small_code.push(name, row(&cost(Work::Encode, Cpu::M3, OptLevel::Size).context(name)?));
        decoding.push(name, row(&cost(Work::Decode, Cpu::M3, OptLevel::Speed).context(name)?));
    }
    for table in by_cpu.iter().chain([&small_code, &by_text, &streaming, &decoding, &loading]) {
        println!("{table}");
    }
    Ok(())
}

fn other_texts(data: &Path) -> Result<[(&'static str, String); 6]> {
    let read = |file| host::read_text(&data.join("text").join(file));
    let code = ["src/encode/mod.rs", "src/decode/mod.rs"].map(|file| host::read_text(&paths::root(file)));
    let word = read("the-verdict.txt")?.chars().filter(char::is_ascii_lowercase).take(500).collect();
    Ok([
        ("commands", read("commands-clinc150.txt")?),
        ("TinyStories", read("tinystories.txt")?),
        ("Russian", read("ru-kapitanskaya-dochka.txt")?),
        ("Chinese", read("zh-sanguo-yanyi.txt")?),
        ("Rust source", code.into_iter().collect::<Result<_>>()?),
        ("500-letter word", word),
    ])
}

fn measure(subject: &Subject, firmware: &Firmware, work: Work, text: &str) -> Result<Cost> {
    // Cutting roughly first spares the host from encoding megabytes.
    let cases = work.cases(&subject.compiled, &text.chars().take(2 * TEXT_BYTES).collect::<String>())?;
    firmware.measure(job::leading(&cases, TEXT_BYTES), work.delivery())?.checked()
}

fn speed(cost: &Cost) -> String {
    format!("{:.1}", cost.instructions_per_byte)
}

/// The default scratch space may be too small for a hard text, which should not cost the whole report.
fn speed_or_failure(name: &str, cost: Result<Cost>) -> String {
    cost.inspect_err(|error| eprintln!("{name}: {error:#}")).map_or("fails".into(), |cost| speed(&cost))
}

fn row(cost: &Cost) -> [String; 5] {
    let (tables, code) = (kilobytes(cost.table_bytes), kilobytes(cost.code_bytes));
    [speed(cost), cost.startup_instructions.to_string(), tables, code, cost.ram_bytes.to_string()]
}

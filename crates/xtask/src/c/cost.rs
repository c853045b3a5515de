//! What GPT-2 costs a C program on the Cortex-M3, beside the same program in Rust.

use std::path::Path;

use anyhow::{Result, ensure};
use flashtok::build::Vocab;

use super::{FIRMWARE_FLAGS, build_example, gcc_flags, link, write_vocab};
use crate::cargo::OptLevel;
use crate::cost::work::Work;
use crate::cpu::Cpu;
use crate::elf::Elf;
use crate::outside::Outside;
use crate::table::Table;
use crate::{host, targets};

const MOST_EXTRA_CODE_BYTES: u64 = 2000;
const MOST_EXTRA_INSTRUCTIONS: f64 = 0.10;
/// Each way to supply the vocabulary, and the macro that selects it in measure.c.
const FORMS: [(&str, &str); 2] = [("built in", "EMBEDDED"), ("loaded", "LOADED")];

pub fn check(outside: &Outside, data: &Path) -> Result<()> {
    let (work, text) = (Work::Encode, host::read_text(&data.join(targets::TEXT))?);
    let subject = targets::GPT2.subject(data)?;
    let cases = work.cases(&subject.compiled, &text)?;
    let rust_firmware =
        [subject.build(work, Cpu::M3, OptLevel::Speed)?, subject.build_loading(Cpu::M3, OptLevel::Speed)?];

    let source = std::path::absolute(targets::GPT2.source(data).vocab)?;
    let vocab = write_vocab(outside, &Vocab::open(&source)?.compile()?)?;
    let stages = vocab.tokenizer()?.info().stages();
    let settings = [format!("-DFLASHTOK_VOCAB={}", source.display()), format!("-DFLASHTOK_STAGES={stages}")];
    let folder = build_example(outside, Some(Cpu::M3), &settings)?;
    let build = |variant: &str| {
        let define = format!("-D{variant}");
        let flags =
            Vec::from_iter(gcc_flags(Cpu::M3)?.split(' ').chain(FIRMWARE_FLAGS).chain(["-fdata-sections", &define]));
        Elf::read(&link(outside, "arm-none-eabi-gcc", "measure.c", &flags, &folder, variant)?)
    };

    let columns = ["vocabulary, language", "instructions/byte", "code bytes", "instructions to load"];
    let (mut table, mut excesses) = (Table::new("GPT-2 on Cortex-M3", &columns), Vec::new());
    for ((form, variant), mut firmware) in FORMS.into_iter().zip(rust_firmware) {
        let rust = firmware.measure(&cases, work.delivery())?.checked()?;
        // C links the same tables.
        (firmware.elf, firmware.empty) = (build(variant)?, build("EMPTY")?);
        let c = firmware.measure(&cases, work.delivery())?.checked()?;
        for (language, cost) in [("Rust", &rust), ("C", &c)] {
            let speed = format!("{:.1}", cost.instructions_per_byte);
            let figures = [speed, cost.code_bytes.to_string(), cost.startup_instructions.to_string()];
            table.push(&format!("{form}, {language}"), figures);
        }
        let most = rust.code_bytes + MOST_EXTRA_CODE_BYTES;
        if c.code_bytes > most {
            excesses.push(format!("{form}, C may take at most {most} bytes of code"));
        }
        let most = rust.instructions_per_byte * (1.0 + MOST_EXTRA_INSTRUCTIONS);
        if c.instructions_per_byte > most {
            excesses.push(format!("{form}, C may take at most {most:.1} instructions a byte"));
        }
    }
    println!("\n{table}");
    ensure!(excesses.is_empty(), "{}", excesses.join("; "));
    Ok(())
}

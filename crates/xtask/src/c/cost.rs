//! What GPT-2 costs a C program on the Cortex-M3, beside the same program in Rust.

use std::path::Path;

use anyhow::{Result, ensure};
use flashtok::build::Vocab;

use super::{FIRMWARE_FLAGS, cmake, gcc_flags, link, write_vocab};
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
    let source = std::path::absolute(targets::GPT2.source(data).vocab)?;
    let vocab = write_vocab(outside, &Vocab::open(&source)?.compile()?)?;
    let stages = vocab.tokenizer()?.info().stages();
    // Each has a CMake setting, a macro that selects it in measure.c, and the same program in Rust.
    let forms = [
        (
            "built in",
            format!("-DFLASHTOK_VOCAB={}", source.display()),
            "EMBEDDED",
            subject.build(work, Cpu::M3, OptLevel::Speed)?,
        ),
        ("loaded", format!("-DFLASHTOK_STAGES={stages}"), "LOADED", subject.build_loading(Cpu::M3, OptLevel::Speed)?),
    ];
    let build = |folder: &Path, variant: &str| {
        let define = format!("-D{variant}");
        let flags =
            Vec::from_iter(gcc_flags(Cpu::M3)?.split(' ').chain(FIRMWARE_FLAGS).chain(["-fdata-sections", &define]));
        Elf::read(&link(outside, "arm-none-eabi-gcc", "measure.c", &flags, folder, variant)?)
    };

    let columns = ["vocabulary, language", "instructions/byte", "code bytes", "instructions to load"];
    let (mut table, mut excesses) = (Table::new("GPT-2 on Cortex-M3", &columns), Vec::new());
    for (form, setting, variant, mut firmware) in forms {
        let rust = firmware.measure(&cases, work.delivery())?.checked()?;
        let folder = cmake(outside, "flashtok", Some(Cpu::M3), &[setting])?;
        // C links the same tables.
        (firmware.elf, firmware.empty) = (build(&folder, variant)?, build(&folder, "EMPTY")?);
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

//! `cargo xtask peers`: other tokenizers in the same firmware, beside flashtok.

use std::path::{self, Path};

use anyhow::{Context, Result};

use crate::cargo::OptLevel;
use crate::cost::measure::{Cost, Firmware, harness};
use crate::cost::work::Work;
use crate::cpu::Cpu;
use crate::host::{self, Compiled};
use crate::table::{Table, kilobytes};
use crate::targets::{self, GPT2, LLAMA2, Target, WORD};

const PACKAGE: &str = "crates/peers/firmware";
const PEERS: [(Target, &[&str]); 3] = [(WORD, &["phf"]), (GPT2, &["wordchipper", "kitoken"]), (LLAMA2, &["kitoken"])];

pub fn run(data: &targets::Data) -> Result<()> {
    let text = host::read_text(&data.folder.join(targets::TEXT))?;
    let columns = ["tokenizer", "instructions/byte", "start-up", "heap KB", "other RAM bytes", "code KB", "tables KB"];
    let mut table = Table::new("Peers on Cortex-M3", &columns);
    for (target, peers) in PEERS {
        let subject = target.subject(&data.folder)?;
        let cases = Work::Encode.cases(&subject.compiled, &text)?;
        let ours = subject.build(Work::Encode, Cpu::M3, OptLevel::Speed)?.measure(&cases, Work::Encode.delivery())?;
        table.push(&format!("{}: flashtok", target.name), row(&ours.checked()?));
        for peer in peers {
            let name = format!("{}: {peer}", target.name);
            eprintln!("measuring {name}");
            let cost = measure(peer, &target.source(&data.folder).vocab, &subject.compiled, &text);
            table.push(&name, row(&cost.context(name.clone())?));
        }
    }
    println!("{table}");
    Ok(())
}

fn measure(peer: &str, file: &Path, vocab: &Compiled, text: &str) -> Result<Cost> {
    let build = harness(PACKAGE, peer, Cpu::M3, OptLevel::Speed).feature(peer).link_arg("-Tconstructors.x");
    let mut firmware = Firmware::new(&build.env("PEER_VOCAB", path::absolute(file)?).run()?, Cpu::M3, OptLevel::Speed)?;
    let table_bytes =
        if peer == "phf" { firmware.added_constant_bytes() } else { firmware.elf.symbol("::VOCAB")?.size };
    firmware.set_tables(table_bytes, table_bytes);
    let cases = Work::Encode.cases_of_width(vocab, text, size_of::<u32>())?;
    firmware.measure(&cases, Work::Encode.delivery())?.checked()
}

fn row(cost: &Cost) -> [String; 6] {
    [
        format!("{:.1}", cost.instructions_per_byte),
        cost.startup_instructions.to_string(),
        kilobytes(cost.heap_bytes),
        cost.ram_bytes.to_string(),
        kilobytes(cost.code_bytes),
        kilobytes(cost.table_bytes),
    ]
}

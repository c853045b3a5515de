//! Says where the instructions and the flash go.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::fs;

use anyhow::Result;

use super::job::{self, Case, Delivery};
use super::measure::Firmware;

/// Tracing is slow, so it covers only this much of the text.
const TRACED_BYTES: usize = 24_000;
const ROWS: usize = 24;

/// Traces the firmware, writes each address's count beside its ELF file, and returns a summary.
pub fn profile(firmware: &Firmware, cases: &[Case], delivery: Delivery) -> Result<String> {
    let (elf, cases) = (&firmware.elf, job::leading(cases, TRACED_BYTES));
    let bytes = cases.iter().map(|case| case.weight).sum::<usize>() as f64;
    let sources = elf.source_map()?;
    let [mut by_symbol, mut by_function, mut by_line] = [const { BTreeMap::<String, f64>::new() }; 3];
    let mut by_address = String::new();
    for (address, count) in counts(firmware, cases, delivery)? {
        let share = count as f64 / bytes;
        let symbol = elf.symbol_at(address).map_or("?", |symbol| &symbol.name);
        let place = sources.places(address)?.into_iter().find(|place| place.is_in_checkout);
        let (function, line) = place.as_ref().map_or((symbol, symbol), |place| (&place.function, &place.line));
        for (totals, name) in [(&mut by_symbol, symbol), (&mut by_function, function), (&mut by_line, line)] {
            *totals.entry(name.into()).or_default() += share;
        }
        writeln!(by_address, "{address:x}: {share:.3} {line}")?;
    }
    let counts_path = elf.path.with_extension("counts");
    fs::write(&counts_path, by_address)?;

    let added = elf.symbols.iter().filter(|symbol| firmware.empty.symbols.iter().all(|old| old.name != symbol.name));
    Ok([
        ranking("instructions a byte, by function", 2, by_symbol),
        ranking("instructions a byte, by function before inlining", 2, by_function),
        ranking("instructions a byte, by line", 2, by_line),
        ranking("bytes, by symbol", 0, added.map(|symbol| (symbol.name.clone(), symbol.size as f64))),
        format!("firmware: {}\ninstructions a byte, by address: {}", elf.path.display(), counts_path.display()),
    ]
    .join("\n"))
}

/// How often each instruction runs within the harness's timed loop.
fn counts(firmware: &Firmware, cases: &[Case], delivery: Delivery) -> Result<BTreeMap<u64, u64>> {
    let timed = firmware.elf.symbol("harness::timed")?;
    let (mut counts, mut in_call, mut has_started) = (BTreeMap::new(), HashMap::<u64, u64>::new(), false);
    job::emulator(firmware.cpu, &firmware.elf.path, cases, delivery)?.trace(|address| {
        if (timed.address..timed.address + timed.size).contains(&address) {
            has_started = true;
            in_call.drain().for_each(|(address, count)| *counts.entry(address).or_default() += count);
        } else if has_started {
            *in_call.entry(address).or_default() += 1;
        }
    })?;
    Ok(counts)
}

fn ranking(title: &str, decimals: usize, rows: impl IntoIterator<Item = (String, f64)>) -> String {
    let mut rows: Vec<_> = rows.into_iter().filter(|(_, amount)| *amount >= 0.005).collect();
    rows.sort_by(|a, b| b.1.total_cmp(&a.1));
    let rows = rows.iter().take(ROWS).map(|(name, amount)| format!("{amount:9.decimals$}  {name}\n"));
    format!("{title}:\n{}", rows.collect::<String>())
}

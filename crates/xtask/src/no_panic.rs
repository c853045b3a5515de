//! `cargo xtask no-panic`: no entry point can reach a panic or an allocator.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Result, bail, ensure};
use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionKind, SymbolKind};

use crate::cargo::OptLevel;
use crate::cost::measure::{HARNESS, harness};
use crate::cpu::Cpu;
use crate::elf::Elf;

/// The linker keeps the panic handler only if something refers to it.
const PANIC_HANDLER: &str = "rust_begin_unwind";
/// The compiler puts this in every `async fn`.
const POLLED_AFTER_ITS_END: &str = "core::panicking::panic_const::panic_const_async_fn_resumed";

#[derive(clap::Args)]
pub struct Args {
    /// The processor
    #[arg(long, default_value = "m3")]
    cpu: Cpu,
    /// What the firmware's code is optimized for
    #[arg(long, default_value = "3")]
    opt_level: OptLevel,
}

/// Code outside `core` that leads to a panic.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Offender {
    is_in_checkout: bool,
    description: String,
}

pub fn run(args: &Args) -> Result<()> {
    let build = |program| harness(HARNESS, program, args.cpu, args.opt_level).link_arg("--emit-relocs");
    let offenders_in = |program| offenders(&Elf::read(&build(program).run()?)?);

    let is_named = |offender: &Offender| offender.is_in_checkout && offender.description.contains("index_unchecked");
    ensure!(offenders_in("control_panic")?.iter().any(is_named), "the check missed a panic that is there on purpose");
    let allocating = build("control_alloc").feature("control-alloc").run();
    let is_refused = allocating.is_err_and(|error| error.to_string().contains("no global memory allocator"));
    ensure!(is_refused, "the check missed an allocation that is there on purpose");
    println!("controls: a panic and an allocation are both caught");

    let packed = offenders_in("no_panic")?;
    ensure!(packed.is_empty(), "these can panic:{}", list(&packed));
    println!("packed tables on {}: no panic path and no allocator", args.cpu);

    let mut futures = offenders_in("no_panic_async")?;
    futures.retain(|offender| !offender.description.starts_with(POLLED_AFTER_ITS_END));
    ensure!(futures.is_empty(), "these can panic in an async adapter:{}", list(&futures));
    println!("async adapters on {}: the same, unless a finished future is polled again", args.cpu);

    let (ours, theirs): (Vec<_>, _) = offenders_in("no_panic_phf")?.into_iter().partition(|each| each.is_in_checkout);
    ensure!(ours.is_empty(), "these can panic with a phf set:{}", list(&ours));
    println!("phf sets on {}: no panic path in flashtok and no allocator", args.cpu);
    if !theirs.is_empty() {
        println!("phf and its hash function bring panic paths of their own:{}", list(&theirs));
    }
    Ok(())
}

fn list(offenders: &[Offender]) -> String {
    offenders.iter().map(|offender| format!("\n  {}", offender.description)).collect()
}

/// Follows references back from the panic handler until they leave `core`.
fn offenders(elf: &Elf) -> Result<Vec<Offender>> {
    let Ok(handler) = elf.symbol(PANIC_HANDLER) else { return Ok(Vec::new()) };
    let (references, sources) = (references_to_functions(elf)?, elf.source_map()?);
    let (mut pending, mut seen, mut offenders) = (vec![handler], BTreeSet::new(), BTreeSet::new());
    while let Some(callee) = pending.pop() {
        for &(from, _) in references.iter().filter(|(_, to)| *to == callee.address) {
            let mut places = sources.places(from)?;
            places.retain(|place| !place.line.contains("library/"));
            match (places.first(), elf.symbol_at(from)) {
                (Some(innermost), _) => {
                    let chain: Vec<_> =
                        places.iter().map(|place| format!("{} ({})", place.function, place.line)).collect();
                    let description = format!("{} from {}", callee.name, chain.join("\n      in "));
                    offenders.insert(Offender { is_in_checkout: innermost.is_in_checkout, description });
                }
                (None, Some(caller)) if seen.insert(caller.address) => pending.push(caller),
                (None, _) => {}
            }
        }
    }
    if offenders.is_empty() {
        let names: Vec<_> = seen.iter().filter_map(|&address| Some(&elf.symbol_at(address)?.name)).collect();
        bail!("a panic is reachable through a table of functions that has one of {names:?}");
    }
    Ok(offenders.into_iter().collect())
}

/// The address of each reference, and of the function that it is to.
fn references_to_functions(elf: &Elf) -> Result<Vec<(u64, u64)>> {
    let bytes = fs::read(&elf.path)?;
    let file = object::File::parse(&*bytes)?;
    let mut references = Vec::new();
    for section in file.sections().filter(|section| section.kind() == SectionKind::Text) {
        for (from, relocation) in section.relocations() {
            let RelocationTarget::Symbol(index) = relocation.target() else { continue };
            let symbol = file.symbol_by_index(index)?;
            if symbol.kind() == SymbolKind::Text {
                references.push((from, symbol.address() & !1));
            }
        }
    }
    Ok(references)
}

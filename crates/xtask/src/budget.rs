//! `cargo xtask budget`: no figure has grown by more than 3%.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, ensure};

use crate::cargo::OptLevel;
use crate::cost::measure::Cost;
use crate::cost::work::Work;
use crate::cpu::Cpu;
use crate::{host, paths, targets};

const FILE: &str = "crates/xtask/budget.json";
const TOLERANCE: f64 = 1.03;

/// Figures by measurement, and then by name.
type Budget = BTreeMap<String, BTreeMap<String, f64>>;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    data: targets::Data,
    /// Make today's figures the budget
    #[arg(long)]
    update: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let data = &args.data.folder;
    let text = host::read_text(&data.join(targets::TEXT))?;
    let mut measured = Budget::new();
    for target in &targets::ALL {
        let subject = target.subject(data)?;
        let loading = (target.name == targets::GPT2.name).then_some(Work::Load);
        for work in [Work::Encode].into_iter().chain(loading) {
            let cases = work.cases(&subject.compiled, &text)?;
            for cpu in Cpu::MEASURED {
                let name = format!("{} {} on {cpu}", work.program(), target.name);
                let cost = subject.build(work, cpu, OptLevel::Speed)?.measure(&cases, work.delivery())?;
                let figures = figures(&cost.checked().context(name.clone())?);
                println!("{name}: {figures:?}");
                measured.insert(name, figures);
            }
        }
    }
    if args.update {
        return Ok(fs::write(paths::root(FILE), serde_json::to_string_pretty(&measured)? + "\n")?);
    }
    let budget = serde_json::from_str(&host::read_text(&paths::root(FILE))?).context(FILE)?;
    let over = regressions(&measured, &budget);
    ensure!(over.is_empty(), "over budget (`cargo xtask budget --update` accepts this):\n  {}", over.join("\n  "));
    println!("every figure is within its budget");
    Ok(())
}

fn figures(cost: &Cost) -> BTreeMap<String, f64> {
    BTreeMap::from([
        ("instructions_per_byte".into(), cost.instructions_per_byte),
        ("startup_instructions".into(), cost.startup_instructions as f64),
        ("table_bytes".into(), cost.table_bytes as f64),
        ("code_bytes".into(), cost.code_bytes as f64),
        ("ram_bytes".into(), cost.ram_bytes as f64),
    ])
}

fn regressions(measured: &Budget, budget: &Budget) -> Vec<String> {
    let mut over = Vec::new();
    for (name, figures) in measured {
        for (figure, value) in figures {
            match budget.get(name).and_then(|figures| figures.get(figure)) {
                Some(allowed) if *value <= allowed * TOLERANCE => {}
                Some(allowed) => over.push(format!("{name}: {figure} is {value}, and was {allowed}")),
                None => over.push(format!("{name}: {figure} has no budget")),
            }
        }
    }
    over
}

#[cfg(test)]
mod tests {
    use super::*;

    fn budget(ram_bytes: f64) -> Budget {
        Budget::from([("encode".into(), BTreeMap::from([("ram_bytes".into(), ram_bytes)]))])
    }

    #[test]
    fn only_growth_past_three_percent_is_a_regression() {
        assert!(regressions(&budget(50.0), &budget(100.0)).is_empty());
        assert!(regressions(&budget(103.0), &budget(100.0)).is_empty());
        assert_eq!(regressions(&budget(104.0), &budget(100.0)), ["encode: ram_bytes is 104, and was 100"]);
    }

    #[test]
    fn a_figure_without_a_budget_fails() {
        assert_eq!(regressions(&budget(1.0), &Budget::new()), ["encode: ram_bytes has no budget"]);
    }
}

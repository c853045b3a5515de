//! Runs flashtok beside other tokenizers on this host.

mod convert;
mod measure;
mod ours;
mod peers;
mod report;
mod session;
mod texts;
mod train;
mod vocabs;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};

use crate::measure::{Call, Job};
use crate::peers::Peer;
use crate::report::Report;
use crate::texts::Text;
use crate::vocabs::{Name, Vocab};

/// Runs flashtok beside other tokenizers on one core, and checks every result before timing it
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Args {
    /// Files, or `english`, `code`, `russian` and `chinese` [default: those four]
    text: Vec<PathBuf>,
    /// Only these kinds of work
    #[arg(long, value_delimiter = ',')]
    work: Vec<Work>,
    /// Only these vocabularies
    #[arg(long, value_delimiter = ',')]
    vocab: Vec<Name>,
    /// Only these peers
    #[arg(long, value_delimiter = ',')]
    peer: Vec<Peer>,
    /// How many timed runs each figure is the best of
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Prints a JSON object a line
    #[arg(long)]
    json: bool,
    /// The folder that holds vocab/ and text/
    #[arg(long, env = "FLASHTOK_DATA")]
    data: PathBuf,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Work {
    Wordpiece,
    Unigram,
    Spbpe,
    Bpe,
    Short,
    Decode,
    FirstToken,
    Train,
}

/// What the command line calls `value`.
fn name_of(value: impl ValueEnum) -> String {
    value.to_possible_value().expect("no value is hidden").get_name().into()
}

fn chosen<T: ValueEnum>(filter: &[T]) -> &[T] {
    if filter.is_empty() { T::value_variants() } else { filter }
}

/// Where converted vocabularies and the trainer's Python environment are kept between runs.
fn work_folder() -> Result<PathBuf> {
    let folder = PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/target/bench"));
    std::fs::create_dir_all(&folder)?;
    Ok(folder)
}

fn run_vocab(name: Name, works: &[Work], texts: &[Text], args: &Args, report: &mut Report) -> Result<()> {
    let vocab = Vocab::compile(name, &args.data)?;
    let peers = peers::contenders(chosen(&args.peer), &vocab);
    let reference = peers::reference(&vocab)?;
    for &work in works {
        let ours = ours::contenders(&vocab, !matches!(work, Work::Decode | Work::FirstToken));
        let first_call = [Text { name: "-".into(), content: "Hello".into() }];
        for text in if work == Work::FirstToken { &first_call } else { texts } {
            let content = vocab.without_specials(&text.content);
            let (call, inputs) = match work {
                Work::Short => (Call::Encode, texts::short_calls(&content)),
                Work::Decode => (Call::Decode, texts::documents(&content)),
                Work::FirstToken => (Call::FirstToken, vec![&*content]),
                _ => (Call::Encode, texts::documents(&content)),
            };
            let label = format!("{} {} {}", name_of(work), name_of(name), text.name);
            let (ours, peers) = Job::new(call, inputs, &reference)?.race(&ours, &peers, args.rounds, &label)?;
            report.print(work, &name_of(name), &text.name, content.len(), &ours, &peers);
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let args = Args::parse();
    // The peers size their thread pools by the cores that they may use.
    let core =
        core_affinity::get_core_ids().and_then(|cores| cores.last().copied()).context("cannot list the cores")?;
    ensure!(core_affinity::set_for_current(core), "cannot keep to one core");

    let texts = texts::read(&args.text, &args.data)?;
    let mut report = Report::new(args.json);
    for &name in chosen(&args.vocab) {
        let applies = |work: &Work| [name.work(), Work::Short, Work::Decode, Work::FirstToken].contains(work);
        let works: Vec<Work> = chosen(&args.work).iter().copied().filter(applies).collect();
        if !works.is_empty() {
            run_vocab(name, &works, &texts, &args, &mut report).with_context(|| name_of(name))?;
        }
    }
    if args.work.contains(&Work::Train) || args.work.is_empty() && args.vocab.is_empty() {
        for text in &texts {
            let (ours, peers) = train::race(&text.content, args.rounds)?;
            report.print(Work::Train, &format!("bpe-{}", train::SIZE), &text.name, text.content.len(), &[ours], &peers);
        }
    }
    ensure!(!report.is_empty(), "none of these vocabularies does this work");
    Ok(())
}

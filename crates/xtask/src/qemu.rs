//! `cargo xtask qemu`: the firmware examples give the host's ids and text on every processor.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::cpu::Cpu;
use crate::example::{self, Example};
use crate::host::{self, Compiled, Source};
use crate::paths::{self, CORPUS};
use crate::{compare, targets};

/// What the corpus lacks: other scripts, marks, emoji and odd spacing.
const HARD_TEXT: &str = "Cafe\u{301} «Привет», 你好世界 🙂🙂 1234567 don't\t\t  stop--<|endoftext|>\r\n\n";

#[derive(clap::Args)]
pub struct Args {
    /// Only these processors
    #[arg(long, value_delimiter = ',', default_values = ["m0", "m3", "m4f", "rv32"])]
    cpu: Vec<Cpu>,
    /// A folder of published vocabularies and texts, to check with as well
    #[arg(long, env = "FLASHTOK_DATA")]
    data: Option<PathBuf>,
}

/// A vocabulary and a text for the program `partition`.
struct Trial {
    name: String,
    vocab: Compiled,
    text: String,
}

pub fn run(args: &Args) -> Result<()> {
    let words = Source::words_of(paths::root(CORPUS)).compile()?;
    let trials = trials(args.data.as_deref())?;
    for &cpu in &args.cpu {
        let report = |name: &str, result: Result<usize>| {
            let ids = result.with_context(|| format!("{name} on {cpu}"))?;
            println!("{cpu:10}  {name:32} {ids:6} ids agree");
            anyhow::Ok(())
        };
        report("firmware", check_first(&Example::build("firmware", cpu)?, &words))?;
        report("uart", check_uart(&Example::build("uart", cpu)?, &words))?;
        let partition = Example::build("partition", cpu)?;
        for trial in &trials {
            report(&format!("partition: {}", trial.name), check_partition(&partition, trial))?;
        }
    }
    if args.data.is_none() {
        println!("not checked: published vocabularies, because FLASHTOK_DATA is not set");
    }
    Ok(())
}

fn trials(data: Option<&Path>) -> Result<Vec<Trial>> {
    let trial = |name: &str, source: &Source, text: &str| {
        anyhow::Ok(Trial { name: name.into(), vocab: source.compile()?, text: text.into() })
    };
    let text = host::read_text(&paths::root(CORPUS))? + HARD_TEXT;
    let mut trials = vec![trial(CORPUS, &Source::words_of(paths::root(CORPUS)), &text)?];
    for (name, path) in paths::stored_vocabs()? {
        trials.push(Trial { name, vocab: Compiled(fs::read(&path)?), text: text.clone() });
    }
    if let Some(data) = data {
        let text = host::read_text(&data.join(targets::TEXT))?;
        for target in &targets::ALL {
            trials.push(trial(target.name, &target.source(data), &text)?);
        }
    }
    Ok(trials)
}

fn check_first(example: &Example, words: &Compiled) -> Result<usize> {
    let log = example.log(&example.emulator())?;
    compare_log(&log, words, &logged(&log, "sentence").collect::<String>())
}

fn check_partition(example: &Example, Trial { vocab, text, .. }: &Trial) -> Result<usize> {
    let log = example.log(&example.emulator_with(&vocab.0, format!("{text}\0").as_bytes())?)?;
    let fingerprint = vocab.file()?.fingerprint().to_string();
    ensure!(logged(&log, "fingerprint").eq([fingerprint]), "the fingerprint is not the host's");
    compare_log(&log, vocab, text)
}

fn check_uart(example: &Example, words: &Compiled) -> Result<usize> {
    let long_line = "turn it on, ".repeat(100);
    let lines: [&[u8]; 5] =
        [b"Turn on the kitchen light.", b"", "Öffne the door!".as_bytes(), b"bad \xFF byte", long_line.as_bytes()];
    let (mut input, mut expected, mut count) = (Vec::new(), String::new(), 0);
    for (line, end) in lines.iter().zip(["\r\n", "\n", "\r"].iter().cycle()) {
        input.extend([line, end.as_bytes()].concat());
        for id in words.ids(&String::from_utf8_lossy(line))? {
            expected += &format!("{id}={} ", words.decode(&[id])?);
            count += 1;
        }
        expected += "\r\n";
    }
    input.push(b'\x04');
    compare::text(&example::converse(example.emulator(), &input)?, &expected)?;
    Ok(count)
}

fn logged<'a>(log: &'a [String], label: &'a str) -> impl Iterator<Item = &'a str> {
    log.iter().filter_map(move |message| message.strip_prefix(label)?.strip_prefix(": "))
}

/// Checks the ids and the decoded text in `log`, and returns how many ids there are.
fn compare_log(log: &[String], vocab: &Compiled, text: &str) -> Result<usize> {
    let expected = vocab.ids(text)?;
    ensure!(!expected.is_empty(), "the firmware logged nothing to compare");
    let ids = logged(log, "ids").map(serde_json::from_str).collect::<Result<Vec<Vec<u32>>, _>>()?;
    compare::ids(&ids.concat(), &expected)?;
    compare::text(&logged(log, "text").collect::<String>(), &vocab.decode(&expected)?)?;
    Ok(expected.len())
}

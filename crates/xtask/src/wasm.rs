//! `cargo xtask wasm`: the WebAssembly example gives the host's ids and text under Node.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use duct::cmd;
use serde::Deserialize;

use crate::command::quietly;
use crate::host::{self, Compiled, Source};
use crate::table::{Table, kilobytes};
use crate::{cargo, compare, paths};

const TARGET: &str = "wasm32-unknown-unknown";
const TIKTOKEN: &str = "tiktoken@1.0.22";
const RUNS: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    /// Also compare size and time to first token with the npm package tiktoken
    #[arg(long, requires = "data")]
    compare: bool,
    /// The folder of published vocabularies and texts
    #[arg(long, env = "FLASHTOK_DATA")]
    data: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let module = build()?;
    let text = host::read_text(&paths::root(paths::CORPUS))?;
    let text = text + &host::read_text(&paths::root("tests/fixtures/other-scripts.txt"))?;
    for (name, path) in paths::stored_vocabs()? {
        let ids = check(&module, &path, &text).with_context(|| name.clone())?;
        println!("{name:20} {ids:6} ids agree");
    }
    let refusal = example(&module, &module, "").stderr_capture().unchecked().run()?;
    let is_explained = String::from_utf8_lossy(&refusal.stderr).contains(&flashtok::LoadError::NotFtk.to_string());
    ensure!(!refusal.status.success() && is_explained, "a file that is no vocabulary was not refused");
    args.data.iter().filter(|_| args.compare).try_for_each(|data| race_tiktoken(&module, data))
}

fn build() -> Result<PathBuf> {
    cargo::require_target(TARGET)?;
    let command = cmd!(env!("CARGO"), "build", "--release", "--target-dir", paths::firmware_target());
    quietly(command.dir(paths::root("examples/wasm")))?;
    Ok(paths::firmware_target().join(TARGET).join("release/flashtok_wasm.wasm"))
}

fn example(module: &Path, ftk: &Path, text: &str) -> duct::Expression {
    cmd!("node", paths::root("examples/wasm/main.mjs"), module, ftk).stdin_bytes(text)
}

/// Returns how many ids there are.
fn check(module: &Path, ftk: &Path, text: &str) -> Result<usize> {
    #[derive(Deserialize)]
    struct Answer {
        ids: Vec<u32>,
        text: String,
    }
    let answer: Answer = serde_json::from_str(&example(module, ftk, text).read().context("cannot run node")?)?;
    let vocab = Compiled(fs::read(ftk)?);
    compare::ids(&answer.ids, &vocab.ids(text)?)?;
    compare::text(&answer.text, &vocab.decode(&answer.ids)?)?;
    Ok(answer.ids.len())
}

fn race_tiktoken(module: &Path, data: &Path) -> Result<()> {
    #[derive(Deserialize)]
    struct Sample {
        ids: Vec<u32>,
        milliseconds: f64,
        bytes: Vec<u64>,
        gzipped: u64,
    }
    let (folder, text) = (paths::root("target/npm"), "Hello, world!");
    let vocab = Source::file(data.join("vocab/tiktoken/cl100k_base.tiktoken")).compile()?;
    let expected = vocab.ids(text)?;
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("cl100k.ftk"), &vocab.0)?;
    fs::copy(module, folder.join("module.wasm"))?;
    quietly(cmd!("npm", "install", "--ignore-scripts", "--prefix", &folder, TIKTOKEN))?;

    let mut table = Table::new("cl100k", &["module", "wasm KB", "with vocabulary", "gzipped", "CPU ms to first token"]);
    for name in ["flashtok", "tiktoken", "tiktoken/lite"] {
        let script = cmd!("node", paths::root("crates/xtask/wasm/first_token.mjs"), name, text).dir(&folder);
        let samples = (0..RUNS).map(|_| Ok(serde_json::from_str(&script.read()?)?)).collect::<Result<Vec<Sample>>>()?;
        ensure!(samples.iter().all(|sample| sample.ids == expected), "{name} does not give the host's ids");
        let best = samples.iter().map(|sample| sample.milliseconds).fold(f64::MAX, f64::min);
        let Sample { bytes, gzipped, .. } = &samples[0];
        let sizes = [bytes[0], bytes.iter().sum(), *gzipped].map(kilobytes);
        table.push(name, sizes.into_iter().chain([format!("{best:.1}")]));
    }
    println!("\n{table}");
    Ok(())
}

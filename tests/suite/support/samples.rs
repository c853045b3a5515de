//! The vocabularies that tests run on.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use flashtok::build::{Compiled, Import, Optimize, Vocab, WordTrainer};
use serde::de::DeserializeOwned;

pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(path)
}

pub fn source(name: &str) -> PathBuf {
    fixture("sources").join(name)
}

/// A path in the folder of real vocabularies and texts.
pub fn data(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("FLASHTOK_DATA").expect("FLASHTOK_DATA names the test data folder")).join(path)
}

pub fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.as_ref().display()))
}

pub fn read_json<T: DeserializeOwned>(path: impl AsRef<Path>) -> T {
    serde_json::from_str(&read(path)).unwrap()
}

pub fn read_json_lines<T: DeserializeOwned>(path: impl AsRef<Path>) -> Vec<T> {
    read(path).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn entries(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The tricky texts that the recorded answers are for.
pub static TEXTS: LazyLock<Vec<String>> = LazyLock::new(|| read_json(fixture("texts.json")));

/// The vocabulary compiled for speed, and for size if that is another layout.
pub fn layouts(vocab: Vocab) -> Vec<Compiled> {
    let mut layouts = vec![vocab.compile().unwrap()];
    if layouts[0].family().ends_with("Bpe") {
        layouts.push(vocab.optimize(Optimize::Size).compile().unwrap());
        layouts.dedup_by_key(|compiled| compiled.family());
    }
    layouts
}

pub fn open_source(name: &str) -> Vocab {
    match name {
        "words.tokens" => WordTrainer::words().from_tokens(source(name)),
        "cl100k.tiktoken" => Import::new().pattern("cl100k").special("<|endoftext|>", 500).open(source(name)),
        _ => Vocab::open(source(name)),
    }
    .unwrap()
}

/// Each file of `sources`, compiled when it is first needed.
static SOURCES: LazyLock<Vec<(String, OnceLock<Vec<Compiled>>)>> = LazyLock::new(|| {
    let names = entries(fixture("sources")).into_iter().map(|path| path.file_name().unwrap().to_str().unwrap().into());
    names.map(|name| (name, OnceLock::new())).collect()
});

pub fn source_names() -> impl Iterator<Item = &'static str> {
    SOURCES.iter().map(|(name, _)| name.as_str())
}

pub fn sample_layouts(name: &str) -> &'static [Compiled] {
    let (_, compiled) = SOURCES.iter().find(|(known, _)| known == name).expect("a file in tests/fixtures/sources");
    compiled.get_or_init(|| layouts(open_source(name)))
}

pub fn sample(name: &str) -> &'static Compiled {
    &sample_layouts(name)[0]
}

/// Every source in every layout, with its name.
pub fn samples() -> impl Iterator<Item = (&'static str, &'static Compiled)> {
    source_names().flat_map(|name| sample_layouts(name).iter().map(move |compiled| (name, compiled)))
}

/// A folder that holds `files` until it is dropped.
pub fn folder_with(files: &[(&str, impl AsRef<[u8]>)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

pub fn open_json(json: &serde_json::Value) -> Result<Vocab, flashtok::build::Error> {
    Vocab::open(folder_with(&[("tokenizer.json", json.to_string())]).path())
}

/// The 256 bytes, then `tokens`.
pub fn open_tiktoken(pattern: &str, tokens: &[impl AsRef<[u8]>]) -> Vocab {
    let bytes = (0..=u8::MAX).map(|byte| BASE64_STANDARD.encode([byte]));
    let all = bytes.chain(tokens.iter().map(|token| BASE64_STANDARD.encode(token)));
    let file: String = all.enumerate().map(|(rank, token)| format!("{token} {rank}\n")).collect();
    Import::new().pattern(pattern).open(folder_with(&[("a.tiktoken", file)]).path()).unwrap()
}

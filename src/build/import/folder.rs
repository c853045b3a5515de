//! Knows a tokenizer's files by their names.

use std::path::{Path, PathBuf};
use std::prelude::v1::*;

use super::config;
use crate::build::error::{Result, bail};

/// What a folder is searched for, in order.
const MAIN_FILES: [&str; 8] = [
    "tokenizer.json",
    "tokenizer.model",
    "spiece.model",
    "sentencepiece.bpe.model",
    "merges.txt",
    "vocab.txt",
    "vocab.json",
    "tokenizer.bin",
];
const MAIN_ENDINGS: [&str; 4] = ["ftk", "model", "tiktoken", "gguf"];

pub fn main_file(folder: &Path) -> Result<PathBuf> {
    if let Some(path) = MAIN_FILES.iter().map(|name| folder.join(name)).find(|path| path.is_file()) {
        return Ok(path);
    }
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| MAIN_ENDINGS.iter().any(|ending| has_ending(path, ending)));
    paths.sort();
    match &paths[..] {
        [path] => Ok(path.clone()),
        [] => bail!(
            "the folder has no tokenizer file; looked for {} and .{}",
            MAIN_FILES.join(", "),
            MAIN_ENDINGS.join(", .")
        ),
        [first, second, ..] => {
            bail!("the folder has several tokenizers; name one, such as {} or {}", first.display(), second.display())
        }
    }
}

/// Of the files that a model `has`, those that opening its folder may read. The main one is last.
pub fn tokenizer_files(has: impl Fn(&str) -> bool) -> Vec<&'static str> {
    let Some(main) = MAIN_FILES.into_iter().find(|name| has(name)) else { return Vec::new() };
    let beside = config::FILES.into_iter().chain((main == "merges.txt").then_some("vocab.json"));
    beside.filter(|name| has(name)).chain([main]).collect()
}

/// Whether the name of `path` ends in a dot and `ending`, in either case.
pub fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending))
}

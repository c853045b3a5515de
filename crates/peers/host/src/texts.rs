//! The texts, and how they are cut into calls.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

pub const DOCUMENT_BYTES: usize = 32_000;
const SHORT_BYTES: std::ops::RangeInclusive<usize> = 30..=200;

pub struct Text {
    pub name: String,
    pub content: String,
}

fn read_file(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

fn library_source() -> Result<String> {
    let mut source = String::new();
    for entry in WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../src")).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|ending| ending == "rs") {
            source += &read_file(&path)?;
        }
    }
    Ok(source)
}

pub fn read(given: &[PathBuf], data: &Path) -> Result<Vec<Text>> {
    let defaults = ["english", "code", "russian", "chinese"].map(PathBuf::from);
    let read = |path: &PathBuf| {
        let content = match path.to_str() {
            Some("english") => read_file(&data.join("text/tinyshakespeare.txt")),
            Some("russian") => read_file(&data.join("text/ru-kapitanskaya-dochka.txt")),
            Some("chinese") => read_file(&data.join("text/zh-sanguo-yanyi.txt")),
            Some("code") => library_source(),
            _ => read_file(path),
        }?;
        ensure!(!content.is_empty(), "{} is empty", path.display());
        Ok(Text { name: path.file_name().unwrap_or_default().display().to_string(), content })
    };
    if given.is_empty() { &defaults } else { given }.iter().map(read).collect()
}

/// Cuts `text` into parts of at most `lengths`, before white space where that leaves no part too short.
fn cut(mut text: &str, mut lengths: impl Iterator<Item = usize>) -> Vec<&str> {
    let mut parts = Vec::new();
    while let Some(len) = lengths.next().filter(|&len| len < text.len()) {
        let most = text.floor_char_boundary(len);
        let space = text[..most].rfind([' ', '\n']).filter(|at| at >= SHORT_BYTES.start());
        let (part, rest) = text.split_at(space.unwrap_or(most));
        parts.push(part);
        text = rest;
    }
    parts.push(text);
    parts
}

pub fn documents(text: &str) -> Vec<&str> {
    cut(text, std::iter::repeat(DOCUMENT_BYTES))
}

pub fn short_calls(text: &str) -> Vec<&str> {
    cut(text, SHORT_BYTES.cycle().step_by(67))
}

//! Gives each peer the vocabulary in a file that it reads, and keeps that for the next run.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use flashtok::build::internal::replace_file;
use serde_json::{Value, json};

use crate::vocabs::Vocab;

fn kept(vocab: &Vocab, ending: &str, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<PathBuf> {
    let path = vocab.ftk.with_extension(ending);
    if !path.exists() {
        replace_file(&path, |file| anyhow::Ok(file.write_all(&make()?)?))?;
    }
    Ok(path)
}

/// The character that stands for `byte` in a byte-level `tokenizer.json`.
fn byte_char(byte: u8) -> char {
    let is_hidden = |byte: &u8| matches!(byte, 0..=0x20 | 0x7f..=0xa0 | 0xad);
    let code = if is_hidden(&byte) { 256 + (0..byte).filter(is_hidden).count() as u32 } else { byte.into() };
    char::from_u32(code).expect("below the surrogates")
}

fn tiktoken_as_json(path: &Path, pattern: &str) -> Result<Value> {
    let mut tokens = Vec::new();
    for line in std::fs::read_to_string(path)?.lines() {
        let (token, rank) = line.split_once(' ').context("a line has no rank")?;
        tokens.push((BASE64_STANDARD.decode(token)?.into_iter().map(byte_char).collect::<String>(), rank.parse()?));
    }
    let ranks: HashMap<&str, u32> = tokens.iter().map(|(token, rank)| (&**token, *rank)).collect();
    let mut merges = Vec::new();
    for (token, _) in &tokens {
        let start = merges.len();
        let halves = token.char_indices().skip(1).map(|(at, _)| token.split_at(at));
        merges.extend(halves.filter(|(left, right)| ranks.contains_key(left) && ranks.contains_key(right)));
        merges[start..].sort_by_key(|(left, right)| (ranks[left], ranks[right]));
    }
    let bytes = json!({"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": false, "use_regex": false});
    let split = json!({"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated", "invert": false});
    Ok(json!({
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [split, bytes]},
        "decoder": bytes,
        "model": {"type": "BPE", "ignore_merges": true, "vocab": ranks, "merges": merges},
    }))
}

fn json(vocab: &Vocab) -> Result<PathBuf> {
    let Some(pattern) = vocab.name.tiktoken_pattern() else { return Ok(vocab.source.clone()) };
    kept(vocab, "json", || Ok(serde_json::to_vec(&tiktoken_as_json(&vocab.source, pattern)?)?))
}

/// The form of `tokenizer.json` that tokenizers 1.0 reads without upgrading it.
pub fn canonical_json(vocab: &Vocab) -> Result<PathBuf> {
    kept(vocab, "canonical.json", || Ok(tokenizers::canonicalize_file(json(vocab)?)?.into()))
}

/// tokie's binary file.
pub fn tkz(vocab: &Vocab) -> Result<PathBuf> {
    kept(vocab, "tkz", || {
        let mut bytes = Vec::new();
        tokie::Tokenizer::from_json(json(vocab)?)?.save(&mut bytes)?;
        Ok(bytes)
    })
}

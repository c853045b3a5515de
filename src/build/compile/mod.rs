//! Compiles a definition into the bytes of a `.ftk` file.

mod bpe;
mod decoding;
mod front;
mod grid;
mod info;
mod merges;
mod packed;
mod perfect_hash;
mod scratch;
pub mod splitter;
mod stages;
mod unigram;
pub mod writer;

use std::prelude::v1::*;

use rustc_hash::FxHashMap;
use xxhash_rust::{xxh32::xxh32, xxh64::xxh64};

use self::merges::Origin;
use self::packed::Entry;
use self::writer::Writer;
use crate::build::definition::{Definition, Model, Units};
use crate::build::error::{Result, bail, ensure, quoted};
use crate::format::{CHECKED_FROM, CONTINUATION, HEADER_LEN, MAGIC, MAX_TOKEN_BYTES, MAX_TOKENS, VERSION, kind};
use crate::utf8;

/// The two parts of a file, and what a generated module says of them.
#[derive(Clone)]
pub struct Tables {
    pub encoding: Vec<u8>,
    pub decoding: Vec<u8>,
    pub summary: Summary,
}

#[derive(Clone)]
pub struct Summary {
    pub kind: u32,
    pub stages: u32,
    pub size: u32,
    pub fingerprint: u64,
    pub scratch_words: usize,
    /// Constants for the ids that have a role.
    pub named_ids: Vec<(&'static str, u32)>,
    pub specials: Vec<(String, u32)>,
}

/// The constants for a separator, EOS, BOS, padding and unknown token.
pub fn named_ids(ids: [Option<u32>; 5]) -> Vec<(&'static str, u32)> {
    let names = ["END_OF_TEXT", "EOS", "BOS", "PAD", "UNKNOWN"];
    names.into_iter().zip(ids).filter_map(|(name, id)| Some((name, id?))).collect()
}

/// The scratch words of a generated tokenizer. One that normalizes words needs their origins to
/// report an unknown one.
pub fn scratch_words(kind: u32, [carry, window, cells]: [usize; 3]) -> usize {
    carry + cells + window * if kind == kind::NORMALIZED_WORDS { 9 } else { 1 }
}

impl Tables {
    pub fn file(&self) -> Vec<u8> {
        let len = (HEADER_LEN + self.encoding.len() + self.decoding.len()) as u32;
        let mut file = [MAGIC, VERSION.to_le_bytes(), len.to_le_bytes(), [0; 4]].concat();
        file.extend_from_slice(&self.summary.fingerprint.to_le_bytes());
        file.extend_from_slice(&(self.encoding.len() as u32).to_le_bytes());
        file.extend_from_slice(&self.encoding);
        file.extend_from_slice(&self.decoding);
        let checksum = xxh32(&file[CHECKED_FROM..], 0);
        file[CHECKED_FROM - 4..CHECKED_FROM].copy_from_slice(&checksum.to_le_bytes());
        file
    }
}

fn check(definition: &Definition) -> Result<()> {
    ensure!(definition.keys().next().is_some(), "the vocabulary has no tokens");
    ensure!(definition.tokens.len() <= MAX_TOKENS, "the vocabulary has more than the limit of {MAX_TOKENS} tokens");
    let texts = definition.tokens().flat_map(|(_, token)| [&token.text[..], token.key.as_deref().unwrap_or_default()]);
    for text in texts.chain(definition.added.iter().map(|token| &token.text[..])) {
        let len = text.strip_prefix(&[CONTINUATION]).unwrap_or(text).len();
        ensure!(
            len <= MAX_TOKEN_BYTES,
            "the token {} is longer than the limit of {MAX_TOKEN_BYTES} bytes",
            quoted(text)
        );
    }
    let mut ids = FxHashMap::default();
    for (id, key) in definition.keys() {
        if let Some(first) = ids.insert(key, id) {
            bail!("ids {first} and {id} are duplicates: both are the token {}", quoted(key));
        }
    }
    Ok(())
}

/// Hashes what decides the ids, and not how the tables lay it out.
fn fingerprint(definition: &Definition, rules: &[u8], origins: &[Origin]) -> u64 {
    let mut writer = Writer::default();
    writer.blob(rules);
    for (id, token) in definition.tokens() {
        writer.number(id);
        writer.blob(token.key.as_deref().unwrap_or(&token.text));
    }
    for origin in origins {
        if let Origin::Merge { rank, left, right, .. } = *origin {
            writer.numbers([rank, left, right]);
        }
    }
    for item in info::templates(definition).iter().flatten() {
        writer.numbers([item.role.into(), item.id, item.type_id.into()]);
    }
    writer.numbers([definition.flags, definition.unknown.map_or(0, |id| id + 1)]);
    match &definition.model {
        Model::Words { .. } => {}
        Model::Bpe(bpe) => writer.numbers(bpe.unused.iter().copied().chain([bpe.ignore_merges.into()])),
        Model::WordPiece { max_chars, .. } => writer.number(*max_chars),
        Model::Unigram(unigram) => writer.bytes.extend(unigram.scores.iter().flat_map(|score| score.to_le_bytes())),
    }
    xxh64(&writer.bytes, 0)
}

/// Everything before the model's own tables, with the summary.
pub fn rules(definition: &Definition, kind: u32, origins: &[Origin]) -> Result<(Writer, Summary)> {
    let (mut writer, scratch) = (Writer::default(), scratch::choose(definition));
    info::write(definition, kind, scratch, &mut writer)?;
    let rules_start = writer.bytes.len();
    front::write(definition, &mut writer)?;
    splitter::write(definition, &mut writer);
    let specials = definition.tokens().filter(|(_, token)| token.is_special() && !token.text.is_empty());
    let Definition { separator, eos, bos, pad, unknown, .. } = *definition;
    let summary = Summary {
        kind,
        stages: stages::needed(definition),
        size: definition.tokens.len() as u32,
        fingerprint: fingerprint(definition, &writer.bytes[rules_start..], origins),
        scratch_words: scratch_words(kind, [scratch.carry, scratch.window, scratch.cells]),
        named_ids: named_ids([separator.or(eos), eos, bos, pad, unknown]),
        specials: specials.map(|(id, token)| (String::from_utf8_lossy(&token.text).into_owned(), id)).collect(),
    };
    Ok((writer, summary))
}

/// The kind of a word vocabulary, once it has been checked.
pub fn words_kind(definition: &Definition) -> Result<u32> {
    check(definition)?;
    Ok(if front::is_empty(definition) { kind::WORDS } else { kind::NORMALIZED_WORDS })
}

fn assemble(
    definition: &Definition,
    kind: u32,
    origins: &[Origin],
    model: impl FnOnce(&mut Writer) -> Result<(packed::Placed, Option<decoding::Leaves>)>,
) -> Result<Tables> {
    let (mut writer, summary) = rules(definition, kind, origins)?;
    let (placed, leaves) = model(&mut writer)?;
    Ok(Tables { decoding: decoding::write(definition, &placed, leaves)?, encoding: writer.bytes, summary })
}

/// With `small`, BPE keeps parents instead of text where that takes less flash.
pub fn compile(definition: &Definition, small: bool) -> Result<Tables> {
    let words_kind = words_kind(definition)?;
    let id_count = definition.tokens.len();
    match &definition.model {
        Model::Words { .. } => assemble(definition, words_kind, &[], |writer| {
            let is_special = |id: u32| definition.tokens[id as usize].as_ref().is_some_and(|token| token.is_special());
            let entries: Vec<_> =
                definition.keys().map(|(id, key)| Entry { key, id, flagged: is_special(id) }).collect();
            Ok((packed::write(&entries, id_count, writer), None))
        }),
        Model::WordPiece { max_chars, .. } => assemble(definition, kind::WORD_PIECE, &[], |writer| {
            let chars = |key: &[u8]| key.iter().filter(|&&byte| !utf8::is_continuation(byte)).count();
            let keys = definition.keys().filter(|(_, key)| chars(key) <= *max_chars as usize);
            let placed = packed::write(
                &keys.map(|(id, key)| Entry { key, id, flagged: false }).collect::<Vec<_>>(),
                id_count,
                writer,
            );
            packed::write_reach(
                definition.keys().map(|(_, key)| key.strip_prefix(&[CONTINUATION]).unwrap_or(key)),
                writer,
            );
            writer.number(*max_chars);
            Ok((placed, None))
        }),
        Model::Unigram(model) => {
            assemble(definition, kind::UNIGRAM, &[], |writer| Ok((unigram::write(definition, model, writer), None)))
        }
        Model::Bpe(model) => {
            let origins = merges::origins(definition, model);
            let bpe = bpe::Tables::new(definition, model, &origins)?;
            let (fast_kind, small_kind) = match model.units {
                Units::Bytes(_) => (kind::BYTE_BPE, kind::SMALL_BYTE_BPE),
                Units::Chars { .. } => (kind::CHAR_BPE, kind::SMALL_CHAR_BPE),
            };
            let fast = assemble(definition, fast_kind, &origins, |writer| Ok((bpe.write_packed(writer), None)))?;
            if !small || !bpe.can_keep_parents() {
                return Ok(fast);
            }
            let small = assemble(definition, small_kind, &origins, |writer| {
                bpe.write_parents(writer).map(|(placed, leaves)| (placed, Some(leaves)))
            })?;
            Ok(std::cmp::min_by_key(fast, small, |tables| tables.encoding.len() + tables.decoding.len()))
        }
    }
}

//! The `model` of a `tokenizer.json`.

use std::prelude::v1::*;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::pre_tokenizer::Split;
use crate::build::definition::{self, Bpe, Definition, Merges, Unigram, Units};
use crate::build::error::{Result, bail, ensure, quoted};
use crate::build::import::json::{self, Entries};
use crate::build::import::tokens::{self, Ids, Names};
use crate::build::import::{pieces, vocab_txt};
use crate::build::patterns::{numerics, unicode_16};
use crate::build::unicode::classes::valued;
use crate::format::MARKER;
use crate::format::flags::{class, info, pattern::DIGITS_FIRST, word};

#[derive(Clone, Copy, PartialEq, Deserialize)]
enum Kind {
    #[serde(rename = "BPE")]
    Bpe,
    WordPiece,
    Unigram,
    WordLevel,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model<'j> {
    /// Old files leave it out.
    #[serde(rename = "type")]
    kind: Option<Kind>,
    #[serde(borrow)]
    vocab: &'j RawValue,
    merges: Option<&'j RawValue>,
    unk_token: Option<String>,
    unk_id: Option<u32>,
    dropout: Option<f64>,
    continuing_subword_prefix: Option<String>,
    end_of_word_suffix: Option<String>,
    max_input_chars_per_word: Option<u64>,
    fuse_unk: Option<bool>,
    byte_fallback: Option<bool>,
    byte_level: Option<bool>,
    ignore_merges: Option<bool>,
    #[serde(skip)]
    scores: Vec<f64>,
}

pub fn parse(raw: &RawValue) -> Result<(Model<'_>, Names)> {
    let mut model: Model<'_> = json::parse(raw.get(), "model")?;
    let entries = if model.kind() == Kind::Unigram {
        let texts: Vec<String>;
        (texts, model.scores) = json::parse::<Entries<f64>>(model.vocab.get(), "vocabulary")?.0.into_iter().unzip();
        texts.into_iter().zip(0..).collect()
    } else {
        json::parse::<Entries<u32>>(model.vocab.get(), "vocabulary")?.0
    };
    Ok((model, tokens::from_entries(entries)?))
}

impl Model<'_> {
    fn kind(&self) -> Kind {
        self.kind.unwrap_or(match self {
            Self { merges: Some(_), .. } => Kind::Bpe,
            Self { continuing_subword_prefix: Some(_), .. } => Kind::WordPiece,
            _ if self.vocab.get().starts_with('[') => Kind::Unigram,
            _ => Kind::WordLevel,
        })
    }

    pub fn is_byte_level(&self) -> bool {
        self.byte_level == Some(true)
    }

    fn prefix(&self) -> &str {
        self.continuing_subword_prefix.as_deref().unwrap_or("##")
    }

    pub fn key(&self, name: &str, split: &Split) -> Option<Vec<u8>> {
        match self.kind() {
            Kind::WordPiece => Some(vocab_txt::key(name, self.prefix())),
            _ if split.is_byte_level => tokens::byte_level(name),
            _ if split.is_marked => pieces::unmarked(name),
            _ => Some(name.into()),
        }
    }

    fn merges(&self, ids: &Ids<'_>) -> Result<Vec<[u32; 3]>> {
        let Some(raw) = self.merges else { bail!("the BPE model has no `merges`") };
        tokens::check_merge_count(json::parse::<Vec<serde::de::IgnoredAny>>(raw.get(), "merges")?.len())?;
        let merges: Vec<&RawValue> = json::parse(raw.get(), "merges")?;
        let merges =
            merges.into_iter().map(RawValue::get).filter(|merge| !merge.starts_with("\"#version")).map(|merge| {
                if merge.starts_with('"') {
                    return ids.merge_line(&json::parse::<String>(merge, "merge")?);
                }
                let (left, right): (String, String) = json::parse(merge, "merge")?;
                ids.merge(&left, &right)
            });
        merges.collect()
    }

    fn bpe(&self, split: &Split, ids: &Ids<'_>, byte_ids: Vec<u32>, definition: &mut Definition) -> Result<Bpe> {
        ensure!(self.dropout.is_none_or(|dropout| dropout == 0.0), "BPE `dropout` is not supported");
        for (name, affix) in [
            ("continuing_subword_prefix", &self.continuing_subword_prefix),
            ("end_of_word_suffix", &self.end_of_word_suffix),
        ] {
            ensure!(affix.as_deref().is_none_or(str::is_empty), "BPE with `{name}` is not supported");
        }
        let merges = self.merges(ids)?;
        let mut stand_ins: Vec<u32> =
            byte_ids.iter().copied().filter(|&id| id != 0).chain(definition.unknown).collect();
        stand_ins.sort_unstable();
        let merges_stand_ins =
            merges.iter().any(|merge| merge[..2].iter().any(|id| stand_ins.binary_search(id).is_ok()));
        ensure!(!merges_stand_ins, "merges of the unknown token or of fallback bytes are not supported");
        definition.flags |= if self.fuse_unk == Some(true) { info::FUSES_UNKNOWN } else { 0 };
        let units = if split.is_byte_level {
            let mut pattern = split.pattern()?.pattern(unicode_16);
            if pattern.flags & DIGITS_FIRST != 0 {
                pattern.classes.extend(valued(numerics(), class::DIGIT));
            }
            Units::Bytes(pattern)
        } else {
            Units::Chars { splits_at_spaces: split.markers("BPE over characters")?, byte_ids }
        };
        Ok(Bpe {
            units,
            merges: Merges::Listed(merges),
            ignore_merges: self.ignore_merges == Some(true),
            unused: Vec::new(),
        })
    }

    pub fn define(self, split: Split, ids: &Ids<'_>, definition: &mut Definition) -> Result<()> {
        let falls_back = self.byte_fallback == Some(true) && !split.is_byte_level;
        let byte_ids = if falls_back { ids.fallback_bytes()? } else { Vec::new() };
        if split.is_marked && falls_back {
            ids.need(&MARKER.to_string(), "the space marker")?;
        }
        definition.unknown = self.unk_token.as_deref().and_then(|name| ids.get(name)).or(self.unk_id);
        if let Some(name) = self.unk_token.as_deref().filter(|_| self.kind() == Kind::Bpe && !split.is_byte_level) {
            ids.need(name, "the unknown token")?;
        }
        definition.model = match self.kind() {
            Kind::Bpe => definition::Model::Bpe(self.bpe(&split, ids, byte_ids, definition)?),
            Kind::WordLevel => definition::Model::Words { classes: split.classes("WordLevel")? },
            Kind::WordPiece => {
                ids.need(self.unk_token.as_deref().unwrap_or("[UNK]"), "the unknown token")?;
                let classes = split.classes("WordPiece")?;
                // Otherwise a word could start with the prefix, and match a continuation as it is spelled.
                let is_split_off = self.prefix().chars().next().is_some_and(|first| {
                    let class = classes.iter().rev().find(|(range, _)| range.contains(&first.into()));
                    class.is_some_and(|(_, class)| *class != u32::from(word::LETTER))
                });
                ensure!(
                    is_split_off,
                    "WordPiece's prefix {} is supported only if the pre-tokenizer splits it from words",
                    quoted(self.prefix())
                );
                let max_chars = self.max_input_chars_per_word.and_then(|chars| chars.try_into().ok());
                definition::Model::WordPiece { classes, max_chars: max_chars.unwrap_or(u32::MAX) }
            }
            Kind::Unigram => {
                ensure!(self.unk_id.is_some(), "Unigram with no `unk_id` is not supported");
                let splits_at_spaces = split.markers("Unigram")?;
                if splits_at_spaces {
                    ids.need(&MARKER.to_string(), "the space marker")?;
                }
                definition.flags |= info::FUSES_UNKNOWN;
                let unknown_score = self.scores.iter().copied().fold(f64::INFINITY, f64::min) - 10.0;
                definition::Model::Unigram(Unigram {
                    scores: self.scores,
                    unknown_score,
                    sums_wide: true,
                    splits_at_spaces,
                    byte_ids,
                })
            }
        };
        Ok(())
    }
}

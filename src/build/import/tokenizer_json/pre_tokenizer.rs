//! Matches a file's pre-tokenizers to one of the three splitters.

use std::prelude::v1::*;

use serde::Deserialize;

use super::normalizer::Normalized;
use super::{Sought, is_marker};
use crate::build::definition::CharValues;
use crate::build::error::{Result, bail, ensure, quoted};
use crate::build::import::regexes;
use crate::build::patterns::{DIGIT_RUNS, GPT2, Recipe, SINGLE_DIGITS, numerics};
use crate::build::unicode::classes;
use crate::format::flags::spaces::{
    ALWAYS_PREFIX, ANY_IS_SPACE, MARKER_IS_SPACE, PREFIX_FIRST, PREFIX_LATER, STATEFUL,
};

#[derive(Deserialize)]
#[serde(tag = "type", deny_unknown_fields)]
pub enum Stage {
    Sequence { pretokenizers: Vec<Stage> },
    ByteLevel(ByteLevel),
    PrefixSpace {},
    Metaspace(Metaspace),
    Split { pattern: Sought, behavior: Option<String>, invert: Option<bool> },
    Digits { individual_digits: Option<bool> },
    Punctuation { behavior: Option<String> },
    FixedLength { length: usize },
    BertPreTokenizer {},
    Whitespace {},
    WhitespaceSplit {},
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ByteLevel {
    add_prefix_space: Option<bool>,
    use_regex: Option<bool>,
    /// It changes offsets, and no ids.
    #[serde(rename = "trim_offsets")]
    _trim_offsets: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Metaspace {
    replacement: String,
    #[serde(alias = "prepend")]
    prepend_scheme: Option<Scheme>,
    add_prefix_space: Option<bool>,
    split: Option<bool>,
    whitespace_match: Option<WhitespaceMatch>,
    #[serde(rename = "str_rep")]
    _replacement_again: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Scheme {
    Always,
    First,
    Never,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum WhitespaceMatch {
    OnlySpace,
    AnyUnicode,
}

impl Metaspace {
    /// The flags for its prefix.
    pub fn prefix(&self) -> Result<u32> {
        ensure!(
            is_marker(&self.replacement),
            "`Metaspace` is not supported with the replacement {}",
            quoted(&self.replacement)
        );
        Ok(match self.prepend_scheme.unwrap_or(Scheme::Always) {
            _ if self.add_prefix_space == Some(false) => 0,
            Scheme::Always => PREFIX_FIRST | PREFIX_LATER,
            Scheme::First => PREFIX_FIRST,
            Scheme::Never => 0,
        })
    }
}

/// What the pre-tokenizers come to. A model takes the part that it can use, and refuses the rest.
#[derive(Default)]
pub struct Split {
    pub is_byte_level: bool,
    pub is_marked: bool,
    pub spaces: u32,
    splits_at_markers: bool,
    /// The stages that cut text, apart from `Metaspace`.
    cuts: Vec<Stage>,
}

impl Stage {
    fn name(&self) -> String {
        match self {
            Self::Split { pattern, behavior, .. } => {
                return format!("`Split` ({}, {})", pattern.quoted(), behavior.as_deref().unwrap_or("Isolated"));
            }
            Self::Sequence { .. } => "`Sequence`",
            Self::ByteLevel(_) => "`ByteLevel`",
            Self::PrefixSpace {} => "`PrefixSpace`",
            Self::Metaspace(_) => "`Metaspace`",
            Self::Digits { .. } => "`Digits`",
            Self::Punctuation { .. } => "`Punctuation`",
            Self::FixedLength { .. } => "`FixedLength`",
            Self::BertPreTokenizer {} => "`BertPreTokenizer`",
            Self::Whitespace {} => "`Whitespace`",
            Self::WhitespaceSplit {} => "`WhitespaceSplit`",
        }
        .into()
    }

    /// What it looks for, if it is a `Split` that makes each match a piece.
    fn isolated(&self) -> Option<&Sought> {
        let Self::Split { pattern, behavior, invert } = self else { return None };
        matches!((behavior.as_deref().unwrap_or("Isolated"), invert), ("Isolated", _) | ("Removed", Some(true)))
            .then_some(pattern)
    }
}

impl Split {
    fn add(&mut self, stage: Stage, normalized: &Normalized) -> Result<()> {
        ensure!(!self.is_byte_level, "the pre-tokenizer {} is not supported after `ByteLevel`", stage.name());
        match stage {
            Stage::Sequence { pretokenizers } => {
                pretokenizers.into_iter().try_for_each(|stage| self.add(stage, normalized))?
            }
            Stage::PrefixSpace {} => self.spaces |= PREFIX_FIRST | PREFIX_LATER,
            Stage::ByteLevel(byte_level) => {
                if byte_level.add_prefix_space == Some(true) {
                    ensure!(
                        self.cuts.is_empty(),
                        "`ByteLevel` with `add_prefix_space` is not supported after another pre-tokenizer"
                    );
                    self.spaces |= PREFIX_FIRST | PREFIX_LATER;
                }
                self.is_byte_level = true;
                self.cuts.extend(byte_level.use_regex.unwrap_or(true).then_some(Stage::ByteLevel(byte_level)));
            }
            Stage::Metaspace(metaspace) => {
                let follows_split = matches!(self.cuts[..], [Stage::WhitespaceSplit {}]);
                ensure!(
                    follows_split || self.cuts.is_empty(),
                    "`Metaspace` is not supported after {}",
                    self.cuts[0].name()
                );
                self.cuts.clear();
                self.is_marked = true;
                self.spaces |= metaspace.prefix()?;
                self.splits_at_markers = metaspace.split.unwrap_or(metaspace.whitespace_match.is_none());
                if follows_split || metaspace.whitespace_match == Some(WhitespaceMatch::AnyUnicode) {
                    let is_plain =
                        !normalized.marks_spaces && !normalized.makes_markers && normalized.spaces & ALWAYS_PREFIX == 0;
                    let is_supported = is_plain && self.spaces & PREFIX_LATER != 0 && metaspace.split != Some(false);
                    ensure!(
                        is_supported,
                        "`WhitespaceSplit` before `Metaspace` is supported only with its defaults, and no markers from the normalizer"
                    );
                    self.spaces |= ANY_IS_SPACE | STATEFUL;
                }
            }
            Stage::Split { pattern: Sought::String(text), behavior: Some(behavior), invert: None | Some(false) }
                if self.is_marked && (text == " " || is_marker(&text) && behavior == "MergedWithNext") =>
            {
                // No space is left to split at.
                self.splits_at_markers |= is_marker(&text);
            }
            stage => self.cuts.push(stage),
        }
        Ok(())
    }

    fn refuse<T>(&self, model: &str) -> Result<T> {
        let names: Vec<String> =
            self.cuts.iter().map(Stage::name).chain(self.is_marked.then(|| "`Metaspace`".into())).collect();
        match names.join(" then ") {
            names if names.is_empty() => bail!("{model} with no split pattern is not supported"),
            names => bail!("the pre-tokenizer {names} is not supported with {model}"),
        }
    }

    pub fn pattern(&self) -> Result<Recipe> {
        let (digits, last) = match &self.cuts[..] {
            [Stage::Digits { individual_digits }, last] => (Some(individual_digits.unwrap_or(false)), last),
            [last] => (None, last),
            _ => return self.refuse("byte-level BPE"),
        };
        let recipe = match last.isolated().and_then(Sought::regex) {
            Some((regex, is_oniguruma)) => regexes::recognize(regex, is_oniguruma)?,
            None if matches!(last, Stage::ByteLevel(_)) => GPT2,
            None => return self.refuse("byte-level BPE"),
        };
        match digits {
            _ if self.is_marked || digits.is_some() && recipe != GPT2 => self.refuse("byte-level BPE"),
            Some(singly) => Ok(if singly { SINGLE_DIGITS } else { DIGIT_RUNS }),
            None => Ok(recipe),
        }
    }

    /// Whether text is cut before each marker.
    pub fn markers(&self, model: &str) -> Result<bool> {
        if self.cuts.is_empty() && !self.is_byte_level { Ok(self.splits_at_markers) } else { self.refuse(model) }
    }

    pub fn classes(&self, model: &str) -> Result<CharValues> {
        let (mut blanks, mut symbols, mut alone) = (false, false, Vec::new());
        for stage in &self.cuts {
            let sought = stage.isolated().map(|sought| sought.text().or(sought.regex().map(|(regex, _)| regex)));
            match stage {
                Stage::WhitespaceSplit {} => blanks = true,
                Stage::Whitespace {} => (blanks, symbols) = (true, true),
                Stage::BertPreTokenizer {} => {
                    blanks = true;
                    alone.extend(classes::punctuation());
                }
                Stage::Punctuation { behavior }
                    if behavior.as_deref().is_none_or(|behavior| behavior == "Isolated") =>
                {
                    alone.extend(classes::punctuation());
                }
                Stage::Digits { individual_digits: Some(true) } => alone.extend(numerics()),
                Stage::FixedLength { length: 1 } => alone.push(0..=char::MAX.into()),
                Stage::Split { pattern, .. }
                    if matches!((sought, pattern), (Some(Some("")), _) | (Some(Some(r"[\s\S]")), Sought::Regex(_))) =>
                {
                    alone.push(0..=char::MAX.into());
                }
                _ => return self.refuse(model),
            }
        }
        if self.is_marked || self.is_byte_level {
            self.refuse(model)
        } else {
            Ok(classes::word_splitter(blanks, symbols, alone))
        }
    }
}

pub fn read(first: Option<Stage>, rest: Option<Stage>, normalized: &Normalized, is_byte_level: bool) -> Result<Split> {
    let mut split = Split { is_marked: normalized.marks_spaces, ..Split::default() };
    first.into_iter().chain(rest).try_for_each(|stage| split.add(stage, normalized))?;
    ensure!(
        split.is_marked || !normalized.makes_markers,
        "a normalizer that makes markers is supported only where all spaces become markers"
    );
    split.is_byte_level |= is_byte_level;
    split.spaces |= if split.is_marked { MARKER_IS_SPACE } else { 0 };
    Ok(split)
}

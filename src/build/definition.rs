//! A tokenizer as plain data: what importers and trainers make, and what the compiler reads.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::prelude::v1::*;

use crate::format::flags::{added, shape};
use crate::format::role;

#[derive(Clone, Default)]
pub struct Definition {
    /// By id. A vocabulary may leave ids out.
    pub tokens: Vec<Option<Token>>,
    pub model: Model,
    pub chars: CharRules,
    /// From `flags::spaces`.
    pub spaces: u32,
    pub added: Vec<AddedToken>,
    /// The characters that a `single_word` token must not touch.
    pub word_chars: CharValues,
    /// Templates. Left empty, they are made from `bos` and `eos`.
    pub single: Vec<TemplateItem>,
    pub pair: Vec<TemplateItem>,
    /// From `flags::info`.
    pub flags: u32,
    pub unknown: Option<u32>,
    pub bos: Option<u32>,
    pub eos: Option<u32>,
    pub pad: Option<u32>,
    /// What separates documents, where that is not `eos`.
    pub separator: Option<u32>,
    pub max_length: u32,
    pub padded_length: u32,
    /// From `flags::style`.
    pub style: u32,
    /// What a WordPiece continuation shows when it is decoded first.
    pub prefix: String,
}

#[derive(Clone, Default)]
pub struct Token {
    /// The normalized bytes that the model finds it by, if the model can give it at all.
    pub key: Option<Vec<u8>>,
    /// The bytes that it decodes to.
    pub text: Vec<u8>,
    /// From `flags::shape`.
    pub shape: u8,
}

impl Token {
    pub fn ordinary(bytes: impl Into<Vec<u8>>) -> Self {
        let text = bytes.into();
        Self { key: Some(text.clone()), text, shape: 0 }
    }

    /// An ordinary token that the model never gives.
    pub fn keyless(text: impl Into<Vec<u8>>) -> Self {
        Self { key: None, text: text.into(), shape: 0 }
    }

    pub fn special(text: impl Into<Vec<u8>>) -> Self {
        Self { key: None, text: text.into(), shape: shape::SPECIAL | shape::LITERAL }
    }

    pub fn is_special(&self) -> bool {
        self.shape & shape::SPECIAL != 0
    }
}

/// Values for ranges of code points. Later ranges win, and the rest are zero.
pub type CharValues = Vec<(RangeInclusive<u32>, u32)>;

#[derive(Clone)]
pub enum Model {
    Words { classes: CharValues },
    Bpe(Bpe),
    WordPiece { classes: CharValues, max_chars: u32 },
    Unigram(Unigram),
}

impl Default for Model {
    fn default() -> Self {
        Self::Words { classes: Vec::new() }
    }
}

#[derive(Clone)]
pub struct Bpe {
    pub units: Units,
    pub merges: Merges,
    /// A piece that is a token is that token, whatever merging would give.
    pub ignore_merges: bool,
    /// SentencePiece's unused pieces: merged like others, then taken apart again.
    pub unused: Vec<u32>,
}

#[derive(Clone)]
pub enum Units {
    Bytes(Pattern),
    Chars { splits_at_spaces: bool, byte_ids: Vec<u32> },
}

#[derive(Clone)]
pub struct Pattern {
    /// From `flags::pattern`.
    pub flags: u32,
    pub max_digits: u32,
    pub classes: CharValues,
}

#[derive(Clone)]
pub enum Merges {
    /// Left, right and result, best first.
    Listed(Vec<[u32; 3]>),
    /// Any two symbols merge if they make a token. This is each id's rank; ties go left.
    Ranked(Vec<u32>),
}

#[derive(Clone)]
pub struct Unigram {
    pub scores: Vec<f64>,
    pub unknown_score: f64,
    /// Scores are added as `f64`, not as SentencePiece's `f32`.
    pub sums_wide: bool,
    pub splits_at_spaces: bool,
    /// Byte fallback, or empty.
    pub byte_ids: Vec<u32>,
}

#[derive(Clone)]
pub struct AddedToken {
    pub id: u32,
    pub text: Vec<u8>,
    /// From `flags::added`.
    pub flags: u32,
    /// It is sought in normalized text.
    pub normalized: bool,
}

impl AddedToken {
    /// A special token that is sought in the text as it comes.
    pub fn special(id: u32, text: impl Into<Vec<u8>>) -> Self {
        Self { id, text: text.into(), flags: added::SPECIAL, normalized: false }
    }
}

#[derive(Clone, Copy)]
pub struct TemplateItem {
    pub role: u8,
    pub id: u32,
    pub type_id: u8,
}

impl TemplateItem {
    pub const FIRST_TEXT: Self = Self { role: role::FIRST_TEXT, id: 0, type_id: 0 };
    pub const SECOND_TEXT: Self = Self { role: role::SECOND_TEXT, id: 0, type_id: 1 };
}

/// A normalizer, worked out for every character.
#[derive(Clone, Default)]
pub struct CharRules {
    /// From `flags::mode`.
    pub mode: u32,
    /// The characters that have traits or are replaced, in order.
    pub actions: Vec<(RangeInclusive<char>, Action)>,
    pub compositions: Vec<[char; 3]>,
    pub nodes: Vec<Node>,
    pub graphemes: Vec<u8>,
    /// The most bytes that one rule reads.
    pub longest_rule: usize,
}

#[derive(Clone, Default, PartialEq)]
pub struct Action {
    /// From `flags::traits`.
    pub traits: u32,
    pub target: Target,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub enum Target {
    #[default]
    Keep,
    Hangul,
    BetweenSpaces,
    Text(String),
    Node(u32),
}

/// A place in a rule that further characters can go on from.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Node {
    pub rule: Target,
    pub edges: BTreeMap<char, Target>,
}

impl Definition {
    /// The tokens that exist, with their ids.
    pub fn tokens(&self) -> impl Iterator<Item = (u32, &Token)> {
        (0..).zip(&self.tokens).filter_map(|(id, token)| Some((id, token.as_ref()?)))
    }

    /// The tokens that the model can give.
    pub fn keys(&self) -> impl Iterator<Item = (u32, &[u8])> {
        self.tokens().filter_map(|(id, token)| Some((id, token.key.as_deref().filter(|key| !key.is_empty())?)))
    }

    /// The length of the longest key that is `wanted`, or zero.
    pub fn longest_key(&self, wanted: impl Fn(&[u8]) -> bool) -> usize {
        self.keys().map(|(_, key)| key).filter(|key| wanted(key)).map(<[u8]>::len).max().unwrap_or(0)
    }
}

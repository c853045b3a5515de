//! Works normalizers and character classes out into plain data, from Unicode's own.

mod charsmap;
pub mod classes;
mod graphemes;
mod steps;

use std::prelude::v1::*;

pub use charsmap::CharsMap;
pub use steps::Step;

use super::definition::CharRules;

#[derive(Clone)]
pub enum Normalizer {
    Steps(Vec<Step>),
    /// SentencePiece's character map, applied as tokenizers does.
    ByGrapheme(CharsMap),
}

impl Normalizer {
    pub fn rules(&self) -> CharRules {
        match self {
            Self::Steps(steps) => steps::rules(steps),
            Self::ByGrapheme(map) => graphemes::rules(map),
        }
    }

    /// What `text` becomes, if that can be told.
    pub fn apply(&self, text: &str) -> Option<String> {
        match self {
            Self::Steps(steps) => Some(steps::apply(steps, text)),
            Self::ByGrapheme(map) => map.leaves_alone(text).then(|| text.into()),
        }
    }
}

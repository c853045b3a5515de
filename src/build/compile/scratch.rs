//! Chooses how much scratch space a vocabulary's encoders get by default.

use std::prelude::v1::*;

use crate::build::definition::{Definition, Model};
use crate::format::flags::{added, mode};

/// Sizes in words.
#[derive(Clone, Copy)]
pub struct Scratch {
    pub carry: usize,
    pub window: usize,
    pub cells: usize,
}

/// Unigram's window is as large as fits in this, which leaves room for the stack within 2 KB.
const UNIGRAM_WORDS: usize = 280;
/// BPE gets room for runs of its longest ASCII token, such as spaces or dashes, up to this length.
const LONGEST_RUN_TOKEN: usize = 128;

pub fn choose(definition: &Definition) -> Scratch {
    // White space before a token that takes it is held back with the token.
    let longest_added = |normalized: bool| {
        let tokens = super::stages::added_tokens(definition, normalized);
        let room = |flags: u32| {
            if flags & added::STRIP_LEFT != 0 {
                32
            } else if flags & added::SINGLE_WORD != 0 {
                4
            } else {
                0
            }
        };
        tokens.map(|token| token.text.len() + room(token.flags)).max().unwrap_or(0)
    };
    // How far the normalizer reads ahead, and the room that it needs to write.
    let (ahead, written) = match definition.chars.mode {
        mode::UNCHANGED => (4, 4),
        mode::DECOMPOSE => (24, 24),
        mode::COMPOSE => (40, 40),
        _ => (definition.chars.longest_rule.max(8) + 4, 40),
    };
    let spare = 4 + written + longest_added(true);
    let longest = definition.keys().map(|(_, key)| key.len()).max().unwrap_or(0);
    let carry = (ahead + longest_added(false)).div_ceil(4);
    let (window, cells) = match &definition.model {
        // Without a front there is only the word itself, and a lookup reads whole words of memory.
        Model::Words { .. } if super::front::is_empty(definition) => {
            return Scratch { carry: 0, window: longest.max(12).div_ceil(4), cells: 0 };
        }
        Model::Words { .. } => ((longest + spare).max(160), 0),
        Model::WordPiece { max_chars, .. } => (4 * (*max_chars as usize).min(256) + 4 + spare, 16),
        Model::Bpe(_) => {
            let ascii = definition.keys().map(|(_, key)| key).filter(|key| key.is_ascii()).map(<[u8]>::len).max();
            let token = ascii.unwrap_or(0).max(longest.min(64)).clamp((3 * longest).clamp(16, 32), LONGEST_RUN_TOKEN);
            ((3 * token).max(longest) + spare, (2 * token).next_multiple_of(4))
        }
        Model::Unigram(_) => {
            let fixed = 4 + 2 * (longest.max(4) + 1).next_power_of_two();
            let window =
                (UNIGRAM_WORDS.saturating_sub(fixed + carry) / 5 * 4).max((3 * longest + spare).next_multiple_of(4));
            (window, fixed + window)
        }
    };
    Scratch { carry, window: window.div_ceil(4), cells }
}

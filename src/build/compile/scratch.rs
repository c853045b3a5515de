//! Chooses how much scratch space a vocabulary's encoders get by default.

use std::prelude::v1::*;

use crate::build::definition::{Bpe, Definition, Model, Units};
use crate::format::HALF_CELL_IDS;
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
/// Shorter tokens would save little RAM, and longer ones would be too slow.
const HALVED_RUN_TOKENS: std::ops::Range<usize> = 64..100;

/// The length of the BPE tokens whose runs get room.
fn run_token(definition: &Definition) -> usize {
    let (ascii, longest) = (definition.longest_key(<[u8]>::is_ascii), definition.longest_key(|_| true));
    ascii.max(longest.min(64)).clamp((3 * longest).clamp(16, 32), LONGEST_RUN_TOKEN)
}

/// Whether BPE gets cells for one such token, and not for two.
pub fn halves_cells(definition: &Definition) -> bool {
    let Model::Bpe(bpe @ Bpe { units: Units::Bytes(_), .. }) = &definition.model else { return false };
    // Half a cell has no value to spare for an unknown byte.
    definition.tokens.len() <= HALF_CELL_IDS as usize
        && HALVED_RUN_TOKENS.contains(&run_token(definition))
        && (definition.unknown.is_none() || !super::stages::lacks_units(definition, bpe))
}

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
    let longest = definition.longest_key(|_| true);
    let carry = (ahead + longest_added(false)).div_ceil(4);
    let (window, cells) = match &definition.model {
        // Without a front there is only the word itself, and a lookup reads whole words of memory.
        Model::Words { .. } if super::front::is_empty(definition) => {
            return Scratch { carry: 0, window: longest.max(12).div_ceil(4), cells: 0 };
        }
        Model::Words { .. } => ((longest + spare).max(160), 0),
        Model::WordPiece { max_chars, .. } => (4 * (*max_chars as usize).min(256) + 4 + spare, 8),
        Model::Bpe(_) => {
            let token = run_token(definition);
            let cells = if halves_cells(definition) { token } else { 2 * token };
            ((token + 2 * token.next_multiple_of(4)).max(longest) + spare, cells.next_multiple_of(4))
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

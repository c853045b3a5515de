//! Knows where a token could lie across two characters of three bytes. It may err only by saying so.

use super::memory::{add, get, take};
use super::merge::Merging;
use super::wide::code_of;
use crate::format::NO_MERGE;
use crate::format::cursor::first;
use crate::utf8;

const PAIR_BITS: u32 = 19;
const PAIR_WORDS: usize = 1 << (PAIR_BITS - 5);

/// The bit that says that a token has a character, and then only the start of one with this lead byte.
#[inline(always)]
fn lead_bit(lead: u32) -> u32 {
    lead % 16
}

/// The bit that says that a token has only the end of a character with this last byte, and then another.
#[inline(always)]
fn tail_bit(tail: u32) -> u32 {
    16 + tail % 16
}

/// The word and the bit of two whole characters.
#[inline(always)]
fn pair_place(left: u32, right: u32) -> (usize, u32) {
    let place = (left << 16 | right).wrapping_mul(0x9E37_79B1) >> (u32::BITS - PAIR_BITS);
    (place as usize / 32, place % 32)
}

/// A character, and its bits for parts of others.
#[derive(Clone, Copy, Default)]
pub struct Letter {
    code: u32,
    parts: u32,
}

pub struct Seams<'c> {
    /// A hashed bit for each two whole characters. Then, for two parts, a word for each last byte with
    /// the bits of [`lead_bit`].
    pairs: &'c mut [u32; PAIR_WORDS + 64],
    /// For each character, the bits of the parts that a token has beside it.
    parts: &'c mut [u32; 1 << 16],
}

/// The code point of `bytes`, if they are a character of three.
fn whole(bytes: Option<&[u8; 3]>) -> Option<u16> {
    bytes.filter(|[lead, ..]| lead >> 4 == 0xE).map(|&bytes| code_of(bytes))
}

impl<'c> Seams<'c> {
    pub const WORDS: usize = (PAIR_WORDS + 64 + (1 << 16)) / 2;

    #[inline(always)]
    pub fn new(memory: &mut &'c mut [u64]) -> Option<Self> {
        Some(Self { pairs: take(memory)?, parts: take(memory)? })
    }

    #[cold]
    #[inline(never)]
    pub fn read(&mut self, merging: &Merging<'_>) {
        merging.store.for_each(|text, len, value| {
            let token = first(text, len);
            if !token.iter().any(|byte| byte >> 4 == 0xE) {
                return;
            }
            self.add_seams(token);
            // A piece can be a token that merging never makes, but a part of a piece cannot.
            if merging.rank_of(value) >= NO_MERGE {
                whole(token.first_chunk()).inspect(|&first| add(self.parts, first.into(), u32::MAX << 16));
                whole(token.last_chunk()).inspect(|&last| add(self.parts, last.into(), u32::MAX >> 16));
            }
        });
    }

    fn add_seams(&mut self, token: &[u8]) {
        for at in 1..token.len() {
            let Some((before @ &[.., tail], after @ &[lead, ..])) = token.split_at_checked(at) else { break };
            if lead >> 4 != 0xE || !utf8::is_continuation(tail) {
                continue;
            }
            let is_part = before.len() < 3 && before.iter().all(|&byte| utf8::is_continuation(byte));
            match (whole(before.last_chunk()), whole(after.first_chunk())) {
                (Some(left), Some(right)) => {
                    let (word, bit) = pair_place(left.into(), right.into());
                    add(self.pairs, word, 1 << bit);
                }
                (Some(left), None) => add(self.parts, left.into(), 1 << lead_bit(lead.into())),
                (None, Some(right)) if is_part => add(self.parts, right.into(), 1 << tail_bit(tail.into())),
                (None, None) if is_part => {
                    add(self.pairs, PAIR_WORDS + usize::from(tail % 64), 1 << lead_bit(lead.into()))
                }
                _ => {}
            }
        }
    }

    #[inline(always)]
    pub fn letter(&self, code: u16) -> Letter {
        Letter { code: code.into(), parts: get(self.parts, code.into()) }
    }

    /// Whether surely no token lies across two characters.
    #[inline(always)]
    pub fn is_clear(&self, left: Letter, right: Letter) -> bool {
        let (word, bit) = pair_place(left.code, right.code);
        let leads = left.parts | get(self.pairs, PAIR_WORDS + left.code as usize % 64);
        let of_parts = leads >> lead_bit(right.code >> 12) | right.parts >> tail_bit(left.code);
        (get(self.pairs, word) >> bit | of_parts) & 1 == 0
    }
}

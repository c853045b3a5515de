//! Knows where a token could lie across two characters of three bytes. It may err only by saying so.

use super::memory::{get, take};
use super::merge::Merging;
use super::wide::code_of;
use crate::format::NO_MERGE;
use crate::utf8;

const PAIR_BITS: u32 = 19;

/// A token has this character last, and then the start of one with this lead byte.
#[inline(always)]
fn before_lead(lead: u8) -> u32 {
    1 << (lead % 16)
}

/// A token has the end of a character with this last byte, and then this one.
#[inline(always)]
fn after_tail(tail: u8) -> u32 {
    1 << (16 + tail % 16)
}

#[inline(always)]
fn pair_place(left: u16, right: u16) -> (usize, u32) {
    let place = (u32::from(left) << 16 | u32::from(right)).wrapping_mul(0x9E37_79B1) >> (u32::BITS - PAIR_BITS);
    (place as usize / 32, 1 << (place % 32))
}

pub struct Seams<'c> {
    /// A hashed bit for each two whole characters. Then, for two parts, a word for each last byte with
    /// the bits of [`before_lead`].
    pairs: &'c mut [u32; PAIR_WORDS + 64],
    /// For each character, the bits of the parts that a token has beside it.
    parts: &'c mut [u32; 1 << 16],
    is_read: bool,
}

const PAIR_WORDS: usize = 1 << (PAIR_BITS - 5);

fn add(words: &mut [u32], index: usize, bits: u32) {
    if let Some(word) = words.get_mut(index) {
        *word |= bits;
    }
}

/// The code point of `bytes`, if they are a character of three.
fn whole(bytes: Option<&[u8; 3]>) -> Option<u16> {
    bytes.filter(|[lead, ..]| lead >> 4 == 0xE).map(|&bytes| code_of(bytes))
}

impl<'c> Seams<'c> {
    pub const WORDS: usize = (PAIR_WORDS + 64 + (1 << 16)) / 2;

    pub fn new(memory: &mut &'c mut [u64]) -> Option<Self> {
        Some(Self { pairs: take(memory)?, parts: take(memory)?, is_read: false })
    }

    #[inline(always)]
    pub fn is_read(&self) -> bool {
        self.is_read
    }

    #[inline(always)]
    pub fn ready(&self) -> Option<&Self> {
        self.is_read.then_some(self)
    }

    #[cold]
    #[inline(never)]
    pub fn read(&mut self, merging: &Merging<'_>) {
        merging.store.for_each_with(
            |byte| byte >> 4 == 0xE,
            |token, value| {
                self.add_seams(token);
                // A piece can be a token that merging never makes, but a part of a piece cannot.
                if merging.rank_of(value) >= NO_MERGE && token.len() > 3 {
                    whole(token.first_chunk()).inspect(|&first| add(self.parts, first.into(), u32::MAX << 16));
                    whole(token.last_chunk()).inspect(|&last| add(self.parts, last.into(), u32::MAX >> 16));
                }
            },
        );
        self.is_read = true;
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
                    let (word, bit) = pair_place(left, right);
                    add(self.pairs, word, bit);
                }
                (Some(left), None) => add(self.parts, left.into(), before_lead(lead)),
                (None, Some(right)) if is_part => add(self.parts, right.into(), after_tail(tail)),
                (None, None) if is_part => add(self.pairs, PAIR_WORDS + usize::from(tail % 64), before_lead(lead)),
                _ => {}
            }
        }
    }

    /// Whether surely no token lies across two characters.
    #[inline(always)]
    pub fn is_clear(&self, left @ [.., tail]: [u8; 3], right @ [lead, ..]: [u8; 3]) -> bool {
        let (left, right) = (code_of(left), code_of(right));
        let (word, bit) = pair_place(left, right);
        let leads = get(self.parts, left.into()) | get(self.pairs, PAIR_WORDS + usize::from(tail % 64));
        get(self.pairs, word) & bit | leads & before_lead(lead) | get(self.parts, right.into()) & after_tail(tail) == 0
    }
}

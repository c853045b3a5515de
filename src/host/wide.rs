//! Classes for characters outside ASCII, and cuts inside the pieces of scripts that have no spaces.
//!
//! A run of Chinese seldom repeats, but its parts do. Where no token could lie across two letters,
//! BPE treats the two sides apart, so that is as good a cut as a piece boundary.

use super::batch::{BYTES, Text};
use super::cuts::class::{CASELESS, LATE_CASELESS, LOWER, NONE, WIDE, WIDE_SIGN};
use super::cuts::{is_in, set_of};
use super::memory::{get, head, set, take};
use super::merge::Merging;
use super::seams::Seams;
use super::vector::BLOCK;
use crate::utf8;

/// The vocabulary is read for its seams once they would have saved about as much time as that takes.
const LETTERS_BEFORE_SEAMS: u32 = 2000;

/// The bit of a class that has been looked up.
const KNOWN: u8 = 0x80;

pub struct Wide<'c> {
    /// For each character of up to three bytes.
    classes: &'c mut [u8; 1 << 16],
    seams: Seams<'c>,
    letters: u32,
}

/// The code point of a character of three bytes.
#[inline(always)]
pub fn code_of([lead, second, third]: [u8; 3]) -> u16 {
    u16::from(lead) << 12 | u16::from(second & 0x3F) << 6 | u16::from(third & 0x3F)
}

#[inline(always)]
fn look_up(classes: &mut [u8; 1 << 16], merging: &Merging<'_>, code: u16) -> u8 {
    #[cold]
    fn work_out(merging: &Merging<'_>, code: u32) -> u8 {
        if utf8::is_white_space(code) { NONE } else { merging.splitter.class_of_wide(code) }
    }
    if get(classes, code.into()) == 0 {
        set(classes, code.into(), work_out(merging, code.into()) | KNOWN);
    }
    get(classes, code.into()) & !KNOWN
}

impl<'c> Wide<'c> {
    pub const WORDS: usize = (1 << 13) + Seams::WORDS;

    pub fn new(memory: &mut &'c mut [u64]) -> Option<Self> {
        Some(Self { classes: take(memory)?, seams: Seams::new(memory)?, letters: 0 })
    }

    /// Gives their classes to the characters that start at `bits`, and replaces those with the bytes
    /// that have a cut after them. `classes` starts a byte before `text`.
    #[inline(always)]
    pub fn classify(&mut self, merging: &Merging<'_>, text: &Text, classes: &mut Text, bits: &mut [u64]) {
        if self.letters >= LETTERS_BEFORE_SEAMS && !self.seams.is_read() {
            self.seams.read(merging);
        }
        let (known, seams, mut letters) = (&mut *self.classes, self.seams.ready(), 0);
        // Where the last character of three bytes ended, and its bytes.
        let (mut last_end, mut last) = (usize::MAX, [0; 3]);
        for index in 0..bits.len() {
            let (mut starts, mut cuts_before) = (get(bits, index), 0u64);
            while starts != 0 {
                let bit = starts.trailing_zeros();
                starts &= starts - 1;
                let at = (index * BLOCK + bit as usize) % BYTES;
                let char @ [lead, second, _] = *head(text, at);
                let Some([before, places @ ..]) = classes.get_mut(at..).and_then(<[u8]>::first_chunk_mut::<4>) else {
                    break;
                };
                // After a small letter, a word ends at the next capital, which it would not if it were cut.
                let is_late = is_in(set_of([LOWER, LATE_CASELESS, WIDE]), *before);
                let settle = |class: u8| if (class == CASELESS) & is_late { LATE_CASELESS } else { class };
                if lead < 0xE0 {
                    let class = settle(look_up(known, merging, code_of([0, lead & 0x1F, second])));
                    (places[0], places[1]) = (class, class);
                } else if lead < 0xF0 {
                    let class = settle(look_up(known, merging, code_of(char)));
                    *places = [class; 3];
                    let may_cut =
                        (class == CASELESS) & (at == last_end) & is_in(set_of([CASELESS, WIDE_SIGN]), *before);
                    cuts_before |= u64::from(may_cut & seams.is_some_and(|seams| seams.is_clear(last, char))) << bit;
                    (last_end, last, letters) = (at + 3, char, letters + u32::from(may_cut));
                }
            }
            set(bits, index, cuts_before >> 1);
            if let Some(earlier) = bits.get_mut(index.wrapping_sub(1)) {
                *earlier |= cuts_before << (BLOCK - 1);
            }
        }
        self.letters = self.letters.saturating_add(letters);
    }
}

//! Classes for characters outside ASCII, and cuts inside the pieces of scripts that have no spaces.
//!
//! A run of Chinese seldom repeats, but its parts do. Where no token could lie across two letters,
//! BPE treats the two sides apart, so that is as good a cut as a piece boundary.

use super::batch::{BYTES, Text};
use super::cuts::Words;
use super::cuts::class::{CASELESS, LATE_CASELESS, NONE, WIDE_SIGN};
use super::memory::{get, head, set, take, words_of};
use super::merge::Merging;
use super::seams::{Letter, Seams};
use super::vector::BLOCK;
use crate::utf8;

/// The vocabulary is read for its seams once they would have saved about as much time as that takes.
const LETTERS_BEFORE_SEAMS: u32 = 2000;

/// The bit of a class that has been looked up.
const KNOWN: u8 = 0x40;

pub struct Wide<'c> {
    /// For each character of up to three bytes.
    classes: &'c mut [u8; 1 << 16],
    seams: Seams<'c>,
    /// How many pairs of letters there have been, up to when the seams were read.
    letters: &'c mut u32,
}

/// The code point of a character of three bytes.
#[inline(always)]
pub fn code_of([lead, second, third]: [u8; 3]) -> u16 {
    u16::from(lead) << 12 | u16::from(second & 0x3F) << 6 | u16::from(third & 0x3F)
}

#[cold]
#[inline(never)]
fn learn(known: &mut [u8; 1 << 16], merging: &Merging<'_>, code: u16) -> u8 {
    let class = if utf8::is_white_space(code.into()) { NONE } else { merging.splitter.class_of_wide(code.into()) };
    set(known, code.into(), class | KNOWN);
    class
}

#[inline(always)]
fn look_up(known: &mut [u8; 1 << 16], merging: &Merging<'_>, code: u16, is_late: bool) -> u8 {
    let class = match get(known, code.into()) {
        0 => learn(known, merging, code),
        class => class & !KNOWN,
    };
    if class == CASELESS && is_late { LATE_CASELESS } else { class }
}

impl<'c> Wide<'c> {
    pub const WORDS: usize = words_of::<[u8; 1 << 16]>() + Seams::WORDS + words_of::<u32>();

    #[inline(always)]
    pub fn new(mut memory: &'c mut [u64]) -> Option<Self> {
        let memory = &mut memory;
        Some(Self { classes: take(memory)?, seams: Seams::new(memory)?, letters: take(memory)? })
    }

    /// Gives their classes to the characters that start at `bits`, and replaces those with the bytes
    /// that have a cut after them. `classes` starts a byte before `text`.
    #[inline(always)]
    pub fn classify(mut self, words: Words, merging: &Merging<'_>, text: &Text, classes: &mut Text, bits: &mut [u64]) {
        let has_seams = *self.letters >= LETTERS_BEFORE_SEAMS;
        let (known, seams) = (&mut *self.classes, &self.seams);
        // The last character of three bytes, and where it ends if a cut can follow it.
        let (mut last, mut last_end) = (Letter::default(), usize::MAX);
        for index in 0..bits.len() {
            let (mut starts, mut cuts_before) = (get(bits, index), 0u64);
            while starts != 0 {
                let at = (index * BLOCK + starts.trailing_zeros() as usize) % BYTES;
                starts &= starts - 1;
                let char @ [lead, second, _] = *head(text, at);
                let Some([before, places @ ..]) = classes.get_mut(at..).and_then(<[u8]>::first_chunk_mut::<4>) else {
                    break;
                };
                let is_late = words.is_late_after(*before);
                if lead < 0xE0 {
                    let class = look_up(known, merging, code_of([0, lead & 0x1F, second]), is_late);
                    (places[0], places[1]) = (class, class);
                } else if lead < 0xF0 {
                    let (class, letter) =
                        (look_up(known, merging, code_of(char), is_late), seams.letter(code_of(char)));
                    *places = [class; 3];
                    let is_cut = (class == CASELESS) & (at == last_end) & seams.is_clear(last, letter);
                    cuts_before |= u64::from(is_cut) << (at % BLOCK);
                    last_end = if (class == CASELESS) | (class == WIDE_SIGN) { at + 3 } else { usize::MAX };
                    last = letter;
                }
            }
            if !has_seams {
                *self.letters += core::mem::take(&mut cuts_before).count_ones();
            }
            set(bits, index, cuts_before >> 1);
            if let Some(earlier) = bits.get_mut(index.wrapping_sub(1)) {
                *earlier |= cuts_before << (BLOCK - 1);
            }
        }
        if !has_seams && *self.letters >= LETTERS_BEFORE_SEAMS {
            self.seams.read(merging);
        }
    }
}

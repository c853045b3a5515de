//! For each splitter, the pairs of bytes that surely have a piece boundary between them.

use super::vector::Rules;
pub use super::vector::{Cuts, is_cut};
use crate::format::flags::class::{APOSTROPHE, DIGIT, LETTER, NEWLINE, OTHER, SPACE};
use crate::format::flags::pattern::{LINES, SUFFIXES};
use crate::format::flags::word::{ALONE, BLANK};
use crate::split::joins::Joins;
use crate::split::pattern::Pattern;
use crate::split::{Classes, of_byte};
use crate::utf8;

fn rules(of_byte: impl Fn(u8) -> u8) -> Rules {
    let wide = (0x80..=u8::MAX).fold(u8::MAX, |common, byte| common & of_byte(byte));
    core::array::from_fn(|row| {
        core::array::from_fn(|column| if row < 8 { of_byte((16 * row + column) as u8) } else { wide })
    })
}

/// Gives each of `holds` a bit.
fn bits<const N: usize>(holds: [bool; N]) -> u8 {
    holds.iter().rev().fold(0, |bits, &holds| bits << 1 | u8::from(holds))
}

/// The rules take every byte outside ASCII for no white space. A cut after a text for which that
/// is wrong must be passed over.
#[inline(always)]
pub fn may_end(text: &[u8]) -> bool {
    text.last().is_none_or(u8::is_ascii) || !utf8::last(text).is_some_and(utf8::is_white_space)
}

/// Only the cuts before a space.
pub fn before_spaces([before, after]: Cuts) -> Cuts {
    [before, rules(|byte| after.as_flattened().get(usize::from(byte)).filter(|_| byte == b' ').copied().unwrap_or(0))]
}

pub trait SureCuts {
    fn cuts(&self) -> Cuts;
}

impl SureCuts for Joins<'_> {
    fn cuts(&self) -> Cuts {
        // There are too few rules for one a class, so the classes that share a rule are kept together.
        let rule = |byte: u8| self.class(byte).saturating_sub(24).max(1) % 8;
        let classes = |wanted| {
            (0..=u8::MAX).filter(|&byte| rule(byte) == wanted).fold(0, |all, byte| all | 1 << self.class(byte))
        };
        let classes: [u32; 8] = core::array::from_fn(classes);
        [rules(|byte| bits(classes.map(|classes| self.followers(byte) & classes == 0))), rules(|byte| 1 << rule(byte))]
    }
}

impl SureCuts for Classes<'_> {
    fn cuts(&self) -> Cuts {
        let is = |byte: u8, class: u8| of_byte(self.ascii, byte) & class != 0;
        [rules(|byte| bits([!is(byte, BLANK), is(byte, ALONE)])), rules(|byte| bits([is(byte, BLANK | ALONE), true]))]
    }
}

impl<const STAGES: u32> SureCuts for Pattern<'_, STAGES> {
    fn cuts(&self) -> Cuts {
        let is = |byte: u8, class: u8| of_byte(self.classes.ascii, byte) & class != 0;
        let has_lines = self.flags & LINES != 0;
        let in_word = if self.flags & SUFFIXES != 0 { LETTER | APOSTROPHE } else { LETTER };
        let before = |byte| {
            bits([
                is(byte, LETTER),
                is(byte, DIGIT),
                !is(byte, SPACE),
                is(byte, if has_lines { NEWLINE } else { OTHER }),
            ])
        };
        let after = |byte: u8| {
            bits([
                byte.is_ascii() && !is(byte, in_word),
                byte.is_ascii() && !is(byte, DIGIT),
                // Signs take the line ends after them.
                is(byte, SPACE) && !(has_lines && is(byte, NEWLINE)),
                is(byte, LETTER | DIGIT),
            ])
        };
        [rules(before), rules(after)]
    }
}

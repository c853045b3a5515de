//! The split patterns of byte-level BPE, by name.

use std::ops::RangeInclusive;
use std::prelude::v1::*;

use regex_syntax::hir::{Class, HirKind};

use super::definition::{CharValues, Pattern};
use crate::format::flags::class::{APOSTROPHE, DIGIT, LETTER, LOWER, NEWLINE, OTHER, SPACE, UPPER};
use crate::format::flags::pattern::{
    CASED, CONTRACTIONS, DIGITS_FIRST, LINES, SPACE_BEFORE_DIGITS, SUFFIXES, WHOLE_TRAILING_SPACE,
};
use crate::utf8;

pub type Ranges = Vec<RangeInclusive<u32>>;

/// Gives the code points of a class such as `\p{Lu}`, in the Unicode version of some tool.
pub type Categories = fn(&str) -> Ranges;

pub fn of_age(class: &str, age: &str) -> Ranges {
    match regex_syntax::parse(&format!(r"[{class}&&\p{{Age={age}}}]")).expect("a valid class").into_kind() {
        HirKind::Class(Class::Unicode(class)) => {
            class.iter().map(|range| range.start().into()..=range.end().into()).collect()
        }
        _ => Vec::new(),
    }
}

/// The version that tiktoken and tokenizers split by.
pub fn unicode_16(class: &str) -> Ranges {
    of_age(class, "16.0")
}

/// What tokenizers' `Digits` cuts out, which goes by Unicode 18.
pub fn numerics() -> Ranges {
    let newer =
        [0x1_1DE0..=0x1_1DE9, 0x1_246F..=0x1_246F, 0x1_2475..=0x1_247F, 0x1_2550..=0x1_2686, 0x1_6FF4..=0x1_6FF6];
    unicode_16(r"\p{N}").into_iter().chain(newer).collect()
}

pub fn white_space() -> impl Iterator<Item = RangeInclusive<u32>> {
    (0..=0x3000).filter(|&code| utf8::is_white_space(code)).map(|code| code..=code)
}

#[derive(Clone, Copy, PartialEq)]
pub struct Recipe {
    pub flags: u32,
    pub max_digits: u32,
    pub marks_are_letters: bool,
}

const fn recipe(flags: u32, max_digits: u32) -> Recipe {
    Recipe { flags, max_digits, marks_are_letters: flags & CASED != 0 }
}

pub const GPT2: Recipe = recipe(CONTRACTIONS | SPACE_BEFORE_DIGITS, 0);
/// GPT-2's pattern after each digit was cut out, as in SmolLM2 and StarCoder.
pub const SINGLE_DIGITS: Recipe = recipe(CONTRACTIONS | DIGITS_FIRST, 1);
pub const DIGIT_RUNS: Recipe = recipe(CONTRACTIONS | DIGITS_FIRST, 0);
pub const CL100K: Recipe = recipe(CONTRACTIONS | LINES | WHOLE_TRAILING_SPACE, 3);
pub const LLAMA3: Recipe = recipe(CONTRACTIONS | LINES, 3);
pub const QWEN2: Recipe = recipe(CONTRACTIONS | LINES, 1);
pub const QWEN35: Recipe = Recipe { marks_are_letters: true, ..QWEN2 };
pub const O200K: Recipe = recipe(SUFFIXES | LINES | CASED, 3);
pub const TEKKEN: Recipe = recipe(LINES | CASED, 1);

impl Recipe {
    pub fn pattern(self, categories: Categories) -> Pattern {
        let is_cased = self.flags & CASED != 0;
        let (upper, lower) = if is_cased { (UPPER, LOWER) } else { (LETTER, LETTER) };
        let groups = [
            (r"\p{Lu}", upper),
            (r"\p{Lt}", upper),
            (r"\p{Ll}", lower),
            (r"\p{Lm}", LETTER),
            (r"\p{Lo}", LETTER),
            (r"\p{N}", DIGIT),
        ];
        // o200k's marks are letters, but go on with a run of signs too.
        let marks = self.marks_are_letters.then_some((r"\p{M}", if is_cased { LETTER | OTHER } else { LETTER }));
        // Outside ASCII, zero stands for the signs, which are most of the code space.
        let mut classes: CharValues = vec![(0..=0x7F, OTHER.into())];
        for (group, class) in groups.into_iter().chain(marks) {
            classes.extend(categories(group).into_iter().map(|range| (range, class.into())));
        }
        classes.extend(white_space().map(|range| (range, SPACE.into())));
        let ascii = [('\n', SPACE | NEWLINE), ('\r', SPACE | NEWLINE), ('\'', APOSTROPHE)];
        classes.extend(ascii.map(|(char, class)| (char as u32..=char as u32, class.into())));
        Pattern { flags: self.flags, max_digits: self.max_digits, classes }
    }
}

/// The character that stands for `byte` in the files of byte-level BPE.
pub fn byte_char(byte: u8) -> char {
    let code = match u32::from(byte) {
        byte @ 0..=0x20 => 0x100 + byte,
        byte @ 0x7F..=0xA0 => 0x121 + byte - 0x7F,
        0xAD => 0x143,
        byte => byte,
    };
    char::from_u32(code).expect("below the surrogates")
}

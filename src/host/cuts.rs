//! For each splitter, the rules for places that are surely piece boundaries.
//!
//! The text before such a cut encodes as it would at the end of a text, and the rest as it would alone.

use bytemuck::must_cast;

use super::batch::Text;
use super::memory::{add, get, head, mask};
use super::vector::{Rules, class_of_byte, has_rule};
use crate::format::flags::pattern::{CASED, DIGITS_FIRST, LINES, SUFFIXES, WHOLE_TRAILING_SPACE};
use crate::format::flags::{class as bits, word};
use crate::split::joins::Joins;
use crate::split::pattern::Pattern;
use crate::split::{Classes, Cut, Splitter, of_byte};
use crate::utf8;

/// What the rules know of a byte. The low four bits tell the classes apart.
pub mod class {
    /// Part of a character outside ASCII that has not been looked up, or that has no other class.
    /// The vector code gives this.
    pub const WIDE: u8 = 0;
    /// Beyond the text, or white space outside ASCII.
    pub const NONE: u8 = 1;
    /// The bit of the letters that go on with any word.
    pub const GOES_ON: u8 = 16;
    /// A letter with no case, or any letter to a pattern that has no cases.
    pub const CASELESS: u8 = 2 | GOES_ON;
    /// A letter with no case, in a word that may have had a small letter.
    pub const LATE_CASELESS: u8 = 3 | GOES_ON;
    pub const LOWER: u8 = 4 | GOES_ON;
    pub const UPPER: u8 = 5;
    pub const DIGIT: u8 = 6;
    pub const SPACE: u8 = 7;
    pub const BLANK: u8 = 8;
    pub const NEWLINE: u8 = 9;
    pub const SIGN: u8 = 10;
    pub const APOSTROPHE: u8 = 11;
    /// To a pattern that has cases. It can go with the line end before it.
    pub const SLASH: u8 = 12;
    pub const WIDE_SIGN: u8 = 13;
}
use class::*;

/// A bit for each class.
type Set = u16;
const ANY: Set = Set::MAX;

#[inline(always)]
fn set_of(classes: impl IntoIterator<Item = u8>) -> Set {
    classes.into_iter().fold(0, |set, class| set | 1 << (class % 16))
}

#[inline(always)]
fn is_in(set: Set, class: u8) -> bool {
    set >> (class % 16) & 1 != 0
}

fn only_if(holds: bool, set: Set) -> Set {
    if holds { set } else { 0 }
}

#[derive(Clone, Copy)]
pub struct Cuts {
    /// The class of each ASCII byte.
    pub classes: [u8; 128],
    pub rules: Rules,
    pub words: Words,
}

/// What is known of the pieces between cuts.
#[derive(Clone, Copy, Default)]
pub struct Words {
    /// The classes that a word can have first, before a capital or a letter that goes on.
    leads: Set,
    /// The classes that make a letter after them a [`LATE_CASELESS`] one.
    before_late: Set,
    /// Blanks at the end of a text go with a line end before them, which they do nowhere else.
    joins_last_blanks: bool,
}

impl Words {
    /// Whether `len` bytes are surely one piece, by their classes from `start`.
    #[inline(always)]
    pub fn is_one(self, classes: &Text, start: usize, len: usize) -> bool {
        let [first, second, rest @ ..] = head::<34>(classes, start);
        let [classes, mask]: [[u64; 4]; 2] = must_cast([*rest, *mask(len.saturating_sub(2))]);
        let stops = classes.iter().zip(mask).fold(0, |all, (classes, mask)| all | !classes & mask);
        let leads = is_in(self.leads, *first) & ((second & GOES_ON != 0) | (*second == UPPER));
        (leads | (first & second & GOES_ON != 0)) & (stops & u64::from_ne_bytes([GOES_ON; 8]) == 0) & (len <= 34)
    }

    /// After a small letter a word ends at the next capital, which it would not if it were cut.
    #[inline(always)]
    pub fn is_late_after(self, class: u8) -> bool {
        is_in(self.before_late, class)
    }

    /// Whether `text` is split the same before a cut as at the end of a text. The rules also take
    /// [`WIDE`] for no white space, so a cut that fails this must be passed over.
    #[inline(always)]
    pub fn may_end(self, text: &[u8]) -> bool {
        match text.last() {
            Some(b'\t' | 0x0B | 0x0C | b' ') => !self.joins_last_blanks,
            Some(0x80..) => !utf8::last(text).is_some_and(utf8::is_white_space),
            _ => true,
        }
    }
}

impl Cuts {
    /// Each of up to eight rules has the sets of the two bytes before a cut, and of the two after it.
    fn new(class_of: impl Fn(u8) -> u8, rules: impl IntoIterator<Item = [Set; 4]>, words: Words) -> Self {
        let mut cuts = Self { classes: core::array::from_fn(|byte| class_of(byte as u8)), rules: [[0; 16]; 4], words };
        for (bit, sets) in (0..8).zip(rules.into_iter().filter(|sets| !sets.contains(&0))) {
            for (row, set) in cuts.rules.iter_mut().zip(sets) {
                (0..).zip(row).for_each(|(class, rules)| *rules |= u8::from(is_in(set, class)) << bit);
            }
        }
        cuts
    }

    /// Only the cuts before a space.
    pub fn before_spaces(mut self) -> Self {
        (0..).zip(&mut self.rules[2]).filter(|(class, _)| *class != SPACE).for_each(|(_, rules)| *rules = 0);
        self
    }

    /// Whether there is a cut between two bytes, whatever is around them.
    pub fn is_between(&self, left: u8, right: u8) -> bool {
        let class = |byte| class_of_byte(&self.classes, byte);
        has_rule(&self.rules, [NONE, class(left), class(right), NONE])
    }
}

pub trait SureCuts {
    fn cuts(&self) -> Cuts;

    /// The class of a character outside ASCII that is not white space.
    fn class_of_wide(&self, _code: u32) -> u8 {
        WIDE
    }

    /// Where the piece ends that starts at `start` of a chunk, if BPE has to know.
    fn piece_end(&self, chunk: &[u8], _start: usize) -> usize {
        chunk.len()
    }
}

impl SureCuts for Joins<'_> {
    fn cuts(&self) -> Cuts {
        // There are too few classes for one a small letter, so those go by the signs that can follow them.
        let precedes = |byte: u8, sign: u8| (self.followers(byte) >> self.class(sign) & 1) as u8;
        let class_of = |byte: u8| match byte {
            0x80.. => WIDE,
            b' ' => SPACE,
            b'a'..=b'z' => 12 + 2 * precedes(byte, b'.') + precedes(byte, b'_'),
            _ => 8 + self.class(byte) as u8 % 4,
        };
        // For each class, the splitter's classes that can follow its bytes, and that its characters start with.
        let (mut followers, mut starts) = ([0u32; 16], [0u32; 16]);
        for byte in 0..=u8::MAX {
            let class = class_of(byte).into();
            add(&mut followers, class, self.followers(byte));
            add(&mut starts, class, u32::from(!utf8::is_continuation(byte)) << self.class(byte));
        }
        let with_wide = |set: Set| set | only_if(is_in(set, WIDE), set_of([CASELESS]));
        let rule = |right: Set| {
            let starts = (0..).zip(starts).filter(|&(class, _)| is_in(right, class)).fold(0, |all, (_, own)| all | own);
            // Two bytes outside ASCII may be in one character.
            let lefts = (SPACE..16).chain((right != set_of([WIDE])).then_some(WIDE));
            let left = set_of(lefts.filter(|&left| get(&followers, left.into()) & starts == 0));
            [ANY, with_wide(left), with_wide(right), ANY]
        };
        let rights = [WIDE, SPACE, 8, 9, 10, 11].map(|class| set_of([class])).into_iter().chain([set_of(12..16)]);
        Cuts::new(class_of, rights.map(rule), Words::default())
    }

    fn class_of_wide(&self, _: u32) -> u8 {
        CASELESS
    }
}

impl SureCuts for Classes<'_> {
    fn cuts(&self) -> Cuts {
        let class_of = |byte: u8| match of_byte(self.ascii, byte) {
            _ if byte == b' ' => SPACE,
            word::BLANK => BLANK,
            word::ALONE => SIGN,
            _ => LOWER,
        };
        let with_space = |class: u8, own: u8| set_of([class]) | only_if(self.of(b' '.into()) == own, set_of([SPACE]));
        let (blank, alone, known) = (with_space(BLANK, word::BLANK), with_space(SIGN, word::ALONE), !set_of([NONE]));
        Cuts::new(class_of, [[ANY, known & !blank, blank | alone, ANY], [ANY, alone, known, ANY]], Words::default())
    }
}

impl<const STAGES: u32> Pattern<'_, STAGES> {
    fn class_of_bits(&self, own: u8) -> u8 {
        match own {
            bits::LOWER if self.flags & CASED != 0 => LOWER,
            bits::UPPER if self.flags & CASED != 0 => UPPER,
            bits::LOWER | bits::UPPER | bits::LETTER => CASELESS,
            bits::DIGIT => DIGIT,
            bits::APOSTROPHE => APOSTROPHE,
            0 | bits::OTHER => WIDE_SIGN,
            _ if own & bits::NEWLINE != 0 => NEWLINE,
            bits::SPACE => BLANK,
            _ => WIDE,
        }
    }
}

impl<const STAGES: u32> SureCuts for Pattern<'_, STAGES> {
    fn cuts(&self) -> Cuts {
        let has = |flag: u32| self.flags & flag != 0;
        let class_of = |byte: u8| match self.class_of_bits(get(self.classes.ascii, byte.into())) {
            _ if byte == b' ' => SPACE,
            WIDE_SIGN if byte == b'/' && has(CASED) => SLASH,
            WIDE_SIGN => SIGN,
            class => class,
        };
        let one = |class: u8| set_of([class]);
        let (letters, digits) = (set_of([CASELESS, LATE_CASELESS, LOWER, UPPER]), one(DIGIT));
        let (signs, white) = (set_of([SIGN, APOSTROPHE, SLASH, WIDE_SIGN]), set_of([SPACE, BLANK, NEWLINE]));
        let visible = letters | digits | signs;
        // With lines, signs and white space take the line ends after them.
        let blanks = white & !only_if(has(LINES), one(NEWLINE));
        let after_word = (digits | signs | white) & !only_if(has(SUFFIXES), one(APOSTROPHE));
        let rules = [
            [ANY, letters, after_word, ANY],
            [ANY, digits, letters | signs | white, ANY],
            [ANY, signs | one(WIDE), set_of([SPACE, BLANK]), ANY],
            // White space leaves its last character to the next piece.
            [ANY, white, blanks, visible & !only_if(has(DIGITS_FIRST), digits)],
            // A sign that is not the first of its piece starts neither a word nor a contraction.
            [set_of([SIGN, APOSTROPHE, SPACE]), set_of([SIGN, APOSTROPHE, SLASH]), letters, ANY],
        ];
        let more = match has(LINES) {
            true => [
                [ANY, one(NEWLINE), visible & !one(SLASH), ANY],
                [ANY, signs, digits, ANY],
                [(visible | white) & !one(APOSTROPHE), one(LOWER), one(UPPER), ANY],
            ],
            // The second holds only with the cut before that last character, which a known class ensures.
            false => [
                [ANY, signs & !one(APOSTROPHE), letters | digits, ANY],
                [visible | white, set_of([BLANK, NEWLINE]), visible, ANY],
                [0; 4],
            ],
        };
        let leads = set_of([SPACE, UPPER]) | only_if(has(LINES), set_of([BLANK, SIGN, SLASH]));
        let before_late = only_if(has(CASED), set_of([LOWER, LATE_CASELESS, WIDE]));
        let words = Words { leads, before_late, joins_last_blanks: has(WHOLE_TRAILING_SPACE) };
        Cuts::new(class_of, rules.into_iter().chain(more), words)
    }

    fn class_of_wide(&self, code: u32) -> u8 {
        self.class_of_bits(self.classes.wide.get(code) as u8)
    }

    fn piece_end(&self, chunk: &[u8], start: usize) -> usize {
        let mut before_cut = *self;
        before_cut.flags &= !WHOLE_TRAILING_SPACE;
        before_cut.extend(chunk, Cut::fresh(start), true).end
    }
}

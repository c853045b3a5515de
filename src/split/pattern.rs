//! The split patterns of byte-level BPE, from GPT-2's to o200k's, written out by hand.

use core::convert::identity;

use super::{Classes, Cut, ENDED, FRESH, HEAD, Splitter, of_byte, peek, run_end};
use crate::format::cursor::Cursor;
use crate::format::flags::class::{APOSTROPHE, DIGIT, LETTER, LOWER, NEWLINE, OTHER, SPACE, UPPER};
use crate::format::flags::pattern::{
    CASED, CONTRACTIONS, DIGITS_FIRST, LINES, SPACE_BEFORE_DIGITS, SUFFIXES, WHOLE_TRAILING_SPACE,
};
use crate::format::flags::stage;
use crate::rolled::{opaque, rolled};

// How an unfinished piece goes on.
const IN_LETTERS: u8 = 1;
const IN_CAPITALS: u8 = 2;
/// In capitals, just after a letter that has no case.
const AFTER_CASELESS: u8 = 3;
const AT_SUFFIX: u8 = 4;
const IN_DIGITS: u8 = 5;
const IN_SIGNS: u8 = 6;
const AFTER_SIGNS: u8 = 7;
const IN_SPACE: u8 = 8;
const AFTER_NEWLINE: u8 = 9;

/// Where the certain part of a piece ends, and the mode there.
type Reach = (usize, u8);

#[derive(Clone, Copy)]
pub struct Pattern<'a, const STAGES: u32 = { stage::ALL }> {
    pub classes: Classes<'a>,
    pub flags: u32,
    /// The longest run of digits; zero for no limit.
    max_digits: u32,
    /// The letters that go on with a word after its first.
    word_rest: u8,
    /// The classes that surely end a word.
    word_ends: u8,
}

impl<'a, const STAGES: u32> Pattern<'a, STAGES> {
    pub const fn read(cursor: &mut Cursor<'a>) -> Self {
        let (classes, flags, max_digits) = (Classes::read(cursor), cursor.number(), cursor.number());
        let word_rest = if flags & CASED == 0 { LETTER } else { LOWER };
        let word_ends = if flags & SUFFIXES == 0 { !LETTER } else { !(LETTER | APOSTROPHE) };
        Self { classes, flags, max_digits, word_rest, word_ends }
    }

    #[inline(always)]
    fn has(&self, flag: u32) -> bool {
        self.flags & flag & if STAGES & stage::CASED_PATTERN == 0 { !(CASED | SUFFIXES) } else { !0 } != 0
    }

    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    fn peek(&self, text: &[u8], at: usize) -> (u8, usize) {
        peek(self.classes.ascii, text, at, |code| match self.classes.wide.get(code) as u8 {
            0 => OTHER,
            class => class,
        })
    }

    /// Skips the characters with a class in `mask`.
    #[inline(always)]
    fn skip(&self, text: &[u8], mut at: usize, mask: u8) -> usize {
        while let Some(&byte) = text.get(at) {
            let (class, len) =
                if byte.is_ascii() { (of_byte(self.classes.ascii, byte), 1) } else { self.peek(text, at) };
            if class & mask == 0 {
                break;
            }
            at += len;
        }
        at
    }

    /// The length of the contraction at `at`, zero if there is none, or `None` until more text comes.
    fn contraction(&self, text: &[u8], at: usize, closed: bool) -> Option<usize> {
        let any_case = self.has(LINES);
        let fold = |byte: u8| if any_case { byte.to_ascii_lowercase() } else { byte };
        let (first, second) = match *text.get(at..).unwrap_or_default() {
            [b'\'', first, ref rest @ ..] => (fold(first), rest.first().map(|&byte| fold(byte))),
            [] | [b'\''] => return closed.then_some(0),
            _ => return Some(0),
        };
        match (first, second) {
            (b's' | b't' | b'm' | b'd', _) => Some(2),
            (b'r' | b'v', Some(b'e')) | (b'l', Some(b'l')) => Some(3),
            // Unicode folds the long s, U+017F, to an s.
            (0xC5, Some(0xBF)) if any_case => Some(3),
            (b'r' | b'v' | b'l', None) => closed.then_some(0),
            _ => Some(0),
        }
    }

    /// Decides what kind of piece starts at `at`.
    fn begin(&self, text: &[u8], at: usize, closed: bool) -> Option<Reach> {
        let (first, len) = self.peek(text, at);
        let word = if self.has(CASED) { IN_CAPITALS } else { IN_LETTERS };
        if first & APOSTROPHE != 0 && self.has(CONTRACTIONS) {
            match self.contraction(text, at, closed)? {
                0 => {}
                len => return Some((at + len, ENDED)),
            }
        }
        if len == 0 {
            return None;
        } else if first & LETTER != 0 {
            return Some((at, word));
        } else if first & DIGIT != 0 {
            return self.begin_digits(text, at, closed);
        }
        let next = at + len;
        let (second, second_len) = self.peek(text, next);
        if second_len == 0 && !closed {
            return None;
        }
        let is_space = text.get(at) == Some(&b' ');
        let mode = if second & LETTER != 0 && (is_space || self.has(LINES) && first & NEWLINE == 0) {
            word
        } else if second & DIGIT != 0 && is_space && self.has(SPACE_BEFORE_DIGITS) {
            IN_DIGITS
        } else if first & (OTHER | APOSTROPHE) != 0 || is_space && second & (OTHER | APOSTROPHE) != 0 {
            IN_SIGNS
        } else if second & SPACE == 0 {
            ENDED
        } else if first & NEWLINE != 0 && self.has(LINES) {
            AFTER_NEWLINE
        } else {
            IN_SPACE
        };
        Some((next, mode))
    }

    fn begin_digits(&self, text: &[u8], mut at: usize, closed: bool) -> Option<Reach> {
        if self.max_digits == 0 {
            return Some((at, IN_DIGITS));
        }
        for _ in 0..self.max_digits {
            match self.peek(text, at) {
                (_, 0) if !closed => return None,
                (class, len) if class & DIGIT != 0 => at += len,
                _ => break,
            }
        }
        Some((at, ENDED))
    }

    /// Capitals belong to the small letters after them. With none there, the pattern backs up to
    /// the last letter that has no case.
    fn capitals(&self, text: &[u8], (mut at, mode): Reach, closed: bool) -> Result<Reach, Reach> {
        let mut caseless_end = (mode == AFTER_CASELESS).then_some(at);
        loop {
            match self.peek(text, at) {
                (_, 0) if !closed => return Err(caseless_end.map_or((at, IN_CAPITALS), |end| (end, AFTER_CASELESS))),
                (class, len) if class & UPPER != 0 => {
                    at += len;
                    caseless_end = if class & LOWER != 0 { Some(at) } else { caseless_end };
                }
                (class, _) if class & LOWER != 0 => return Ok((at, IN_LETTERS)),
                _ => return Ok((caseless_end.unwrap_or(at), AT_SUFFIX)),
            }
        }
    }

    /// White space goes up to its last line end, or else leaves its last character to the next piece.
    fn space(&self, text: &[u8], (mut at, mode): Reach, closed: bool) -> Reach {
        let mut newline_end = (mode == AFTER_NEWLINE).then_some(at);
        let mut last = at;
        let after = loop {
            let (class, len) = self.peek(text, at);
            if class & SPACE == 0 {
                break class;
            }
            (last, at) = (at, at + len);
            newline_end = if class & NEWLINE != 0 && self.has(LINES) { Some(at) } else { newline_end };
        };
        let at_end = at >= text.len();
        match newline_end {
            Some(end) if at_end && !closed => (end, AFTER_NEWLINE),
            None if at_end && !closed => (last, IN_SPACE),
            Some(end) if !(at_end && self.has(WHOLE_TRAILING_SPACE)) => (end, ENDED),
            _ if at_end || after & DIGIT != 0 && self.has(DIGITS_FIRST) => (at, ENDED),
            _ => (last, ENDED),
        }
    }

    #[inline(always)]
    fn reach(&self, text: &[u8], (mut at, mut mode): Reach, closed: bool) -> Reach {
        if mode == FRESH {
            let Some(begun) = self.begin(text, at, closed) else { return (at, FRESH) };
            (at, mode) = begun;
        }
        loop {
            let (mask, then) = match mode {
                IN_CAPITALS | AFTER_CASELESS if self.has(CASED) => match self.capitals(text, (at, mode), closed) {
                    Ok(reach) => {
                        (at, mode) = reach;
                        continue;
                    }
                    Err(waiting) => return waiting,
                },
                IN_LETTERS => (self.word_rest, AT_SUFFIX),
                IN_DIGITS => (DIGIT, ENDED),
                IN_SIGNS => (OTHER | APOSTROPHE, if self.has(LINES) { AFTER_SIGNS } else { ENDED }),
                AFTER_SIGNS => {
                    while text.get(at).is_some_and(|&b| b == b'\r' || b == b'\n' || b == b'/' && self.has(CASED)) {
                        at += rolled(1);
                    }
                    (0, ENDED)
                }
                AT_SUFFIX if self.has(SUFFIXES) => {
                    return self.contraction(text, at, closed).map_or((at, AT_SUFFIX), |len| (at + len, ENDED));
                }
                IN_SPACE | AFTER_NEWLINE => return self.space(text, (at, mode), closed),
                _ => return (at, ENDED),
            };
            at = self.skip(text, at, mask);
            if at >= text.len() && !closed {
                return (at, mode);
            }
            mode = then;
        }
    }
}

impl<const STAGES: u32> Splitter for Pattern<'_, STAGES> {
    #[inline(always)]
    fn extend(&self, text: &[u8], cut: Cut, closed: bool) -> Cut {
        let (end, mode) = self.reach(text, (cut.end, cut.mode), closed);
        Cut { end, mode, ..cut }
    }

    /// An ASCII word, a few signs, a short contraction or one line end.
    #[inline(always)]
    fn quick(&self) -> impl Fn(&[u8; HEAD]) -> Option<(usize, usize)> {
        let (ascii, flags) = (opaque(self.classes.ascii), &self.flags);
        let (word_rest, word_ends) =
            if STAGES & stage::CASED_PATTERN == 0 { (LETTER, !LETTER) } else { (self.word_rest, self.word_ends) };
        identity(
            #[inline(always)]
            move |head: &[u8; HEAD]| {
                let ([near @ .., _, _], [first, far @ .., _]) = (head, head);
                let (spaces, [lead, rest @ ..]) = if *first == b' ' { (1, far) } else { (0, near) };
                let class = of_byte(ascii, *lead);
                if class & LETTER != 0 {
                    run_end(ascii, rest, word_rest)
                        .filter(|(_, after)| after & word_ends != 0)
                        .map(|(len, _)| (0, spaces + 1 + len))
                } else {
                    let [second, third, ..] = *rest;
                    let (after, has_lines) = (of_byte(ascii, second), *flags & LINES != 0);
                    let ends_signs =
                        |class: u8| if has_lines { class == SPACE } else { class & (SPACE | LETTER | DIGIT) != 0 };
                    let len = match class {
                        OTHER if ends_signs(after) => 1,
                        OTHER if after == OTHER && ends_signs(of_byte(ascii, third)) => 2,
                        APOSTROPHE if spaces == 0 && *flags & CONTRACTIONS != 0 && matches!(second, b's' | b't') => 2,
                        _ if spaces == 0 && class & NEWLINE != 0 && after & LETTER != 0 => 1,
                        _ => return None,
                    };
                    Some((0, spaces + len))
                }
            },
        )
    }
}

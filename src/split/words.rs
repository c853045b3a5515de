//! Cuts at white space and around punctuation: the splitter of word, character and WordPiece models.

use core::convert::identity;

use super::{Classes, Cut, ENDED, FRESH, HEAD, Splitter, of_byte, peek, run_end};
use crate::format::flags::word::{ALONE, BLANK, DASH, LETTER, SYMBOL};
use crate::rolled::opaque;
use crate::utf8;

/// The punctuation of the word tokenizer, unless another set is given.
pub const PUNCTUATION: &str = ",.:;?_!\"()'";

/// The characters that the word tokenizer decodes with no space before them.
pub const CLINGING: &str = ",.:;?!\"()'";

/// The word tokenizer's classes for ASCII.
pub const fn ascii_classes(punctuation: &str) -> [u8; 256] {
    let mut classes = [0; 256];
    let mut rest: &mut [u8] = classes.split_at_mut(128).0;
    while let [others @ .., class] = rest {
        let byte = others.len() as u8;
        // Python counts the four information separators as white space.
        *class = match byte {
            0x09..=0x0D | 0x1C..=0x20 => BLANK,
            _ if contains(punctuation.as_bytes(), byte) => ALONE,
            b'-' => DASH,
            _ => LETTER,
        };
        rest = others;
    }
    classes
}

const fn contains(mut bytes: &[u8], wanted: u8) -> bool {
    while let [byte, rest @ ..] = bytes {
        if *byte == wanted {
            return true;
        }
        bytes = rest;
    }
    false
}

/// The class of a character outside ASCII, given the one that is stored for it.
#[inline(always)]
fn of_wide(code: u32, stored: u8) -> u8 {
    match stored {
        0 if utf8::is_white_space(code) => BLANK,
        0 => LETTER,
        class => class,
    }
}

/// The class and length of what a dash starts, once the `next` byte is known or the text is closed.
#[inline(always)]
pub fn of_dash(ascii: &[u8; 256], next: Option<&u8>, closed: bool) -> Option<(u8, usize)> {
    match next {
        Some(&next) if of_byte(ascii, next) == DASH => Some((ALONE, 2)),
        None if !closed => None,
        _ => Some((LETTER, 1)),
    }
}

impl Classes<'_> {
    /// The word splitter's class of any character.
    #[inline(always)]
    pub fn of(&self, code: u32) -> u8 {
        if code < 0x80 { of_byte(self.ascii, code as u8) } else { of_wide(code, self.wide.get(code) as u8) }
    }
}

/// The splitter, given the classes of ASCII and a function for those of other characters.
struct Scanner<'c, Wide> {
    ascii: &'c [u8; 256],
    /// Zero stands for a letter or white space.
    wide: Wide,
}

impl<Wide: Fn(u32) -> u8> Scanner<'_, Wide> {
    #[inline(always)]
    fn extend(&self, text: &[u8], mut cut: Cut, closed: bool) -> Cut {
        loop {
            let (mut class, mut len) = peek(self.ascii, text, cut.end, |code| of_wide(code, (self.wide)(code)));
            if class == DASH {
                let Some(unit) = of_dash(self.ascii, text.get(cut.end + 1), closed) else { return cut };
                (class, len) = unit;
            }
            match (cut.mode, class) {
                (mode, _) if len == 0 && (mode == FRESH || !closed) => return cut,
                (FRESH, BLANK) => cut = Cut::fresh(cut.end + len),
                (FRESH, LETTER | SYMBOL) => (cut.end, cut.mode) = (cut.end + len, class),
                (FRESH, _) => return Cut { end: cut.end + len, mode: ENDED, ..cut },
                (mode, _) if mode == class => cut.end += len,
                _ => return Cut { mode: ENDED, ..cut },
            }
        }
    }
}

impl Splitter for Classes<'_> {
    #[inline(always)]
    fn extend(&self, text: &[u8], cut: Cut, closed: bool) -> Cut {
        Scanner { ascii: self.ascii, wide: |code| self.wide.get(code) as u8 }.extend(text, cut, closed)
    }

    /// An ASCII word or sign, after at most one blank.
    #[inline(always)]
    fn quick(&self) -> impl Fn(&[u8; HEAD]) -> Option<(usize, usize)> {
        let ascii = opaque(self.ascii);
        identity(
            #[inline(always)]
            move |head: &[u8; HEAD]| {
                let ([near @ .., _], [first, far @ ..]) = (head, head);
                let (skipped, [lead, rest @ ..]) = if of_byte(ascii, *first) == BLANK { (1, far) } else { (0, near) };
                match of_byte(ascii, *lead) {
                    LETTER => run_end(ascii, rest, LETTER)
                        .filter(|(_, after)| after & (BLANK | ALONE) != 0)
                        .map(|(len, _)| (skipped, len + 1)),
                    ALONE => Some((skipped, 1)),
                    DASH if rest.first() == Some(lead) => Some((skipped, 2)),
                    _ => None,
                }
            },
        )
    }
}

/// The word tokenizer's splitter on its own.
///
/// It equals Python's `re.split(r'([,.:;?_!"()\']|--|\s)', text)` with the blank items dropped.
///
/// ```
/// let pieces = flashtok::WordSplitter::DEFAULT.split("Hello, world--it's me.");
/// assert!(pieces.eq(["Hello", ",", "world", "--", "it", "'", "s", "me", "."]));
/// ```
#[derive(Clone, Debug)]
pub struct WordSplitter<'p> {
    ascii: [u8; 256],
    punctuation: &'p str,
}

impl<'p> WordSplitter<'p> {
    /// Splits around `,.:;?_!"()'`.
    pub const DEFAULT: WordSplitter<'static> = WordSplitter::new(PUNCTUATION);

    /// Makes each character of `punctuation` a piece by itself.
    pub const fn new(punctuation: &'p str) -> Self {
        Self { ascii: ascii_classes(punctuation), punctuation }
    }

    /// The pieces of `text`, borrowed from it.
    pub fn split<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> + Clone {
        let is_punctuation = |code| !utf8::is_white_space(code) && self.punctuation.chars().any(|c| c as u32 == code);
        let mut at = 0;
        core::iter::from_fn(move || {
            let scanner = Scanner { ascii: &self.ascii, wide: |code| if is_punctuation(code) { ALONE } else { 0 } };
            let cut = scanner.extend(text.as_bytes(), Cut::fresh(at), true);
            at = cut.end;
            text.get(cut.start..cut.end).filter(|piece| !piece.is_empty())
        })
    }
}

//! Cuts text into the pieces that a model encodes one by one.

pub mod joins;
pub mod pattern;
pub mod words;

use crate::format::code_map::CodeMap;
use crate::format::cursor::Cursor;
use crate::utf8;

/// No byte of the next piece is certain yet.
pub const FRESH: u8 = 0;
/// The piece is complete. Every other mode is a splitter's note of how an unfinished piece goes on.
pub const ENDED: u8 = u8::MAX;

/// How many bytes the quick way looks at.
pub const HEAD: usize = if cfg!(target_pointer_width = "64") { 20 } else { 14 };

/// A piece, or as much of it as the text so far makes certain.
#[derive(Clone, Copy)]
pub struct Cut {
    pub start: usize,
    pub end: usize,
    pub mode: u8,
}

impl Cut {
    #[inline(always)]
    pub const fn fresh(at: usize) -> Self {
        Self { start: at, end: at, mode: FRESH }
    }
}

pub trait Splitter {
    /// Takes `cut` as far as `text` allows. `closed` says that no more text follows.
    fn extend(&self, text: &[u8], cut: Cut, closed: bool) -> Cut;

    /// A function that settles the usual piece, given [`HEAD`] bytes from the end of the last one.
    /// It returns how many bytes come before the piece, 0 or 1, and the piece's length. The answer
    /// depends on no byte past the one after the piece.
    fn quick(&self) -> impl Fn(&[u8; HEAD]) -> Option<(usize, usize)>;
}

/// A class for every character.
#[derive(Clone, Copy)]
pub struct Classes<'a> {
    /// Zero from 128 up, so that a scan of ASCII stops there without a second test.
    pub ascii: &'a [u8; 256],
    pub wide: CodeMap<'a>,
}

impl<'a> Classes<'a> {
    pub const fn read(cursor: &mut Cursor<'a>) -> Self {
        Self { ascii: cursor.byte_table(), wide: cursor.code_map() }
    }
}

#[inline(always)]
pub fn of_byte(table: &[u8; 256], byte: u8) -> u8 {
    table.get(usize::from(byte)).copied().unwrap_or(0)
}

/// Where the first of `bytes` without a class in `mask` is, and its class: zero outside ASCII.
#[inline(always)]
fn run_end(ascii: &[u8; 256], bytes: &[u8], mask: u8) -> Option<(usize, u8)> {
    bytes.iter().map(|&byte| of_byte(ascii, byte)).enumerate().find(|(_, class)| class & mask == 0)
}

/// The class and length of the character at `at`; zero for both at the end.
#[inline(always)]
fn peek(ascii: &[u8; 256], text: &[u8], at: usize, wide: impl FnOnce(u32) -> u8) -> (u8, usize) {
    match text.get(at) {
        Some(&byte) if byte.is_ascii() => (of_byte(ascii, byte), 1),
        _ => utf8::read(text, at).map_or((0, 0), |(code, len)| (wide(code), len)),
    }
}

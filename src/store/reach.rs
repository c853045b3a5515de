//! Bounds the search for tokens at one place in a word.

use crate::format::cursor::Cursor;
use crate::split::of_byte;

/// For each byte, the length of the longest token that starts with it, or 255 for that or more.
/// Most vocabularies have only short tokens in all but one script.
#[derive(Clone, Copy)]
pub struct Reach<'a>(&'a [u8; 256]);

impl<'a> Reach<'a> {
    pub const fn read(cursor: &mut Cursor<'a>) -> Self {
        Self(cursor.byte_table())
    }

    /// `len`, or less if no token that starts `text` can be that long.
    #[inline(always)]
    pub fn limit(&self, text: &[u8], len: usize) -> usize {
        match text.first().map(|&byte| of_byte(self.0, byte)) {
            None | Some(u8::MAX) => len,
            Some(longest) => len.min(longest.into()),
        }
    }
}

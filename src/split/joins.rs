//! The splitter of SentencePiece models. They have no word boundaries of their own, but no token
//! crosses a cut between two bytes that stand side by side in none.

use super::{Cut, ENDED, FRESH, Splitter, of_byte};
use crate::format::cursor::Cursor;

const RUNNING: u8 = 1;

#[derive(Clone, Copy)]
pub struct Joins<'a> {
    /// One bit for each byte.
    pub category: &'a [u8; 256],
    /// The categories that follow each byte in some token.
    pub followers: &'a [u8; 256],
}

impl<'a> Joins<'a> {
    pub const fn read(cursor: &mut Cursor<'a>) -> Self {
        Self { category: cursor.byte_table(), followers: cursor.byte_table() }
    }
}

impl Splitter for Joins<'_> {
    #[inline(always)]
    fn extend(&self, text: &[u8], cut: Cut, closed: bool) -> Cut {
        let mut end = if cut.mode == FRESH { cut.start + 1 } else { cut.end };
        let Some(&(mut previous)) = text.get(end.wrapping_sub(1)) else { return Cut::fresh(cut.start) };
        while let Some(&byte) = text.get(end) {
            if of_byte(self.followers, previous) & of_byte(self.category, byte) == 0 {
                return Cut { end, mode: ENDED, ..cut };
            }
            previous = byte;
            end += 1;
        }
        Cut { end, mode: if closed { ENDED } else { RUNNING }, ..cut }
    }
}

//! The splitter of SentencePiece models. They have no word boundaries of their own, but no token
//! crosses a cut between two bytes that stand side by side in none.

use core::convert::identity;

use super::{Cut, ENDED, FRESH, HEAD, Splitter, of_byte};
use crate::format::cursor::Cursor;
use crate::rolled::{opaque, rolled};

const RUNNING: u8 = 1;

pub const CLASSES: usize = 32;

#[derive(Clone, Copy)]
pub struct Joins<'a> {
    classes: &'a [u8; 256],
    /// For each class, a bit for each class that follows it in some token.
    followers: &'a [[u8; 4]; CLASSES],
}

impl<'a> Joins<'a> {
    pub const fn read(cursor: &mut Cursor<'a>) -> Self {
        let classes = cursor.byte_table();
        Self {
            classes,
            followers: if let Some(rows) = cursor.bytes().as_chunks().0.first_chunk() {
                rows
            } else {
                &[[0; 4]; CLASSES]
            },
        }
    }

    #[inline(always)]
    pub fn class(&self, byte: u8) -> usize {
        usize::from(of_byte(self.classes, byte)) % CLASSES
    }

    #[inline(always)]
    pub fn followers(&self, byte: u8) -> u32 {
        self.followers.get(self.class(byte)).map_or(0, |row| u32::from_le_bytes(*row))
    }

    #[inline(always)]
    fn joins(&self, left: u8, right: u8) -> bool {
        self.followers(left) >> self.class(right) & 1 != 0
    }
}

impl Splitter for Joins<'_> {
    #[inline(always)]
    fn extend(&self, text: &[u8], cut: Cut, closed: bool) -> Cut {
        let mut end = if cut.mode == FRESH { cut.start + 1 } else { cut.end };
        let Some(&(mut previous)) = text.get(end.wrapping_sub(1)) else { return Cut::fresh(cut.start) };
        while let Some(&byte) = text.get(end) {
            if !self.joins(previous, byte) {
                return Cut { end, mode: ENDED, ..cut };
            }
            previous = byte;
            end += rolled(1);
        }
        Cut { end, mode: if closed { ENDED } else { RUNNING }, ..cut }
    }

    #[inline(always)]
    fn quick(&self) -> impl Fn(&[u8; HEAD]) -> Option<(usize, usize)> {
        let joins = Self { classes: opaque(self.classes), followers: opaque(self.followers) };
        identity(
            #[inline(always)]
            move |head: &[u8; HEAD]| {
                let [_, later @ .., _] = head;
                Some((0, head.iter().zip(later).position(|(&left, &right)| !joins.joins(left, right))? + 1))
            },
        )
    }
}

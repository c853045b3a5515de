//! Turns one piece of text into tokens.

pub mod bpe;
mod float;
pub mod merge;
mod merge_ids;
pub mod unigram;
pub mod word;
pub mod word_piece;

use crate::encode::options::Settings;
use crate::encode::output::Stop;
use crate::encode::work::Work;
use crate::format::NO_ID;
use crate::format::bits::Bits;
use crate::format::cursor::Cursor;
#[cfg(host)]
use crate::host::{cuts::SureCuts, merge::Merging};
use crate::store::Lookup;

pub enum Divided {
    /// The pending cells hold the tokens of the window from its start to `end`.
    Tokens { end: usize },
    /// The piece as a whole is unknown, however it goes on.
    Unknown,
}

/// Where a model's ids stop depending on earlier text.
#[cfg(host)]
#[derive(PartialEq)]
pub enum Forgets {
    AtEachPiece,
    AtSpaces,
    Never,
}

pub trait Model {
    /// Whether a piece can be several tokens.
    const DIVIDES: bool = true;

    fn store(&self) -> &impl Lookup;

    /// The id of the piece that starts `text` and has `value` in the store, if it is surely that one token.
    fn whole(&self, value: u32, text: &[u8], memo: &mut [u32; 2], settings: Settings) -> Option<u32>;

    /// Divides the window from its start to `end`, or a first part of that. Unless the piece is
    /// `complete`, only tokens that the rest cannot change are given.
    fn divide(&self, work: &mut Work<'_>, end: usize, complete: bool) -> Result<Divided, Stop>;

    fn spelling(&self) -> Option<&Spelling<'_>> {
        None
    }

    /// What it takes to merge many pieces side by side, if they can be.
    #[cfg(host)]
    fn merging<'m>(&'m self, _splitter: &'m dyn SureCuts) -> Option<Merging<'m>> {
        None
    }

    #[cfg(host)]
    fn forgets(&self) -> Forgets {
        Forgets::AtEachPiece
    }
}

/// A cell holds an id or a rank above a length or a position.
pub mod cell {
    pub const LOW_BITS: u32 = 11;
    pub const POSITIONS: usize = 1 << LOW_BITS;

    #[inline(always)]
    pub const fn new(high: u32, low: usize) -> u32 {
        (high << LOW_BITS) | low as u32
    }

    #[inline(always)]
    pub const fn parts(cell: u32) -> (u32, usize) {
        (cell >> LOW_BITS, cell as usize % POSITIONS)
    }
}

/// Spells out what a model finds but has no id for: unknown characters as bytes, and SentencePiece's
/// unused pieces as their parts.
#[derive(Clone, Copy)]
pub struct Spelling<'a> {
    byte_ids: Bits<'a>,
    /// For each id past the vocabulary: its first token, that token's length, and the rest.
    parts: Bits<'a>,
}

impl<'a> Spelling<'a> {
    pub const fn read(cursor: &mut Cursor<'a>) -> Self {
        Self { byte_ids: cursor.bits(), parts: cursor.bits() }
    }

    /// The first id that spells `len` bytes of `text`, its length, and what stands for the rest.
    #[inline(always)]
    pub fn first_of(&self, id: u32, len: usize, text: &[u8], id_count: u32) -> (u32, usize, u32) {
        if id != NO_ID {
            let field = |field: u32| self.parts.at(id.wrapping_sub(id_count).wrapping_mul(3).wrapping_add(field));
            return (field(0), (field(1) as usize).max(1).min(len), field(2));
        }
        match text.first() {
            Some(&byte) if !self.byte_ids.is_empty() => (self.byte_ids.at(byte.into()), len.min(1), NO_ID),
            _ => (NO_ID, len, NO_ID),
        }
    }
}

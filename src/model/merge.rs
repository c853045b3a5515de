//! The BPE merge loop, for every format and store.
//!
//! There is a cell for each byte. A symbol's first cell holds the rank of merging it with the next
//! symbol, above its own position, so the smallest cell is the next merge and ties go left. Its other
//! cells are larger than any of those, and the second holds the symbol's id.

use super::cell;
use crate::format::bits::Bits;
use crate::format::cursor::{Cursor, from};
use crate::format::{ID_MASK, NO_ID, NO_MERGE};
use crate::store::Merges;
use crate::utf8;

const INSIDE: u32 = !ID_MASK;
const UNMERGEABLE: u32 = cell::new(NO_MERGE, 0);

/// `CHARS` says whether merging starts from characters or from bytes.
#[derive(Clone, Copy)]
pub struct Merger<'a, S, const CHARS: bool> {
    /// A token's rank is its id, unless it is flagged.
    pub store: S,
    pub ranks: Ranks<'a>,
}

#[derive(Clone, Copy)]
pub struct Ranks<'a> {
    /// One more than the id of each byte, or zero.
    byte_ids: Bits<'a>,
    /// Ranks below this are ids.
    ids_below: u32,
    /// A flagged token's rank is this base and its own offset.
    base: u32,
    offsets: Bits<'a>,
}

impl<'a> Ranks<'a> {
    pub const fn read(cursor: &mut Cursor<'a>) -> Self {
        Self { byte_ids: cursor.bits(), ids_below: cursor.number(), base: cursor.number(), offsets: cursor.bits() }
    }
}

/// Where the symbol after the one at `at` starts.
#[inline(always)]
fn next(cells: &[u32], mut at: usize) -> usize {
    at += 1;
    while cells.get(at).is_some_and(|&cell| cell >= INSIDE) {
        at += 1;
    }
    at
}

#[inline(always)]
fn set(cells: &mut [u32], at: usize, value: u32) {
    if let Some(cell) = cells.get_mut(at) {
        *cell = value;
    }
}

impl<S: Merges, const CHARS: bool> Merger<'_, S, CHARS> {
    /// The length of the byte or character at `at`.
    #[inline(always)]
    pub fn unit_len(text: &[u8], at: usize) -> usize {
        let mut len = 1;
        while CHARS && len < 4 && !utf8::is_boundary(text, at + len) {
            len += 1;
        }
        len
    }

    /// The id of the byte or character that is the first `len` bytes of `text`.
    #[inline(never)]
    pub fn unit_id(&self, text: &[u8], len: usize) -> u32 {
        match text.first() {
            Some(&byte) if !CHARS || len == 1 => self.ranks.byte_ids.get(byte.into()).wrapping_sub(1) & ID_MASK,
            _ => self.store.find(text, len).map_or(NO_ID, |value| value & !self.store.flag() & ID_MASK),
        }
    }

    #[inline(always)]
    fn id(&self, text: &[u8], cells: &[u32], at: usize) -> u32 {
        match cells.get(at + 1) {
            Some(&cell) if cell >= INSIDE => cell & ID_MASK,
            _ => self.unit_id(from(text, at), 1),
        }
    }

    #[inline(always)]
    fn merged(&self, text: &[u8], cells: &[u32], left: usize, right: usize, end: usize) -> Option<u32> {
        self.store.merged(from(text, left), end - left, || (self.id(text, cells, left), self.id(text, cells, right)))
    }

    /// Ranks the merge of the symbols at `left` and `right`, which end at `end`.
    #[inline(always)]
    fn rank(&self, text: &[u8], cells: &mut [u32], left: usize, right: usize, end: usize) {
        let rank = match self.merged(text, cells, left, right, end) {
            None => NO_MERGE,
            Some(value) if value < self.store.flag() => value,
            Some(value) => self.flagged_rank(value),
        };
        set(cells, left, cell::new(rank, left));
    }

    #[inline(never)]
    fn flagged_rank(&self, value: u32) -> u32 {
        self.ranks.base.saturating_add(self.ranks.offsets.get(value ^ self.store.flag())).min(NO_MERGE)
    }

    /// Encodes as many bytes of `text` as there are `cells`. Leaves each token's id and length in a
    /// cell, and returns how many there are.
    #[inline(never)]
    pub fn encode(&self, text: &[u8], cells: &mut [u32]) -> usize {
        let len = cells.len();
        let (mut previous, mut at) = (0, 0);
        while at < len {
            let end = (at + Self::unit_len(text, at)).min(len);
            set(cells, at, UNMERGEABLE);
            if CHARS && end > at + 1 {
                let inside = INSIDE | self.unit_id(from(text, at), end - at);
                (at + 1..end).for_each(|at| set(cells, at, inside));
            } else {
                set(cells, end, UNMERGEABLE);
            }
            if at > 0 {
                self.rank(text, cells, previous, at, end);
            }
            (previous, at) = (at, end);
        }
        // Bounded, so that damaged tables cannot keep it going.
        for _ in 1..len {
            let best = cells.iter().fold(u32::MAX, |best, &cell| best.min(cell));
            if best >= UNMERGEABLE {
                break;
            }
            let (rank, left) = cell::parts(best);
            let right = next(cells, left);
            let end = next(cells, right);
            let id = if rank < self.ranks.ids_below { rank } else { self.merged_id(text, cells, left, right, end) };
            set(cells, left, UNMERGEABLE);
            set(cells, right, INSIDE);
            set(cells, left + 1, INSIDE | id);
            if end < len {
                self.rank(text, cells, left, end, next(cells, end));
            }
            if let Some(before) = cells.get(..left).and_then(|cells| cells.iter().rposition(|&cell| cell < INSIDE)) {
                self.rank(text, cells, before, left, end);
            }
        }
        let (mut count, mut at) = (0, 0);
        while at < len {
            let end = next(cells, at);
            set(cells, count, cell::new(self.id(text, cells, at), (end - at) % cell::POSITIONS));
            (count, at) = (count + 1, end);
        }
        count
    }

    #[inline(never)]
    fn merged_id(&self, text: &[u8], cells: &[u32], left: usize, right: usize, end: usize) -> u32 {
        self.merged(text, cells, left, right, end).map_or(NO_ID, |value| value & !self.store.flag() & ID_MASK)
    }
}

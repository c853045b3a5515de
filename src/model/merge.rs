//! The BPE merge loop, for every format and store.
//!
//! There is a cell for each byte. A symbol's first cell holds the rank of merging it with the next
//! symbol, above its own position, so the smallest cell is the next merge and ties go left. Its other
//! cells are larger than any of those, and the second holds the symbol's id.

use super::cell;
use crate::encode::work::set;
use crate::format::bits::Bits;
use crate::format::cursor::{Cursor, from};
use crate::format::{GRID_NO_MERGE, GRID_UNLISTED, ID_MASK, NO_ID, NO_MERGE};
use crate::rolled::{opaque, rolled};
use crate::split::of_byte;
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
    /// Each byte's row and column in the grid, which has the ranks of the commonest pairs of bytes.
    grid_lines: &'a [u8; 256],
    grid_width: u8,
    grid: &'a [[u8; 2]],
}

impl<'a> Ranks<'a> {
    pub const fn read(cursor: &mut Cursor<'a>) -> Self {
        Self {
            byte_ids: cursor.bits(),
            ids_below: cursor.number(),
            base: cursor.number(),
            offsets: cursor.bits(),
            grid_lines: cursor.byte_table(),
            grid_width: cursor.number() as u8,
            grid: cursor.bytes().as_chunks().0,
        }
    }

    #[inline(always)]
    pub fn byte_id(&self, byte: u8) -> u32 {
        self.byte_ids.get(byte.into()).wrapping_sub(1) & ID_MASK
    }

    /// The id of the token that has `rank`, if that is the same.
    #[inline(always)]
    pub fn as_id(&self, rank: u32) -> Option<u32> {
        (rank < self.ids_below).then_some(rank)
    }

    #[cold]
    #[inline(never)]
    pub fn of_flagged(&self, id: u32) -> u32 {
        self.base.saturating_add(self.offsets.at(id)).min(NO_MERGE)
    }

    /// Fills `cells` from the grid with the pairs of bytes from `start` on, and returns where
    /// the first pair that it does not list is.
    #[inline(never)]
    fn list_pairs(&self, text: &[u8], cells: &mut [u32], start: usize) -> usize {
        let Some((&first, rest)) = from(text, start).split_first() else { return start };
        let (lines, grid, width) = (self.grid_lines, self.grid, usize::from(self.grid_width));
        let (mut row, mut at) = (of_byte(lines, first), start);
        for (&byte, place) in rest.iter().zip(cells.get_mut(start..).unwrap_or_default()) {
            let column = of_byte(lines, byte);
            match grid.get(usize::from(row) * width + usize::from(column)).map(|rank| u16::from_le_bytes(*rank)) {
                None | Some(GRID_UNLISTED) => break,
                Some(GRID_NO_MERGE) => *place = UNMERGEABLE,
                Some(rank) => *place = cell::new(rank.into(), at),
            }
            (row, at) = rolled((column, at + 1));
        }
        at
    }
}

/// Where the symbol after the one at `at` starts.
#[inline(always)]
fn next(cells: &[u32], mut at: usize) -> usize {
    loop {
        at += 1;
        match cells.get(at) {
            Some(&cell) if cell >= INSIDE => at = opaque(at),
            _ => return at,
        }
    }
}

/// The smallest cell. Their number is a multiple of four.
#[inline(always)]
fn smallest(cells: &[u32]) -> u32 {
    #[cfg(host)]
    if cells.len() >= 32 {
        return crate::host::vector::with_vectors(
            #[inline(always)]
            || cells.iter().fold(u32::MAX, |best, &cell| best.min(cell)),
        );
    }
    cells.as_chunks::<4>().0.iter().fold(u32::MAX, |best, &[a, b, c, d]| rolled(best.min(a).min(b).min(c).min(d)))
}

impl<S: Merges, const CHARS: bool> Merger<'_, S, CHARS> {
    /// The id of the byte or character that is the first `len` bytes of `text`.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn unit_id(&self, text: &[u8], len: usize) -> u32 {
        match text.first() {
            Some(&byte) if !CHARS || len == 1 => self.ranks.byte_id(byte),
            _ => self.store.find(text, len).map_or(NO_ID, |value| self.store.id_of(value)),
        }
    }

    /// The id of the symbol from `at` to `end`.
    #[inline(always)]
    fn id(&self, text: &[u8], cells: &[u32], at: usize, end: usize) -> u32 {
        let id =
            if end == at + 1 { text.get(at).map(|&byte| self.ranks.byte_id(byte)) } else { cells.get(at + 1).copied() };
        id.unwrap_or(NO_ID) & ID_MASK
    }

    #[inline(never)]
    fn by_id(&self, left: u32, right: u32) -> Option<u32> {
        self.store.merged(&[], 0, (left, right))
    }

    /// The value of what the symbols at `left` and `right` merge into. Their ids may be known already.
    #[inline(always)]
    fn merged(&self, text: &[u8], cells: &[u32], [left, right, end]: [usize; 3], ids: [Option<u32>; 2]) -> Option<u32> {
        if !S::BY_ID {
            return self.store.merged(text.get(left..)?, end - left, (0, 0));
        }
        let left_id = ids[0].unwrap_or_else(|| self.id(text, cells, left, right));
        self.by_id(left_id, ids[1].unwrap_or_else(|| self.id(text, cells, right, end)))
    }

    /// Gives the symbol at `left` the rank of `merged`.
    #[inline(always)]
    fn rank(&self, cells: &mut [u32], left: usize, merged: Option<u32>) {
        set(cells, left, merged.map_or(UNMERGEABLE, |value| cell::new(self.rank_of(value), left)));
    }

    #[inline(always)]
    pub fn rank_of(&self, value: u32) -> u32 {
        if value < self.store.flag() { value } else { self.ranks.of_flagged(value ^ self.store.flag()) }
    }

    /// Makes the byte or character at `at` a symbol, and returns where it ends.
    #[inline(always)]
    fn start_symbol(&self, text: &[u8], len: usize, cells: &mut [u32], at: usize) -> usize {
        let mut end = at + 1;
        while CHARS && end < len && !utf8::is_boundary(text, end) {
            set(cells, end, INSIDE);
            end += rolled(1);
        }
        if end > at + 1 {
            set(cells, at + 1, INSIDE | self.unit_id(from(text, at), end - at));
        }
        end
    }

    /// Makes the first symbols, and ranks their pairs.
    #[inline(always)]
    fn start(&self, text: &[u8], len: usize, cells: &mut [u32]) {
        if let Some(last) = cells.last_chunk_mut() {
            *last = [UNMERGEABLE; 4];
        }
        let (mut left, mut right) = (0, self.start_symbol(text, len, cells, 0));
        while right < len {
            if right == left + 1 {
                left = self.ranks.list_pairs(text.get(..len).unwrap_or_default(), cells, left);
                right = left + 1;
                if right >= len {
                    break;
                }
            }
            let end = self.start_symbol(text, len, cells, right);
            let places = [left, right, end];
            let merged = if S::BY_ID {
                self.merged_rarely(text, cells, places)
            } else {
                self.merged(text, cells, places, [None; 2])
            };
            self.rank(cells, left, merged);
            (left, right) = (right, end);
        }
        set(cells, left, UNMERGEABLE);
    }

    /// Encodes the first `len` bytes of `text`, if there are cells for them, counted in fours.
    /// Leaves each token's id and length in a cell, and returns how many there are.
    #[inline(never)]
    pub fn encode(&self, text: &[u8], len: usize, cells: &mut [u32]) -> usize {
        let Some(cells) =
            cells.get_mut(..len.min(cell::POSITIONS).next_multiple_of(4)).filter(|cells| cells.len() >= len)
        else {
            return 0;
        };
        self.start(text, len, cells);
        loop {
            let best = smallest(cells);
            if best >= UNMERGEABLE {
                break;
            }
            let (rank, left) = cell::parts(best);
            let right = next(cells, left);
            let end = next(cells, right);
            let id = match self.ranks.as_id(rank) {
                Some(id) => id,
                None => self.store.id_of(self.merged_rarely(text, cells, [left, right, end]).unwrap_or(NO_ID)),
            };
            set(cells, right, INSIDE);
            set(cells, left + 1, INSIDE | id);
            if end < len {
                self.rank(cells, left, self.merged(text, cells, [left, end, next(cells, end)], [Some(id), None]));
            } else {
                set(cells, left, UNMERGEABLE);
            }
            if let Some(before) =
                cells.get(..left).and_then(|cells| cells.iter().rposition(|&cell| rolled(cell < INSIDE)))
            {
                self.rank(cells, before, self.merged(text, cells, [before, left, end], [None, Some(id)]));
            }
        }
        let (mut count, mut at) = (0, 0);
        while at < len {
            let end = next(cells, at);
            set(cells, count, cell::new(self.id(text, cells, at, end), (end - at) % cell::POSITIONS));
            (count, at) = (count + 1, end);
        }
        count
    }

    /// `merged` as a call, for where it is seldom needed.
    #[cold]
    #[inline(never)]
    fn merged_rarely(&self, text: &[u8], cells: &[u32], places: [usize; 3]) -> Option<u32> {
        self.merged(text, cells, places, [None; 2])
    }
}

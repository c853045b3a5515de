//! Merges many BPE pieces side by side.
//!
//! Within a piece each merge waits for the lookups of the one before, and whether they find a token
//! cannot be predicted. So each round makes one merge in every piece, and then does all the lookups
//! that those need without a branch.

use core::hint::select_unpredictable;

use super::lookups::ABSENT;
use super::memory::{get, set, take};
use super::pairs::Pairs;
use crate::encode::output::Item;
use crate::format::cursor::from;
use crate::format::{ID_MASK, NO_ID, NO_MERGE};
use crate::model::cell;
use crate::model::merge::Ranks;
use crate::store::Lookup;
use crate::store::packed::Packed;
use crate::utf8;

/// The most text that the pieces can lie in.
pub const BYTES: usize = cell::POSITIONS;
/// A piece has a bit for each byte and for its end, and those can be shifted out.
pub const LONGEST_PIECE: usize = 62;
/// Cells are read and cleared this many at a time.
const STEP: usize = 16;
/// In place of an id or a rank, at a byte that starts no symbol.
const INSIDE: u32 = u32::MAX;

/// A value for each byte of the text, and some to spare.
pub type Cells = [u32; BYTES + STEP];

/// What merging needs of a model.
#[derive(Clone, Copy)]
pub struct Tables<'m> {
    pub store: &'m Packed<'m>,
    pub flag: u32,
    pub ranks: Ranks<'m>,
    /// Merging starts from characters, not from bytes.
    pub has_chars: bool,
}

impl Tables<'_> {
    #[inline(always)]
    fn id_of(&self, value: u32) -> u32 {
        select_unpredictable(value == ABSENT, NO_ID, value & !self.flag & ID_MASK)
    }

    /// The rank of a value from the store, or of [`ABSENT`].
    #[inline(always)]
    pub fn rank_of(&self, value: u32) -> u32 {
        let is_flagged = value.cast_signed() >= self.flag.cast_signed();
        if is_flagged { self.ranks.of_flagged(value ^ self.flag) } else { value.min(NO_MERGE) }
    }
}

/// Where a piece starts and its length, then a bit for where each of its symbols starts, and for its end.
type Piece = [u64; 2];

pub struct Merges<'c> {
    /// For each byte of the text, the id of the symbol that starts there.
    ids: &'c mut Cells,
    /// Likewise, the rank of merging it with the next, above its position.
    ranks: &'c mut Cells,
    unfinished: &'c mut [Piece; BYTES / 2 + 1],
    pairs: Pairs<'c>,
}

impl<'c> Merges<'c> {
    pub fn new(memory: &mut &'c mut [u64]) -> Option<Self> {
        Some(Self { ids: take(memory)?, ranks: take(memory)?, unfinished: take(memory)?, pairs: Pairs::new(memory)? })
    }

    /// Adds a piece of up to [`LONGEST_PIECE`] bytes, which lies after those before it and within [`BYTES`].
    #[inline(always)]
    pub fn add(&mut self, start: usize, len: usize) {
        self.pairs.lookups.push_if(true, start, len, len);
        for at in (start..start + len).step_by(STEP) {
            if let Some(ids) = self.ids.get_mut(at..).and_then(<[u32]>::first_chunk_mut) {
                *ids = [INSIDE; STEP];
            }
        }
    }

    /// Finds the tokens of the pieces that were added.
    #[inline(always)]
    pub fn run(&mut self, tables: Tables<'_>, text: &[u8]) {
        let (ids, ranks, unfinished) = (&mut *self.ids, &mut *self.ranks, &mut *self.unfinished);
        let (pairs, tables, mut count) = (&mut self.pairs.take(), &tables, 0);
        pairs.lookups.run(tables.store, text, |start, len, value| {
            set(ids, start, tables.id_of(value));
            set(unfinished, count, [(start | len << 16) as u64, 0]);
            count += usize::from((value == ABSENT) & (len > 1));
        });
        for piece in unfinished.iter_mut().take(count) {
            piece[1] = begin(tables, text, piece, ids, ranks, pairs);
        }
        while count > 0 {
            pairs.settle(tables, text, ids, ranks);
            for index in 0..core::mem::take(&mut count) {
                let mut piece = get(unfinished, index);
                if merge_once(tables, text, &mut piece, ids, ranks, pairs) {
                    set(unfinished, count, piece);
                    count += 1;
                }
            }
        }
    }

    /// Writes the ids from `start` to `end`, and perhaps others after them. Returns their number,
    /// unless `out` is too short or some need spelling out.
    #[inline(always)]
    pub fn write<I: Item>(&self, start: usize, end: usize, id_count: u32, out: &mut [I]) -> Option<usize> {
        let (ids, out) = (self.ids.get(start..end)?, out.get_mut(..end - start)?);
        let (mut count, mut size) = (0, 0);
        for &id in ids {
            set(out, count, I::new(id, 0..0));
            (count, size) = (count + usize::from(id != INSIDE), id.wrapping_add(1).max(size));
        }
        (size <= id_count).then_some(count)
    }
}

#[inline(always)]
fn place(piece: &Piece) -> (usize, usize) {
    (piece[0] as usize % BYTES, (piece[0] >> 16) as usize % 64)
}

/// Makes each byte or character of a piece a symbol, and returns its bits.
#[inline(always)]
fn begin(
    tables: &Tables<'_>,
    text: &[u8],
    piece: &Piece,
    ids: &mut Cells,
    ranks: &mut Cells,
    pairs: &mut Pairs<'_>,
) -> u64 {
    let (start, len) = place(piece);
    let bytes = text.get(start..start + len).unwrap_or_default();
    if !tables.has_chars || bytes.is_ascii() {
        let (mut at, mut previous) = (start, get(bytes, 0));
        for &byte in from(bytes, 1) {
            set(ids, at, tables.ranks.byte_id(previous));
            set(ranks, at, cell::new(pairs.of_bytes(tables, [previous, byte]), at));
            (at, previous) = ((at + 1) % BYTES, byte);
        }
        set(ids, at, tables.ranks.byte_id(previous));
        set(ranks, at, INSIDE);
        return u64::MAX >> (63 - len);
    }
    ranks.get_mut(start..start + len).unwrap_or_default().fill(INSIDE);
    let (mut bits, mut before, mut at) = (1 << len, start, start);
    while at < start + len {
        let end = (at + utf8::len(get(text, at))).min(start + len);
        set(ids, at, tables.id_of(tables.store.find(from(text, at), end - at).unwrap_or(ABSENT)));
        pairs.rank_if(at > start, [before, at, end], ids, ranks);
        (bits, before, at) = (bits | 1 << (at - start), at, end);
    }
    bits
}

/// The smallest of `len` cells from `start`.
#[inline(always)]
fn smallest(ranks: &Cells, mut start: usize, mut len: usize) -> u32 {
    const BEYOND: &[u32] = [[0; STEP], [u32::MAX; STEP]].as_flattened();
    let mut best = u32::MAX;
    while let Some(cells) = ranks.get(start..).and_then(<[u32]>::first_chunk::<STEP>)
        && let Some(masks) = BEYOND.get(STEP.saturating_sub(len)..).and_then(<[u32]>::first_chunk::<STEP>)
    {
        best = cells.iter().zip(masks).fold(best, |best, (cell, mask)| best.min(cell | mask));
        if len <= STEP {
            break;
        }
        (start, len) = (start + STEP, len - STEP);
    }
    best
}

/// Makes the piece's next merge if it has one, and ranks the two pairs that are new.
#[inline(always)]
fn merge_once(
    tables: &Tables<'_>,
    text: &[u8],
    piece: &mut Piece,
    ids: &mut Cells,
    ranks: &mut Cells,
    pairs: &mut Pairs<'_>,
) -> bool {
    let (start, len) = place(piece);
    let (rank, at) = cell::parts(smallest(ranks, start, len));
    let left = at.wrapping_sub(start) % 64;
    let (earlier, later) = (piece[1] & ((1 << left) - 1), piece[1] & (u64::MAX << left << 1));
    let without_first = |bits: u64| bits & bits.wrapping_sub(1);
    let (from_end, past_end) = (without_first(later), without_first(without_first(later)));
    if rank >= NO_MERGE || from_end == 0 {
        return false;
    }
    let first = |bits: u64| start + bits.trailing_zeros() as usize;
    let (right, end, next_end) = (first(later), first(from_end), first(past_end));
    let id = tables.ranks.as_id(rank).or_else(|| tables.store.find(from(text, at), end.wrapping_sub(at)));
    set(ids, at, tables.id_of(id.unwrap_or(ABSENT)));
    set(ids, right, INSIDE);
    set(ranks, at, INSIDE);
    set(ranks, right, INSIDE);
    let before = start + (earlier | 1).ilog2() as usize;
    pairs.rank_if(past_end != 0, [at, end, next_end], ids, ranks);
    pairs.rank_if(earlier != 0, [before, at, end], ids, ranks);
    piece[1] ^= later ^ from_end;
    true
}

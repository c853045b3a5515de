//! Merges many BPE pieces side by side.
//!
//! Within a piece each merge waits for the lookups of the one before, and whether they find a token
//! cannot be predicted. So each round makes one merge in every piece, and then does all the lookups
//! that those need without a branch.

use core::hint::select_unpredictable;

use super::lookups::{ABSENT, Lookups};
use super::memory::{get, set, take};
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
    /// The rank of a value from the store, or of [`ABSENT`].
    #[inline(always)]
    fn rank_of(&self, value: u32) -> u32 {
        let is_flagged = value.cast_signed() >= self.flag.cast_signed();
        if is_flagged { self.ranks.of_flagged(value ^ self.flag) } else { value.min(NO_MERGE) }
    }
}

/// Where a piece starts and its length, then a bit for where each of its symbols starts, and for its end.
type Piece = [u64; 2];

pub struct Merges<'c> {
    /// For each byte of the text, the id of the symbol that starts there.
    ids: &'c mut [u32; BYTES + STEP],
    /// Likewise, the rank of merging it with the next, above its position.
    ranks: &'c mut [u32; BYTES + STEP],
    unfinished: &'c mut [Piece; BYTES / 2 + 1],
    lookups: Lookups<'c>,
    starts: Starts<'c>,
}

impl<'c> Merges<'c> {
    pub fn new(memory: &mut &'c mut [u64]) -> Option<Self> {
        let (lookups, starts) = (Lookups::new(memory)?, Starts { ranks: take(memory)?, ids: take(memory)? });
        Some(Self { ids: take(memory)?, ranks: take(memory)?, unfinished: take(memory)?, lookups, starts })
    }

    /// Adds a piece of up to [`LONGEST_PIECE`] bytes, which lies after those before it and within [`BYTES`].
    #[inline(always)]
    pub fn add(&mut self, start: usize, len: usize) {
        self.lookups.push_if(true, start, len);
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
        let lookups = &mut self.lookups.take();
        let (store, flag, tables, mut count) = (tables.store, tables.flag, &tables, 0);
        let id_of = |value: u32| select_unpredictable(value == ABSENT, NO_ID, value & !flag & ID_MASK);
        lookups.run(store, text, |start, len, value| {
            set(ids, start, id_of(value));
            set(unfinished, count, [(start | len << 16) as u64, 0]);
            count += usize::from((value == ABSENT) & (len > 1));
        });
        for piece in unfinished.iter_mut().take(count) {
            let (start, len) = place(piece);
            let bytes = text.get(start..start + len).unwrap_or_default();
            piece[1] = match tables.has_chars && !bytes.is_ascii() {
                true => start_chars(tables, text, start, len, ids, ranks, lookups),
                false => self.starts.begin(tables, bytes, start, ids, ranks),
            };
        }
        while count > 0 {
            lookups.run(store, text, |start, _, value| set(ranks, start, cell::new(tables.rank_of(value), start)));
            for index in 0..core::mem::take(&mut count) {
                let mut piece = get(unfinished, index);
                if merge_once(tables, text, &mut piece, ids, ranks, lookups) {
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

type Cells = [u32; BYTES + STEP];

/// The rank of merging each two bytes plus one, or zero until it is needed, and the ids of those bytes.
struct Starts<'c> {
    ranks: &'c mut [u32; 1 << 16],
    ids: &'c mut [u32; 256],
}

impl Starts<'_> {
    #[cold]
    #[inline(never)]
    fn learn(&mut self, tables: &Tables<'_>, pair: [u8; 2]) -> u32 {
        let rank = tables.store.find(&pair, 2).map_or(NO_MERGE, |value| tables.rank_of(value)) + 1;
        set(self.ranks, u16::from_be_bytes(pair).into(), rank);
        pair.into_iter().for_each(|byte| set(self.ids, byte.into(), tables.ranks.byte_id(byte)));
        rank
    }

    /// Makes each byte of a piece a symbol, and returns its bits.
    #[inline(always)]
    fn begin(&mut self, tables: &Tables<'_>, piece: &[u8], start: usize, ids: &mut Cells, ranks: &mut Cells) -> u64 {
        let (mut at, mut pair) = (start % BYTES, u16::from(get(piece, 0)));
        for &byte in from(piece, 1) {
            pair = pair << 8 | u16::from(byte);
            let rank = match get(self.ranks, pair.into()) {
                0 => self.learn(tables, pair.to_be_bytes()),
                rank => rank,
            };
            set(ranks, at, cell::new(rank - 1, at));
            set(ids, at, get(self.ids, (pair >> 8).into()));
            at = (at + 1) % BYTES;
        }
        set(ranks, at, INSIDE);
        set(ids, at, get(self.ids, (pair & 0xFF).into()));
        u64::MAX >> (63 - piece.len() % 64)
    }
}

/// Makes each character of a piece a symbol, and returns its bits.
#[inline(always)]
fn start_chars(
    tables: &Tables<'_>,
    text: &[u8],
    start: usize,
    len: usize,
    ids: &mut Cells,
    ranks: &mut Cells,
    lookups: &mut Lookups<'_>,
) -> u64 {
    ranks.get_mut(start..start + len).unwrap_or_default().fill(INSIDE);
    let (mut bits, mut before, mut at) = (1 << len, None, start);
    while at < start + len {
        let end = (at + utf8::len(get(text, at))).min(start + len);
        set(ids, at, tables.store.find(from(text, at), end - at).map_or(NO_ID, |value| value & !tables.flag & ID_MASK));
        if let Some(before) = before.replace(at) {
            lookups.push_if(true, before, end - before);
        }
        (bits, at) = (bits | 1 << (at - start), end);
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

/// Makes the piece's next merge if it has one, and lists the two pairs that are new.
#[inline(always)]
fn merge_once(
    tables: &Tables<'_>,
    text: &[u8],
    piece: &mut Piece,
    ids: &mut Cells,
    ranks: &mut Cells,
    lookups: &mut Lookups<'_>,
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
    set(ids, at, id.unwrap_or(NO_ID) & !tables.flag & ID_MASK);
    set(ids, right, INSIDE);
    set(ranks, at, INSIDE);
    set(ranks, right, INSIDE);
    let before = start + (earlier | 1).ilog2() as usize;
    lookups.push_if(past_end != 0, at, next_end.wrapping_sub(at));
    lookups.push_if(earlier != 0, before, end.wrapping_sub(before));
    piece[1] ^= later ^ from_end;
    true
}

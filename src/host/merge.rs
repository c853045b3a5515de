//! Merges many BPE pieces side by side.
//!
//! Within a piece each merge waits for the lookups of the one before, and whether they find a token
//! cannot be predicted. So each round makes one merge in every piece, and then does all the lookups
//! that those need without a branch.

use core::hint::select_unpredictable;

use super::cuts::SureCuts;
use super::lookups::{self, ABSENT, BYTES, Lookups, Text, parts};
use super::memory::{get, head, set, take, words_of};
use super::pairs::{self, BytePairs, Pairs};
use super::table::{CHUNK_BYTES, Table};
use crate::format::cursor::from;
use crate::format::{NO_ID, NO_MERGE};
use crate::model::cell;
use crate::model::merge::Ranks;
use crate::store::Lookup;
use crate::store::packed::Packed;
use crate::utf8;

/// Ranks are compared this many at a time.
const STEP: usize = 32;
/// A symbol, in the count of a piece.
const SYMBOL: u32 = 1 << 24;
/// In place of a rank, at a byte that starts no pair.
const NO_PAIR: u32 = u32::MAX;

pub const WORDS: usize = words_of::<[u32; 256]>()
    + lookups::WORDS
    + words_of::<Text>()
    + words_of::<Cells>()
    + words_of::<Pairs>()
    + words_of::<BytePairs>();

/// What merging needs of a splitter and a model.
#[derive(Clone, Copy)]
pub struct Merging<'m> {
    pub splitter: &'m dyn SureCuts,
    pub store: &'m Packed<'m>,
    pub ranks: &'m Ranks<'m>,
    /// Ids from here up are no token's.
    pub id_count: u32,
    /// Merging starts from characters, not from bytes.
    pub has_chars: bool,
}

impl Merging<'_> {
    /// The id of a value from the store, or of [`ABSENT`].
    #[inline(always)]
    fn id_of(&self, value: u32) -> u32 {
        select_unpredictable(value == ABSENT, NO_ID, self.store.id_of(value))
    }

    #[inline(never)]
    fn find_id(self, text: &Text, start: usize, end: usize) -> u32 {
        self.id_of(self.store.find(from(text, start), end.wrapping_sub(start)).unwrap_or(ABSENT))
    }

    /// The rank of a value from the store, or of [`ABSENT`].
    #[inline(always)]
    pub fn rank_of(&self, value: u32) -> u32 {
        let is_flagged = value.cast_signed() >= self.store.flag().cast_signed();
        if is_flagged { self.ranks.of_flagged(value ^ self.store.flag()) } else { value.min(NO_MERGE) }
    }
}

/// Rows with a value for each position, and some to spare.
type Cells = [[u32; BYTES + STEP]; 7];
/// The id of the symbol that starts there, above where it ends.
const SYMBOLS: usize = 0;
/// The rank of merging that symbol with the next, above its position.
const RANKS: usize = 1;
/// Where the symbol starts that ends there.
const STARTS: usize = 2;
// The other rows are lists.
/// The places of the pieces that may have a merge left, below their number of symbols.
const UNFINISHED: usize = 3;
/// Where the pairs start that need a rank.
const UNRANKED: usize = 4;
/// Each chunk's entry, and where it ends.
const ENTRIES: usize = 5;
const ENDS: usize = 6;

/// Some chunks that are merged together. As a local value, it can live in registers.
pub struct Merges<'r> {
    merging: Merging<'r>,
    text: &'r mut Text,
    cells: &'r mut Cells,
    pairs: &'r mut Pairs,
    byte_pairs: &'r mut BytePairs,
    /// The id of each byte, as in a cell that ends one place on.
    bytes: &'r [u32; 256],
    lookups: Lookups<'r>,
    /// How much of the text is in pieces.
    len: usize,
    chunks: usize,
    unranked: usize,
}

/// The smallest of `len` cells from `start`.
#[inline(always)]
fn smallest(ranks: &[u32], mut start: usize, mut len: usize) -> u32 {
    const BEYOND: &[u32] = [[0; STEP], [u32::MAX; STEP]].as_flattened();
    let step = |start: usize, len: usize| {
        let cells = ranks.get(start % BYTES..).and_then(<[u32]>::first_chunk).unwrap_or(&[0; STEP]);
        let masks = BEYOND.get(STEP - len.min(STEP)..).and_then(<[u32]>::first_chunk).unwrap_or(&[0; STEP]);
        cells.iter().zip(masks).fold(u32::MAX, |best, (cell, mask)| best.min(cell | mask))
    };
    let mut best = step(start, len);
    while len > STEP {
        (start, len) = (start + STEP, len - STEP);
        best = best.min(step(start, len));
    }
    best
}

impl<'r> Merges<'r> {
    #[inline(always)]
    pub fn new(mut memory: &'r mut [u64], merging: Merging<'r>) -> Option<Self> {
        let memory = &mut memory;
        let (bytes, lookups): (&mut [u32; 256], _) = (take(memory)?, Lookups::new(memory, merging.store)?);
        if bytes[0] == 0 {
            (0..=u8::MAX).zip(&mut *bytes).for_each(|(byte, id)| *id = cell::new(merging.ranks.byte_id(byte), 1));
        }
        let (text, cells, pairs, byte_pairs) = (take(memory)?, take(memory)?, take(memory)?, take(memory)?);
        Some(Self { merging, text, cells, pairs, byte_pairs, bytes, lookups, len: 0, chunks: 0, unranked: 0 })
    }

    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.len + CHUNK_BYTES < BYTES
    }

    /// Adds the first `len` of `bytes`. All of its pieces must be added next.
    #[inline(always)]
    pub fn add_chunk(&mut self, entry: u32, bytes: &[u8; CHUNK_BYTES], len: usize) {
        if let Some(place) = self.text.get_mut(self.len % BYTES..).and_then(<[u8]>::first_chunk_mut) {
            *place = *bytes;
        }
        set(&mut self.cells[ENTRIES], self.chunks % BYTES, entry);
        set(&mut self.cells[ENDS], self.chunks % BYTES, (self.len + len) as u32);
        self.chunks += 1;
    }

    #[inline(always)]
    pub fn add_piece(&mut self, len: usize) {
        self.lookups.push_if(true, self.len, len);
        self.len += len;
    }

    /// Finds the tokens, and fills the chunks' entries.
    #[inline(always)]
    pub fn finish(mut self, table: &mut Table<'_>) {
        let mut count = 0;
        self.lookups.run(self.merging.store, self.text, |place, value| {
            let (start, len) = parts(place);
            set(&mut self.cells[SYMBOLS], start, cell::new(self.merging.id_of(value), (start + len) % BYTES));
            set(&mut self.cells[UNFINISHED], count % BYTES, place);
            count += usize::from((value == ABSENT) & (len > 1));
        });
        for index in 0..count % BYTES {
            let place = get(&self.cells[UNFINISHED], index);
            let symbols = self.begin(place);
            set(&mut self.cells[UNFINISHED], index, place | (symbols * SYMBOL));
        }
        while count > 0 {
            self.rank_pairs();
            for index in 0..core::mem::take(&mut count) % BYTES {
                let place = get(&self.cells[UNFINISHED], index);
                set(&mut self.cells[UNFINISHED], count % BYTES, place.wrapping_sub(SYMBOL));
                count += usize::from(self.merge_once(place));
            }
        }
        let mut at = 0;
        for (&entry, &end) in self.cells[ENTRIES].iter().zip(&self.cells[ENDS]).take(self.chunks) {
            let mut highest = 0;
            let ids = core::iter::from_fn(|| {
                let (id, next) = cell::parts(self.symbol(Some(at).filter(|&at| at < end as usize)? % BYTES));
                (at, highest) = (next.max(at + 1), highest.max(id));
                Some(id)
            });
            table.fill(entry, ids);
            // Such an id needs spelling out, which is left to the ordinary encoder.
            if highest >= self.merging.id_count {
                table.empty(entry);
            }
            at = end as usize;
        }
    }

    #[inline(always)]
    fn symbol(&self, at: usize) -> u32 {
        get(&self.cells[SYMBOLS], at)
    }

    #[inline(always)]
    fn put_symbol(&mut self, at: usize, symbol: u32, end: usize) {
        set(&mut self.cells[SYMBOLS], at, symbol);
        set(&mut self.cells[STARTS], end, at as u32);
    }

    #[inline(always)]
    fn rank_later_if(&mut self, exists: bool, at: usize) {
        set(&mut self.cells[UNRANKED], self.unranked % BYTES, at as u32);
        self.unranked += usize::from(exists);
    }

    #[inline(always)]
    fn rank_pairs(&mut self) {
        let [symbols, ranks, _, _, unranked, ..] = self.cells;
        let pair_at = |at: usize| (get(symbols, at), get(symbols, cell::parts(get(symbols, at)).1));
        for at in unranked.iter().take(core::mem::take(&mut self.unranked)).map(|&at| at as usize % BYTES) {
            let (left, right) = pair_at(at);
            let (is_known, rank) = pairs::recall(self.pairs, left, right);
            set(ranks, at, cell::new(rank, at));
            self.lookups.push_if(!is_known, at, cell::parts(right).1.wrapping_sub(at));
        }
        self.lookups.run(self.merging.store, self.text, |place, value| {
            let (at, rank) = (parts(place).0, self.merging.rank_of(value));
            let (left, right) = pair_at(at);
            pairs::remember(self.pairs, left, right, rank);
            set(ranks, at, cell::new(rank, at));
        });
    }

    /// Makes each byte or character of a piece a symbol, and returns their number.
    #[inline(always)]
    fn begin(&mut self, place: u32) -> u32 {
        let (start, len) = parts(place);
        let end = (start + len).min(BYTES - 1);
        if self.merging.has_chars && !self.text.get(start..end).unwrap_or_default().is_ascii() {
            return self.begin_chars(start, end);
        }
        for at in start..end {
            self.put_symbol(at, get(self.bytes, get(self.text, at).into()) + at as u32, at + 1);
            // The last pair reaches past the piece.
            let rank = pairs::of_bytes(self.byte_pairs, &self.merging, *head(self.text, at));
            set(&mut self.cells[RANKS], at, cell::new(rank, at));
        }
        set(&mut self.cells[RANKS], end.wrapping_sub(1) % BYTES, NO_PAIR);
        len as u32
    }

    #[inline(always)]
    fn begin_chars(&mut self, mut at: usize, end: usize) -> u32 {
        self.cells[RANKS].get_mut(at..end).unwrap_or_default().fill(NO_PAIR);
        let mut count = 0;
        while at < end {
            let next = (at + utf8::len(get(self.text, at))).min(end);
            self.put_symbol(at, cell::new(self.merging.find_id(self.text, at, next), next), next);
            self.rank_later_if(next < end, at);
            (at, count) = (next, count + 1);
        }
        count
    }

    /// Makes the piece's next merge if it has one, and says whether it may have another.
    #[inline(always)]
    fn merge_once(&mut self, place: u32) -> bool {
        let (start, len) = parts(place);
        let (rank, at) = cell::parts(smallest(&self.cells[RANKS], start, len));
        if rank >= NO_MERGE {
            return false;
        }
        let right = cell::parts(self.symbol(at)).1;
        let end = cell::parts(self.symbol(right)).1;
        let id = self.merging.ranks.as_id(rank).unwrap_or_else(|| self.merging.find_id(self.text, at, end));
        self.put_symbol(at, cell::new(id, end), end);
        set(&mut self.cells[RANKS], at, NO_PAIR);
        set(&mut self.cells[RANKS], right, NO_PAIR);
        // The piece is no token, so its last two symbols stay apart.
        let goes_on = place >= 4 * SYMBOL;
        self.rank_later_if(goes_on & (end < start + len), at);
        self.rank_later_if(goes_on & (at > start), get(&self.cells[STARTS], at) as usize);
        goes_on
    }
}

//! Knows which lengths a token can have from its first bytes, which spares Unigram most of its
//! lookups. It may err only by allowing a length.

use core::cell::Cell;

use crate::store::packed::Packed;

const PLACE_BITS: u32 = 15;
const PLACES: usize = 1 << PLACE_BITS;
/// The vocabulary is read once that would have saved about as much time as it takes.
const SEARCHES_BEFORE_READING: u16 = 500;

/// A token is listed under as many of its bytes as the last of these that it has.
const PREFIXES: [usize; 3] = [2, 4, 7];
/// The length with the first bit, and the one whose bit stands for all from there up.
const SHORTEST: usize = 2;
const LONG: usize = SHORTEST + u16::BITS as usize - 1;

/// For each hashed prefix, a bit for each length that no token with it has. Last, a count of searches.
pub type Table = [u16; PLACES + 1];

#[derive(Clone, Copy)]
pub struct Lengths<'c>(Option<&'c [Cell<u16>; PLACES + 1]>);

/// A bit for each length that is worth a lookup.
#[derive(Clone, Copy)]
pub struct Possible(i64);

#[inline(always)]
fn place(start: u64, prefix: usize) -> usize {
    ((start & !(u64::MAX << (8 * prefix))).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - PLACE_BITS)) as usize
}

impl<'c> Lengths<'c> {
    #[inline(always)]
    pub fn new(table: Option<&'c mut Table>) -> Self {
        Self(table.and_then(|table| Cell::from_mut(table.as_mut_slice()).as_slice_of_cells().first_chunk()))
    }

    /// Counts a search of `tokens`, and reads them once there have been enough.
    #[inline(always)]
    pub fn note_search(self, tokens: &Packed<'_>) {
        if let Some([table @ .., searches]) = self.0
            && searches.get() < SEARCHES_BEFORE_READING
            && searches.replace(searches.get() + 1) + 1 == SEARCHES_BEFORE_READING
        {
            read(table, tokens);
        }
    }

    /// The lengths of the tokens that could start `text`.
    #[inline(always)]
    pub fn at(self, text: &[u8]) -> Possible {
        let (Some(table), Some(&start)) = (self.0, text.first_chunk()) else { return Possible(-1) };
        let absent = PREFIXES.iter().fold(0, |absent, &prefix| {
            let (own, later) = (table.get(place(u64::from_le_bytes(start), prefix)), u16::MAX << (prefix - SHORTEST));
            absent & !later | own.map_or(0, Cell::get) & later
        });
        Possible(!(i64::from(absent.cast_signed()) << SHORTEST))
    }
}

#[cold]
#[inline(never)]
fn read(table: &[Cell<u16>; PLACES], tokens: &Packed<'_>) {
    table.iter().for_each(|absent| absent.set(u16::MAX));
    tokens.for_each(|text, len, _| {
        if let Some(&prefix) = PREFIXES.iter().rfind(|&&prefix| prefix <= len)
            && let Some(absent) =
                text.first_chunk().and_then(|&start| table.get(place(u64::from_le_bytes(start), prefix)))
        {
            absent.set(absent.get() & !(1 << (len.min(LONG) - SHORTEST)));
        }
    });
}

impl Possible {
    /// `len`, or a greater length if none before that is possible.
    #[inline(always)]
    pub fn at_least(self, len: usize) -> usize {
        len + (self.0 >> len.min(LONG)).trailing_zeros() as usize
    }
}

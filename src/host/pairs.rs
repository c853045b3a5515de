//! The ranks of pairs of symbols, for merging side by side. Those that were looked up lately are remembered.

use core::hint::select_unpredictable;

use super::lookups::{ABSENT, Lookups};
use super::memory::{get, set, take};
use super::merge::{BYTES, Cells, Tables};
use crate::format::{ID_BITS, ID_MASK, NO_ID, NO_MERGE};
use crate::model::cell;
use crate::store::Lookup;

const KNOWN_BITS: u32 = 15;

/// Where two neighbouring symbols start, and where the second ends.
pub type Pair = [usize; 3];

pub struct Pairs<'c> {
    /// Keys above ranks.
    known: &'c mut [u64; 1 << KNOWN_BITS],
    /// One more than the rank of each two bytes, or zero until it is needed.
    of_bytes: &'c mut [u32; 1 << 16],
    pub lookups: Lookups<'c>,
}

/// The key of two ids, which is never zero, and its place.
#[inline(always)]
fn key(left: u32, right: u32) -> (u64, usize) {
    let key = (1 << ID_BITS | u64::from(left & ID_MASK)) << ID_BITS | u64::from(right & ID_MASK);
    (key, (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - KNOWN_BITS)) as usize)
}

impl<'c> Pairs<'c> {
    pub fn new(memory: &mut &'c mut [u64]) -> Option<Self> {
        Some(Self { known: take(memory)?, of_bytes: take(memory)?, lookups: Lookups::new(memory)? })
    }

    /// Moves the pairs to a local value, which can live in registers.
    #[inline(always)]
    pub fn take(&mut self) -> Pairs<'_> {
        Pairs { known: self.known, of_bytes: self.of_bytes, lookups: self.lookups.take() }
    }

    /// The rank of two bytes that are symbols.
    #[inline(always)]
    pub fn of_bytes(&mut self, tables: &Tables<'_>, bytes: [u8; 2]) -> u32 {
        #[cold]
        #[inline(never)]
        fn look_up(tables: &Tables<'_>, bytes: [u8; 2]) -> u32 {
            tables.rank_of(tables.store.find(&bytes, 2).unwrap_or(ABSENT))
        }
        let Some(known) = self.of_bytes.get_mut(usize::from(u16::from_be_bytes(bytes))) else { return NO_MERGE };
        if *known == 0 {
            *known = look_up(tables, bytes) + 1;
        }
        *known - 1
    }

    /// Gives a pair its rank, now or at the next [`settle`](Self::settle), if it `exists`.
    #[inline(always)]
    pub fn rank_if(&mut self, exists: bool, [left, right, end]: Pair, ids: &Cells, ranks: &mut Cells) {
        let (key, place) = key(get(ids, left), get(ids, right));
        let entry = get(self.known, place);
        set(ranks, select_unpredictable(exists, left, BYTES), cell::new(entry as u32 & ID_MASK, left % BYTES));
        self.lookups.push_if(exists & (entry >> ID_BITS != key), left, end.wrapping_sub(left), right);
    }

    /// Looks up the ranks that were not known.
    #[inline(always)]
    pub fn settle(&mut self, tables: &Tables<'_>, text: &[u8], ids: &Cells, ranks: &mut Cells) {
        self.lookups.run(tables.store, text, |left, right, value| {
            let (rank, left_id, right_id) = (tables.rank_of(value), get(ids, left), get(ids, right));
            set(ranks, left, cell::new(rank, left));
            // Characters that have no token all have that id.
            if left_id != NO_ID && right_id != NO_ID {
                let (key, place) = key(left_id, right_id);
                set(self.known, place, key << ID_BITS | u64::from(rank));
            }
        });
    }
}

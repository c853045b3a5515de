//! Remembers the ranks of the pairs of symbols that were looked up lately.

use super::lookups::ABSENT;
use super::memory::{get, set};
use super::merge::Merging;
use crate::format::{ID_BITS, NO_ID};
use crate::model::cell;
use crate::store::Lookup;

const KNOWN_BITS: u32 = 14;

/// Keys, each with a rank in its low bits.
pub type Pairs = [u64; 1 << KNOWN_BITS];

/// The key of two symbols, which is never zero, and its place.
#[inline(always)]
fn key(left: u32, right: u32) -> (u64, usize) {
    let id_bits = |symbol: u32| u64::from(symbol | (cell::POSITIONS as u32 - 1));
    let key = id_bits(left) << 32 ^ id_bits(right) >> (cell::LOW_BITS - 1) << ID_BITS;
    (key, (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - KNOWN_BITS)) as usize)
}

/// Whether the rank of merging two symbols is known, and if so that rank.
#[inline(always)]
pub fn recall(pairs: &Pairs, left: u32, right: u32) -> (bool, u32) {
    let (key, place) = key(left, right);
    let rank = get(pairs, place) ^ key;
    (rank < 1 << ID_BITS, rank as u32)
}

#[inline(always)]
pub fn remember(pairs: &mut Pairs, left: u32, right: u32, rank: u32) {
    // Characters that have no token all have that id.
    if cell::parts(left.max(right)).0 != NO_ID {
        let (key, place) = key(left, right);
        set(pairs, place, key | u64::from(rank));
    }
}

/// One more than the rank of each two bytes, or zero until it is needed.
pub type BytePairs = [u32; 1 << 16];

#[inline(always)]
pub fn of_bytes(known: &mut BytePairs, merging: &Merging<'_>, bytes: [u8; 2]) -> u32 {
    #[cold]
    #[inline(never)]
    fn look_up(merging: Merging<'_>, bytes: [u8; 2]) -> u32 {
        merging.rank_of(merging.store.find(&bytes, 2).unwrap_or(ABSENT))
    }
    let Some(known) = known.get_mut(usize::from(u16::from_le_bytes(bytes))) else { return 0 };
    if *known == 0 {
        *known = look_up(*merging, bytes) + 1;
    }
    *known - 1
}

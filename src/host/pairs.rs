//! Remembers the ranks of the pairs of symbols that were looked up lately.

use super::memory::{get, set};
use crate::format::{ID_BITS, NO_ID};
use crate::model::cell;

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

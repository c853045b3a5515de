//! Finds where the chunks of a text end.

use core::hint::black_box;

use super::cache::StoredCuts;
use super::cuts::class::{NONE, WIDE};
use super::memory::{get, set};
use super::vector::{AROUND, BLOCK, classify, find_cuts};
use crate::encode::work::copy;

/// The first `len` bytes of `bytes`, which are whole characters. Bytes after them only make it faster.
#[derive(Clone, Copy)]
pub struct Span<'t> {
    pub bytes: &'t [u8],
    pub len: usize,
    /// It starts where a piece does.
    pub is_fresh: bool,
    /// It ends in a cut.
    pub is_closed: bool,
}

impl Span<'_> {
    #[inline(always)]
    pub fn blocks(&self) -> usize {
        self.len.div_ceil(BLOCK)
    }

    #[inline(always)]
    pub fn copy_block(&self, index: usize, place: &mut [u8; BLOCK]) {
        match self.bytes.as_chunks().0.get(index) {
            Some(block) => *place = *block,
            None => _ = copy(self.bytes.as_chunks::<BLOCK>().1, place),
        }
    }

    /// The class of the byte before it.
    #[inline(always)]
    pub fn context(&self) -> u8 {
        if self.is_fresh { NONE } else { WIDE }
    }

    /// A bit for each byte of a block that it has.
    #[inline(always)]
    pub fn bytes_of(&self, index: usize) -> u64 {
        u64::MAX >> (((index + 1) * BLOCK).saturating_sub(self.len) % BLOCK)
    }

    /// Of bits for the bytes of a block, those that a cut can be after, and the cut at the end.
    #[inline(always)]
    pub fn limit(&self, index: usize, cuts: u64) -> u64 {
        match self.len.wrapping_sub(index * BLOCK + 1) {
            last @ 0..BLOCK => cuts & ((1 << last) - 1) | u64::from(self.is_closed) << last,
            _ => cuts,
        }
    }

    /// A bit for each byte that has a cut after it, in a span of up to one block.
    pub fn cuts_in_block(&self, cuts: &StoredCuts<'_>) -> u64 {
        let (mut bytes, mut classes) = ([0; BLOCK], [self.context(); BLOCK + AROUND]);
        self.copy_block(0, &mut bytes);
        let [_, own @ .., _, _] = &mut classes;
        classify(cuts.classes, &bytes, own);
        set(&mut classes, 1 + self.len, NONE);
        self.limit(0, find_cuts(cuts.rules, &classes))
    }
}

/// For each byte, one more than the position of each bit that it has.
static POSITIONS: [[u16; 8]; 256] = positions();

#[allow(clippy::indexing_slicing)]
const fn positions() -> [[u16; 8]; 256] {
    let (mut table, mut at) = ([[0; 8]; 256], 0usize);
    while at < 256 * 8 {
        let (byte, bit) = (at / 8, at % 8);
        table[byte][(byte % (1 << bit)).count_ones() as usize] = bit as u16 + 1;
        at += 1;
    }
    table
}

/// Room for [`list`] to write at any count that a byte holds, which spares a bounds check.
pub const PLACES: usize = 256 + 8;

/// Lists the position after each of `bits`, counted from `start`, and returns their number.
#[inline(always)]
pub fn list(bits: u64, start: usize, places: &mut [u16; PLACES]) -> usize {
    // Otherwise LLVM builds a vector anew for each byte.
    let (mut count, starts) = (0u8, black_box([start as u16; 8]));
    for (eighth, bits) in (0..).zip(bits.to_le_bytes()) {
        let positions = get(&POSITIONS, bits.into());
        if let Some(places) = places.get_mut(count.into()..).and_then(<[u16]>::first_chunk_mut::<8>) {
            places
                .iter_mut()
                .zip(positions)
                .zip(starts)
                .for_each(|((place, bit), start)| *place = start + 8 * eighth + bit);
        }
        count += bits.count_ones() as u8;
    }
    count.into()
}

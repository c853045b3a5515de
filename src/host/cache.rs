//! The ids of chunks that have been seen, in the caller's memory.
//!
//! A chunk has two places that it can be in, and a hit is confirmed by all of its bytes. So
//! collisions can cost a miss, but never a longer search or a wrong id.

use bytemuck::{must_cast_slice, must_cast_slice_mut};

use super::cuts::Cuts;
use crate::encode::output::Item;
use crate::format::{ID_BITS, ID_MASK};

/// Entries of `KEY` words for the chunk and its length, then two ids a word up to `WORDS`.
/// The first id has their number above it.
#[derive(Default)]
pub struct Table<'c, const KEY: usize, const WORDS: usize> {
    pairs: &'c mut [[[u64; WORDS]; 2]],
}

impl<'c, const KEY: usize, const WORDS: usize> Table<'c, KEY, WORDS> {
    pub const LONGEST: usize = 8 * KEY - 1;
    const MOST_IDS: usize = 2 * (WORDS - KEY);

    fn new(words: &'c mut [u64]) -> Self {
        Self { pairs: words.as_chunks_mut().0.as_chunks_mut().0 }
    }

    /// The key of the first `len` bytes of `text`, which must be long enough to read in whole words.
    #[inline(always)]
    pub fn key(text: &[u8], len: usize) -> Option<[u64; KEY]> {
        const ONES: usize = 64;
        static MASKS: [[u8; ONES]; 2] = [[u8::MAX; ONES], [0; ONES]];
        if len > Self::LONGEST {
            return None;
        }
        let words =
            text.get(..8 * KEY)?.as_chunks().0.iter().zip(MASKS.as_flattened().get(ONES - len..)?.as_chunks().0);
        let mut key = [0; KEY];
        for (key, (word, mask)) in key.iter_mut().zip(words) {
            *key = u64::from_le_bytes(*word) & u64::from_le_bytes(*mask);
        }
        *key.last_mut()? |= (len as u64) << 56;
        Some(key)
    }

    #[inline(always)]
    fn index(&self, key: &[u64; KEY]) -> usize {
        let hash =
            key.iter().fold(0u64, |hash, word| (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        (((hash >> 32) * u64::from(self.pairs.len() as u32)) >> 32) as usize
    }

    #[inline(always)]
    fn ids(&self, key: &[u64; KEY]) -> Option<&[u32]> {
        let matches = |entry: &&[u64; WORDS]| entry.iter().zip(key).fold(0, |differs, (a, b)| differs | (a ^ b)) == 0;
        Some(must_cast_slice(self.pairs.get(self.index(key))?.iter().find(matches)?.get(KEY..)?))
    }

    /// Whether the chunk has been seen, even if it had too many ids to keep.
    #[inline(always)]
    pub fn has(&self, key: &[u64; KEY]) -> bool {
        self.ids(key).is_some()
    }

    /// Writes the chunk's ids to the start of `out`, and perhaps others after them. Returns their number.
    #[inline(always)]
    pub fn get<I: Item>(&self, key: &[u64; KEY], out: &mut [I]) -> Option<usize> {
        let ids = self.ids(key)?;
        let count = Some((ids.first()? >> ID_BITS) as usize).filter(|&count| count <= Self::MOST_IDS)?;
        for (place, id) in out.get_mut(..Self::MOST_IDS)?.iter_mut().zip(ids) {
            *place = I::new(id & ID_MASK, 0..0);
        }
        Some(count)
    }

    /// Says whether the entry has room for that many ids.
    #[inline(always)]
    pub fn insert<I: Item>(&mut self, key: &[u64; KEY], ids: &[I]) -> bool {
        let index = self.index(key);
        let Some([first, second]) = self.pairs.get_mut(index) else { return false };
        // Frequent chunks tend to come early, so the first to come keeps the first place.
        let entry = if first.get(KEY - 1) == Some(&0) { first } else { second };
        let Some((stored_key, values)) = entry.split_first_chunk_mut() else { return false };
        *stored_key = *key;
        let values: &mut [u32] = must_cast_slice_mut(values);
        for (index, value) in values.iter_mut().enumerate() {
            *value =
                ids.get(index).map_or(0, |item| item.id()) | if index == 0 { (ids.len() as u32) << ID_BITS } else { 0 };
        }
        ids.len() <= Self::MOST_IDS
    }
}

pub type Short<'c> = Table<'c, 2, 4>;
pub type Long<'c> = Table<'c, 6, 16>;

pub struct Cache<'c> {
    pub cuts: &'c Cuts,
    pub short: Short<'c>,
    pub long: Long<'c>,
}

impl<'c> Cache<'c> {
    /// `None` if `memory` has no room for an entry.
    pub fn new(memory: &'c mut [u64], cuts: &Cuts) -> Option<Self> {
        const LINE: usize = 64;
        let (head, rest) = memory.split_at_mut_checked(size_of::<Cuts>() / 8)?;
        let stored: &mut Cuts = bytemuck::try_from_bytes_mut(must_cast_slice_mut(head)).ok()?;
        *stored = *cuts;
        let rest = rest.get_mut(rest.as_ptr().align_offset(LINE)..).filter(|rest| rest.len() >= LINE / 4)?;
        rest.fill(0);
        let (short, long) = rest.split_at_mut_checked((rest.len() / 4).max(1).next_multiple_of(LINE / 8))?;
        Some(Self { cuts: stored, short: Table::new(short), long: Table::new(long) })
    }
}

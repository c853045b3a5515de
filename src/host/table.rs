//! The ids of chunks that have been seen.
//!
//! Entries lie one after another in the order that they came, so the frequent ones are close together.
//! A chunk has a few slots that can point to it, and a hit is confirmed by all of its bytes. So
//! collisions can cost a miss, but never a longer search or a wrong id.

use bytemuck::{must_cast, must_cast_slice, must_cast_slice_mut};

use super::memory::{get, mask, set};
use crate::encode::output::Item;
use crate::format::{ID_BITS, ID_MASK};

/// Sixteen bytes of a chunk, inverted and padded with zeros, which UTF-8 cannot give.
pub type Key = [u32; 4];

/// An entry starts with a line of its first key and its head. Its other keys fill the next lines.
///
/// The head has the number of ids above its first word. Up to [`IN_HEAD`] are in the head itself, and
/// for more its second word is the line where they start.
pub type Line = [Key; 2];

pub const KEY_BYTES: usize = size_of::<Key>();
pub const IN_HEAD: usize = 4;
/// The head of an entry whose ids are not known yet.
const UNFILLED: Key = [u32::MAX; 4];
/// The entry of chunks that cannot be kept. Empty slots point to it, and no chunk has its key.
pub const NO_ENTRY: u32 = 0;
/// Every chunk that is kept is shorter.
pub const CHUNK_BYTES: usize = 5 * KEY_BYTES;
const SLOTS_TRIED: usize = 6;

#[inline(always)]
pub fn key(text: &[u8; KEY_BYTES], mask: &[u8; KEY_BYTES]) -> Key {
    let [text, mask]: [[u64; 2]; 2] = must_cast([*text, *mask]);
    must_cast([!text[0] & mask[0], !text[1] & mask[1]])
}

/// Mixes `key` into the hash of the keys before it.
#[inline(always)]
pub fn hash(earlier: u64, key: Key) -> u64 {
    let [low, high]: [u64; 2] = must_cast(key);
    let product = u128::from(low ^ earlier) * u128::from(high ^ 0x8BB8_4B93_962E_ACC9);
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
pub fn write_four<I: Item>(&[a, b, c, d]: &Key, places: &mut [I; IN_HEAD]) {
    *places = [a, b, c, d].map(|id| I::new(id & ID_MASK, 0..0));
}

#[inline(always)]
pub fn count_of(head: &Key) -> usize {
    (head[0] >> ID_BITS) as usize
}

pub struct Table<'c> {
    /// Their number is a power of two.
    pub slots: &'c mut [u32],
    pub lines: &'c mut [Line],
    used: usize,
}

impl<'c> Table<'c> {
    /// `memory` must be zeros. `None` if it has no room for an entry.
    pub fn new(memory: &'c mut [u64]) -> Option<Self> {
        let slot_words = 1 << (memory.len() / 4).clamp(1, 1 << 28).ilog2();
        let (slots, rest) = memory.split_at_mut_checked(slot_words)?;
        let aligned = rest.get_mut(rest.as_ptr().align_offset(size_of::<Line>())..)?;
        let lines: &mut [Line] = must_cast_slice_mut(aligned.as_chunks_mut::<4>().0);
        let lines = lines.get_mut(..lines.len().min(1 << 30)).filter(|lines| lines.len() > 1)?;
        set(lines, NO_ENTRY as usize, [[0, 0, 0, 1], UNFILLED]);
        Some(Self { slots: must_cast_slice_mut(slots), lines, used: 1 })
    }

    /// Starts again once it is full. The frequent chunks soon come back.
    #[inline(always)]
    pub fn make_room(&mut self) {
        if self.used + (self.lines.len() / 4).min(1024) >= self.lines.len() {
            self.slots.fill(NO_ENTRY);
            self.used = 1;
        }
    }

    /// The entry of the first `len` bytes of `text`, and whether it was made just now.
    #[inline(always)]
    pub fn entry(&mut self, text: &[u8], len: usize) -> (u32, bool) {
        if len < KEY_BYTES { self.entry_of::<1>(text, len) } else { self.long_entry(text, len) }
            .unwrap_or((NO_ENTRY, false))
    }

    #[inline(never)]
    fn long_entry(&mut self, text: &[u8], len: usize) -> Option<(u32, bool)> {
        if len < 3 * KEY_BYTES {
            self.entry_of::<3>(text, len)
        } else {
            self.entry_of::<{ CHUNK_BYTES / KEY_BYTES }>(text, len)
        }
    }

    /// The last key always ends in padding, so no chunk's keys start with another's.
    #[inline(always)]
    fn entry_of<const KEYS: usize>(&mut self, text: &[u8], len: usize) -> Option<(u32, bool)> {
        let text = text.as_chunks().0.first_chunk::<KEYS>().filter(|_| (1..KEYS * KEY_BYTES).contains(&len))?;
        let keys: [Key; KEYS] =
            core::array::from_fn(|index| key(&get(text, index), mask(len.saturating_sub(index * KEY_BYTES))));
        let (&first, later) = keys.split_first()?;
        let later: &[Line] = later.as_chunks().0;
        let mut slot = keys.iter().fold(0, |sum, &key| hash(sum, key)) as usize;
        for tries_left in (0..SLOTS_TRIED).rev() {
            slot &= self.slots.len() - 1;
            let entry = *self.slots.get(slot)?;
            if entry == NO_ENTRY {
                break;
            }
            let ([own, _], rest) = self.lines.get(entry as usize..)?.split_first()?;
            if *own == first && rest.starts_with(later) {
                return Some((entry, false));
            }
            slot += usize::from(tries_left > 0);
        }
        let entry = self.used;
        let (line, rest) = self.lines.get_mut(entry..entry + 1 + later.len())?.split_first_mut()?;
        *line = [first, UNFILLED];
        rest.iter_mut().zip(later).for_each(|(place, line)| *place = *line);
        set(self.slots, slot, entry as u32);
        self.used += 1 + later.len();
        Some((entry as u32, true))
    }

    /// Gives an entry its ids, unless it has them or there is no room.
    #[inline(always)]
    pub fn fill(&mut self, entry: u32, mut ids: impl Iterator<Item = u32>) -> Option<()> {
        let (taken, free) = self.lines.split_at_mut_checked(self.used)?;
        let [_, head] =
            taken.get_mut(entry as usize).filter(|[_, head]| entry != NO_ENTRY && head[0] == UNFILLED[0])?;
        let mut count = head.iter_mut().zip(&mut ids).map(|(place, id)| *place = id).count();
        if count == IN_HEAD
            && let Some(next) = ids.next()
        {
            let all: &mut [u32] = must_cast_slice_mut(free);
            let first = core::mem::replace(head, UNFILLED);
            let (start, rest) = all.split_first_chunk_mut::<{ IN_HEAD + 1 }>()?;
            *start = [first[0], first[1], first[2], first[3], next];
            count += 1 + rest.iter_mut().zip(&mut ids).map(|(place, id)| *place = id).count();
            if ids.next().is_some() {
                return None;
            }
            head[1] = self.used as u32;
            self.used += count.div_ceil(2 * IN_HEAD);
        }
        head[0] = head[0] & ID_MASK | (count as u32) << ID_BITS;
        Some(())
    }

    /// Takes back an entry's ids.
    pub fn empty(&mut self, entry: u32) {
        if let Some([_, head]) = self.lines.get_mut(entry as usize) {
            *head = UNFILLED;
        }
    }

    /// Writes an entry's ids to the start of `out`, and perhaps others after them. Returns their number.
    #[inline(always)]
    pub fn write<I: Item>(&self, entry: u32, out: &mut [I]) -> Option<usize> {
        let [_, head] = self.lines.get(entry as usize).filter(|[_, head]| head[0] != UNFILLED[0])?;
        let count = count_of(head);
        let ids: &[Key] = match count {
            ..=IN_HEAD => core::slice::from_ref(head),
            _ => must_cast_slice(self.lines.get(head[1] as usize..)?),
        };
        let (out, steps) = (out.as_chunks_mut().0, count.div_ceil(IN_HEAD));
        let write =
            |out: &mut [_], ids: &[_]| out.iter_mut().zip(ids).for_each(|(places, ids)| write_four(ids, places));
        // Too many are faster to write than a number that cannot be predicted.
        match (out.first_chunk_mut::<6>(), ids.first_chunk::<6>()) {
            (Some(out), Some(ids)) if steps <= ids.len() => write(out, ids),
            _ => write(out.get_mut(..steps)?, ids),
        }
        Some(count)
    }
}

//! The ids of chunks that have been seen.
//!
//! Entries lie one after another in the order that they came, so the frequent ones are close together.
//! A chunk has a few slots that can point to it, and a hit is confirmed by all of its bytes. So
//! collisions can cost a miss, but never a longer search or a wrong id.

use bytemuck::{must_cast, must_cast_slice, must_cast_slice_mut};

use super::memory::{mask, set};
use crate::encode::output::Item;
use crate::format::{ID_BITS, ID_MASK};

/// An entry is a unit of its key and a head, then perhaps the rest of its key, and its ids.
///
/// A key is the chunk's bytes, inverted and padded with zeros, which UTF-8 cannot give. The head
/// has up to four ids, with their number above the first, or else zero, that number and the length.
pub type Unit = [u64; 2];

const UNIT: usize = size_of::<Unit>();
const LONGEST_CHUNK: usize = 4 * UNIT;
const SLOTS_TRIED: usize = 6;
/// Empty slots point to these, which stay zero.
const RESERVED: usize = 2;

/// The unit of key for the first `len` bytes of `text`, or for as many of them as it holds.
#[inline(always)]
pub fn key(text: &[u8; UNIT], len: usize) -> Unit {
    let [text, mask]: [Unit; 2] = must_cast([*text, *mask(len)]);
    [!text[0] & mask[0], !text[1] & mask[1]]
}

#[inline(always)]
pub fn hash([low, high]: Unit) -> u64 {
    let product = u128::from(low ^ 0x2D35_8DCC_AA6C_78A5) * u128::from(high ^ 0x8BB8_4B93_962E_ACC9);
    product as u64 ^ (product >> 64) as u64
}

/// The keys of a chunk. The text must run on to the end of the last.
#[inline(always)]
fn keys(text: &[u8], len: usize) -> Option<impl Iterator<Item = Unit> + Clone> {
    let units = text.as_chunks().0.get(..len.div_ceil(UNIT)).filter(|_| (1..=LONGEST_CHUNK).contains(&len))?;
    Some(units.iter().enumerate().map(move |(index, bytes)| key(bytes, len - UNIT * index)))
}

/// Writes the first `count` of `ids`, which may have other bits above them, `N` at a time, if there is room.
#[inline(always)]
pub fn write_ids<I: Item, const N: usize>(ids: &[[u32; N]], count: usize, out: &mut [I]) -> Option<usize> {
    for (places, &ids) in out.as_chunks_mut::<N>().0.get_mut(..count.div_ceil(N))?.iter_mut().zip(ids) {
        places.iter_mut().zip(ids).for_each(|(place, id)| *place = I::new(id & ID_MASK, 0..0));
    }
    Some(count)
}

#[derive(Clone, Copy)]
pub enum Search {
    /// The index of the entry.
    Found(u32),
    /// The slot to give to it.
    Absent(usize),
}

pub struct Table<'c> {
    /// Their number is a power of two.
    pub slots: &'c mut [u32],
    pub units: &'c mut [Unit],
    used: usize,
}

impl<'c> Table<'c> {
    /// `memory` must be zeros. `None` if it has no room for an entry.
    pub fn new(memory: &'c mut [u64]) -> Option<Self> {
        let slot_words = 1 << (memory.len() / 4).clamp(1, 1 << 28).ilog2();
        let (slots, rest) = memory.split_at_mut_checked(slot_words)?;
        // So that no entry of two units lies across two cache lines.
        let units = rest.get_mut(rest.as_ptr().align_offset(2 * UNIT)..)?.as_chunks_mut().0;
        let units = units.get_mut(..units.len().min(1 << 30)).filter(|units| units.len() >= 2 * RESERVED)?;
        Some(Self { slots: must_cast_slice_mut(slots), units, used: RESERVED })
    }

    /// Starts again once it is full. The frequent chunks soon come back.
    #[inline(always)]
    pub fn make_room(&mut self) {
        if self.used + (self.units.len() / 4).min(32) >= self.units.len() {
            self.slots.fill(0);
            self.used = RESERVED;
        }
    }

    /// Looks for the first `len` bytes of `text`. `None` if they cannot be kept.
    #[inline(always)]
    pub fn search(&self, text: &[u8], len: usize) -> Option<Search> {
        let mut later = keys(text, len)?;
        let first = later.next()?;
        let mut slot = later.clone().fold(hash(first), |sum, [low, high]| hash([low ^ sum, high])) as usize;
        for _ in 0..SLOTS_TRIED {
            slot &= self.slots.len() - 1;
            let index = *self.slots.get(slot)?;
            let [own, head, rest @ ..] = self.units.get(index as usize..).filter(|_| index != 0).unwrap_or_default()
            else {
                return Some(Search::Absent(slot));
            };
            if *own == first
                && (len < UNIT
                    || must_cast::<_, [u32; 4]>(*head)[2] == len as u32
                        && later.clone().zip(rest).all(|(a, b)| a == *b))
            {
                return Some(Search::Found(index));
            }
            slot += 1;
        }
        Some(Search::Absent(slot - 1))
    }

    /// Writes an entry's ids to the start of `out`, and perhaps others after them. Returns their number.
    #[inline(always)]
    pub fn write<I: Item>(&self, index: u32, out: &mut [I]) -> Option<usize> {
        let units: &[[u32; 4]] = must_cast_slice(self.units.get(index as usize + 1..)?);
        let (count, ids) = match *units.first()? {
            [0, count, len, _] => (count as usize, units.get((len as usize).div_ceil(UNIT)..)?),
            [first, ..] => ((first >> ID_BITS) as usize, units),
        };
        write_ids(ids, count, out)
    }

    /// Keeps `ids` for the first `len` bytes of `text`, and points `slot` to them, if there is room.
    #[inline(always)]
    pub fn insert<I: Item>(&mut self, slot: usize, text: &[u8], len: usize, ids: &[I]) -> Option<()> {
        let (mut later, count) = (keys(text, len)?, ids.len());
        let [own, head, rest @ ..] = self.units.get_mut(self.used..)? else { return None };
        *own = later.next()?;
        let mut size = 2;
        if len < UNIT && (1..=4).contains(&count) {
            let id = |index: usize| ids.get(index.min(count - 1)).map_or(0, |item| item.id());
            *head = must_cast([id(0) | (count as u32) << ID_BITS, id(1), id(2), id(3)]);
        } else {
            *head = must_cast([0, count as u32, len as u32, 0]);
            let (keys, values) = rest.split_at_mut_checked(len.div_ceil(UNIT) - 1)?;
            let values = values.get_mut(..count.div_ceil(4))?;
            size += (keys.len() + values.len()).next_multiple_of(2);
            keys.iter_mut().zip(later).for_each(|(place, key)| *place = key);
            must_cast_slice_mut::<_, u32>(values).iter_mut().zip(ids).for_each(|(place, id)| *place = id.id());
        }
        set(self.slots, slot, self.used as u32);
        self.used += size;
        Some(())
    }
}

//! The packed table: a perfect hash for each token length, with each id beside its text.

use super::{Lookup, Merges};
use crate::format::cursor::{Cursor, first, from, word_at};
use crate::format::hash;

/// Keys up to this long are read, hashed and compared as one integer.
const SHORT: usize = 8;
const DIRECTORY_ENTRY: usize = 16;

/// Elsewhere a word is put together from four loads, and comparing bytes costs less.
const LOADS_UNALIGNED_WORDS: bool = cfg!(any(
    target_pointer_width = "64",
    target_arch = "x86",
    target_arch = "wasm32",
    all(target_arch = "arm", target_has_atomic = "32")
));

/// The tokens of one length.
#[derive(Clone, Copy)]
struct Group<'a> {
    pilots: &'a [u8],
    /// Runs on to the end of the table, so that a short entry can be read in whole words.
    entries: &'a [u8],
    slots: u32,
    spilled: u32,
}

impl<'a> Group<'a> {
    #[inline(never)]
    const fn read(directory: &[u8], groups: &'a [u8], len: usize) -> Self {
        let entry = from(directory, len.wrapping_sub(1).wrapping_mul(DIRECTORY_ENTRY));
        let (group, buckets) = (from(groups, word_at(entry, 0) as usize), word_at(entry, 4) as usize);
        Self {
            pilots: first(group, buckets),
            entries: from(group, buckets),
            slots: word_at(entry, 8),
            spilled: word_at(entry, 12),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Packed<'a> {
    short: [Group<'a>; SHORT],
    directory: &'a [u8],
    groups: &'a [u8],
    value_bytes: usize,
    value_mask: u32,
    flag: u32,
}

impl<'a> Packed<'a> {
    #[inline(never)]
    pub const fn read(cursor: &mut Cursor<'a>) -> Self {
        let (value_bytes, flag) = (cursor.size() % 4, cursor.number());
        let (directory, groups) = (cursor.bytes(), cursor.bytes());
        let mut short = [Group { pilots: &[], entries: &[], slots: 0, spilled: 0 }; SHORT];
        let mut rest: &mut [Group<'a>] = &mut short;
        while let [others @ .., group] = rest {
            *group = Group::read(directory, groups, others.len() + 1);
            rest = others;
        }
        Self { short, directory, groups, value_bytes, value_mask: (1 << (8 * value_bytes)) - 1, flag }
    }

    #[inline(never)]
    fn find_any(&self, text: &[u8], len: usize) -> Option<u32> {
        let key = text.get(..len)?;
        let long;
        let group = match self.short.get(len.wrapping_sub(1)) {
            Some(group) => group,
            None => {
                long = Group::read(self.directory, self.groups, len);
                &long
            }
        };
        let hash = hash::of_bytes(key);
        let (slot, mut candidates) = match hash::pilot(hash, group.pilots)? {
            hash::SPILLED => (group.slots, group.spilled),
            pilot => (hash::slot(hash, pilot, group.slots), 1),
        };
        let stride = len + self.value_bytes;
        let mut entry = group.entries.get((slot as usize).wrapping_mul(stride)..)?;
        loop {
            let (text, value) = entry.split_at_checked(len)?;
            if text.iter().zip(key).all(|(a, b)| a == b) {
                return Some(u32::from_le_bytes(*value.first_chunk()?) & self.value_mask);
            }
            candidates = candidates.checked_sub(1).filter(|&left| left > 0)?;
            entry = entry.get(stride.max(1)..)?;
        }
    }
}

impl Lookup for Packed<'_> {
    #[inline(always)]
    fn find(&self, text: &[u8], len: usize) -> Option<u32> {
        const MASKS: [u64; SHORT] = [0xFF, !0 >> 48, !0 >> 40, !0 >> 32, !0 >> 24, !0 >> 16, !0 >> 8, !0];
        let index = len.wrapping_sub(1);
        if LOADS_UNALIGNED_WORDS
            && let (Some(group), Some(mask), Some(head)) = (self.short.get(index), MASKS.get(index), text.first_chunk())
        {
            let key = u64::from_le_bytes(*head) & mask;
            let hash = hash::of_words(key as u32, (key >> 32) as u32);
            let pilot = hash::pilot(hash, group.pilots)?;
            if pilot != hash::SPILLED {
                let at = (hash::slot(hash, pilot, group.slots) as usize).wrapping_mul(len + self.value_bytes);
                let entry: &[u8; SHORT + 4] = group.entries.get(at..)?.first_chunk()?;
                let found = u64::from_le_bytes(*entry.first_chunk()?) & mask == key;
                return found.then(|| word_at(entry, len) & self.value_mask);
            }
        }
        self.find_any(text, len)
    }

    #[inline(always)]
    fn flag(&self) -> u32 {
        self.flag
    }

    #[inline(always)]
    fn longest(&self) -> usize {
        self.directory.len() / DIRECTORY_ENTRY
    }
}

impl Merges for Packed<'_> {
    // The table holds the tokens that encode to themselves, and among those two neighbours merge
    // exactly when their joined bytes are one.
    #[inline(always)]
    fn merged(&self, text: &[u8], len: usize, _: impl FnOnce() -> (u32, u32)) -> Option<u32> {
        self.find(text, len)
    }
}

//! The packed table: a perfect hash for each token length, with each id beside its text.

use core::convert::identity;

use super::{Lookup, Merges, Probe};
use crate::format::cursor::{Cursor, LOADS_UNALIGNED_WORDS, from, word_at};
use crate::format::hash;
use crate::rolled::{opaque, rolled};

/// Keys up to this long are read, hashed and compared as two or three words.
const SHORT: usize = 12;
const DIRECTORY_ENTRY: usize = 16;

/// The tokens of one length.
#[derive(Clone, Copy)]
struct Group<'a> {
    /// Keeps a short key's own bytes of its first word, and of its last if it has more.
    mask: [u32; 2],
    pilots: &'a [u8],
    /// Runs on to the end of the table, so that a short entry can be read in whole words.
    entries: &'a [u8],
    slots: u32,
    stride: usize,
}

#[derive(Clone, Copy)]
pub struct Packed<'a> {
    short: [Group<'a>; SHORT],
    directory: &'a [[u8; DIRECTORY_ENTRY]],
    groups: &'a [u8],
    value_bytes: usize,
    value_mask: u32,
    flag: u32,
}

/// Whether two slices of one length are equal.
#[inline(always)]
fn equal(entry: &[u8], key: &[u8]) -> bool {
    if cfg!(target_pointer_width = "64") {
        entry.last() == key.last() && entry == key
    } else {
        entry.iter().zip(key).all(|(a, b)| rolled(a == b))
    }
}

impl<'a> Packed<'a> {
    #[inline(never)]
    pub const fn read(cursor: &mut Cursor<'a>) -> Self {
        let (value_bytes, flag) = (cursor.size() % 4, cursor.number());
        let (directory, groups) = (cursor.bytes(), cursor.bytes());
        let mut short = [Group { mask: [0; 2], pilots: &[], entries: &[], slots: 0, stride: 0 }; SHORT];
        let mut rest: &mut [Group<'a>] = &mut short;
        while let [others @ .., group] = rest {
            let (entry, len) = (from(directory, others.len() * DIRECTORY_ENTRY), others.len() + 1);
            let (pilots, entries) = Self::parts(groups, entry);
            let last = u32::MAX >> (8 * (len.wrapping_neg() % 4));
            let mask = if len <= 4 { [last, 0] } else { [u32::MAX, last] };
            *group = Group { mask, pilots, entries, slots: word_at(entry, 8), stride: len + value_bytes };
            rest = others;
            // As `rolled` does.
            core::hint::black_box(());
        }
        let (directory, value_mask) = (directory.as_chunks().0, (1 << (8 * value_bytes)) - 1);
        Self { short, directory, groups, value_bytes, value_mask, flag }
    }

    /// The pilots and entries of the group with this directory entry.
    #[inline(always)]
    const fn parts(groups: &'a [u8], entry: &[u8]) -> (&'a [u8], &'a [u8]) {
        if let Some((_, group)) = groups.split_at_checked(word_at(entry, 0) as usize)
            && let Some(parts) = group.split_at_checked(word_at(entry, 4) as usize)
        {
            return parts;
        }
        (&[], &[])
    }

    #[inline(always)]
    fn find_any(&self, text: &[u8], len: usize) -> Option<u32> {
        let (group, key) = (self.directory.get(len.wrapping_sub(1))?, text.get(..len)?);
        let ((pilots, entries), hash) = (Self::parts(self.groups, group), hash::of_bytes(key));
        let stride = len + self.value_bytes;
        let value_at = |slot: u32| {
            let (entry, value) = entries.get((slot as usize).wrapping_mul(stride)..)?.split_at_checked(len)?;
            Some(equal(entry, key).then(|| self.value(value)))
        };
        let (mut slot, mut candidates) = match hash::pilot(hash, pilots)? {
            hash::SPILLED => (word_at(group, 8), word_at(group, 12).min(entries.len() as u32)),
            pilot => (hash::slot(hash, pilot, word_at(group, 8)), 1),
        };
        loop {
            match value_at(slot)? {
                None if candidates > 1 => {
                    (slot, candidates) = core::hint::black_box((slot.wrapping_add(1), candidates - 1))
                }
                found => return found,
            }
        }
    }
}

impl Packed<'_> {
    #[inline(always)]
    fn value(&self, bytes: &[u8]) -> u32 {
        match *bytes {
            [a, b, c, _, ..] if !LOADS_UNALIGNED_WORDS => u32::from_le_bytes([a, b, c, 0]) & self.value_mask,
            _ => word_at(bytes, 0) & self.value_mask,
        }
    }

    /// Looks for a key of up to two words, or of three, in its group's slot. `text` starts with the key.
    #[inline(always)]
    fn probe<const THREE: bool>(&self, groups: &[Group<'_>; SHORT], text: &[u8], len: usize) -> Probe {
        let (Some(head), Some(group)) = (text.first_chunk::<SHORT>(), groups.get(len.wrapping_sub(1))) else {
            return Probe::Elsewhere;
        };
        if THREE != (len > 8) {
            return Probe::Elsewhere;
        }
        let words = |bytes: &[u8]| match THREE {
            true => [word_at(bytes, 0), word_at(bytes, 4), word_at(bytes, 8) & group.mask[1]],
            false if !LOADS_UNALIGNED_WORDS && len <= 4 => [word_at(bytes, 0) & group.mask[0], 0, 0],
            false => [word_at(bytes, 0) & group.mask[0], word_at(bytes, 4) & group.mask[1], 0],
        };
        let key = words(head);
        let hash = hash::of_words(key[0], key[1]);
        let hash = if THREE { hash::mix(hash, key[2]) } else { hash };
        let Some(pilot) = hash::pilot(hash, group.pilots).filter(|&pilot| pilot != hash::SPILLED) else {
            return Probe::Elsewhere;
        };
        let at = (hash::slot(hash, pilot, group.slots) as usize).wrapping_mul(group.stride);
        let Some(entry) = group.entries.get(at..).and_then(<[u8]>::first_chunk::<{ SHORT + 4 }>) else {
            return Probe::Absent;
        };
        // Most misses differ in the first byte, which is worth a look where words are costly.
        if !LOADS_UNALIGNED_WORDS && entry[0] != key[0] as u8 {
            return Probe::Absent;
        }
        let found = words(entry);
        match (found[0] ^ key[0]) | (found[1] ^ key[1]) | (found[2] ^ key[2]) {
            0 => Probe::Found(self.value(from(entry, len))),
            _ => Probe::Absent,
        }
    }
}

impl Lookup for Packed<'_> {
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    fn find(&self, text: &[u8], len: usize) -> Option<u32> {
        self.probe::<false>(&self.short, text, len).or_else(|| self.find_elsewhere(text, len))
    }

    #[inline(always)]
    fn quick(&self) -> impl Fn(&[u8], usize) -> Probe {
        let groups = opaque(&self.short);
        identity(
            #[inline(always)]
            move |text: &[u8], len| self.probe::<false>(groups, text, len),
        )
    }

    #[cold]
    #[inline(never)]
    fn find_elsewhere(&self, text: &[u8], len: usize) -> Option<u32> {
        self.probe::<true>(&self.short, text, len).or_else(|| self.find_any(text, len))
    }

    #[inline(always)]
    fn flag(&self) -> u32 {
        self.flag
    }

    #[inline(always)]
    fn longest(&self) -> usize {
        self.directory.len()
    }
}

impl Merges for Packed<'_> {
    const BY_ID: bool = false;

    // The table holds the tokens that encode to themselves, and among those two neighbours merge
    // exactly when their joined bytes are one.
    #[inline(always)]
    fn merged(&self, text: &[u8], len: usize, _: (u32, u32)) -> Option<u32> {
        self.find(text, len)
    }

    #[cfg(host)]
    fn as_packed(&self) -> Option<&Packed<'_>> {
        Some(self)
    }
}

#[cfg(host)]
impl<'a> Packed<'a> {
    /// The directory, the groups, and the width of a value.
    pub fn layout(&self) -> (&'a [[u8; DIRECTORY_ENTRY]], &'a [u8], usize) {
        (self.directory, self.groups, self.value_bytes)
    }

    /// Calls `visit` with bytes that start with each token, its length and its value.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(&[u8], usize, u32)) {
        // The groups lie in order, and reading them so bounds the time that a damaged directory can take.
        let mut rest = self.groups;
        for (len, group) in (1..).zip(self.directory) {
            rest = from(rest, word_at(group, 4) as usize);
            for _ in 0..word_at(group, 8).saturating_add(word_at(group, 12)) {
                let Some(after) = rest.get(len..) else { return };
                visit(rest, len, self.value(after));
                rest = from(after, self.value_bytes);
            }
        }
    }
}

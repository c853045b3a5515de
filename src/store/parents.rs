//! The small BPE store: a merged token is kept as its two parents, not as text.

use super::packed::Packed;
use super::{Lookup, Merges};
use crate::format::bits::Bits;
use crate::format::cursor::Cursor;
use crate::format::hash;
use crate::rolled::rolled;

#[derive(Clone, Copy)]
pub struct Parents<'a> {
    /// The tokens that no merge makes.
    leaves: Packed<'a>,
    longest: usize,
    pilots: &'a [u8],
    slots: u32,
    spilled: u16,
    values: Bits<'a>,
    /// Left and right, for each id.
    parents: Bits<'a>,
}

impl<'a> Parents<'a> {
    pub const fn read(cursor: &mut Cursor<'a>) -> Self {
        Self {
            leaves: Packed::read(cursor),
            longest: cursor.size(),
            pilots: cursor.bytes(),
            slots: cursor.number(),
            spilled: cursor.number() as u16,
            values: cursor.bits(),
            parents: cursor.bits(),
        }
    }
}

impl Lookup for Parents<'_> {
    #[inline(always)]
    fn find(&self, text: &[u8], len: usize) -> Option<u32> {
        if len > self.leaves.longest() { None } else { self.leaves.find(text, len) }
    }

    #[inline(always)]
    fn flag(&self) -> u32 {
        self.leaves.flag()
    }

    fn longest(&self) -> usize {
        self.longest
    }
}

impl Merges for Parents<'_> {
    const BY_ID: bool = true;

    #[inline(always)]
    fn merged(&self, _: &[u8], _: usize, (left, right): (u32, u32)) -> Option<u32> {
        let hash = hash::of_words(left, right);
        let (mut slot, mut candidates) = match hash::pilot(hash, self.pilots)? {
            hash::SPILLED => (self.slots, self.spilled),
            pilot => (hash::slot(hash, pilot, self.slots), 1),
        };
        loop {
            let value = self.values.get_half(slot)?;
            if self.parents.pair(value & !self.flag())? == (left, right) {
                return Some(value);
            }
            candidates = candidates.checked_sub(1).filter(|&left| left > 0)?;
            slot = rolled(slot.wrapping_add(1));
        }
    }
}

//! A value for every Unicode code point, in three levels of shared blocks.

use super::bits::Bits;

pub const LEAF_BITS: u32 = 4;
pub const MIDDLE_BITS: u32 = 6;

#[derive(Clone, Copy)]
pub struct CodeMap<'a> {
    pub top: Bits<'a>,
    pub middle: Bits<'a>,
    pub leaves: Bits<'a>,
}

impl CodeMap<'_> {
    pub const EMPTY: Self = Self { top: Bits::EMPTY, middle: Bits::EMPTY, leaves: Bits::EMPTY };

    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn get(&self, code: u32) -> u32 {
        let block = self.top.get(code >> (LEAF_BITS + MIDDLE_BITS));
        let leaf = self.middle.get((block << MIDDLE_BITS) | ((code >> LEAF_BITS) % (1 << MIDDLE_BITS)));
        self.leaves.get((leaf << LEAF_BITS) | (code % (1 << LEAF_BITS)))
    }
}

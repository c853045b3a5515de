//! Arrays of numbers that are no wider than their largest.

use super::cursor::word_at;

/// A width is at most 25, or exactly 32, so one 32-bit read holds any element.
#[derive(Clone, Copy)]
pub struct Bits<'a> {
    bytes: &'a [u8],
    width: u32,
}

impl<'a> Bits<'a> {
    pub const EMPTY: Self = Self::new(0, &[]);

    pub const fn new(width: u32, bytes: &'a [u8]) -> Self {
        Self { bytes, width }
    }

    pub const fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// The element at `index`; zero past the end.
    #[inline(always)]
    pub fn get(&self, index: u32) -> u32 {
        let bit = index.wrapping_mul(self.width);
        let mask = u32::MAX.wrapping_shr(self.width.wrapping_neg());
        (word_at(self.bytes, (bit / 8) as usize) >> (bit % 8)) & mask
    }

    /// `get`, faster for ids of 16 bits, and then `None` past the end.
    #[inline(always)]
    pub fn get_half(&self, index: u32) -> Option<u32> {
        if self.width != 16 {
            return Some(self.get(index));
        }
        Some(u16::from_le_bytes(*self.bytes.as_chunks().0.get(index as usize)?).into())
    }

    /// The elements at twice `index` and after that, likewise.
    #[inline(always)]
    pub fn pair(&self, index: u32) -> Option<(u32, u32)> {
        if self.width != 16 {
            return Some((self.get(index << 1), self.get(index << 1 | 1)));
        }
        let both = u32::from_le_bytes(*self.bytes.as_chunks().0.get(index as usize)?);
        Some((both & 0xFFFF, both >> 16))
    }

    /// `get` as a call, for code that is seldom run.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn at(&self, index: u32) -> u32 {
        self.get(index)
    }
}

/// The first index in `low..high` that is not `before` what is sought.
#[inline(always)]
pub fn partition_point(mut low: u32, mut high: u32, before: impl Fn(u32) -> bool) -> u32 {
    while low < high {
        let middle = low + (high - low) / 2;
        if before(middle) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    low
}

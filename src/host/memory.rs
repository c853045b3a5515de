//! Carves arrays out of the caller's memory, and reads them without a panic path.

use bytemuck::{Pod, must_cast_slice_mut, try_from_bytes_mut};

pub use crate::encode::work::set;

/// Takes a `T` off the start of `memory`.
pub fn take<'c, T: Pod>(memory: &mut &'c mut [u64]) -> Option<&'c mut T> {
    let bytes: &mut [u8] = must_cast_slice_mut(memory.split_off_mut(..size_of::<T>().div_ceil(8))?);
    try_from_bytes_mut(bytes.get_mut(..size_of::<T>())?).ok()
}

/// The item at `index`, or zero past the end.
#[inline(always)]
pub fn get<T: Pod>(items: &[T], index: usize) -> T {
    items.get(index).copied().unwrap_or(T::zeroed())
}

/// Ones for the first `len` of 16 bytes.
#[inline(always)]
pub fn mask(len: usize) -> &'static [u8; 16] {
    const MASKS: &[u8] = [[u8::MAX; 16], [0; 16]].as_flattened();
    MASKS.get(16 - len.min(16)..).and_then(<[u8]>::first_chunk).unwrap_or(&[0; 16])
}

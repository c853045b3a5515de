//! Carves arrays out of the caller's memory, and reads them without a panic path.

use bytemuck::{Pod, must_cast_slice_mut, try_from_bytes_mut};

pub use crate::encode::work::set;

/// An array of bytes has this many after a power of two, so that any chunk can be read in blocks.
/// Taking a position modulo that power spares a bounds check.
pub const SPARE: usize = 128;

/// How many words [`take`] takes.
pub const fn words_of<T>() -> usize {
    size_of::<T>().next_multiple_of(32) / 8
}

/// Takes a `T` off the start of `memory`.
#[inline(always)]
pub fn take<'c, T: Pod>(memory: &mut &'c mut [u64]) -> Option<&'c mut T> {
    let bytes: &mut [u8] = must_cast_slice_mut(memory.split_off_mut(..words_of::<T>())?);
    try_from_bytes_mut(bytes.get_mut(..size_of::<T>())?).ok()
}

/// The item at `index`, or zero past the end.
#[inline(always)]
pub fn get<T: Pod>(items: &[T], index: usize) -> T {
    items.get(index).copied().unwrap_or(T::zeroed())
}

/// Sets `bits` in the word at `index`, if there is one.
pub fn add(words: &mut [u32], index: usize, bits: u32) {
    if let Some(word) = words.get_mut(index) {
        *word |= bits;
    }
}

/// The `N` bytes from a position of such an array.
#[inline(always)]
pub fn head<const N: usize>(text: &[u8], at: usize) -> &[u8; N] {
    let at = at & text.len().wrapping_sub(SPARE + 1);
    text.get(at..).and_then(<[u8]>::first_chunk).unwrap_or(&[0; N])
}

/// Ones for the first `len` of up to 32 bytes.
#[inline(always)]
pub fn mask<const N: usize>(len: usize) -> &'static [u8; N] {
    const MASKS: &[u8] = [[u8::MAX; 32], [0; 32]].as_flattened();
    MASKS.get(32 - len.min(32)..).and_then(<[u8]>::first_chunk).unwrap_or(&[0; N])
}

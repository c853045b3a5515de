//! Arrays that are carved out of the caller's memory.

use bytemuck::{Pod, must_cast_slice_mut, try_from_bytes_mut};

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

/// Does nothing past the end.
#[inline(always)]
pub fn set<T>(items: &mut [T], index: usize, value: T) {
    if let Some(item) = items.get_mut(index) {
        *item = value;
    }
}

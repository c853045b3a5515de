//! Turns C's pointers into references, and keeps Rust's values in C's opaque structs.
//!
//! Each function here needs its pointer to be null, misaligned, or valid for `'a`.

use core::slice;

use crate::status::Result;
use crate::status::flashtok_status::FLASHTOK_BAD_POINTER;

#[inline(always)]
fn check<T>(pointer: *const T, len: usize) -> Result {
    let is_possible = !pointer.is_null() && pointer.is_aligned() && len <= isize::MAX as usize / size_of::<T>();
    is_possible.then_some(()).ok_or(FLASHTOK_BAD_POINTER)
}

#[inline(always)]
pub unsafe fn one<'a, T>(pointer: *const T) -> Result<&'a T> {
    // SAFETY: the caller's promise, and the check.
    check(pointer, 1).map(|()| unsafe { &*pointer })
}

#[inline(always)]
pub unsafe fn one_mut<'a, T>(pointer: *mut T) -> Result<&'a mut T> {
    // SAFETY: the caller's promise, and the check.
    check(pointer, 1).map(|()| unsafe { &mut *pointer })
}

/// Gives a result that C may have left uninitialized its default value.
#[inline(always)]
pub unsafe fn cleared<'a, T: Default>(pointer: *mut T) -> Result<&'a mut T> {
    // SAFETY: the caller's promise, and the check.
    check(pointer, 1).map(|()| unsafe {
        pointer.write(T::default());
        &mut *pointer
    })
}

/// Marks an opaque struct, which C may have left uninitialized, as not set up. Its first word must
/// say that when zero, and the rest must be `MaybeUninit`.
#[inline(always)]
pub unsafe fn unloaded<'a, T>(pointer: *mut T) -> Result<&'a mut T> {
    // SAFETY: the caller's promise, and the check.
    check(pointer, 1).map(|()| unsafe {
        pointer.cast::<usize>().write(0);
        &mut *pointer
    })
}

/// An empty array may be null.
#[inline(always)]
pub unsafe fn many<'a, T>(pointer: *const T, len: usize) -> Result<&'a [T]> {
    // SAFETY: the caller's promise, and the check.
    if len == 0 { Ok(&[]) } else { check(pointer, len).map(|()| unsafe { slice::from_raw_parts(pointer, len) }) }
}

/// An empty array may be null.
#[inline(always)]
pub unsafe fn many_mut<'a, T>(pointer: *mut T, len: usize) -> Result<&'a mut [T]> {
    // SAFETY: the caller's promise, and the check.
    if len == 0 {
        Ok(&mut [])
    } else {
        check(pointer, len).map(|()| unsafe { slice::from_raw_parts_mut(pointer, len) })
    }
}

/// The place for a `T` in an opaque struct's `room`. It does not compile unless the `T` fits.
#[inline(always)]
pub const fn place<T, Room>(room: *const Room) -> *mut T {
    const { assert!(size_of::<T>() <= size_of::<Room>(), "an opaque struct needs more words") };
    const { assert!(align_of::<T>() <= align_of::<Room>(), "an opaque struct needs more alignment") };
    room.cast_mut().cast()
}

/// A room that holds a copy of `value`, which must own nothing.
#[cfg(embedded)]
pub const fn room_with<T, const WORDS: usize>(value: &T) -> [core::mem::MaybeUninit<usize>; WORDS] {
    let mut room = [core::mem::MaybeUninit::uninit(); WORDS];
    // SAFETY: `place` checks that it fits.
    unsafe { place::<T, _>(&raw mut room).copy_from_nonoverlapping(value, 1) };
    room
}

//! Does nothing with each line. Every figure is what other firmware adds to this one.

#![no_std]
#![no_main]

use core::hint::black_box;

#[inline(never)]
fn empty(line: &str, ids: &mut [u16]) -> Option<usize> {
    black_box((line.as_ptr(), ids.as_ptr()));
    black_box(Some(0))
}

#[board::entry]
fn main() -> ! {
    harness::measure(empty)
}

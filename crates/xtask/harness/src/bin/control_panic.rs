//! Can panic, to show that `cargo xtask no-panic` notices.

#![no_std]
#![no_main]

use harness::entry_points::any;

#[inline(never)]
fn index_unchecked(bytes: &[u8], index: usize) -> u8 {
    bytes[index]
}

#[board::entry]
fn main() -> ! {
    board::exit(index_unchecked(any(), any()).into())
}

//! Needs an allocator, to show that the harness, which has none, then fails to build.

#![no_std]
#![no_main]

extern crate alloc;

#[board::entry]
fn main() -> ! {
    board::exit(*core::hint::black_box(alloc::boxed::Box::new(0)))
}

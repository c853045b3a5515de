//! flashtok's C interface. `include/flashtok.h` is generated from these files.

#![cfg_attr(target_os = "none", no_std)]
#![allow(non_camel_case_types, non_upper_case_globals)]
// Every function has the same contract, which opens the header: each pointer is null or valid for
// its length, each struct is zeroed or was set up here, and what a struct borrows outlives it.
#![allow(clippy::missing_safety_doc)]
#![cfg_attr(not(test), deny(clippy::indexing_slicing, clippy::unwrap_used, clippy::expect_used, clippy::panic))]

pub mod decode;
#[cfg(embedded)]
pub mod embedded;
pub mod encode;
pub mod family;
pub mod fixed;
#[cfg(any(not(embedded), feature = "also-load"))]
pub mod loadable;
pub mod options;
mod pointers;
pub mod status;
#[cfg(test)]
mod tests;
pub mod tokenizer;

/// Rust requires one. Nothing calls it, so it is in no program.
#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    abort()
}

//! Keeps loops small in firmware.

/// Returns `value`, and keeps the loop that it is in from being unrolled. At `opt-level = 3` LLVM
/// makes four copies of every small loop on a Cortex-M, which for short or rare loops only costs flash.
#[inline(always)]
pub fn rolled<T>(value: T) -> T {
    if cfg!(target_pointer_width = "32") {
        core::hint::black_box(());
    }
    value
}

/// Returns `bytes` with their address hidden as [`opaque`] does it, but not their length.
#[inline(always)]
pub fn at_opaque(bytes: &[u8]) -> &[u8] {
    opaque(bytes).get(..bytes.len()).unwrap_or(bytes)
}

/// Returns `value`, and hides it from LLVM. That keeps it from working out the count of a loop that
/// seldom repeats, and from building a constant address anew in each round of a hot one.
#[inline(always)]
pub const fn opaque<T>(value: T) -> T {
    if cfg!(target_pointer_width = "32") { core::hint::black_box(value) } else { value }
}

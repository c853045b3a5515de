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

/// Returns `index`, and keeps LLVM from working out a loop's count ahead, for loops that seldom repeat.
#[inline(always)]
pub fn opaque(index: usize) -> usize {
    if cfg!(target_pointer_width = "32") { core::hint::black_box(index) } else { index }
}

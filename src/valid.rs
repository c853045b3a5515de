//! Checks whole runs of UTF-8.

/// `bytes` as text, or how many of them are.
#[inline(always)]
pub fn as_str(bytes: &[u8]) -> Result<&str, usize> {
    #[cfg(all(target_pointer_width = "64", any(unix, windows)))]
    return simdutf8::compat::from_utf8(bytes).map_err(|error| error.valid_up_to());
    #[cfg(not(all(target_pointer_width = "64", any(unix, windows))))]
    str::from_utf8(bytes).map_err(|error| error.valid_up_to())
}

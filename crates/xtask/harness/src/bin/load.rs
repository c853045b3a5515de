//! Checks a `.ftk` file, and answers with its fingerprint.

#![no_std]
#![no_main]

#[inline(never)]
fn load(file: &[u8], fingerprints: &mut [u64]) -> Option<usize> {
    *fingerprints.first_mut()? = flashtok::Ftk::load(file).ok()?.fingerprint();
    Some(1)
}

#[board::entry]
fn main() -> ! {
    harness::measure(load)
}

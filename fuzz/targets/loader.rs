//! Any bytes, with their length and checksum put right.
#![no_main]

use flashtok::Ftk;
use flashtok_fuzz::exercise::exercise;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let _ = Ftk::load(data);
    let mut file = data.to_vec();
    if let Some((header, checked)) = file.split_at_mut_checked(16) {
        header[8..12].copy_from_slice(&(data.len() as u32).to_le_bytes());
        header[12..].copy_from_slice(&xxhash_rust::xxh32::xxh32(checked, 0).to_le_bytes());
    }
    if let Ok(file) = Ftk::load(&file) {
        exercise(file);
    }
});

//! The perfect hash function. It needs only 32-bit products, which a Cortex-M0 has.

use crate::rolled::rolled;

const MULTIPLIER: u32 = 0x9E37_79B1;

/// The pilot of a bucket whose keys are in the list after the slots.
pub const SPILLED: u8 = u8::MAX;

#[inline(always)]
pub const fn mix(hash: u32, word: u32) -> u32 {
    (hash.rotate_left(15) ^ word).wrapping_mul(MULTIPLIER)
}

#[inline(always)]
pub const fn of_words(first: u32, second: u32) -> u32 {
    mix(mix(0, first), second)
}

/// Mixes in each little-endian word of `key`, padded with zeros to whole words and to two at least.
#[inline(always)]
pub fn of_bytes(key: &[u8]) -> u32 {
    let (words, tail) = key.as_chunks::<4>();
    let mut hash = 0;
    for word in words {
        hash = rolled(mix(hash, u32::from_le_bytes(*word)));
    }
    if !tail.is_empty() {
        hash = mix(hash, tail.iter().rfold(0, |word, &byte| rolled(word << 8 | u32::from(byte))));
    }
    if key.len() <= 4 { mix(hash, 0) } else { hash }
}

/// The high half of `hash * count`, which is below `count`.
#[inline(always)]
pub const fn reduce(hash: u32, count: u32) -> u32 {
    // Without a long multiply, this is exact and several times cheaper than a library call.
    if cfg!(all(target_arch = "arm", not(target_has_atomic = "32"))) && count >> 16 == 0 {
        return ((hash >> 16) * count + (((hash & 0xFFFF) * count) >> 16)) >> 16;
    }
    ((hash as u64 * count as u64) >> 32) as u32
}

#[inline(always)]
pub const fn slot(hash: u32, pilot: u8, slots: u32) -> u32 {
    reduce((hash ^ pilot as u32).wrapping_mul(MULTIPLIER), slots)
}

/// The pilot of the bucket that `hash` falls in.
#[inline(always)]
pub fn pilot(hash: u32, pilots: &[u8]) -> Option<u8> {
    pilots.get(reduce(hash, pilots.len() as u32) as usize).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_function_is_the_one_that_stored_files_were_made_with() {
        let keys = ["a", "on", "the", "door", "light", "kitchen ", "Включи свет"];
        assert_eq!(
            keys.map(|key| of_bytes(key.as_bytes())),
            [0x4910_F4E2, 0xDBF7_A8BB, 0x413E_4E74, 0xE7C9_7F67, 0xAE38_A407, 0xB16D_F56E, 0x7F86_C11D]
        );
        assert_eq!(of_words(u32::from_le_bytes(*b"ligh"), b't'.into()), of_bytes(b"light"));
        assert_eq!([slot(0xDEAD_BEEF, 7, 50_000), reduce(0xDEAD_BEEF, 200_000)], [14_297, 173_967]);
    }
}

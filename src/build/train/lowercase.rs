//! Lowercases text as tokenizers does.

use std::prelude::v1::*;

/// The capitals of Unicode 17 and 18, with the small letter of the first in each run. tokenizers has
/// them, and ids must not depend on whether this compiler does.
pub const NEWER_CAPITALS: [(std::ops::RangeInclusive<u32>, u32); 23] = [
    (0xA7CE..=0xA7CE, 0xA7CF),
    (0xA7D2..=0xA7D2, 0xA7D3),
    (0xA7D4..=0xA7D4, 0xA7D5),
    (0xA7DD..=0xA7DD, 0x277),
    (0xA7E2..=0xA7E2, 0x27C),
    (0xAB6C..=0xAB6D, 0xAB4B),
    (0x16EA0..=0x16EB8, 0x16EBB),
    (0x1DF40..=0x1DF40, 0x1DF41),
    (0x1DF48..=0x1DF48, 0x1DF49),
    (0x1DF4A..=0x1DF4A, 0x1DF4B),
    (0x1DF4D..=0x1DF4D, 0x1DF4E),
    (0x1DF51..=0x1DF51, 0x1DF52),
    (0x1DF68..=0x1DF68, 0x1DF69),
    (0x1DF6A..=0x1DF6A, 0x1DF6B),
    (0x1DF6C..=0x1DF6C, 0x1DF6D),
    (0x1DF6E..=0x1DF6E, 0x1DF6F),
    (0x1DF72..=0x1DF72, 0x1DF73),
    (0x1DF74..=0x1DF74, 0x1DF75),
    (0x1DF76..=0x1DF76, 0x1DF77),
    (0x1DF78..=0x1DF78, 0x1DF79),
    (0x1DF7A..=0x1DF7A, 0x1DF7B),
    (0x1DF7C..=0x1DF7C, 0x1DF7D),
    (0x1DF7E..=0x1DF7E, 0x1DF7F),
];

pub fn lowercase_char(char: char) -> impl Iterator<Item = char> {
    let newer = NEWER_CAPITALS.iter().find(|(run, _)| run.contains(&char.into()));
    newer.and_then(|(run, small)| char::from_u32(char as u32 - run.start() + small)).unwrap_or(char).to_lowercase()
}

pub fn lowercase(text: &str) -> String {
    text.chars().flat_map(lowercase_char).collect()
}

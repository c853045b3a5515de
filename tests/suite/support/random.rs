//! Seeded random texts.

use std::sync::LazyLock;

use fastrand::Rng;

use super::{fixture, read_json};

/// Pieces of text that stages treat specially, in groups that are equally likely.
static FRAGMENTS: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| read_json(fixture("fragments.json")));

/// `count` generators with fixed seeds. `FLASHTOK_EFFORT=100` makes it a hundred times as many.
pub fn trials(count: u64) -> impl Iterator<Item = Rng> {
    let effort = std::env::var("FLASHTOK_EFFORT").map_or(1, |effort| effort.parse().expect("a whole number"));
    (0..count * effort).map(Rng::with_seed)
}

pub fn pick<'i, T>(rng: &mut Rng, items: &'i [T]) -> &'i T {
    &items[rng.usize(..items.len())]
}

/// Up to `most` fragments. Each text keeps to a few groups, so that rare neighbours meet.
pub fn tricky_text(rng: &mut Rng, most: usize) -> String {
    let groups: Vec<_> = (0..rng.usize(2..7)).map(|_| pick(rng, &FRAGMENTS)).collect();
    let mut text = String::new();
    for _ in 0..rng.usize(..=most) {
        let group = *pick(rng, &groups);
        text += pick(rng, group).as_str();
    }
    text
}

/// A tricky text with runs in it that are longer than an encoder's window.
pub fn long_text(rng: &mut Rng) -> String {
    (0..rng.usize(1..4)).map(|_| tricky_text(rng, 8) + &tricky_text(rng, 2).repeat(rng.usize(..200))).collect()
}

/// A tricky text of up to `most` fragments, or one time in `rarity` a long text.
pub fn tricky_or_long_text(rng: &mut Rng, most: usize, rarity: u8) -> String {
    if rng.u8(..rarity) == 0 { long_text(rng) } else { tricky_text(rng, most) }
}

pub fn text_of(rng: &mut Rng, alphabet: &str, len: usize) -> String {
    let alphabet: Vec<char> = alphabet.chars().collect();
    (0..len).map(|_| pick(rng, &alphabet)).collect()
}

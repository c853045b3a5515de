//! Writes a Unigram model.

use std::prelude::v1::*;

use rustc_hash::FxHashMap;

use super::packed::{self, Entry, Placed};
use super::writer::Writer;
use crate::build::definition::{Definition, Unigram};
use crate::utf8;

/// The most that one `f32` addition rounds by, while the running score is within its limit of 100,000.
const ROUNDING: f64 = 1.0 / 256.0;

/// The best score of `key` as anything but one token.
fn best_other_path(key: &[u8], scores: &FxHashMap<&[u8], f64>, unknown_score: f64) -> f64 {
    let cuts: Vec<usize> = (0..=key.len()).filter(|&at| utf8::is_boundary(key, at)).collect();
    let mut best = vec![f64::NEG_INFINITY; cuts.len()];
    best[0] = 0.0;
    for start in 0..cuts.len() {
        for end in (start + 1..cuts.len()).filter(|end| end - start < cuts.len() - 1) {
            let score = scores.get(&key[cuts[start]..cuts[end]]).copied();
            if let Some(score) = score.or((end == start + 1).then_some(unknown_score)) {
                best[end] = best[end].max(best[start] + score);
            }
        }
    }
    best[cuts.len() - 1]
}

pub fn write(definition: &Definition, unigram: &Unigram, writer: &mut Writer) -> Placed {
    /// Checking a token takes time by the square of its length. Long ones are left to the search.
    const LONGEST_CHECKED: usize = 48;
    let scores: FxHashMap<&[u8], f64> = definition.keys().map(|(id, key)| (key, unigram.scores[id as usize])).collect();
    let entries = definition.keys().map(|(id, key)| {
        let margin = ROUNDING * (key.len() + 2) as f64;
        let is_sure = key.len() <= LONGEST_CHECKED
            && unigram.scores[id as usize] > best_other_path(key, &scores, unigram.unknown_score) + margin;
        Entry { key, id, flagged: !is_sure }
    });
    let placed = packed::write(&entries.collect::<Vec<_>>(), definition.tokens.len(), writer);
    packed::write_reach(definition.keys().map(|(_, key)| key), writer);

    let stored_wide = unigram.sums_wide && unigram.scores.iter().any(|&score| f64::from(score as f32) != score);
    let bytes =
        |&score: &f64| if stored_wide { score.to_le_bytes().to_vec() } else { (score as f32).to_le_bytes().to_vec() };
    writer.blob(&unigram.scores.iter().flat_map(bytes).collect::<Vec<_>>());
    let unknown = if unigram.sums_wide {
        unigram.unknown_score.to_bits()
    } else {
        (unigram.unknown_score as f32).to_bits().into()
    };
    let largest_step = scores.values().fold(unigram.unknown_score.abs(), |largest, score| largest.max(score.abs()));
    let calm = (100_000.0 - (largest_step + 1.0) * LONGEST_CHECKED as f64).max(0.0) as f32;
    writer.numbers([unigram.sums_wide, stored_wide, unigram.splits_at_spaces].map(u32::from));
    writer.numbers([unknown as u32, (unknown >> 32) as u32, calm.to_bits()]);
    writer.bits(&unigram.byte_ids);
    writer.bits(&[]);
    placed
}

//! Works out which optional code a vocabulary needs.

use crate::build::definition::{AddedToken, Bpe, Definition, Model, Units};
use crate::format::flags::{added, mode, pattern, spaces, stage};

/// Whether the tokens that are `normalized` need a search of their own. Where normalizing changes
/// nothing and no other token has to be found first, they are sought in the text as it comes.
pub fn seeks_late(definition: &Definition) -> bool {
    let any = |normalized: bool| definition.added.iter().any(|token| token.normalized == normalized);
    any(true) && (any(false) || definition.chars.mode != mode::UNCHANGED || definition.spaces != 0)
}

/// The added tokens that are sought after normalizing, or those that are sought before.
pub fn added_tokens(definition: &Definition, late: bool) -> impl Iterator<Item = &AddedToken> {
    let seeks_late = seeks_late(definition);
    definition.added.iter().filter(move |token| (token.normalized && seeks_late) == late)
}

/// Whether text can have a byte or character that BPE has no token for.
pub fn lacks_units(definition: &Definition, bpe: &Bpe) -> bool {
    let is_in_utf8 = |key: &[u8]| matches!(key, [0..=0xBF | 0xC2..=0xF4]);
    match &bpe.units {
        Units::Bytes(_) => definition.keys().filter(|(_, key)| is_in_utf8(key)).count() < 256 - 13,
        Units::Chars { byte_ids, .. } => byte_ids.is_empty(),
    }
}

/// Whether BPE leaves those out.
pub fn drops(definition: &Definition, bpe: &Bpe) -> bool {
    definition.unknown.is_none() && lacks_units(definition, bpe)
}

pub fn needed(definition: &Definition) -> u32 {
    let bpe = if let Model::Bpe(bpe) = &definition.model { Some(bpe) } else { None };
    let is_cased = |bpe: &Bpe| matches!(&bpe.units, Units::Bytes(found) if found.flags & pattern::CASED != 0);
    let needs = [
        (stage::normalizer(definition.chars.mode), true),
        (stage::SPACE_RULES, definition.spaces & spaces::STATEFUL != 0),
        (stage::SPACE_MARKS, definition.spaces != 0),
        (stage::NORMALIZED_TOKENS, seeks_late(definition)),
        (stage::TOKEN_FLAGS, definition.added.iter().any(|token| token.flags & !added::SPECIAL != 0)),
        (stage::DROPS, bpe.is_some_and(|bpe| drops(definition, bpe))),
        (stage::CASED_PATTERN, bpe.is_some_and(is_cased)),
        (stage::HALF_CELLS, super::scratch::halves_cells(definition)),
        (stage::WIDE_SCORES, matches!(&definition.model, Model::Unigram(unigram) if unigram.sums_wide)),
    ];
    needs.into_iter().filter(|(_, is_needed)| *is_needed).map(|(stage, _)| stage).sum()
}

//! Works out how BPE makes each token.
//!
//! Merges inside a token's span depend on nothing outside it. So wherever a token is formed, it is
//! formed by the last merge of its own encoding, and a token that does not encode to itself is never
//! formed at all. That one merge is all that the runtime needs of any merge list.

use std::prelude::v1::*;

use rustc_hash::FxHashMap;

use crate::build::definition::{Bpe, Definition, Merges, Units};
use crate::format::NO_ID;
use crate::utf8;

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// No text merges to it.
    Unreachable,
    /// One byte or character.
    Unit,
    /// A parent that is a character with no token is `NO_ID`.
    Merge { rank: u32, left: u32, right: u32, left_len: usize },
}

struct Symbol {
    start: usize,
    id: u32,
    /// The rank and result of merging with the next symbol.
    merge: (u32, u32),
}

const NONE: (u32, u32) = (u32::MAX, NO_ID);

/// The origin of each id.
pub fn origins(definition: &Definition, bpe: &Bpe) -> Vec<Origin> {
    let is_chars = matches!(bpe.units, Units::Chars { .. });
    let mut byte_ids = [NO_ID; 256];
    let mut ids = FxHashMap::default();
    for (id, key) in definition.keys() {
        if let [byte] = key {
            byte_ids[usize::from(*byte)] = id;
        } else if is_chars || matches!(bpe.merges, Merges::Ranked(_)) {
            ids.insert(key, id);
        }
    }
    let mut listed = FxHashMap::default();
    if let Merges::Listed(merges) = &bpe.merges {
        let has_key = |id: u32| definition.tokens[id as usize].as_ref().is_some_and(|token| token.key.is_some());
        for (rank, &[left, right, id]) in (0..).zip(merges).filter(|(_, merge)| has_key(merge[2])) {
            listed.insert(u64::from(left) << 32 | u64::from(right), (rank, id));
        }
    }

    let mut origins = vec![Origin::Unreachable; definition.tokens.len()];
    let mut symbols: Vec<Symbol> = Vec::new();
    for (id, key) in definition.keys() {
        let rank_at = |symbols: &mut [Symbol], at: usize| {
            let Some(right) = symbols.get(at + 1) else { return symbols[at].merge = NONE };
            symbols[at].merge = match &bpe.merges {
                Merges::Listed(_) => listed.get(&(u64::from(symbols[at].id) << 32 | u64::from(right.id))).copied(),
                Merges::Ranked(ranks) => {
                    let end = symbols.get(at + 2).map_or(key.len(), |next| next.start);
                    ids.get(&key[symbols[at].start..end]).map(|&id| (ranks[id as usize], id))
                }
            }
            .unwrap_or(NONE);
        };
        symbols.clear();
        let mut start = 0;
        while start < key.len() {
            let len = if is_chars { utf8::read(key, start).map_or(1, |(_, len)| len) } else { 1 };
            let id = match len {
                1 => byte_ids[usize::from(key[start])],
                _ => ids.get(&key[start..start + len]).copied().unwrap_or(NO_ID),
            };
            symbols.push(Symbol { start, id, merge: NONE });
            start += len;
        }
        (0..symbols.len()).for_each(|at| rank_at(&mut symbols, at));
        origins[id as usize] = loop {
            let (mut at, mut other) = (0, 1);
            while other < symbols.len() {
                at = if symbols[other].merge.0 < symbols[at].merge.0 { other } else { at };
                other += 1;
            }
            match (&symbols[..], symbols[at].merge) {
                ([_], _) => break Origin::Unit,
                ([left, right], (rank, made)) if made == id => {
                    break Origin::Merge { rank, left: left.id, right: right.id, left_len: right.start };
                }
                ([_, _], _) | (_, NONE) => break Origin::Unreachable,
                (_, (_, made)) => symbols[at].id = made,
            }
            symbols.remove(at + 1);
            (at.saturating_sub(1)..at + 1).for_each(|at| rank_at(&mut symbols, at));
        };
    }
    origins
}

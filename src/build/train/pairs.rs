//! Counts the pairs of neighbouring symbols in a corpus, while the most frequent are merged.
//!
//! The same bytes between two boundaries have always merged the same way, so no merge makes an earlier
//! token again. A pair therefore gets all of its places at once, and can only lose them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::prelude::v1::*;

use rustc_hash::FxHashMap;

use super::counts::Counts;
use crate::build::error::{Result, ensure};

const MIN_FREQUENCY: u64 = 2;
const NONE: u32 = u32::MAX;

/// A symbol of a distinct word, linked to its neighbours.
struct Symbol {
    id: u32,
    previous: u32,
    next: u32,
    /// The index of the pair that it starts.
    pair: u32,
    weight: u64,
}

struct Pair {
    count: u64,
    /// Its part of [`Pairs::places`]. Later merges may have taken some of these.
    places: Range<u32>,
}

/// The greatest is the most frequent pair, and of those the one with the lowest ids.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    /// It may be too high while it waits in the queue.
    count: u64,
    pub ids: Reverse<(u32, u32)>,
    index: u32,
}

#[derive(Default)]
pub struct Pairs {
    symbols: Vec<Symbol>,
    pairs: Vec<Pair>,
    /// Where each pair has stood, from left to right.
    places: Vec<u32>,
    queue: BinaryHeap<Candidate>,
}

impl Pairs {
    pub fn new(words: Counts, byte_ids: &[u32; 256]) -> Result<Self> {
        // Each byte has a place, and a merge takes away one symbol and adds up to two more places.
        let len: usize = words.0.keys().map(|word| word.len()).sum();
        ensure!(len <= 1 << 30, "the corpus has over 1 GB of distinct words");
        let mut symbols = Vec::with_capacity(len);
        for (word, weight) in words.0 {
            let (first, end) = (symbols.len() as u32, (symbols.len() + word.len()) as u32);
            symbols.extend((first..).zip(word).map(|(at, byte)| Symbol {
                id: byte_ids[usize::from(byte)],
                previous: if at > first { at - 1 } else { NONE },
                next: if at + 1 < end { at + 1 } else { NONE },
                pair: NONE,
                weight,
            }));
        }
        let mut pairs = Self { symbols, ..Self::default() };
        pairs.enter(&Vec::from_iter(0..len as u32));
        Ok(pairs)
    }

    /// Counts the new pairs that start at `places`, which are in order.
    fn enter(&mut self, places: &[u32]) {
        let mut indices = FxHashMap::with_capacity_and_hasher(places.len().min(1 << 10), Default::default());
        let mut entered = Vec::with_capacity(places.len());
        for &at in places {
            let Some(&Symbol { id: right, .. }) = self.symbols.get(self.symbols[at as usize].next as usize) else {
                continue;
            };
            let symbol = &mut self.symbols[at as usize];
            symbol.pair = *indices.entry((symbol.id, right)).or_insert_with(|| {
                self.pairs.push(Pair { count: 0, places: 0..0 });
                self.pairs.len() as u32 - 1
            });
            let pair = &mut self.pairs[symbol.pair as usize];
            pair.count += symbol.weight;
            pair.places.end += 1;
            entered.push((symbol.pair, at));
        }
        let mut end = self.places.len() as u32;
        for (ids, index) in indices {
            let Pair { count, places } = &mut self.pairs[index as usize];
            (*places, end) = (end..end, end + places.end);
            self.queue.extend((*count >= MIN_FREQUENCY).then_some(Candidate {
                count: *count,
                ids: Reverse(ids),
                index,
            }));
        }
        self.places.resize(end as usize, 0);
        for (index, at) in entered {
            let places = &mut self.pairs[index as usize].places;
            self.places[places.end as usize] = at;
            places.end += 1;
        }
    }

    fn leave(&mut self, at: u32) {
        if let Some(symbol) = self.symbols.get_mut(at as usize)
            && let Some(pair) = self.pairs.get_mut(std::mem::replace(&mut symbol.pair, NONE) as usize)
        {
            pair.count -= symbol.weight;
        }
    }

    /// Takes the best pair off the queue, unless none occurs twice.
    pub fn most_frequent(&mut self) -> Option<Candidate> {
        loop {
            let candidate = self.queue.pop()?;
            match self.pairs[candidate.index as usize].count {
                count if count == candidate.count => return Some(candidate),
                count if count >= MIN_FREQUENCY => self.queue.push(Candidate { count, ..candidate }),
                _ => {}
            }
        }
    }

    /// Replaces a pair with the new `id`, from left to right.
    pub fn merge(&mut self, Candidate { index, .. }: Candidate, id: u32) {
        let Range { start, end } = self.pairs[index as usize].places;
        let mut changed = Vec::with_capacity(2 * (end - start) as usize);
        for place in start..end {
            let at = self.places[place as usize];
            let Symbol { previous, next: right, pair, .. } = self.symbols[at as usize];
            if pair != index {
                continue;
            }
            [previous, at, right].into_iter().for_each(|at| self.leave(at));
            let after = self.symbols[right as usize].next;
            (self.symbols[at as usize].id, self.symbols[at as usize].next) = (id, after);
            if let Some(after) = self.symbols.get_mut(after as usize) {
                after.previous = at;
            }
            changed.extend(Some(previous).filter(|&previous| previous != NONE && changed.last() != Some(&previous)));
            changed.push(at);
        }
        self.enter(&changed);
    }
}

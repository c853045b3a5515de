//! Trains byte-level BPE, to the same tokens as tokenizers' `ByteLevelBPETokenizer`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::prelude::v1::*;

use rustc_hash::FxHashMap;

use super::counts::Counts;
use crate::build::compile::splitter::write_pattern;
use crate::build::compile::writer::Writer;
use crate::build::definition::{AddedToken, Bpe, Definition, Merges, Model, Token, Units};
use crate::build::error::{Result, ensure, quoted};
use crate::build::patterns::{GPT2, byte_char, unicode_16};
use crate::format::cursor::Cursor;
use crate::format::flags::style;
use crate::format::{MAX_TOKEN_BYTES, MAX_TOKENS};
use crate::split::pattern::Pattern;

/// Makes a byte-level BPE vocabulary with GPT-2's split pattern.
///
/// The ids are the special tokens, then the 256 bytes, then the merged tokens. Training stops
/// early once no pair occurs twice.
///
/// ```
/// let vocab = flashtok::build::BpeTrainer::new(260).train_text("low lower lowest slow slower")?;
/// assert!(vocab.to_tokenizer_json()?.contains("\"low\""));
/// # Ok::<(), flashtok::build::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct BpeTrainer {
    size: usize,
    specials: Vec<String>,
}

const MIN_FREQUENCY: u64 = 2;
const NONE: u32 = u32::MAX;

/// A symbol of a distinct word, linked to its neighbours.
struct Symbol {
    id: u32,
    previous: u32,
    next: u32,
    weight: u64,
}

#[derive(Default)]
struct Occurrences {
    count: u64,
    /// Where the pair has stood. Later merges may have changed some of these.
    places: Vec<u32>,
}

#[derive(Default)]
struct Corpus {
    symbols: Vec<Symbol>,
    pairs: FxHashMap<(u32, u32), Occurrences>,
    /// The most frequent pair first, and of those the lowest. A count here may be too high.
    queue: BinaryHeap<(u64, Reverse<(u32, u32)>)>,
    unqueued: Vec<(u32, u32)>,
}

impl Corpus {
    fn pair_at(&self, at: u32) -> Option<(u32, u32)> {
        let left = self.symbols.get(at as usize)?;
        Some((left.id, self.symbols.get(left.next as usize)?.id))
    }

    fn enter(&mut self, at: u32) {
        if let Some(pair) = self.pair_at(at) {
            let occurrences = self.pairs.entry(pair).or_default();
            occurrences.count += self.symbols[at as usize].weight;
            occurrences.places.push(at);
            self.unqueued.push(pair);
        }
    }

    fn leave(&mut self, at: u32) {
        if let Some(occurrences) = self.pair_at(at).and_then(|pair| self.pairs.get_mut(&pair)) {
            occurrences.count -= self.symbols[at as usize].weight;
        }
    }

    fn most_frequent(&mut self) -> Option<(u32, u32)> {
        self.unqueued.sort_unstable();
        self.unqueued.dedup();
        for pair in self.unqueued.drain(..) {
            self.queue.extend(
                self.pairs
                    .get(&pair)
                    .filter(|found| found.count >= MIN_FREQUENCY)
                    .map(|found| (found.count, Reverse(pair))),
            );
        }
        loop {
            let (queued, Reverse(pair)) = self.queue.pop()?;
            match self.pairs.get(&pair).map_or(0, |found| found.count) {
                count if count == queued => return Some(pair),
                count if count >= MIN_FREQUENCY => self.queue.push((count, Reverse(pair))),
                _ => {}
            }
        }
    }

    fn merge(&mut self, pair: (u32, u32), id: u32) {
        let mut places = self.pairs.remove(&pair).unwrap_or_default().places;
        places.sort_unstable();
        for at in places {
            if self.pair_at(at) != Some(pair) {
                continue;
            }
            let Symbol { previous, next: right, .. } = self.symbols[at as usize];
            self.leave(previous);
            self.leave(right);
            let after = std::mem::replace(&mut self.symbols[right as usize].next, NONE);
            (self.symbols[at as usize].id, self.symbols[at as usize].next) = (id, after);
            if let Some(after) = self.symbols.get_mut(after as usize) {
                after.previous = at;
            }
            self.enter(previous);
            self.enter(at);
        }
    }
}

impl BpeTrainer {
    /// Trains up to `size` ids, with `<|endoftext|>` as id 0.
    pub fn new(size: usize) -> Self {
        Self { size, specials: vec!["<|endoftext|>".into()] }
    }

    /// The special tokens, in place of `<|endoftext|>`. The first one separates documents.
    #[must_use]
    pub fn specials(self, tokens: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { specials: tokens.into_iter().map(Into::into).collect(), ..self }
    }

    /// `count` is given the splitter, and counts the corpus with it.
    pub(crate) fn train(&self, count: impl FnOnce(&Pattern<'_>, &mut Counts) -> Result<()>) -> Result<Definition> {
        let least = self.specials.len() + 256;
        ensure!(self.size >= least, "a size of {} is too small: the bytes and special tokens take {least}", self.size);
        ensure!(self.size <= MAX_TOKENS, "a size of {} is more than the limit of {MAX_TOKENS} tokens", self.size);
        for (index, token) in self.specials.iter().enumerate() {
            ensure!(token.chars().count() > 1, "the special token {} needs two characters or more", quoted(token));
            ensure!(!self.specials[..index].contains(token), "the special token {} is given twice", quoted(token));
        }
        let (pattern, mut tables, mut counts) = (GPT2.pattern(unicode_16), Writer::default(), Counts::default());
        write_pattern(&pattern, &mut tables);
        count(&<Pattern>::read(&mut Cursor::new(&tables.bytes)), &mut counts)?;
        ensure!(!counts.0.is_empty(), "the corpus is empty");
        ensure!(
            counts.0.keys().map(|word| word.len()).sum::<usize>() < NONE as usize,
            "the corpus has over 4 GB of distinct words"
        );

        let mut texts: Vec<Vec<u8>> = self.specials.iter().map(|token| token.clone().into()).collect();
        let (mut bytes, mut byte_ids): (Vec<u8>, _) = ((0..=u8::MAX).collect(), [0; 256]);
        bytes.sort_by_key(|&byte| byte_char(byte));
        for byte in bytes {
            byte_ids[usize::from(byte)] = texts.len() as u32;
            texts.push(vec![byte]);
        }
        let mut corpus = Corpus::default();
        for (word, weight) in counts.0 {
            let (first, end) = (corpus.symbols.len() as u32, (corpus.symbols.len() + word.len()) as u32);
            corpus.symbols.extend((first..).zip(word).map(|(at, byte)| Symbol {
                id: byte_ids[usize::from(byte)],
                previous: if at > first { at - 1 } else { NONE },
                next: if at + 1 < end { at + 1 } else { NONE },
                weight,
            }));
            (first..end).for_each(|at| corpus.enter(at));
        }
        let mut ids: FxHashMap<Vec<u8>, u32> = texts.iter().cloned().zip(0..).collect();
        let mut merges = Vec::new();
        while texts.len() < self.size
            && let Some((left, right)) = corpus.most_frequent()
        {
            let text = [&texts[left as usize][..], &texts[right as usize]].concat();
            // Ordinary text must not come to spell a special token's id.
            if text.len() > MAX_TOKEN_BYTES || ids.get(&text).is_some_and(|&id| (id as usize) < self.specials.len()) {
                continue;
            }
            let id = *ids.entry(text).or_insert_with_key(|text| {
                texts.push(text.clone());
                texts.len() as u32 - 1
            });
            merges.push([left, right, id]);
            corpus.merge((left, right), id);
        }

        let ordinary = texts.split_off(self.specials.len());
        let added = (0..).zip(&texts).map(|(id, text)| AddedToken::special(id, text.clone()));
        let end_of_text = (!texts.is_empty()).then_some(0);
        Ok(Definition {
            added: added.collect(),
            tokens: texts
                .into_iter()
                .map(Token::special)
                .chain(ordinary.into_iter().map(Token::ordinary))
                .map(Some)
                .collect(),
            model: Model::Bpe(Bpe {
                units: Units::Bytes(pattern),
                merges: Merges::Listed(merges),
                ignore_merges: false,
                unused: Vec::new(),
            }),
            bos: end_of_text,
            eos: end_of_text,
            style: style::SKIPS_SPECIALS,
            ..Definition::default()
        })
    }
}

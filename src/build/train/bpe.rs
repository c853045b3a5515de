//! Trains byte-level BPE, to the same tokens as tokenizers' `ByteLevelBPETokenizer`.

use std::cmp::Reverse;
use std::prelude::v1::*;

use rustc_hash::FxHashSet;

use super::counts::Counts;
use super::pairs::Pairs;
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

        let mut texts: Vec<Vec<u8>> = self.specials.iter().map(|token| token.clone().into()).collect();
        let (mut bytes, mut byte_ids): (Vec<u8>, _) = ((0..=u8::MAX).collect(), [0; 256]);
        bytes.sort_by_key(|&byte| byte_char(byte));
        for byte in bytes {
            byte_ids[usize::from(byte)] = texts.len() as u32;
            texts.push(vec![byte]);
        }
        let specials: FxHashSet<&[u8]> = self.specials.iter().map(String::as_bytes).collect();
        let (mut pairs, mut merges) = (Pairs::new(counts, &byte_ids)?, Vec::new());
        while texts.len() < self.size
            && let Some(pair) = pairs.most_frequent()
        {
            let (Reverse((left, right)), id) = (pair.ids, texts.len() as u32);
            let text = [&texts[left as usize][..], &texts[right as usize]].concat();
            // Ordinary text must not come to spell a special token's id.
            if text.len() <= MAX_TOKEN_BYTES && !specials.contains(&*text) {
                texts.push(text);
                merges.push([left, right, id]);
                pairs.merge(pair, id);
            }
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

//! flashtok's side of the benchmark.

use std::path::Path;

use anyhow::Result;
use flashtok::family::{ByteBpe, CharBpe, Family, Unigram, WordPiece};
use flashtok::{Decoder, Encoder, Ftk, Options, Tokenizer};

use crate::session::{Contender, Session, Task};
use crate::texts::DOCUMENT_BYTES;
use crate::vocabs::{Name, Vocab};

const SCRATCH_BYTES: usize = 64 * 1024;

/// Each row's name, and the bytes of its cache.
const ROWS: &[(&str, usize)] = &[("4 MB cache", 4 << 20), ("no cache", 0)];

struct Ours<'t, 'a, F: Family<'a>> {
    encoder: Encoder<'t, 'a, F, Vec<u32>>,
    decoder: Decoder<'t, 'a>,
    ids: Vec<u32>,
    text: Vec<u8>,
}

impl<'a, F: Family<'a>> Session for Ours<'_, 'a, F> {
    fn encode(&mut self, text: &str) -> Result<&[u32]> {
        let len = self.encoder.encode(text, &mut self.ids)?.len;
        Ok(&self.ids[..len])
    }

    fn decode(&mut self, ids: &[u32]) -> Result<&str> {
        Ok(self.decoder.decode(ids, &mut self.text)?)
    }
}

fn open_as<'a, F: Family<'a>>(file: Ftk<'a>, cache_bytes: usize, task: Task) -> Result<()> {
    let (tokenizer, detokenizer): (Tokenizer<F>, _) = (file.tokenizer()?, file.detokenizer()?);
    let mut cache = vec![0; cache_bytes / 8];
    let encoder = tokenizer.encoder_in(Options::new().no_template(), vec![0; SCRATCH_BYTES / 4]);
    task(&mut Ours {
        encoder: if cache.is_empty() { encoder } else { encoder.with_cache(&mut cache) },
        decoder: detokenizer.decoder().skip_specials(false),
        ids: vec![0; 2 * DOCUMENT_BYTES],
        text: vec![0; 8 * DOCUMENT_BYTES],
    })
}

fn open(name: Name, path: &Path, cache_bytes: usize, task: Task) -> Result<()> {
    let bytes = std::fs::read(path)?;
    let file = Ftk::load(&bytes)?;
    match name {
        Name::Bert => open_as::<WordPiece>(file, cache_bytes, task),
        Name::T5 => open_as::<Unigram>(file, cache_bytes, task),
        Name::Llama2 => open_as::<CharBpe>(file, cache_bytes, task),
        Name::Gpt2 | Name::Cl100k | Name::O200k => open_as::<ByteBpe>(file, cache_bytes, task),
    }
}

/// A cache has a row only if `caches`.
pub fn contenders(vocab: &Vocab, caches: bool) -> Vec<Contender> {
    let contender = |&(row, cache_bytes): &(&str, usize)| {
        let (name, path) = (vocab.name, vocab.ftk.clone());
        Contender { name: row.into(), open: Box::new(move |task| open(name, &path, cache_bytes, task)) }
    };
    ROWS.iter().filter(|(_, cache_bytes)| caches || *cache_bytes == 0).map(contender).collect()
}

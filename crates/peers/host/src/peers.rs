//! The other tokenizers, each opened from its own file and run through its fastest public calls.

use anyhow::{Context, Error, Result};
use clap::ValueEnum;
use splintr::Tokenize;

use crate::session::{Contender, Open, Session};
use crate::vocabs::{Name, Vocab};
use crate::{convert, name_of};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Peer {
    Fastokens,
    Splintr,
    Tokenizers,
    Tokie,
    TiktokenRs,
}

/// A peer whose calls allocate their results.
struct Owning<T> {
    tokenizer: T,
    encode: fn(&T, &str) -> Result<Vec<u32>>,
    decode: fn(&T, &[u32]) -> Result<String>,
    ids: Vec<u32>,
    text: String,
}

impl<T> Session for Owning<T> {
    fn encode(&mut self, text: &str) -> Result<&[u32]> {
        self.ids = (self.encode)(&self.tokenizer, text)?;
        Ok(&self.ids)
    }

    fn decode(&mut self, ids: &[u32]) -> Result<&str> {
        self.text = (self.decode)(&self.tokenizer, ids)?;
        Ok(&self.text)
    }
}

fn owning<T: 'static>(
    load: impl Fn() -> Result<T> + Sync + 'static,
    encode: fn(&T, &str) -> Result<Vec<u32>>,
    decode: fn(&T, &[u32]) -> Result<String>,
) -> Open {
    Box::new(move |task| task(&mut Owning { tokenizer: load()?, encode, decode, ids: Vec::new(), text: String::new() }))
}

struct HuggingFace {
    tokenizer: tokenizers::Tokenizer,
    options: tokenizers::EncodeOptions,
    tokens: Vec<tokenizers::Token>,
    ids: Vec<u32>,
    text: String,
}

impl Session for HuggingFace {
    fn encode(&mut self, text: &str) -> Result<&[u32]> {
        self.tokens.clear();
        self.tokenizer.encode_into(text, &self.options, &mut self.tokens).map_err(Error::from_boxed)?;
        self.ids.clear();
        self.ids.extend(self.tokens.iter().map(|token| token.id()));
        Ok(&self.ids)
    }

    fn decode(&mut self, ids: &[u32]) -> Result<&str> {
        let options = tokenizers::DecodeOptions::keep_specials();
        self.text = self.tokenizer.decode(ids, &options).map_err(Error::from_boxed)?;
        Ok(&self.text)
    }
}

fn open_tokenizers(vocab: &Vocab) -> Result<Open> {
    let path = convert::canonical_json(vocab)?;
    Ok(Box::new(move |task| {
        let tokenizer = tokenizers::from_json_file(&path).map_err(Error::from_boxed)?;
        let options = tokenizers::EncodeOptions::no_specials();
        task(&mut HuggingFace { tokenizer, options, tokens: Vec::new(), ids: Vec::new(), text: String::new() })
    }))
}

fn open_fastokens(vocab: &Vocab) -> Open {
    let (path, pattern) = (vocab.source.clone(), vocab.name.tiktoken_pattern());
    let load = move || match pattern.map(|pattern| fastokens::tiktoken::TiktokenConfig::new(pattern, Vec::new())) {
        Some(config) => Ok(fastokens::Tokenizer::from_tiktoken_file(&path, config)?),
        None => Ok(fastokens::Tokenizer::from_file(&path)?),
    };
    owning(load, |peer, text| Ok(peer.encode_ordinary(text)?), |peer, ids| Ok(peer.decode(ids, false)?))
}

fn open_splintr(vocab: &Vocab) -> Result<Open> {
    let path = vocab.source.to_str().context("the path is not UTF-8")?.to_owned();
    let pattern = match vocab.name {
        Name::Cl100k => splintr::CL100K_BASE_PATTERN,
        Name::O200k => splintr::O200K_BASE_PATTERN,
        _ => {
            return Ok(owning(
                move || Ok(splintr::from_json_path(&path)?),
                |peer, text| Ok(peer.encode_raw(text)),
                |peer, ids| Ok(peer.decode_with(ids, splintr::SpecialDecode::Render)?),
            ));
        }
    };
    Ok(owning(
        move || Ok(splintr::Tokenizer::from_file(&path, pattern, splintr::FxHashMap::<String, u32>::default())?),
        |peer, text| Ok(Tokenize::encode(peer, text)),
        |peer, ids| Ok(peer.decode(ids)?),
    ))
}

fn open_tokie(vocab: &Vocab) -> Result<Open> {
    let path = convert::tkz(vocab)?;
    Ok(owning(
        move || Ok(tokie::Tokenizer::from_file(&path)?),
        |peer, text| Ok(peer.encode_ids(text, false)),
        |peer, ids| peer.decode(ids).context("the text is not UTF-8"),
    ))
}

fn open_tiktoken(vocab: &Vocab) -> Option<Open> {
    let load = match vocab.name {
        Name::Gpt2 => tiktoken_rs::r50k_base,
        Name::Cl100k => tiktoken_rs::cl100k_base,
        Name::O200k => tiktoken_rs::o200k_base,
        _ => return None,
    };
    Some(owning(load, |peer, text| Ok(peer.encode_ordinary(text)), |peer, ids| peer.decode(ids)))
}

/// `None` if the peer has no model of this kind.
fn open(peer: Peer, vocab: &Vocab) -> Result<Option<Open>> {
    Ok(match peer {
        Peer::Fastokens => (!matches!(vocab.name, Name::Bert | Name::T5)).then(|| open_fastokens(vocab)),
        Peer::Splintr => Some(open_splintr(vocab)?),
        Peer::Tokenizers => Some(open_tokenizers(vocab)?),
        Peer::Tokie => Some(open_tokie(vocab)?),
        Peer::TiktokenRs => open_tiktoken(vocab),
    })
}

pub fn contenders(peers: &[Peer], vocab: &Vocab) -> Vec<Contender> {
    let contender = |&peer| {
        let name = name_of(peer);
        let open =
            open(peer, vocab).inspect_err(|error| eprintln!("{}: {name} left out: {error:#}", name_of(vocab.name)));
        Some(Contender { open: open.ok()??, name })
    };
    peers.iter().filter_map(contender).collect()
}

/// The tool that the vocabulary's file was made for, whose results are the right ones.
pub fn reference(vocab: &Vocab) -> Result<Open> {
    let peer = if vocab.name.tiktoken_pattern().is_some() { Peer::TiktokenRs } else { Peer::Tokenizers };
    open(peer, vocab)?.context("the reference does not read this vocabulary")
}

//! The tokenizer in a GGUF file's header, with llama.cpp's rules and defaults.

use std::fs::File;
use std::io::BufReader;
use std::prelude::v1::*;

use gguf_rs_lib::format::{GGUFHeader, Metadata, MetadataValue};

use super::pieces::{self, Kind, Piece};
use super::tokens::{self, Ids};
use super::{sentencepiece, vocab_txt};
use crate::build::definition::{AddedToken, Bpe, Definition, Merges, Model, Token, Units};
use crate::build::error::{Error, Result, bail, ensure, quoted};
use crate::build::files::MAX_DATA_BYTES;
use crate::build::patterns::{GPT2, LLAMA3, O200K, QWEN2, QWEN35, Recipe, SINGLE_DIGITS, TEKKEN};
use crate::build::unicode::classes::{self, CHINESE, unicode_15};
use crate::build::unicode::{Normalizer, Step};
use crate::format::MARKER;
use crate::format::flags::{added, info, spaces, style};

pub const MAGIC: &[u8] = b"GGUF";
const PREFIX: &str = "tokenizer.ggml.";

/// Keys that are read, or that have no bearing on ids. So are all that end in `_token_id`.
const KNOWN_KEYS: [&str; 15] = [
    "model",
    "pre",
    "tokens",
    "scores",
    "token_type",
    "token_type_count",
    "merges",
    "add_bos_token",
    "add_eos_token",
    "add_sep_token",
    "add_space_prefix",
    "remove_extra_whitespaces",
    "precompiled_charsmap",
    "normalizer.lowercase",
    "normalizer.strip_accents",
];

/// llama.cpp takes these for control tokens whatever their type says.
const TURN_ENDS: [&str; 7] =
    ["</s>", "<|eot_id|>", "<|eom_id|>", "<|im_end|>", "<|end|>", "<end_of_turn>", "<|endoftext|>"];

struct Header(Metadata);

impl Header {
    fn get<'h, T>(&'h self, key: &str, convert: impl Fn(&'h MetadataValue) -> Option<T>) -> Result<Option<T>> {
        let value = self.0.get(&format!("{PREFIX}{key}"));
        value
            .map(|value| convert(value).ok_or_else(|| Error::new(format!("`{PREFIX}{key}` has the wrong type"))))
            .transpose()
    }

    fn list<'h, T>(&'h self, key: &str, convert: impl Fn(&'h MetadataValue) -> Option<T>) -> Result<Option<Vec<T>>> {
        self.get(key, |value| {
            if let MetadataValue::Array(array) = value { array.values.iter().map(&convert).collect() } else { None }
        })
    }

    fn switch(&self, key: &str, default: bool) -> Result<bool> {
        Ok(self.get(key, MetadataValue::as_bool)?.unwrap_or(default))
    }

    fn pieces(&self) -> Result<Vec<Piece>> {
        let Some(texts) = self.list("tokens", MetadataValue::as_str)? else {
            bail!("the file has no `{PREFIX}tokens`")
        };
        let scores = self.list("scores", MetadataValue::as_f64)?.unwrap_or_else(|| vec![0.0; texts.len()]);
        let kinds = self.list("token_type", integer)?.unwrap_or_else(|| vec![1; texts.len()]);
        ensure!(
            scores.len() == texts.len() && kinds.len() == texts.len(),
            "the tokens, scores and types differ in number"
        );
        let pieces = texts.into_iter().zip(scores).zip(kinds).map(|((text, score), kind)| {
            let kind = if TURN_ENDS.contains(&text) { Kind::Control } else { Kind::from_number(kind as i32)? };
            Ok(Piece { text: text.into(), score: score as f32, kind })
        });
        pieces.collect()
    }
}

fn integer(value: &MetadataValue) -> Option<i64> {
    value.as_i64().or_else(|| value.as_u64()?.try_into().ok())
}

/// The pattern of a `pre` name, and whether it ignores merges and adds BOS by default.
fn pre_tokenizer(name: &str) -> Result<(Recipe, bool)> {
    Ok(match name {
        "gpt-2" | "phi-2" | "mpt" | "olmo" | "jais" | "roberta-bpe" | "gigachat" => (GPT2, false),
        "llama3" | "llama-v3" | "llama-bpe" | "falcon3" | "falcon-h1" | "pixtral" | "lfm2" => (LLAMA3, true),
        "dbrx" | "smaug-bpe" => (LLAMA3, false),
        "qwen2" | "deepseek-r1-qwen" | "stablelm2" | "megrez" => (QWEN2, false),
        "qwen35" => (QWEN35, false),
        "starcoder" | "refact" | "command-r" | "smollm" | "codeshell" | "exaone" => (SINGLE_DIGITS, false),
        "gpt-4o" | "llama4" => (O200K, false),
        "tekken" => (TEKKEN, true),
        _ => bail!("the pre-tokenizer {} (`{PREFIX}pre`) is not supported", quoted(name)),
    })
}

/// A model, its default BOS, EOS, unknown and padding ids, and whether it adds BOS and EOS by default.
type Family = (Definition, [Option<i64>; 4], [bool; 2]);

fn spm(header: &Header, pieces: &[Piece]) -> Result<Family> {
    let (mut definition, byte_ids) = pieces::define(pieces, true)?;
    definition.model = pieces::bpe(pieces, byte_ids, Vec::new());
    if header.switch("add_space_prefix", true)? {
        definition.spaces |= spaces::ALWAYS_PREFIX;
        definition.style |= style::STRIP_MARKER;
    }
    Ok((definition, [Some(1), Some(2), Some(0), None], [true, false]))
}

fn unigram(header: &Header, pieces: &[Piece]) -> Result<Family> {
    for key in ["add_space_prefix", "remove_extra_whitespaces"] {
        ensure!(header.switch(key, false)?, "a `t5` tokenizer without `{PREFIX}{key}` is not supported");
    }
    let (mut definition, _) = pieces::define(pieces, true)?;
    definition.model = pieces::unigram(pieces, Vec::new(), true, |_| 0.0);
    definition.spaces |= spaces::ALWAYS_PREFIX | spaces::STATEFUL;
    definition.style |= style::STRIP_MARKER;
    let charsmap = header.list("precompiled_charsmap", |byte| integer(byte).map(|byte| byte as u8))?;
    sentencepiece::normalize(&mut definition, &charsmap.unwrap_or_default(), pieces)?;
    Ok((definition, [None, Some(1), Some(2), Some(0)], [false, true]))
}

fn byte_level(header: &Header, pieces: &[Piece]) -> Result<Family> {
    let (recipe, is_like_llama3) = pre_tokenizer(header.get("pre", MetadataValue::as_str)?.unwrap_or("default"))?;
    let names = tokens::from_entries(pieces.iter().map(|piece| piece.text.clone()).zip(0..))?;
    let ids = Ids::new(&names)?;
    let Some(merges) = header.list("merges", MetadataValue::as_str)? else { bail!("the file has no `{PREFIX}merges`") };
    let merges = Merges::Listed(merges.into_iter().map(|line| ids.merge_line(line)).collect::<Result<_>>()?);
    let tokens = pieces.iter().map(|Piece { text, kind, .. }| match (kind, tokens::byte_level(text)) {
        (Kind::Control | Kind::Unknown, _) => Token::special(text.as_str()),
        (Kind::Normal, Some(bytes)) => Token::ordinary(bytes),
        (Kind::Unused, _) => Token::default(),
        _ => Token::keyless(text.as_str()),
    });
    let model = Bpe {
        units: Units::Bytes(recipe.pattern(unicode_15)),
        merges,
        ignore_merges: is_like_llama3,
        unused: Vec::new(),
    };
    let definition =
        Definition { tokens: tokens.map(Some).collect(), model: Model::Bpe(model), ..Definition::default() };
    Ok((definition, [Some(11), Some(11), None, None], [is_like_llama3, false]))
}

fn word_piece(header: &Header, pieces: &[Piece]) -> Result<Family> {
    let lowercases = header.switch("normalizer.lowercase", true)?;
    let step = Step::LlamaCpp { strips_accents: header.switch("normalizer.strip_accents", lowercases)?, lowercases };
    let alone = [classes::ascii_punctuation(), unicode_15(r"\p{P}"), CHINESE.into()].concat();
    let tokens = pieces.iter().map(|Piece { text, kind, .. }| match (kind, text.strip_prefix(MARKER)) {
        (Kind::Control | Kind::Unknown, _) => vocab_txt::special(text),
        (_, Some(word)) => vocab_txt::token(word, "##", false),
        (_, None) => vocab_txt::token(&format!("##{text}"), "##", false),
    });
    let definition = Definition {
        tokens: tokens.map(Some).collect(),
        model: Model::WordPiece { classes: classes::word_splitter(true, false, alone), max_chars: u32::MAX },
        chars: Normalizer::Steps(vec![step]).rules(),
        ..Definition::default()
    };
    Ok((definition, [Some(101), Some(102), Some(100), Some(0)], [true, true]))
}

pub fn read(file: File) -> Result<Definition> {
    let damaged = |error| Error::new(format!("the GGUF header is cut short, damaged or over 256 MB ({error})"));
    let mut reader = BufReader::new(file);
    let count = GGUFHeader::read_from(&mut reader).map_err(damaged)?.metadata_kv_count;
    let header = Header(Metadata::read_from_with_limit(&mut reader, count, MAX_DATA_BYTES as usize).map_err(damaged)?);
    let keys = header.0.iter().filter_map(|(key, _)| key.strip_prefix(PREFIX));
    if let Some(key) = keys.filter(|key| !key.ends_with("_token_id") && !KNOWN_KEYS.contains(key)).min() {
        bail!("the key `{PREFIX}{key}` is not supported");
    }
    let Some(model) = header.get("model", MetadataValue::as_str)? else {
        bail!("the file has no tokenizer (`{PREFIX}model`)")
    };
    let read_family = match model {
        "llama" => spm,
        "t5" => unigram,
        "gpt2" => byte_level,
        "bert" => word_piece,
        _ => bail!("the tokenizer model {} is not supported", quoted(model)),
    };
    let pieces = header.pieces()?;
    let (mut definition, mut ids, adds) = read_family(&header, &pieces)?;
    let is_bert = model == "bert";
    for (id, role) in ids.iter_mut().zip(["bos", if is_bert { "seperator" } else { "eos" }, "unknown", "padding"]) {
        *id = header.get(&format!("{role}_token_id"), integer)?.or(*id);
    }
    let unknown;
    [definition.bos, definition.eos, unknown, definition.pad] =
        ids.map(|id| u32::try_from(id?).ok().filter(|&id| (id as usize) < pieces.len()));
    definition.unknown = unknown.filter(|_| model != "gpt2");
    ensure!(definition.unknown.is_some() || !is_bert && model != "t5", "the vocabulary has no unknown token");
    for (key, default, flag, id) in [
        ("add_bos_token", adds[0], info::ADDS_OPENING, definition.bos),
        ("add_eos_token", adds[1], info::ADDS_CLOSING, definition.eos),
    ] {
        // BERT always has both.
        definition.flags |= if id.is_some() && (is_bert || header.switch(key, default)?) { flag } else { 0 };
    }
    if let (true, Some(first), Some(last)) = (is_bert, definition.bos, definition.eos) {
        vocab_txt::bert_template(&mut definition, first, last);
    }
    definition.style |= style::SKIPS_SPECIALS;

    let name = header.0.get_string("general.name").unwrap_or_default().to_lowercase();
    let is_phi3 = name.contains("phi-3") || name.contains("phi3");
    for (id, piece) in
        (0..).zip(&pieces).filter(|(_, piece)| matches!(piece.kind, Kind::Control | Kind::Unknown | Kind::UserDefined))
    {
        let strips = is_phi3 && !matches!(piece.text.as_str(), "<unk>" | "<s>" | "<|endoftext|>");
        let flags = if piece.kind == Kind::UserDefined { 0 } else { added::SPECIAL }
            | if strips { added::STRIP_RIGHT } else { 0 };
        definition.added.push(AddedToken { id, text: piece.text.clone().into(), flags, normalized: false });
    }
    Ok(definition)
}

//! Writes the Rust module that firmware includes. Tokens appear only as escaped string literals.

use std::fmt::Write;
use std::prelude::v1::*;

use crate::build::compile::{self, Summary, Tables};
use crate::build::definition::{Definition, Model};
use crate::build::error::{Result, bail, ensure};
use crate::format::flags::shape;
use crate::format::kind;

/// The files of a module, by their endings.
pub type Files = Vec<(&'static str, Vec<u8>)>;

/// The types in `flashtok::family`, by kind.
pub const FAMILIES: [&str; 8] =
    ["Words", "NormalizedWords", "ByteBpe", "SmallByteBpe", "CharBpe", "SmallCharBpe", "WordPiece", "Unigram"];

fn constants(summary: &Summary) -> String {
    let Summary { size, fingerprint, scratch_words, .. } = summary;
    let id_type = if *size <= 1 << 16 { "u16" } else { "u32" };
    let mut source = format!(
        "/// The narrowest type that holds every id.\npub type Id = {id_type};\n\
         /// One more than the largest id.\npub const SIZE: usize = {size};\n\
         /// Identifies the vocabulary, as `Ftk::fingerprint` does.\npub const FINGERPRINT: u64 = {fingerprint:#018x};\n\
         /// The 32-bit words of scratch space in each encoder.\npub const SCRATCH_WORDS: usize = {scratch_words};\n\
         /// The text and id of each special token.\npub const SPECIALS: &[(&str, Id)] = &{:?};\n",
        summary.specials
    );
    for (name, id) in &summary.named_ids {
        writeln!(source, "/// The id of a special token.\npub const {name}: Id = {id};").expect("writing to a String");
    }
    source
}

fn bytes(constant: &str, name: &str, ending: &str, len: usize) -> String {
    format!("static {constant}: [u8; {len}] = *include_bytes!(concat!(env!(\"OUT_DIR\"), \"/{name}.{ending}\"));\n")
}

fn tokenizer(family: &str, stages: u32, arguments: &str) -> String {
    format!(
        "/// Names this module in the type of its tokenizer.\npub struct Module;\n\
         impl flashtok::family::Module for Module {{\n    \
         type Family = flashtok::family::{family}<'static, {stages}>;\n    \
         #[inline(always)]\n    \
         fn parts() -> &'static flashtok::family::Parts<'static, Family> {{\n        TOKENIZER.parts()\n    }}\n}}\n\
         /// The family of its tokenizer and encoders.\npub type Family = flashtok::family::Embedded<Module>;\n\
         /// What `TOKENIZER.encoder()` gives.\n\
         pub type Encoder = flashtok::Encoder<'static, 'static, Family, [u32; SCRATCH_WORDS]>;\n\
         /// Turns text into ids.\n\
         pub static TOKENIZER: flashtok::Tokenizer<'static, Family, SCRATCH_WORDS> =\n    \
         flashtok::family::{family}::embedded({arguments});\n"
    )
}

fn detokenizer(call: &str) -> String {
    format!(
        "/// Turns ids into text.\npub static DETOKENIZER: flashtok::Detokenizer<'static> = flashtok::Detokenizer::{call};\n"
    )
}

pub fn packed(tables: Tables, name: &str) -> Files {
    let mut source = constants(&tables.summary) + &bytes("ENCODING", name, "encoding", tables.encoding.len());
    source += &tokenizer(FAMILIES[tables.summary.kind as usize], tables.summary.stages, "&ENCODING");
    if !tables.decoding.is_empty() {
        source += &bytes("DECODING", name, "decoding", tables.decoding.len());
        source += &detokenizer("embedded(&ENCODING, &DECODING)");
    }
    vec![("encoding", tables.encoding), ("decoding", tables.decoding), ("rs", source.into())]
}

pub fn phf(definition: &Definition, name: &str) -> Result<Files> {
    let is_trained = matches!(definition.model, Model::Words { .. }) && definition.style == 0;
    ensure!(is_trained, "only a vocabulary from `WordTrainer` can be a `phf` set");
    let kind = compile::words_kind(definition)?;
    let (rules, summary) = compile::rules(definition, kind, &[])?;
    let mut set = phf_codegen::OrderedSet::new();
    set.phf_path("flashtok::phf");
    for (id, token) in definition.tokens.iter().enumerate() {
        let token = token.as_ref().filter(|token| token.key.as_ref().is_none_or(|key| *key == token.text));
        let Some(text) = token.and_then(|token| str::from_utf8(&token.text).ok()) else {
            bail!("a `phf` set needs a token for id {id} that lowercasing does not change");
        };
        set.entry(text);
    }
    let special_ids: Vec<u32> = summary.specials.iter().map(|&(_, id)| id).collect();
    let longest = definition.longest_key(|_| true);
    let spaced = definition.tokens().any(|(_, token)| token.shape & shape::SPACED != 0);
    let family = if kind == kind::WORDS { "PhfWords" } else { "NormalizedPhfWords" };
    let source = [
        constants(&summary),
        format!(
            "/// The tokens, in the order of their ids.\npub static TOKENS: flashtok::phf::OrderedSet<&str> = {};\n",
            set.build()
        ),
        bytes("ENCODING", name, "encoding", rules.bytes.len()),
        tokenizer(family, summary.stages, &format!("&ENCODING, &TOKENS, &{special_ids:?}, {longest}")),
        detokenizer(&format!("from_phf(&TOKENS, &{special_ids:?}, {spaced})")),
    ];
    Ok(vec![("encoding", rules.bytes), ("rs", source.concat().into())])
}

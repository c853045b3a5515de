//! Hugging Face's `tokenizer.json`, in format versions 1.0 and 2.0.

mod decoder;
mod model;
mod normalizer;
mod pre_tokenizer;
mod template;

use std::prelude::v1::*;

use serde::Deserialize;
use serde_json::value::RawValue;

use self::normalizer::Normalized;
use super::config::{AddedEntry, Config};
use super::json;
use super::tokens::{self, Ids, Names};
use crate::build::definition::{Definition, Token};
use crate::build::error::{Result, bail, ensure, quoted};
use crate::format::MARKER;
use crate::format::flags::{shape, spaces, style};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File<'j> {
    version: Option<String>,
    added_tokens: Option<Vec<AddedEntry>>,
    role_to_token: Option<std::collections::BTreeMap<String, String>>,
    #[serde(borrow)]
    model: &'j RawValue,
    normalizer: Option<&'j RawValue>,
    piece_normalizer: Option<&'j RawValue>,
    pre_tokenizer: Option<&'j RawValue>,
    post_processor: Option<&'j RawValue>,
    decoder: Option<&'j RawValue>,
    truncation: Option<template::Truncation>,
    padding: Option<template::Padding>,
}

/// What a `Replace` or `Split` step looks for.
#[derive(Deserialize)]
enum Sought {
    String(String),
    Regex(Regex),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Regex {
    Bare(String),
    WithSyntax { pattern: String, syntax: String },
}

impl Sought {
    /// The regular expression, if it is one, and whether it is in Oniguruma's syntax.
    fn regex(&self) -> Option<(&str, bool)> {
        match self {
            Self::String(_) => None,
            Self::Regex(Regex::Bare(pattern)) => Some((pattern, true)),
            Self::Regex(Regex::WithSyntax { pattern, syntax }) => Some((pattern, syntax == "oniguruma")),
        }
    }

    fn text(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    fn quoted(&self) -> String {
        quoted(self.text().or(self.regex().map(|(pattern, _)| pattern)).unwrap_or_default())
    }
}

fn is_marker(text: &str) -> bool {
    text.parse() == Ok(MARKER)
}

fn stage<'j, T: Deserialize<'j>>(raw: Option<&'j RawValue>, name: &str) -> Result<Option<T>> {
    raw.map(|raw| json::parse(raw.get(), name)).transpose()
}

/// Tells a `tokenizer.json` from a map of tokens to ids, which may have a token named `model`.
pub fn has_model(text: &str) -> Result<bool> {
    #[derive(Deserialize)]
    struct Outline<'j> {
        #[serde(borrow)]
        model: Option<&'j RawValue>,
    }
    Ok(json::parse::<Outline<'_>>(text, "tokenizer file")?.model.is_some_and(|model| model.get().starts_with('{')))
}

/// Gives added tokens the ids that tokenizers gives them, which goes by order and not by their `id`.
fn number_added(entries: Vec<AddedEntry>, model_ids: &Ids<'_>, names: &mut Names) -> Result<Vec<AddedEntry>> {
    let mut added: Vec<AddedEntry> = Vec::new();
    let mut places = rustc_hash::FxHashMap::default();
    let mut next_id = names.iter().flatten().count() as u32;
    for mut entry in entries.into_iter().filter(|entry| !entry.content.is_empty()) {
        let place = *places.entry(entry.content.clone()).or_insert(added.len());
        if let Some(earlier) = added.get_mut(place) {
            entry.id = earlier.id;
            *earlier = entry;
            continue;
        }
        entry.id = model_ids.get(&entry.content).unwrap_or(next_id);
        if model_ids.get(&entry.content).is_none() {
            tokens::place(names, next_id, entry.content.clone(), &entry.content)?;
            next_id += 1;
        }
        added.push(entry);
    }
    Ok(added)
}

/// What an added token is found as, and the name that it is decoded from.
fn added_text(entry: &mut AddedEntry, normalized: &Normalized, flags: u32) -> Result<(Vec<u8>, String)> {
    if !entry.normalized {
        return Ok((entry.content.clone().into(), entry.content.clone()));
    }
    let Some(name) = normalized.apply(&entry.content) else {
        bail!(
            "the added token {} is not supported: it is `normalized`, and the normalizer changes it",
            quoted(&entry.content)
        );
    };
    if flags & spaces::MARKER_IS_SPACE == 0 {
        return Ok((name.clone().into(), name));
    }
    // By the time such a token is sought, markers and spaces can no longer be told apart.
    let has_markers = normalized.marks_spaces
        || normalized.makes_markers
        || normalized.apply(&MARKER.to_string()).is_some_and(|text| is_marker(&text));
    let is_unclear = (entry.lstrip || entry.rstrip) && has_markers
        || !normalized.marks_spaces && name.contains(|char: char| char == MARKER || char.is_whitespace());
    ensure!(
        !is_unclear,
        "the added token {} is not supported: it is `normalized`, and has or strips spaces that become markers",
        quoted(&entry.content)
    );
    // White space before it would end a text, and so be dropped.
    entry.lstrip |= flags & spaces::ANY_IS_SPACE != 0;
    Ok((name.replace(MARKER, " ").into(), name))
}

pub fn read(text: &str, config: &Config) -> Result<Definition> {
    let file: File<'_> = json::parse(text, "tokenizer.json")?;
    let version = file.version.as_deref().unwrap_or("1.0");
    ensure!(matches!(version, "1.0" | "2.0"), "tokenizer.json version {} is not supported", quoted(version));
    let normalized = normalizer::read(stage(file.normalizer, "normalizer")?)?;
    let (model, model_names) = model::parse(file.model)?;
    let (first, rest) =
        (stage(file.piece_normalizer, "piece normalizer")?, stage(file.pre_tokenizer, "pre-tokenizer")?);
    let split = pre_tokenizer::read(first, rest, &normalized, model.is_byte_level())?;
    let decoder = decoder::read(stage(file.decoder, "decoder")?, split.is_byte_level)?;

    let mut definition = Definition {
        chars: normalized.chars.rules(),
        spaces: normalized.spaces | split.spaces,
        style: decoder.style | style::SKIPS_SPECIALS,
        prefix: decoder.prefix().into(),
        ..Definition::default()
    };
    let model_ids = Ids::new(&model_names)?;
    let token = |name: &str| Token { key: model.key(name, &split), ..decoder.token(name) };
    definition.tokens = model_names.iter().map(|name| name.as_deref().map(token)).collect();
    let mut names = model_names.clone();
    let added = number_added(file.added_tokens.unwrap_or_default(), &model_ids, &mut names)?;
    definition.tokens.resize(names.len(), None);
    for mut entry in added {
        let (text, name) = added_text(&mut entry, &normalized, definition.spaces)?;
        let place = &mut definition.tokens[entry.id as usize];
        let mut token = match place.take() {
            Some(token) if split.is_byte_level => token,
            None if split.is_byte_level => Token::keyless(name),
            known => Token { key: known.and_then(|token| token.key), ..decoder.token(&name) },
        };
        if entry.special {
            // Text stays text: the model must not find a special token by its spelling.
            (token.key, token.shape) = (None, token.shape | shape::SPECIAL);
        }
        *place = Some(token);
        entry.add_to(&mut definition, text);
    }
    model.define(split, &model_ids, &mut definition)?;

    let ids = Ids::new(&names)?;
    let role = |role: &str| ids.get(file.role_to_token.as_ref()?.get(role)?);
    [definition.bos, definition.eos, definition.pad] = ["bos_token", "eos_token", "pad_token"].map(role);
    template::read(stage(file.post_processor, "post-processor")?, &mut definition)?;
    template::read_lengths(file.truncation, file.padding, &mut definition)?;
    config.name_roles(&mut definition, &ids);
    Ok(definition)
}

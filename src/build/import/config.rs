//! What transformers keeps beside a vocabulary: `tokenizer_config.json`, `special_tokens_map.json`
//! and `added_tokens.json`.

use std::collections::BTreeMap;
use std::prelude::v1::*;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::tokens::{self, Ids, Names};
use super::{Sources, json};
use crate::build::definition::{AddedToken, Definition, Token};
use crate::build::error::{Result, bail, ensure, quoted};
use crate::build::unicode::classes;
use crate::format::flags::{added, info};

/// A later file overrides an earlier one.
pub const FILES: [&str; 3] = ["added_tokens.json", "special_tokens_map.json", "tokenizer_config.json"];

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AddedEntry {
    pub id: u32,
    pub content: String,
    pub single_word: bool,
    pub lstrip: bool,
    pub rstrip: bool,
    pub normalized: bool,
    pub special: bool,
    /// Marks the tokens of chat templates, and changes no ids.
    control: bool,
    #[serde(rename = "__type")]
    class: Option<String>,
}

impl AddedEntry {
    pub fn special(content: &str, id: u32) -> Self {
        Self { id, content: content.into(), special: true, ..Self::default() }
    }

    /// Adds it to `definition`, to be found as `text`.
    pub fn add_to(&self, definition: &mut Definition, text: Vec<u8>) {
        let flags = [
            (self.special, added::SPECIAL),
            (self.lstrip, added::STRIP_LEFT),
            (self.rstrip, added::STRIP_RIGHT),
            (self.single_word, added::SINGLE_WORD),
        ];
        let flags = flags.iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag).sum();
        definition.added.push(AddedToken { id: self.id, text, flags, normalized: self.normalized });
        if self.single_word && definition.word_chars.is_empty() {
            definition.word_chars = classes::valued(classes::word_chars(), 1).collect();
        }
    }
}

#[derive(Default)]
pub struct Config {
    settings: Map<String, Value>,
    added: BTreeMap<u32, AddedEntry>,
}

/// The usual names of each role, for files that do not say.
const BOS: [&str; 5] = ["<s>", "<|begin_of_text|>", "<bos>", "[CLS]", "<|endoftext|>"];
const EOS: [&str; 5] = ["</s>", "<|end_of_text|>", "<eos>", "[SEP]", "<|endoftext|>"];
const PAD: [&str; 2] = ["<pad>", "[PAD]"];

impl Config {
    pub fn read(sources: &mut Sources) -> Result<Self> {
        let mut config = Self::default();
        let [added_file, settings_files @ ..] = FILES;
        let listed = sources.beside(added_file, |text| json::parse::<json::Entries<u32>>(text, "added tokens"))?;
        for (content, id) in listed.map_or(Vec::new(), |entries| entries.0) {
            config.added.insert(id, AddedEntry { id, content, normalized: true, ..AddedEntry::default() });
        }
        for name in settings_files {
            sources.beside(name, |text| {
                let mut settings: Map<String, Value> = json::parse(text, "settings")?;
                if let Some(entries) = settings.remove("added_tokens_decoder") {
                    let entries: BTreeMap<u32, AddedEntry> = json::parse(&entries.to_string(), "added token")?;
                    config.added.extend(entries.into_iter().map(|(id, entry)| (id, AddedEntry { id, ..entry })));
                }
                config.settings.extend(settings.into_iter().filter(|(_, value)| !value.is_null()));
                Ok(())
            })?;
        }
        Ok(config)
    }

    pub fn switch(&self, key: &str) -> Result<Option<bool>> {
        match self.settings.get(key) {
            Some(value) if !value.is_boolean() => bail!("`{key}` in tokenizer_config.json is not true or false"),
            value => Ok(value.and_then(Value::as_bool)),
        }
    }

    /// A token is a string, or an object with its flags.
    fn text_of(value: &Value) -> Option<&str> {
        value.get("content").unwrap_or(value).as_str()
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        Self::text_of(self.settings.get(key)?)
    }

    pub fn is_set(&self, key: &str) -> bool {
        self.settings.get(key).is_some_and(|value| value.as_array().is_none_or(|list| !list.is_empty()))
    }

    /// The tokenizer's class without `Tokenizer` or `TokenizerFast`.
    pub fn class(&self) -> Option<&str> {
        self.text("tokenizer_class").map(|class| class.trim_end_matches("Fast").trim_end_matches("Tokenizer"))
    }

    pub fn name_roles(&self, definition: &mut Definition, ids: &Ids<'_>) {
        let role =
            |key: &str, usual: &[&str]| self.text(key).and_then(|name| ids.get(name)).or_else(|| ids.any_of(usual));
        definition.bos = definition.bos.or(role("bos_token", &BOS));
        definition.eos = definition.eos.or(role("eos_token", &EOS));
        definition.pad = definition.pad.or(role("pad_token", &PAD));
    }

    /// Adds the added tokens to `names`, and returns them with the special ones: those that the
    /// settings name, and `usual`.
    pub fn added_tokens(&self, names: &mut Names, usual: &[&str]) -> Result<Vec<AddedEntry>> {
        for entry in self.added.values() {
            if names.get(entry.id as usize).and_then(Option::as_deref) != Some(&entry.content) {
                tokens::place(names, entry.id, entry.content.clone(), &entry.content)?;
            }
        }
        let (ids, mut added) = (Ids::new(names)?, self.added.clone());
        let roles = ["bos_token", "eos_token", "unk_token", "pad_token", "cls_token", "sep_token", "mask_token"];
        let more = self.settings.get("additional_special_tokens").and_then(Value::as_array).into_iter().flatten();
        let named = roles.iter().filter_map(|key| self.settings.get(*key)).chain(more);
        for value in usual.iter().map(|&name| Value::from(name)).chain(named.cloned()) {
            if let Some((name, id)) = Self::text_of(&value).and_then(|name| Some((name, ids.get(name)?))) {
                let entry = added.entry(id).or_insert_with(|| AddedEntry::special(name, id));
                entry.special = true;
                entry.lstrip |= value.get("lstrip") == Some(&Value::Bool(true));
                entry.rstrip |= value.get("rstrip") == Some(&Value::Bool(true));
            }
        }
        Ok(added.into_values().collect())
    }

    /// Applies `add_bos_token` and `add_eos_token`.
    pub fn switch_template(&self, definition: &mut Definition) -> Result<()> {
        for (key, flag, id) in [
            ("add_bos_token", info::ADDS_OPENING, definition.bos),
            ("add_eos_token", info::ADDS_CLOSING, definition.eos),
        ] {
            if self.switch(key)? == Some(true) {
                ensure!(id.is_some(), "tokenizer_config.json sets `{key}`, but the vocabulary has no such token");
                definition.flags |= flag;
            }
        }
        Ok(())
    }

    /// Adds what a folder's settings say to a SentencePiece model.
    pub fn extend_pieces(&self, definition: &mut Definition) -> Result<()> {
        match self.class() {
            None => {}
            Some("Llama" | "Gemma") if !self.is_set("add_bos_token") => definition.flags |= info::ADDS_OPENING,
            Some("Llama" | "Gemma") => {}
            Some("T5") => definition.flags |= info::ADDS_CLOSING,
            Some(class) => bail!(
                "the tokenizer class {} may renumber this model's ids; use its tokenizer.json, or name the .model file itself",
                quoted(class)
            ),
        }
        let size = definition.tokens.len() as u32;
        for entry in self.added.values().filter(|entry| entry.id >= size) {
            let text = entry.content.as_str();
            let token = if entry.special { Token::special(text) } else { Token::keyless(text) };
            tokens::place(&mut definition.tokens, entry.id, token, text)?;
            AddedEntry { normalized: false, ..entry.clone() }.add_to(definition, text.into());
        }
        self.switch_template(definition)
    }
}

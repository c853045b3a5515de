//! Writes a trained BPE vocabulary as a `tokenizer.json`, in the form that old and new releases load.

use std::prelude::v1::*;

use serde_json::{Map, Value, json};

use crate::build::definition::{Bpe, Definition, Merges, Model, Units};
use crate::build::error::{Error, Result, bail, ensure};
use crate::build::patterns::{GPT2, byte_char};
use crate::format::flags::{added, mode};

pub fn trained_bpe(definition: &Definition) -> Result<String> {
    const REFUSAL: &str = "only a vocabulary from BPE training can be written as a tokenizer.json";
    let Model::Bpe(Bpe { units: Units::Bytes(pattern), merges: Merges::Listed(merges), ignore_merges: false, .. }) =
        &definition.model
    else {
        bail!("{REFUSAL}");
    };
    let is_plain = definition.chars.mode == mode::UNCHANGED && definition.spaces == 0 && definition.single.is_empty();
    let has_plain_tokens =
        definition.added.iter().all(|token| token.flags == added::SPECIAL) && definition.unknown.is_none();
    ensure!(pattern.flags == GPT2.flags && is_plain && has_plain_tokens, "{REFUSAL}");
    let mut names = vec![String::new(); definition.tokens.len()];
    for (id, token) in definition.tokens() {
        names[id as usize] = match &token.key {
            Some(key) => key.iter().map(|&byte| byte_char(byte)).collect(),
            None => String::from_utf8_lossy(&token.text).into_owned(),
        };
    }
    let name = |id: u32| &names[id as usize];
    let vocab: Map<String, Value> = definition.tokens().map(|(id, _)| (name(id).clone(), id.into())).collect();
    let added = definition.added.iter().map(|token| {
        json!({
            "id": token.id, "content": name(token.id), "special": true,
            "single_word": false, "lstrip": false, "rstrip": false, "normalized": false,
        })
    });
    let merges: Vec<String> =
        merges.iter().map(|&[left, right, _]| format!("{} {}", name(left), name(right))).collect();
    let byte_level = json!({"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": false, "use_regex": true});
    let file = json!({
        "version": "1.0", "truncation": null, "padding": null, "normalizer": null,
        "added_tokens": added.collect::<Vec<_>>(),
        "pre_tokenizer": byte_level, "post_processor": byte_level, "decoder": byte_level,
        "model": {
            "type": "BPE", "dropout": null, "unk_token": null, "continuing_subword_prefix": null,
            "end_of_word_suffix": null, "fuse_unk": false, "byte_fallback": false, "vocab": vocab, "merges": merges,
        },
    });
    serde_json::to_string_pretty(&file).map(|text| text + "\n").map_err(Error::new)
}

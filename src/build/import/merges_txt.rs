//! Byte-level BPE as `merges.txt` and `vocab.json`.

use std::prelude::v1::*;

use super::config::Config;
use super::tokens::{self, Ids, Names};
use super::{Sources, regexes, vocab_txt};
use crate::build::definition::{Bpe, Definition, Merges, Model, Token, Units};
use crate::build::error::{Result, bail, ensure, quoted};
use crate::build::patterns::{GPT2, QWEN2, unicode_16};
use crate::build::unicode::{Normalizer, Step};
use crate::format::flags::{spaces, style};

pub fn parse(text: &str) -> Result<String> {
    ensure!(!text.trim().is_empty(), "the file is empty");
    Ok(text.into())
}

/// Whether GPT-2's pattern never leaves these bytes in one piece.
fn crosses_gpt2_cut(token: &[u8]) -> bool {
    token.windows(2).any(|pair| {
        pair[0].is_ascii_punctuation() && pair[0] != b'\'' && (pair[1].is_ascii_alphabetic() || pair[1] == b'\n')
    })
}

pub fn read(mut names: Names, merges: &str, sources: &mut Sources) -> Result<Definition> {
    let config = Config::read(sources)?;
    let in_model = names.len();
    let lines = merges.lines().map(str::trim_end).filter(|line| !line.is_empty() && !line.starts_with("#version"));
    tokens::check_merge_count(lines.clone().count())?;
    let ids = Ids::new(&names)?;
    let merges = lines.map(|line| ids.merge_line(line)).collect::<Result<Vec<_>>>()?;
    let mut is_made = vec![false; in_model];
    merges.iter().for_each(|&[_, _, id]| is_made[id as usize] = true);

    // No merge makes a special token. If many others have none either, merges are missing.
    let unmade = names
        .iter()
        .zip(&is_made)
        .filter_map(|(name, &is_made)| name.clone().filter(|name| !is_made && name.chars().count() > 1));
    let (usual, mut others): (Vec<String>, Vec<String>) =
        unmade.partition(|name| name.starts_with(['<', '[']) && name.ends_with(['>', ']']));
    let added = config.added_tokens(&mut names, &usual.iter().map(String::as_str).collect::<Vec<_>>())?;
    others.retain(|name| !name.starts_with("madeupword") && added.iter().all(|entry| entry.content != *name));
    if let Some(name) = others.first() {
        bail!("no merge makes the token {}: merges.txt is cut short, or belongs to another vocab.json", quoted(name));
    }

    let token = |name: &str| tokens::byte_level(name).map_or(Token::keyless(name), Token::ordinary);
    let mut definition = Definition {
        tokens: names.iter().map(|name| name.as_deref().map(token)).collect(),
        style: style::SKIPS_SPECIALS,
        ..Definition::default()
    };
    let class = config.class();
    let has_roberta_template = matches!(class, Some("Roberta" | "Bart" | "Longformer"));
    let recipe = match (sources.choices.pattern.take(), class) {
        (Some(pattern), _) => regexes::chosen(&pattern)?,
        (None, Some("Qwen2")) => QWEN2,
        (None, Some(class)) if !has_roberta_template && !matches!(class, "GPT2" | "CodeGen") => {
            bail!(
                "the tokenizer class {} is not supported with merges.txt; use the model's tokenizer.json",
                quoted(class)
            );
        }
        (None, _) => {
            match definition.keys().find(|&(id, key)| is_made.get(id as usize) == Some(&true) && crosses_gpt2_cut(key))
            {
                Some((_, key)) => bail!(
                    "the token {} shows that the split pattern is not GPT-2's; use the model's tokenizer.json, or give the option \
                 `pattern` (--pattern): one of {}",
                    quoted(key),
                    regexes::names()
                ),
                None => GPT2,
            }
        }
    };
    if class == Some("Qwen2") {
        definition.chars = Normalizer::Steps(vec![Step::Compose { compatibly: false }]).rules();
    }
    if config.switch("add_prefix_space")? == Some(true) {
        definition.spaces = spaces::PREFIX_FIRST | spaces::PREFIX_LATER;
    }
    for entry in &added {
        let text = entry.content.as_str();
        if entry.special || entry.id as usize >= in_model {
            let token = if entry.special { Token::special(text) } else { Token::keyless(text) };
            definition.tokens[entry.id as usize] = Some(token);
        }
        entry.add_to(&mut definition, text.into());
    }
    config.name_roles(&mut definition, &Ids::new(&names)?);
    if let (true, Some(first), Some(last)) = (has_roberta_template, definition.bos, definition.eos) {
        vocab_txt::roberta_template(&mut definition, first, last);
    }
    config.switch_template(&mut definition)?;
    let units = Units::Bytes(recipe.pattern(unicode_16));
    definition.model =
        Model::Bpe(Bpe { units, merges: Merges::Listed(merges), ignore_merges: false, unused: Vec::new() });
    Ok(definition)
}

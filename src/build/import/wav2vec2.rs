//! wav2vec2's `vocab.json`: one id a character, decoded as CTC output.

use std::prelude::v1::*;

use super::config::{AddedEntry, Config};
use super::tokens::{Ids, Names};
use crate::build::definition::{Definition, Model, Token};
use crate::build::error::{Result, ensure, quoted};
use crate::build::train::lowercase::lowercase;
use crate::build::train::words::every_char;
use crate::build::unicode::{Normalizer, Step};
use crate::format::flags::style;

pub fn read(mut names: Names, config: &Config) -> Result<Definition> {
    let added = config.added_tokens(&mut names, &["<pad>", "<s>", "</s>", "<unk>", "[PAD]", "[UNK]"])?;
    let ids = Ids::new(&names)?;
    let delimiter = config.text("word_delimiter_token").unwrap_or("|");
    let is_char = |name: &String| name.chars().count() == 1 || added.iter().any(|entry| entry.content == *name);
    ensure!(
        ids.get(delimiter).is_some() && names.iter().flatten().all(is_char),
        "this map of tokens to ids is not wav2vec2's, and does not say how text is split: put its merges.txt beside it, or \
         read it as words with `flashtok train word --tokens` (`WordTrainer::from_tokens`)"
    );
    let class = config.class().unwrap_or("Wav2Vec2CTC");
    ensure!(
        class.ends_with("Wav2Vec2CTC") || class == "Wav2Vec2",
        "the tokenizer class {} is not supported",
        quoted(class)
    );

    // The option's name is about decoding: the vocabulary itself is in capitals.
    let folds_case = config.switch("do_lower_case")? == Some(true);
    let steps = [Step::Replace(' ', delimiter.into())].into_iter().chain(folds_case.then_some(Step::Uppercase));
    let mut definition = Definition {
        model: Model::Words { classes: every_char() },
        chars: Normalizer::Steps(steps.collect()).rules(),
        unknown: config.text("unk_token").and_then(|name| ids.get(name)).or(ids.any_of(&["<unk>", "[UNK]"])),
        style: style::COLLAPSE_REPEATS | style::TRIM,
        ..Definition::default()
    };
    config.name_roles(&mut definition, &ids);
    let pad = definition.pad;
    let token = |(id, name): (u32, &Option<String>)| {
        let name = name.as_deref()?;
        let text = match name {
            _ if Some(id) == pad => "",
            _ if name == delimiter => config.text("replace_word_delimiter_char").unwrap_or(" "),
            _ => name,
        };
        let text = if folds_case { lowercase(text) } else { text.into() };
        let is_special = name != delimiter && added.iter().any(|entry| entry.id == id && entry.special);
        Some(if is_special { Token::special(text) } else { Token { text: text.into(), ..Token::ordinary(name) } })
    };
    definition.tokens = (0..).zip(&names).map(token).collect();
    for entry in added.iter().filter(|entry| entry.content.chars().count() > 1) {
        // transformers gives every token of several characters the white space around it.
        let mut entry: AddedEntry = entry.clone();
        (entry.lstrip, entry.rstrip, entry.normalized) = (true, true, false);
        entry.add_to(&mut definition, entry.content.clone().into());
    }
    Ok(definition)
}

//! BERT's `vocab.txt`, and what all WordPiece files share.

use std::prelude::v1::*;

use super::Sources;
use super::config::Config;
use super::tokens::{Ids, Names};
use crate::build::definition::{Definition, Model, TemplateItem, Token};
use crate::build::error::{Result, bail, ensure, quoted};
use crate::build::unicode::{Normalizer, Step, classes};
use crate::format::flags::{info, shape, style};
use crate::format::{CONTINUATION, role};

/// What tokenizers' decoders tidy up in each token, in order.
pub fn clean_up(text: &str) -> String {
    let rules = [
        (" .", "."),
        (" ?", "?"),
        (" !", "!"),
        (" ,", ","),
        (" ' ", "'"),
        (" n't", "n't"),
        (" 'm", "'m"),
        (" do not", " don't"),
        (" 's", "'s"),
        (" 've", "'ve"),
        (" 're", "'re"),
    ];
    rules.iter().fold(text.into(), |text, (from, to)| if text.contains(from) { text.replace(from, to) } else { text })
}

pub fn key(name: &str, prefix: &str) -> Vec<u8> {
    match name.strip_prefix(prefix).filter(|rest| !rest.is_empty()) {
        Some(rest) => [&[CONTINUATION], rest.as_bytes()].concat(),
        None => name.into(),
    }
}

pub fn token(name: &str, prefix: &str, cleans_up: bool) -> Token {
    let tidy = |text: String| if cleans_up { clean_up(&text) } else { text };
    let (text, shape) = match name.strip_prefix(prefix) {
        Some(rest) => (tidy(rest.into()), shape::CONTINUES),
        None => {
            let text = tidy(format!(" {name}"));
            text.strip_prefix(' ').map(|word| (word.into(), shape::SPACED)).unwrap_or((text, 0))
        }
    };
    Token { key: Some(key(name, prefix)), text: text.into(), shape }
}

pub fn special(name: &str) -> Token {
    Token { shape: shape::SPECIAL | shape::SPACED, ..Token::special(name) }
}

pub fn bert_steps(cleans: bool, pads_chinese: bool, strips_accents: Option<bool>, lowercases: bool) -> Vec<Step> {
    let strips_accents = strips_accents.unwrap_or(lowercases);
    let steps = [
        (cleans, Step::Clean),
        (pads_chinese, Step::SpaceAroundChinese),
        (strips_accents, Step::Decompose { compatibly: false }),
        (strips_accents, Step::DropNonspacing),
        (lowercases, Step::Lowercase),
    ];
    steps.into_iter().filter(|(is_on, _)| *is_on).map(|(_, step)| step).collect()
}

/// `[CLS] A [SEP] B [SEP]`.
pub fn bert_template(definition: &mut Definition, first: u32, last: u32) {
    let closing = |type_id| TemplateItem { role: role::CLOSING, id: last, type_id };
    definition.single =
        vec![TemplateItem { role: role::OPENING, id: first, type_id: 0 }, TemplateItem::FIRST_TEXT, closing(0)];
    definition.pair = [&definition.single[..], &[TemplateItem::SECOND_TEXT, closing(1)]].concat();
    definition.flags |= info::ADDS_OPENING | info::ADDS_CLOSING;
}

/// `<s> A </s> </s> B </s>`, all of one type.
pub fn roberta_template(definition: &mut Definition, first: u32, last: u32) {
    bert_template(definition, first, last);
    definition.pair.insert(2, definition.pair[2]);
    definition.pair.iter_mut().for_each(|item| item.type_id = 0);
}

pub fn read(mut names: Names, sources: &mut Sources) -> Result<Definition> {
    // As in tokenizers, white space at the end of a line is not part of the token.
    for name in &mut names {
        *name = name.as_deref().map(str::trim_end).filter(|name| !name.is_empty()).map(String::from);
    }
    let config = Config::read(sources)?;
    let is_mpnet = config.class() == Some("MPNet");
    if let Some(class) = config.class().filter(|_| !is_mpnet) {
        let is_bert =
            ["Bert", "DistilBert", "Electra", "MobileBert", "SqueezeBert", "ConvBert", "LayoutLM"].contains(&class);
        ensure!(is_bert, "the tokenizer class {} is not supported", quoted(class));
    }
    ensure!(!config.is_set("never_split"), "`never_split` is not supported");
    ensure!(config.switch("do_basic_tokenize")? != Some(false), "`do_basic_tokenize = false` is not supported");
    let in_model = names.len() as u32;
    let added = config.added_tokens(&mut names, &["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"])?;
    let ids = Ids::new(&names)?;
    let role = |key: &str, usual: &str| {
        ids.need(config.text(key).unwrap_or(usual), "this is not a BERT vocab.txt, or it is cut short: its token")
    };
    let (unknown, first, last) =
        (role("unk_token", "[UNK]")?, role("cls_token", "[CLS]")?, role("sep_token", "[SEP]")?);

    // An uncased model has no use for capitals, so a vocabulary with all of them is cased.
    let has_capitals = ('A'..='Z').all(|letter| ids.get(&letter.to_string()).is_some());
    let Some(lowercases) =
        sources.choices.lowercase.take().or(config.switch("do_lower_case")?).or(has_capitals.then_some(false))
    else {
        bail!(
            "it is unclear whether the model is cased: put its tokenizer_config.json beside this file, or give the option \
             `lowercase` (--lowercase true|false)"
        );
    };
    let pads_chinese = config.switch("tokenize_chinese_chars")?.unwrap_or(true);
    let normalizer = Normalizer::Steps(bert_steps(true, pads_chinese, config.switch("strip_accents")?, lowercases));
    let mut definition = Definition {
        tokens: names.iter().map(|name| Some(token(name.as_ref()?, "##", true))).collect(),
        model: Model::WordPiece {
            classes: classes::word_splitter(true, false, classes::punctuation()),
            max_chars: 100,
        },
        chars: normalizer.rules(),
        unknown: Some(unknown),
        style: style::SKIPS_SPECIALS,
        prefix: "##".into(),
        ..Definition::default()
    };
    for entry in &added {
        let text =
            normalizer.apply(&entry.content).filter(|_| entry.normalized).unwrap_or_else(|| entry.content.clone());
        if entry.special || entry.id >= in_model {
            let token = if entry.special { special(&text) } else { Token { key: None, ..token(&text, "##", true) } };
            definition.tokens[entry.id as usize] = Some(token);
        }
        entry.add_to(&mut definition, text.into());
    }
    (definition.bos, definition.eos) = (Some(first), Some(last));
    config.name_roles(&mut definition, &ids);
    (if is_mpnet { roberta_template } else { bert_template })(&mut definition, first, last);
    Ok(definition)
}

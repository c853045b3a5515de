//! A file's post-processor, padding and truncation.

use std::collections::BTreeMap;
use std::prelude::v1::*;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::build::definition::{Definition, TemplateItem};
use crate::build::error::{Result, bail, ensure, quoted};
use crate::build::import::vocab_txt::{bert_template, roberta_template};
use crate::format::flags::info;
use crate::format::role;

/// The settings that are not named here change offsets, and no ids.
#[derive(Deserialize)]
#[serde(tag = "type")]
pub enum Stage {
    Sequence { processors: Vec<Stage> },
    ByteLevel {},
    BertProcessing { cls: (IgnoredAny, u32), sep: (IgnoredAny, u32) },
    RobertaProcessing { cls: (IgnoredAny, u32), sep: (IgnoredAny, u32) },
    TemplateProcessing { single: Vec<Piece>, pair: Vec<Piece>, special_tokens: Option<BTreeMap<String, Listed>> },
}

/// Version 1.0 has the first two fields, and 2.0 the others.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    #[serde(rename = "Sequence")]
    text: Option<Named>,
    #[serde(rename = "SpecialToken")]
    token: Option<Named>,
    seq: Option<String>,
    ids: Option<Vec<u32>>,
    type_id: Option<u8>,
}

#[derive(Deserialize)]
struct Named {
    id: String,
    type_id: Option<u8>,
}

#[derive(Deserialize)]
pub struct Listed {
    ids: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
enum Direction {
    Left,
    Right,
}

#[derive(Deserialize)]
enum Strategy {
    LongestFirst,
    OnlyFirst,
    OnlySecond,
}

#[derive(Deserialize)]
pub struct Truncation {
    max_length: u32,
    direction: Option<Direction>,
    strategy: Option<Strategy>,
}

#[derive(Deserialize)]
enum Length {
    BatchLongest,
    Fixed(u32),
}

#[derive(Deserialize)]
pub struct Padding {
    strategy: Length,
    direction: Option<Direction>,
    pad_id: u32,
    pad_type_id: Option<u32>,
}

fn items(pieces: &[Piece], listed: &BTreeMap<String, Listed>, texts: &[&str]) -> Result<Vec<TemplateItem>> {
    let (mut items, mut seen) = (Vec::<TemplateItem>::new(), Vec::new());
    for piece in pieces {
        let named = piece.text.as_ref().or(piece.token.as_ref());
        let type_id = named.and_then(|named| named.type_id).or(piece.type_id).unwrap_or(0);
        if let Some(name) = piece.text.as_ref().map(|text| &text.id).or(piece.seq.as_ref()) {
            items.push(TemplateItem {
                type_id,
                ..if seen.is_empty() { TemplateItem::FIRST_TEXT } else { TemplateItem::SECOND_TEXT }
            });
            seen.push(name.as_str());
            continue;
        }
        let ids = piece.ids.as_ref().or_else(|| Some(&listed.get(&named?.id)?.ids));
        let Some(ids) = ids else {
            bail!(
                "the template names the token {}, but gives no id for it",
                quoted(named.map_or("", |named| &named.id))
            )
        };
        for &id in ids.iter().take(256) {
            // Between two texts, a token that opened the first opens the second.
            let reopens =
                seen.len() < texts.len() && items.iter().any(|item| item.role == role::OPENING && item.id == id);
            items.push(TemplateItem {
                role: if seen.is_empty() || reopens { role::OPENING } else { role::CLOSING },
                id,
                type_id,
            });
        }
        ensure!(items.len() < 255, "the template has more than 254 items");
    }
    ensure!(seen == texts, "a template must have the texts {} once each, in that order", texts.join(" and "));
    Ok(items)
}

pub fn read(stage: Option<Stage>, definition: &mut Definition) -> Result<()> {
    let adds_tokens = !matches!(stage, None | Some(Stage::Sequence { .. } | Stage::ByteLevel {}));
    ensure!(!adds_tokens || definition.single.is_empty(), "several post-processors that add tokens are not supported");
    match stage {
        None | Some(Stage::ByteLevel {}) => {}
        Some(Stage::Sequence { processors }) => {
            processors.into_iter().try_for_each(|stage| read(Some(stage), definition))?
        }
        Some(Stage::BertProcessing { cls, sep }) => bert_template(definition, cls.1, sep.1),
        Some(Stage::RobertaProcessing { cls, sep }) => roberta_template(definition, cls.1, sep.1),
        Some(Stage::TemplateProcessing { single, pair, special_tokens }) => {
            let listed = special_tokens.unwrap_or_default();
            (definition.single, definition.pair) =
                (items(&single, &listed, &["A"])?, items(&pair, &listed, &["A", "B"])?);
            for role in [role::OPENING, role::CLOSING] {
                let [in_single, in_pair] =
                    [&definition.single, &definition.pair].map(|items| items.iter().any(|item| item.role == role));
                ensure!(
                    !in_single || in_pair || definition.pair.len() == 2,
                    "a pair template without the single template's tokens is not supported"
                );
                definition.flags |= u32::from(in_single) << role;
            }
        }
    }
    Ok(())
}

/// These are only reported, and never applied unasked.
pub fn read_lengths(
    truncation: Option<Truncation>,
    padding: Option<Padding>,
    definition: &mut Definition,
) -> Result<()> {
    if let Some(Truncation { max_length, direction, strategy }) = truncation {
        definition.max_length = max_length;
        definition.flags |= if direction == Some(Direction::Left) { info::TRUNCATES_LEFT } else { 0 };
        definition.flags |= match strategy {
            None | Some(Strategy::LongestFirst) => 0,
            Some(Strategy::OnlyFirst) => info::TRUNCATES_ONLY_FIRST,
            Some(Strategy::OnlySecond) => info::TRUNCATES_ONLY_SECOND,
        };
    }
    if let Some(Padding { strategy, direction, pad_id, pad_type_id }) = padding {
        ensure!(pad_type_id.unwrap_or(0) == 0, "a `pad_type_id` other than 0 is not supported");
        definition.pad = Some(pad_id);
        definition.padded_length = if let Length::Fixed(length) = strategy { length } else { 0 };
        definition.flags |= if direction == Some(Direction::Left) { info::PADS_LEFT } else { 0 };
    }
    Ok(())
}

//! Writes a vocabulary's size, special ids and templates.

use std::prelude::v1::*;

use super::scratch::Scratch;
use super::writer::Writer;
use crate::build::definition::{Definition, TemplateItem};
use crate::build::error::{Result, ensure};
use crate::format::{ID_BITS, NO_ID, role};

/// The single and pair templates. Where they have no opening or closing, BOS and EOS stand ready.
pub fn templates(definition: &Definition) -> [Vec<TemplateItem>; 2] {
    let given = [
        (&definition.single, &[TemplateItem::FIRST_TEXT][..]),
        (&definition.pair, &[TemplateItem::FIRST_TEXT, TemplateItem::SECOND_TEXT]),
    ];
    let [mut single, pair] = given.map(|(items, bare)| {
        let items = if items.is_empty() { bare } else { items };
        let missing = |role: u8, id: Option<u32>, type_id: u8| {
            id.filter(|_| items.iter().all(|item| item.role != role)).map(|id| TemplateItem { role, id, type_id })
        };
        let around = items.iter().flat_map(|&item| match item.role {
            role::FIRST_TEXT | role::SECOND_TEXT => [
                missing(role::OPENING, definition.bos, item.type_id),
                Some(item),
                missing(role::CLOSING, definition.eos, item.type_id),
            ],
            _ => [Some(item), None, None],
        });
        around.flatten().collect::<Vec<_>>()
    });
    if let Some(id) = definition.separator.or(definition.eos) {
        single.insert(0, TemplateItem { role: role::SEPARATOR, id, type_id: 0 });
    }
    [single, pair]
}

pub fn write(definition: &Definition, kind: u32, scratch: Scratch, writer: &mut Writer) -> Result<()> {
    let templates = templates(definition);
    let ids = [definition.unknown, definition.bos, definition.eos, definition.pad];
    let in_templates = templates.iter().flatten().filter(|item| item.role < role::FIRST_TEXT).map(|item| item.id);
    for id in ids.into_iter().flatten().chain(in_templates) {
        let exists = definition.tokens.get(id as usize).is_some_and(Option::is_some);
        ensure!(exists, "the template or a special token names id {id}, which is not in the vocabulary");
    }
    let roles = templates[0].iter().fold(0, |roles, item| roles | 1 << item.role);
    writer.numbers([kind, roles, super::stages::needed(definition), definition.flags, definition.tokens.len() as u32]);
    writer.numbers(ids.map(|id| id.unwrap_or(NO_ID)));
    writer.numbers([definition.max_length, definition.padded_length]);
    writer.numbers([scratch.carry, scratch.window, scratch.cells].map(|words| words as u32));
    for items in templates {
        ensure!(items.len() < 255, "the template has more than 254 items");
        let pack = |item: &TemplateItem| item.id | u32::from(item.role) << ID_BITS | u32::from(item.type_id) << 24;
        writer.blob(&items.iter().flat_map(|item| pack(item).to_le_bytes()).collect::<Vec<_>>());
    }
    Ok(())
}

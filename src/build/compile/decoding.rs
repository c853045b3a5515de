//! Writes the decoding part of a file.

use std::prelude::v1::*;

use super::packed::Placed;
use super::writer::{BitsPlace, Interner, Writer, bits_for};
use crate::build::definition::{Definition, Token};
use crate::build::error::{Result, ensure};
use crate::format::flags::{form, listed, shape};

/// How a store that keeps parents finds its leaves.
#[derive(Default)]
pub struct Leaves {
    /// The ids that are leaves, in the order of their places.
    pub ids: Vec<u32>,
    pub parents: BitsPlace,
    pub mark: u32,
}

/// Tokens of one shape have texts of one length, a fixed distance apart.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Shape {
    len: usize,
    /// How many bytes of the key come before the text.
    skipped: usize,
    flags: u8,
}

/// With parents, the first ids are the commonest parts of the rest. One in so many has its text listed, up to a limit.
const IDS_FOR_LISTING: usize = 32;
const MOST_LISTED: usize = 512;

fn listing(token: Option<&Token>) -> [u8; 4] {
    let mut entry = [0, 0, 0, listed::UNLISTED];
    if let Some(Token { text, shape: 0 | shape::LITERAL, .. }) =
        token.filter(|token| (1..4).contains(&token.text.len()))
    {
        entry[..text.len()].copy_from_slice(text);
        entry[3] = text.len() as u8 | if str::from_utf8(text).is_ok() { 0 } else { listed::PARTIAL };
    }
    entry
}

pub fn write(definition: &Definition, placed: &Placed, leaves: Option<Leaves>) -> Result<Vec<u8>> {
    let id_count = definition.tokens.len() as u32;
    let leaves = leaves.unwrap_or_else(|| Leaves { ids: (0..id_count).collect(), ..Leaves::default() });
    let mut shapes = Interner::default();
    let mut extras: Vec<(u32, Vec<u8>)> = Vec::new();
    let mut places = Vec::with_capacity(leaves.ids.len());
    for &id in &leaves.ids {
        let token = definition.tokens[id as usize].as_ref();
        let text = token.map_or(&[][..], |token| &token.text);
        let partial = if text.is_ascii() || str::from_utf8(text).is_ok() { 0 } else { shape::PARTIAL };
        let flags = token.map_or(shape::MISSING, |token| token.shape) | partial;
        let key =
            token.and_then(|token| token.key.as_ref()).filter(|key| key.ends_with(text) && key.len() < text.len() + 8);
        let in_table = key.zip(placed.slots.get(id as usize).copied().flatten());
        let shape = shapes.index(match in_table {
            Some((key, _)) => Shape { len: text.len(), skipped: key.len() - text.len(), flags },
            None => Shape { len: text.len(), skipped: 0, flags: flags | shape::EXTRA },
        });
        extras.resize(shapes.values.len(), (0, Vec::new()));
        let slot = in_table.map(|(_, slot)| slot).unwrap_or_else(|| {
            let (count, bytes) = &mut extras[shape as usize];
            bytes.extend_from_slice(text);
            *count += u32::from(!text.is_empty());
            count.saturating_sub(1)
        });
        places.push((slot, shape));
    }

    let (mut extra, mut records) = (Vec::new(), Vec::new());
    for (shape, (_, bytes)) in shapes.values.iter().zip(&extras) {
        let (offset, gap) = match shape.flags & shape::EXTRA {
            0 => (placed.offsets[shape.len + shape.skipped] + shape.skipped, shape.skipped + placed.value_bytes),
            _ => (extra.len(), 0),
        };
        extra.extend_from_slice(bytes);
        records.extend_from_slice(&(offset as u32).to_le_bytes());
        let unless_within = |most: usize, flag: u32| if (1..=most).contains(&shape.len) { 0 } else { flag };
        let sizes = shape.len as u32 | ((shape.len + gap) as u32) << form::SIZE_BITS;
        let kinds = unless_within(8, form::NOT_SHORT) | unless_within(15, form::NOT_MEDIUM);
        records.extend_from_slice(&(sizes | kinds | u32::from(shape.flags) << form::FLAGS_SHIFT).to_le_bytes());
    }
    let shape_bits = bits_for(shapes.values.len() as u32 - 1);
    let slot_bits = bits_for(places.iter().map(|&(slot, _)| slot).max().unwrap_or(0));
    ensure!(shape_bits + slot_bits <= 32, "the vocabulary has too many tokens of too many lengths");

    let mut writer = Writer::default();
    writer.numbers([id_count, definition.style]);
    writer.blob(definition.prefix.as_bytes());
    writer.blob(&extra);
    writer.blob(&records);
    writer.number(shape_bits);
    writer.bits(&places.iter().map(|&(slot, shape)| slot << shape_bits | shape).collect::<Vec<_>>());
    writer.numbers([leaves.parents.width, leaves.parents.offset as u32, leaves.parents.len as u32, leaves.mark]);
    let listed = if leaves.parents.len > 0 { (definition.tokens.len() / IDS_FOR_LISTING).min(MOST_LISTED) } else { 0 };
    writer.blob(&definition.tokens[..listed].iter().flat_map(|token| listing(token.as_ref())).collect::<Vec<_>>());
    writer.number(shapes.values.iter().any(|shape| shape.flags & shape::SPACED != 0).into());
    Ok(writer.bytes)
}

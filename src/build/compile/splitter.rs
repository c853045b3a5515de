//! Writes the tables of the three splitters.

use std::prelude::v1::*;

use super::writer::{Writer, spread};
use crate::build::definition::{CharValues, Definition, Model, Pattern, Units};
use crate::utf8;

pub fn write(definition: &Definition, writer: &mut Writer) {
    let keys = definition.keys().map(|(_, key)| key);
    match &definition.model {
        Model::Words { classes } | Model::WordPiece { classes, .. } => write_classes(classes, writer),
        Model::Unigram(unigram) => write_joins(keys, unigram.splits_at_spaces, false, writer),
        Model::Bpe(bpe) => match &bpe.units {
            Units::Bytes(pattern) => write_pattern(pattern, writer),
            Units::Chars { splits_at_spaces, byte_ids } => {
                // Where characters are left out, any two can come to stand side by side.
                let drops = byte_ids.is_empty() && definition.unknown.is_none();
                write_joins(keys, *splits_at_spaces, drops, writer);
            }
        },
    }
}

pub fn write_classes(classes: &CharValues, writer: &mut Writer) {
    let mut all = spread(classes);
    let mut ascii = [0; 256];
    for (class, value) in ascii.iter_mut().zip(&mut all).take(128) {
        *class = std::mem::take(value) as u8;
    }
    writer.blob(&ascii);
    writer.code_map(&all);
}

pub fn write_pattern(pattern: &Pattern, writer: &mut Writer) {
    write_classes(&pattern.classes, writer);
    writer.numbers([pattern.flags, pattern.max_digits]);
}

/// Sorts bytes into eight kinds that trainers tend to keep apart.
fn category(byte: u8) -> u8 {
    1 << match byte {
        b' ' => 0,
        b'a'..=b'z' => 1,
        b'A'..=b'Z' => 2,
        b'0'..=b'9' | 0..=0x1F => 3,
        b',' | b'.' | b';' | b':' | b'!' | b'?' => 4,
        0x21..=0x7F => 5,
        _ if utf8::is_continuation(byte) => 6,
        _ => 7,
    }
}

fn write_joins<'k>(keys: impl Iterator<Item = &'k [u8]>, splits_at_spaces: bool, all_join: bool, writer: &mut Writer) {
    let categories: Vec<u8> = (0..=u8::MAX).map(category).collect();
    let mut followers = [if all_join { u8::MAX } else { category(0x80) }; 256];
    for pair in keys.flat_map(|key| key.windows(2)) {
        followers[usize::from(pair[0])] |= categories[usize::from(pair[1])];
    }
    if splits_at_spaces {
        followers.iter_mut().for_each(|followers| *followers &= !category(b' '));
    }
    writer.blob(&categories);
    writer.blob(&followers);
}

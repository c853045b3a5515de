//! Writes the tables of the three splitters.

use std::prelude::v1::*;

use super::writer::{Writer, spread};
use crate::build::definition::{CharValues, Definition, Model, Pattern, Units};
use crate::split::joins;
use crate::utf8;

pub fn write(definition: &Definition, writer: &mut Writer) {
    let keys = definition.keys().map(|(_, key)| key);
    match &definition.model {
        Model::Words { classes } | Model::WordPiece { classes, .. } => write_classes(classes, writer),
        Model::Unigram(unigram) => write_joins(keys, unigram.splits_at_spaces, false, writer),
        Model::Bpe(bpe) => match &bpe.units {
            Units::Bytes(pattern) => write_pattern(pattern, writer),
            Units::Chars { splits_at_spaces, .. } => {
                // Where characters are left out, any two can come to stand side by side.
                let drops = super::stages::drops(definition, bpe);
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

/// Each small letter is a class, and trainers tend to keep the other kinds of byte apart.
fn class(byte: u8) -> u8 {
    match byte {
        b'a'..=b'z' => byte - b'a',
        b'A'..=b'Z' => 26,
        b' ' => 27,
        b',' | b'.' | b';' | b':' | b'!' | b'?' | b'"' | 0..=0x1F => 28,
        0x21..=0x7F => 29,
        _ if utf8::is_continuation(byte) => 30,
        _ => 31,
    }
}

fn write_joins<'k>(keys: impl Iterator<Item = &'k [u8]>, splits_at_spaces: bool, all_join: bool, writer: &mut Writer) {
    let classes: Vec<u8> = (0..=u8::MAX).map(class).collect();
    let mut followers = [if all_join { u32::MAX } else { 1 << class(0x80) }; joins::CLASSES];
    for pair in keys.flat_map(|key| key.windows(2)) {
        followers[usize::from(classes[usize::from(pair[0])])] |= 1 << classes[usize::from(pair[1])];
    }
    if splits_at_spaces {
        followers.iter_mut().for_each(|followers| *followers &= !(1 << class(b' ')));
    }
    writer.blob(&classes);
    writer.blob(followers.map(u32::to_le_bytes).as_flattened());
}

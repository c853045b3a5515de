//! Writes the packed table.

use std::prelude::v1::*;

use super::perfect_hash::PerfectHash;
use super::writer::{Writer, bits_for};
use crate::format::hash;

pub struct Entry<'k> {
    pub key: &'k [u8],
    pub id: u32,
    pub flagged: bool,
}

/// Where the table put each token, for decoding to find.
#[derive(Default)]
pub struct Placed {
    /// By id.
    pub slots: Vec<Option<u32>>,
    /// The offset of the first entry of each length.
    pub offsets: Vec<usize>,
    pub value_bytes: usize,
}

/// The bit above every id.
pub fn flag(id_count: usize) -> u32 {
    1 << bits_for(id_count.max(2) as u32 - 1)
}

pub fn write(entries: &[Entry<'_>], id_count: usize, writer: &mut Writer) -> Placed {
    let flag = flag(id_count);
    let value = |entry: &Entry<'_>| entry.id | if entry.flagged { flag } else { 0 };
    let value_bytes = bits_for(entries.iter().map(value).max().unwrap_or(0).max(1)).div_ceil(8) as usize;
    let longest = entries.iter().map(|entry| entry.key.len()).max().unwrap_or(0);
    let mut by_len = vec![Vec::new(); longest + 1];
    entries.iter().for_each(|entry| by_len[entry.key.len()].push(entry));

    let mut placed = Placed { slots: vec![None; id_count], offsets: vec![0], value_bytes };
    let (mut directory, mut groups) = (Vec::new(), Vec::new());
    for group in &by_len[1..] {
        let hashes: Vec<u32> = group.iter().map(|entry| hash::of_bytes(entry.key)).collect();
        let table = PerfectHash::new(&hashes, group.len().div_ceil(2));
        for field in [groups.len() as u32, table.pilots.len() as u32, table.slots, table.spilled()] {
            directory.extend_from_slice(&field.to_le_bytes());
        }
        groups.extend_from_slice(&table.pilots);
        placed.offsets.push(groups.len());
        for (slot, &index) in (0..).zip(&table.keys) {
            let entry = group[index as usize];
            groups.extend_from_slice(entry.key);
            groups.extend_from_slice(&value(entry).to_le_bytes()[..value_bytes]);
            // A token with two keys is decoded from the first.
            placed.slots[entry.id as usize].get_or_insert(slot);
        }
    }
    // Entries are read in whole words, and decoded in blocks.
    groups.extend_from_slice(&[0; 16]);
    writer.numbers([value_bytes as u32, flag]);
    writer.blob(&directory);
    let start = writer.blob(&groups);
    placed.offsets.iter_mut().for_each(|offset| *offset += start);
    placed
}

/// Writes the longest of `texts` for each first byte.
pub fn write_reach<'t>(texts: impl Iterator<Item = &'t [u8]>, writer: &mut Writer) {
    let mut longest = [0; 256];
    for text in texts.filter(|text| !text.is_empty()) {
        let place = &mut longest[usize::from(text[0])];
        *place = u8::try_from(text.len()).unwrap_or(u8::MAX).max(*place);
    }
    writer.blob(&longest);
}

//! Writes the fields that `format::cursor` reads.

use std::hash::Hash;
use std::prelude::v1::*;

use rustc_hash::FxHashMap;

use crate::build::definition::CharValues;
use crate::format::code_map::{LEAF_BITS, MIDDLE_BITS};

#[derive(Default)]
pub struct Writer {
    pub bytes: Vec<u8>,
}

/// Where an array of numbers was written.
#[derive(Clone, Copy, Default)]
pub struct BitsPlace {
    pub width: u32,
    pub offset: usize,
    pub len: usize,
}

pub fn bits_for(largest: u32) -> u32 {
    u32::BITS - largest.leading_zeros()
}

/// Gives each distinct value the next index.
pub struct Interner<T> {
    indexes: FxHashMap<T, u32>,
    pub values: Vec<T>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { indexes: FxHashMap::default(), values: Vec::new() }
    }
}

impl<T: Clone + Eq + Hash> Interner<T> {
    pub fn index(&mut self, value: T) -> u32 {
        *self.indexes.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() as u32 - 1
        })
    }
}

/// The distinct blocks of `values`, with a block of zeros first, and the index of each block.
fn share_blocks(values: &[u32], bits: u32) -> (Vec<u32>, Vec<u32>) {
    let zeros = vec![0; 1 << bits];
    let mut blocks = Interner::default();
    let mut previous = (&zeros[..], blocks.index(&zeros[..]));
    let indexes = values.chunks(1 << bits).map(|block| {
        if block != previous.0 {
            previous = (block, blocks.index(block));
        }
        previous.1
    });
    let indexes = indexes.collect();
    (blocks.values.concat(), indexes)
}

/// A value for each code point, in whole top-level blocks, up to the last that has one.
pub fn spread(values: &CharValues) -> Vec<u32> {
    let end = values.iter().map(|(range, _)| *range.end() as usize + 1).max().unwrap_or(0);
    let mut all = vec![0; end.next_multiple_of(1 << (LEAF_BITS + MIDDLE_BITS))];
    for (range, value) in values {
        all[*range.start() as usize..=*range.end() as usize].fill(*value);
    }
    all
}

impl Writer {
    pub fn number(&mut self, mut value: u32) {
        while value >= 0x80 {
            self.bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.bytes.push(value as u8);
    }

    pub fn numbers(&mut self, values: impl IntoIterator<Item = u32>) {
        values.into_iter().for_each(|value| self.number(value));
    }

    /// Returns the offset of `bytes`.
    pub fn blob(&mut self, bytes: &[u8]) -> usize {
        self.number(bytes.len() as u32);
        self.bytes.extend_from_slice(bytes);
        self.bytes.len() - bytes.len()
    }

    pub fn bits(&mut self, values: &[u32]) -> BitsPlace {
        let width = match bits_for(values.iter().copied().max().unwrap_or(0)) {
            width @ 0..=25 => width,
            _ => 32,
        };
        let mut packed = Vec::new();
        if width > 0 {
            let (mut pending, mut pending_bits) = (0u64, 0);
            for &value in values {
                pending |= u64::from(value) << pending_bits;
                pending_bits += width;
                while pending_bits >= 8 {
                    packed.push(pending as u8);
                    (pending, pending_bits) = (pending >> 8, pending_bits - 8);
                }
            }
            // The last element is read as a whole word too.
            packed.extend_from_slice(&(pending as u32).to_le_bytes());
        }
        self.number(width);
        BitsPlace { width, offset: self.blob(&packed), len: packed.len() }
    }

    /// `values` come from [`spread`].
    pub fn code_map(&mut self, values: &[u32]) {
        let (leaves, leaf_indexes) = share_blocks(values, LEAF_BITS);
        let (middle, mut top) = share_blocks(&leaf_indexes, MIDDLE_BITS);
        top.truncate(top.iter().rposition(|&block| block != 0).map_or(0, |last| last + 1));
        for level in [top, middle, leaves] {
            self.bits(&level);
        }
    }
}

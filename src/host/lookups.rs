//! Looks up many spans of a text in the packed table, with no branch on their lengths or on the answers.

use core::hint::{black_box, select_unpredictable};

use super::memory::{mask, take};
use super::merge::BYTES;
use super::vector::prefetch;
use crate::format::cursor::{from, word_at};
use crate::format::hash;
use crate::store::Lookup;
use crate::store::packed::Packed;

/// In place of a value: there is no such token.
pub const ABSENT: u32 = u32::MAX;
/// In place of an entry's offset: the span needs the ordinary search.
const ELSEWHERE: u32 = u32::MAX;

/// A span, and what has been worked out for it so far.
type Span = [u32; 4];
/// Its start below its length.
const PLACE: usize = 0;
const HASH: usize = 1;
/// The offset of its pilot, and then of the entry that may hold it.
const OFFSET: usize = 2;
/// The caller's own.
const NOTE: usize = 3;

pub struct Lookups<'c> {
    spans: &'c mut [Span; BYTES + 2],
    len: usize,
}

/// The first `len` bytes of `bytes`, for up to 16.
#[inline(always)]
fn short_key(bytes: &[u8], len: usize) -> Option<u128> {
    Some(u128::from_le_bytes(*bytes.first_chunk().filter(|_| len <= 16)?) & u128::from_le_bytes(*mask(len)))
}

#[inline(always)]
fn parts(&[span, ..]: &Span) -> (usize, usize) {
    (span as usize % BYTES, (span >> 16) as usize)
}

impl<'c> Lookups<'c> {
    pub fn new(memory: &mut &'c mut [u64]) -> Option<Self> {
        Some(Self { spans: take(memory)?, len: 0 })
    }

    /// Moves the list to a local value, which can live in registers.
    #[inline(always)]
    pub fn take(&mut self) -> Lookups<'_> {
        Lookups { spans: self.spans, len: core::mem::take(&mut self.len) }
    }

    #[inline(always)]
    pub fn push_if(&mut self, is_wanted: bool, start: usize, len: usize, note: usize) {
        if let Some(span) = self.spans.get_mut(self.len) {
            (span[PLACE], span[NOTE]) = ((start | len << 16) as u32, note as u32);
        }
        self.len += usize::from(is_wanted);
    }

    /// Calls `found` with the start and note of each span and its value, and empties the list.
    #[inline(always)]
    pub fn run(&mut self, store: &Packed<'_>, text: &[u8], mut found: impl FnMut(usize, usize, u32)) {
        let (directory, groups, value_bytes) = store.layout();
        let spans = self.spans.get_mut(..core::mem::take(&mut self.len)).unwrap_or_default();
        let hashed = |(start, len): (usize, usize)| {
            let (key, group) = (short_key(text.get(start..start + 16)?, len)?, directory.get(len.wrapping_sub(1))?);
            let two = hash::of_words(key as u32, (key >> 32) as u32);
            let three = hash::mix(two, (key >> 64) as u32);
            let four = hash::mix(three, (key >> 96) as u32);
            let hash = select_unpredictable(len <= 8, two, select_unpredictable(len <= 12, three, four));
            Some((hash, word_at(group, 0).wrapping_add(hash::reduce(hash, word_at(group, 4)))))
        };
        for span in spans.iter_mut() {
            (span[HASH], span[OFFSET]) = hashed(parts(span)).unwrap_or((0, ELSEWHERE));
        }
        let entry_offset = |span: &Span| {
            let (len, pilot) = (parts(span).1, *groups.get(span[OFFSET] as usize)?);
            let group = directory.get(len.wrapping_sub(1))?;
            let (entries, slots) = (word_at(group, 0).wrapping_add(word_at(group, 4)), word_at(group, 8));
            let offset =
                hash::slot(span[HASH], pilot, slots).wrapping_mul((len + value_bytes) as u32).wrapping_add(entries);
            prefetch(groups, offset as usize);
            prefetch(groups, offset.wrapping_add(19) as usize);
            (pilot != hash::SPILLED && slots > 0).then_some(offset)
        };
        for span in spans.iter_mut() {
            span[OFFSET] = entry_offset(span).unwrap_or(ELSEWHERE);
        }
        let value_mask = !(u32::MAX << (8 * (value_bytes % 4)));
        for span in spans.iter() {
            let (start, len) = parts(span);
            let offset = span[OFFSET] as usize;
            let value = match (groups.get(offset..offset.saturating_add(20)), text.get(start..start + 16)) {
                (Some(entry), Some(key)) if len <= 16 => {
                    // Read ahead of the comparison, which LLVM would otherwise make a branch.
                    let value = black_box(word_at(entry, len) & value_mask);
                    select_unpredictable(short_key(entry, len) == short_key(key, len), value, ABSENT)
                }
                _ => store.find_elsewhere(from(text, start), len).unwrap_or(ABSENT),
            };
            found(start, span[NOTE] as usize, value);
        }
    }
}

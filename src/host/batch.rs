//! Works out the ids of a few hundred chunks at a time. Each step is a loop of its own with few
//! branches, so that the processor can overlap their reads of memory.

use super::bounds;
use super::cuts::{Cuts, may_end};
use super::hits;
use super::memory::{get, set, take};
use super::merge::{self, BYTES, LONGEST_PIECE, Merges};
use super::table::{Search, Table, Unit};
use super::vector::with_vectors;
use crate::encode::pieces::Stretch;
use crate::format::cursor::{first, from};
use crate::split::{Cut, ENDED, Splitter};

pub const CHUNKS: usize = 1024;
/// Ids are copied out this many at a time.
pub const STEP: usize = 16;

/// In place of how far a chunk is merged: it has an entry.
const FOUND: u32 = u32::MAX;
const NO_SLOT: u32 = u32::MAX;

/// Where the chunk of a miss starts and ends.
#[inline(always)]
fn span(bounds: &[u16; CHUNKS], place: u32) -> (usize, usize) {
    (get(bounds, place as usize % CHUNKS).into(), get(bounds, (place as usize + 1) % CHUNKS).into())
}

/// A chunk that was not where it was first sought, or that has a large entry.
#[derive(Clone, Copy)]
pub struct Miss {
    pub chunk: usize,
    /// How many ids the other chunks before it have.
    pub ids_before: usize,
    pub fate: Fate,
}

#[derive(Clone, Copy)]
pub enum Fate {
    /// It has this entry.
    Found(u32),
    /// It is merged as far as `reached`, and can be given this slot.
    Merged { reached: usize, slot: Option<usize> },
    /// It is left to the ordinary splitter and model.
    Open,
}

/// Positions count from the start of the batch.
pub struct Batch<'c> {
    /// Zero, and then where each chunk ends.
    bounds: &'c mut [u16; CHUNKS],
    keys: &'c mut [Unit; CHUNKS],
    /// Each chunk's first slot, and then the entry that is there.
    indexes: &'c mut [u32; CHUNKS],
    /// The ids of the chunks that were found at once, with other bits above them.
    ids: &'c mut [u32; BYTES + STEP],
    /// For each [`Miss`]: its chunk below the ids before it, its entry or its slot, and how far it is merged.
    misses: &'c mut [[u32; 3]; CHUNKS],
    len: usize,
    missed: usize,
    pub merges: Merges<'c>,
}

impl<'c> Batch<'c> {
    pub fn new(memory: &mut &'c mut [u64]) -> Option<Self> {
        let (keys, indexes, ids, merges) = (take(memory)?, take(memory)?, take(memory)?, Merges::new(memory)?);
        Some(Self { bounds: take(memory)?, keys, indexes, ids, misses: take(memory)?, len: 0, missed: 0, merges })
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Where a chunk starts, or the last one ends.
    #[inline(always)]
    pub fn start(&self, chunk: usize) -> usize {
        get(self.bounds, chunk % CHUNKS).into()
    }

    #[inline(always)]
    pub fn ids(&self) -> &[u32] {
        self.ids
    }

    /// The misses in order, and then one for the end of the batch.
    #[inline(always)]
    pub fn misses(&self) -> impl Iterator<Item = Miss> {
        self.misses.iter().take(self.missed + 1).map(|&[place, entry, merged]| Miss {
            chunk: place as usize % CHUNKS,
            ids_before: (place >> 16) as usize,
            fate: match (entry, merged) {
                (entry, FOUND) => Fate::Found(entry),
                (_, 0) => Fate::Open,
                (slot, end) => Fate::Merged { reached: end as usize, slot: (slot != NO_SLOT).then_some(slot as usize) },
            },
        })
    }

    /// Finds the chunks in about `bytes` of the window from `start`. Returns how far it searched.
    #[inline(always)]
    pub fn cut(&mut self, cuts: &Cuts, window: &[u8], start: usize, bytes: usize, stretch: Stretch) -> usize {
        let searched;
        (self.len, searched) = bounds::find(cuts, window, start, bytes.min(BYTES), stretch, self.bounds);
        searched
    }

    /// Makes the batch one chunk of `len` bytes that ends in no cut.
    #[inline(always)]
    pub fn take_uncut(&mut self, len: usize) {
        (self.bounds[1], self.misses[0], self.misses[1]) = (len as u16, [0, NO_SLOT, 0], [1, 0, 0]);
        (self.len, self.missed) = (1, 1);
    }

    /// Finds the chunks in the table. Says whether it lacks any.
    #[inline(always)]
    pub fn look_up(&mut self, table: &Table<'_>, text: &[u8]) -> bool {
        let ends = self.bounds.get(1..=self.len).unwrap_or_default();
        let (slots, units, ids, misses) = (&*table.slots, &*table.units, &mut *self.ids, &mut *self.misses);
        let (Some(keys), Some(indexes)) = (self.keys.get_mut(..ends.len()), self.indexes.get_mut(..ends.len())) else {
            return false;
        };
        let (missed, written) = with_vectors(
            #[inline(always)]
            move || {
                hits::make_keys(text, ends, slots, keys, indexes);
                hits::follow_slots(slots, units, indexes);
                hits::gather(units, keys, indexes, ids, misses)
            },
        );
        set(self.misses, missed, [(self.len | written << 16) as u32, 0, 0]);
        self.missed = missed;
        let mut lacks_any = false;
        for [place, entry, merged] in self.misses.iter_mut().take(missed) {
            let (start, end) = span(self.bounds, *place);
            (*entry, *merged) = match table.search(from(text, start), end.wrapping_sub(start)) {
                Some(Search::Found(entry)) => (entry, FOUND),
                Some(Search::Absent(slot)) => (slot as u32, 0),
                None => (NO_SLOT, 0),
            };
            lacks_any |= *merged == 0;
        }
        lacks_any
    }

    /// Merges the chunks that the cache lacks, each as far as its pieces are short and end within it.
    /// `text` runs on past the end of the stretch, which is at `end`.
    #[inline(always)]
    pub fn merge(
        &mut self,
        splitter: &impl Splitter,
        tables: merge::Tables<'_>,
        text: &[u8],
        Stretch { end, closed, .. }: Stretch,
    ) {
        let quick = splitter.quick();
        for [place, _, merged] in self.misses.iter_mut().take(self.missed) {
            let (start, chunk_end) = span(self.bounds, *place);
            if *merged == FOUND || !may_end(first(text, chunk_end)) {
                continue;
            }
            let mut at = start;
            while at < chunk_end {
                let usual = if let Some(head) = from(text, at).first_chunk() { quick(head) } else { None };
                let len = match usual {
                    Some((_, len)) if at + len < end => len,
                    _ => {
                        // Looking no further keeps a long piece from being read for each batch.
                        let near = first(text, end.min(at + 2 * LONGEST_PIECE));
                        let cut = splitter.extend(near, Cut::fresh(at), closed && near.len() == end);
                        if cut.mode == ENDED { cut.end - at } else { 0 }
                    }
                };
                if !(1..=LONGEST_PIECE.min(chunk_end - at)).contains(&len) {
                    break;
                }
                self.merges.add(at, len);
                at += len;
            }
            *merged = if at > start { at as u32 } else { 0 };
        }
        self.merges.run(tables, text);
    }
}

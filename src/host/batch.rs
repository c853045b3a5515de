//! Works out the ids of the chunks in a few KB of text. Each step is a loop of its own with few
//! branches, so that the processor can overlap their reads of memory.

use super::bounds::{self, Span};
use super::cache::StoredCuts;
use super::cuts::Words;
use super::cuts::class::{NONE, WIDE};
use super::hits;
use super::memory::{SPARE, get, head, set, take};
use super::merge::{self, Merges, Merging};
use super::table::{Key, Table};
use super::vector::{BLOCK, classify, find_cuts, with_vectors};
use super::wide::Wide;
use crate::format::cursor::{first, from};

/// Every position in a batch is below this.
pub const BYTES: usize = 1 << 13;
/// The most text in a batch. Its end is a position too.
pub const LONGEST_BATCH: usize = BYTES - BLOCK;
/// Chunks are looked up this many at a time, so that what is read for them stays close at hand.
const GROUP: usize = u8::MAX as usize;

pub type Text = [u8; BYTES + SPARE];

/// Positions count from the start of the batch.
pub struct Batch<'c> {
    /// The text, and its bytes' classes after that of the byte before it.
    bytes: &'c mut [Text; 2],
    /// A bit for each byte: first that it starts a wide character, then that there is a cut after it in a piece.
    bits: &'c mut [u64; BYTES / BLOCK],
    /// Zero, and then where each chunk ends.
    bounds: &'c mut [u16; BYTES + bounds::PLACES],
    entries: &'c mut [u32; BYTES],
    /// The chunks that had no entry.
    unseen: &'c mut [u16; BYTES],
    /// The keys of a group, and its chunks that were not where they were first sought.
    keys: &'c mut [Key; GROUP],
    misses: &'c mut [u8; GROUP + 1],
    /// Memory that is carved up only where it is used, so that an encoder stays small.
    for_wide: Option<&'c mut [u64; Wide::WORDS]>,
    for_merges: &'c mut [u64; merge::WORDS],
}

#[inline(always)]
fn range(bounds: &[u16], chunk: usize) -> (usize, usize) {
    let bound = |index: usize| usize::from(get(bounds, index)) % BYTES;
    (bound(chunk % BYTES), bound(chunk % BYTES + 1))
}

impl<'c> Batch<'c> {
    pub fn new(memory: &mut &'c mut [u64], for_wide: Option<&'c mut [u64; Wide::WORDS]>) -> Option<Self> {
        let (bytes, bits, keys, misses) = (take(memory)?, take(memory)?, take(memory)?, take(memory)?);
        let (bounds, entries, unseen, for_merges) = (take(memory)?, take(memory)?, take(memory)?, take(memory)?);
        Some(Self { bytes, bits, bounds, entries, unseen, keys, misses, for_wide, for_merges })
    }

    /// Where a chunk starts, or the last one ends.
    #[inline(always)]
    pub fn start(&self, chunk: usize) -> usize {
        get(self.bounds, chunk).into()
    }

    #[inline(always)]
    pub fn entries(&self) -> &[u32] {
        self.entries
    }

    /// Gives each chunk of `span` an entry, fills the new ones if it can merge, and returns the number of chunks.
    #[inline(never)]
    pub fn take(
        &mut self,
        cuts: &StoredCuts<'_>,
        table: &mut Table<'_>,
        merging: Option<&Merging<'_>>,
        span: &Span<'_>,
    ) -> usize {
        let (chunks, unseen) = with_vectors(
            #[inline(always)]
            || {
                let chunks = self.cut(cuts, merging, *span);
                (chunks, self.look_up(table, chunks))
            },
        );
        if let Some(merging) = merging.filter(|_| unseen > 0) {
            with_vectors(
                #[inline(always)]
                || self.merge(cuts.words, table, merging, unseen),
            );
        }
        chunks
    }

    #[inline(always)]
    fn cut(&mut self, cuts: &StoredCuts<'_>, merging: Option<&Merging<'_>>, span: Span<'_>) -> usize {
        let [text, classes] = &mut *self.bytes;
        let blocks = span.blocks().min(LONGEST_BATCH / BLOCK);
        let mut any_wide = 0;
        let [context, own_classes @ ..] = classes;
        *context = span.context();
        let places = text.as_chunks_mut().0.iter_mut().zip(own_classes.as_chunks_mut().0).zip(&mut *self.bits);
        for (index, ((block, classes), starts)) in places.enumerate().take(blocks) {
            span.copy_block(index, block);
            *starts = classify(cuts.classes, block, classes) & span.bytes_of(index);
            any_wide |= *starts;
        }
        let inner_cuts = self.bits.get_mut(..blocks).unwrap_or_default();
        if any_wide != 0 {
            match merging.zip(self.for_wide.as_mut().and_then(|memory| Wide::new(*memory))) {
                Some((merging, wide)) => wide.classify(cuts.words, merging, text, classes, inner_cuts),
                None => inner_cuts.fill(0),
            }
        }
        set(classes, 1 + span.len, NONE);
        let mut chunks = 0;
        for (index, inner_cuts) in inner_cuts.iter().enumerate() {
            if let Some(classes) = from(classes, index * BLOCK).first_chunk()
                && let Some(places) = self.bounds.get_mut(1 + chunks % BYTES..).and_then(<[u16]>::first_chunk_mut)
            {
                let bits = span.limit(index, find_cuts(cuts.rules, classes) | inner_cuts);
                chunks += bounds::list(bits, index * BLOCK, places);
            }
        }
        chunks % BYTES
    }

    /// Returns how many entries are new.
    #[inline(always)]
    fn look_up(&mut self, table: &mut Table<'_>, chunks: usize) -> usize {
        let (text, bounds, mut unseen) = (&self.bytes[0], &*self.bounds, 0);
        let groups = self.entries.get_mut(..chunks).unwrap_or_default().chunks_mut(GROUP);
        for (base, entries) in (0..).step_by(GROUP).zip(groups) {
            hits::make_keys(text, bounds.get(base..).unwrap_or_default(), table.slots, self.keys, entries);
            let missed = hits::list_misses(table, self.keys, entries, self.misses);
            for chunk in first(self.misses, missed).iter().map(|&chunk| usize::from(chunk)) {
                let (start, end) = range(bounds, base + chunk);
                let (entry, is_new) = table.entry(from(text, start), end.wrapping_sub(start));
                set(entries, chunk, entry);
                set(self.unseen, unseen % BYTES, (base + chunk) as u16);
                unseen += usize::from(is_new);
            }
        }
        unseen
    }

    #[inline(always)]
    fn merge(&mut self, words: Words, table: &mut Table<'_>, merging: &Merging<'_>, unseen: usize) {
        let ([text, classes], bounds, entries) = (&*self.bytes, &*self.bounds, &*self.entries);
        let mut unseen = self.unseen.get(..unseen).unwrap_or_default();
        while !unseen.is_empty()
            && let Some(mut merges) = Merges::new(self.for_merges, *merging)
        {
            while merges.has_room()
                && let Some(chunk) = unseen.split_off_first().map(|&chunk| usize::from(chunk))
            {
                let (mut start, end) = range(bounds, chunk);
                let len = end.wrapping_sub(start);
                if get(classes, end) == WIDE && !words.may_end(first(text, end)) {
                    continue;
                }
                merges.add_chunk(get(entries, chunk % BYTES), head(text, start), len);
                if words.is_one(classes, start + 1, len) {
                    merges.add_piece(len);
                    continue;
                }
                while start < end {
                    let piece_end = merging.splitter.piece_end(first(text, end), start).max(start + 1);
                    merges.add_piece(piece_end - start);
                    start = piece_end;
                }
            }
            merges.finish(table);
        }
    }
}

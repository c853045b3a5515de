//! Encodes the window chunk by chunk, through the cache.

use core::ops::Range;

use super::batch::{Batch, Fate, Miss, STEP};
use super::bounds::cuts_after;
use super::cache::{Cache, HAS_BATCHES};
use super::cuts::may_end;
use super::table::{Search, Table, write_ids};
use super::vector::{BLOCK, with_vectors};
use crate::encode::output::{Item, Output, Stop};
use crate::encode::pieces::Stretch;
use crate::encode::window::{Segments, Stages};
use crate::encode::work::{State, Work};
use crate::format::cursor::{first, from};
use crate::format::flags::info::FUSES_UNKNOWN;
use crate::model::Forgets;
use crate::split::FRESH;
use crate::utf8;

/// Text with no cut is handed on in steps of at least this, so that a small output buffer does not
/// make each call search the whole window.
const UNCUT_STEP: usize = 256;

#[inline(always)]
fn is_between_pieces(state: &State) -> bool {
    state.mode == FRESH && !state.continuing && state.pending.0 == state.pending.1 && !state.after_unknown
}

#[inline(always)]
fn is_at(state: &State, start: usize) -> bool {
    is_between_pieces(state) && state.start == start
}

/// Moves on to `end`, past text whose `count` ids have been written.
#[inline(always)]
fn advance<I>(work: &mut Work<'_>, end: usize, count: usize, output: &mut Output<'_, I>) {
    (work.state.start, work.state.scanned, output.written) = (end, end, output.written + count);
}

impl<M: Segments, const STAGES: u32> Stages<'_, '_, M, STAGES> {
    /// Does what [`Segments::encode_segment`] does.
    #[inline(never)]
    pub fn encode_cached<I: Item>(
        &self,
        Cache { cuts, table, batch }: &mut Cache<'_>,
        work: &mut Work<'_>,
        stretch: Stretch,
        output: &mut Output<'_, I>,
    ) -> Result<(), Stop> {
        let (mut at, mut handed_on) = (work.state.scanned, work.state.scanned);
        while at < stretch.end && !stretch.jammed {
            table.make_room();
            if HAS_BATCHES && let Some(batch) = batch {
                at = with_vectors(
                    #[inline(always)]
                    || {
                        // What the output has no room for would be worked out in vain.
                        let bytes = 2 * output.items.len().saturating_sub(output.written) + 1;
                        let searched = batch.cut(cuts, work.bytes, at, bytes, stretch);
                        self.encode_batch(batch, table, work, at..at + searched, stretch, output)
                    },
                )?;
            } else {
                let mut bits = cuts_after(cuts, work.bytes, at, stretch);
                while bits != 0 {
                    self.encode_chunk(table, work, at + 1 + bits.trailing_zeros() as usize, output)?;
                    bits &= bits - 1;
                }
                at += BLOCK;
            }
            let waiting = handed_on.saturating_sub(work.state.scanned);
            if at < stretch.end && at > handed_on.max(work.state.scanned) + waiting.max(UNCUT_STEP) {
                handed_on = (0..at + 1).rfind(|&at| utf8::is_boundary(work.bytes, at)).unwrap_or(0);
                let open = Stretch { end: handed_on, closed: false, crowded: false, jammed: false };
                self.model.encode_segment(self.info, work, open, output)?;
            }
        }
        if work.state.start >= stretch.end && is_between_pieces(work.state) {
            return Ok(());
        }
        self.model.encode_segment(self.info, work, stretch, output)
    }

    /// Encodes the chunks that were found in `searched`, and returns where the next search starts.
    #[inline(always)]
    fn encode_batch<I: Item>(
        &self,
        batch: &mut Batch<'_>,
        table: &mut Table<'_>,
        work: &mut Work<'_>,
        searched: Range<usize>,
        stretch: Stretch,
        output: &mut Output<'_, I>,
    ) -> Result<usize, Stop> {
        let (base, has_cuts) = (searched.start, batch.len() > 0);
        let in_batch = Stretch { end: stretch.end - base, ..stretch };
        if !has_cuts {
            if !is_at(work.state, base) || searched.end >= stretch.end {
                return Ok(searched.end);
            }
            batch.take_uncut(searched.len());
            self.model.merge_batch(batch, from(work.bytes, base), in_batch);
            let reached =
                batch.misses().next().and_then(|miss| self.write_miss(batch, table, work, base, miss, output));
            return Ok(reached.unwrap_or(searched.end));
        }
        if batch.look_up(table, from(work.bytes, base)) {
            self.model.merge_batch(batch, from(work.bytes, base), in_batch);
        }
        let start_of = |chunk: usize| base + batch.start(chunk);
        // The next chunk, and how many of the batch's ids came before it.
        let (mut next, mut used) = (0, 0);
        for miss @ Miss { chunk, ids_before, .. } in batch.misses() {
            let hits = batch.ids().get(used..).filter(|_| is_at(work.state, start_of(next)));
            match hits
                .and_then(|ids| write_ids(ids.as_chunks::<STEP>().0, ids_before.wrapping_sub(used), output.room()))
            {
                Some(count) => advance(work, start_of(chunk), count, output),
                None => (next..chunk).try_for_each(|hit| self.encode_chunk(table, work, start_of(hit + 1), output))?,
            }
            (next, used) = (chunk + 1, ids_before);
            if chunk < batch.len() && self.write_miss(batch, table, work, base, miss, output) != Some(start_of(next)) {
                self.encode_chunk(table, work, start_of(next), output)?;
            }
        }
        // Text after the last cut is searched again, as the start of a chunk.
        Ok(if searched.end < stretch.end { start_of(batch.len()) } else { searched.end })
    }

    /// Writes as much of a chunk as the batch has worked out, and returns where that ends.
    #[inline(always)]
    fn write_miss<I: Item>(
        &self,
        batch: &Batch<'_>,
        table: &mut Table<'_>,
        work: &mut Work<'_>,
        base: usize,
        Miss { chunk, fate, .. }: Miss,
        output: &mut Output<'_, I>,
    ) -> Option<usize> {
        let (start, end, out) = (batch.start(chunk), batch.start(chunk + 1), output.room());
        let (reached, count) = match fate {
            _ if !is_at(work.state, base + start) => return None,
            Fate::Open => return None,
            Fate::Found(entry) => (end, table.write(entry, out)?),
            Fate::Merged { reached, slot } => {
                let count = batch.merges.write(start, reached, self.info.id_count, out)?;
                if let Some(slot) = slot.filter(|_| reached == end) {
                    table.insert(slot, from(work.bytes, base + start), end - start, out.get(..count)?);
                }
                (reached, count)
            }
        };
        advance(work, base + reached, count, output);
        Some(base + reached)
    }

    #[inline(never)]
    fn encode_chunk<I: Item>(
        &self,
        table: &mut Table<'_>,
        work: &mut Work<'_>,
        end: usize,
        output: &mut Output<'_, I>,
    ) -> Result<(), Stop> {
        let (start, left_out, written) = (work.state.start, work.state.left_out, output.written);
        let (text, len) = (from(work.bytes, start), end.saturating_sub(start));
        if !may_end(first(text, len)) {
            return Ok(());
        }
        let at_spaces = self.model.forgets() == Forgets::AtSpaces;
        let may_cache = is_between_pieces(work.state) && (!at_spaces || text.first() == Some(&b' '));
        let search = if may_cache { table.search(text, len) } else { None };
        if let Some(Search::Found(entry)) = search
            && let Some(count) = table.write(entry, output.room())
        {
            advance(work, end, count, output);
            return Ok(());
        }
        let chunk = Stretch { end, closed: true, crowded: false, jammed: false };
        self.model.encode_segment(self.info, work, chunk, output)?;
        let ids = output.items.get(written..output.written).unwrap_or_default();
        // An unknown token at either end could fuse with one in another chunk, unless a space is between.
        work.state.after_unknown &= !at_spaces;
        let fuses = !at_spaces
            && self.info.flags & FUSES_UNKNOWN != 0
            && [ids.first(), ids.last()].iter().flatten().any(|item| item.id() == self.info.unknown);
        if let Some(Search::Absent(slot)) = search.filter(|_| !fuses && work.state.left_out == left_out) {
            table.insert(slot, from(work.bytes, start), len, ids);
        }
        Ok(())
    }
}

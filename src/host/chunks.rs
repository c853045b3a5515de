//! Encodes the window chunk by chunk, through the cache.

use super::batch::{Batch, LONGEST_BATCH};
use super::bounds::Span;
use super::cache::{Cache, HAS_BATCHES};
use super::cuts::Words;
use super::hits::write_entries;
use super::table::{NO_ENTRY, Table};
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
/// With a smaller output buffer, or less new text, a search costs more than it saves.
const LEAST_IDS: usize = 64;
const LEAST_FED_BYTES: usize = 48;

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
        Cache { cuts, table, batch, .. }: &mut Cache<'_>,
        work: &mut Work<'_>,
        stretch: Stretch,
        output: &mut Output<'_, I>,
    ) -> Result<(), Stop> {
        let (mut at, mut handed_on) = (work.state.scanned, work.state.scanned);
        let mut batch = batch.as_mut().filter(|_| HAS_BATCHES);
        let pays = output.items.len() >= LEAST_IDS && (stretch.closed || at + LEAST_FED_BYTES <= stretch.end);
        while at < stretch.end && pays && !stretch.jammed {
            table.make_room();
            // What the output has no room for would be worked out in vain.
            let most = if batch.is_some() { (2 * output.room().len()).clamp(BLOCK, LONGEST_BATCH) } else { BLOCK };
            let is_last = stretch.end - at <= most;
            let end =
                if is_last { stretch.end } else { at + 1 + utf8::last_start(first(from(work.bytes, at + 1), most)) };
            let is_closed = is_last && stretch.closed && cuts.words.may_end(first(work.bytes, end));
            let span = Span { bytes: from(work.bytes, at), len: end - at, is_fresh: is_at(work.state, at), is_closed };
            let mut last_cut = at;
            if let Some(batch) = &mut batch {
                let chunks = batch.take(cuts, table, self.model.merging().as_ref(), &span);
                self.write_batch(batch, (at, chunks), cuts.words, table, work, output)?;
                last_cut += batch.start(chunks);
            } else {
                let mut bits = span.cuts_in_block(cuts);
                while bits != 0 {
                    last_cut = at + 1 + bits.trailing_zeros() as usize;
                    self.encode_chunk(cuts.words, table, work, (last_cut, None), output)?;
                    bits &= bits - 1;
                }
            }
            // Text after the last cut is searched again, as the start of a chunk.
            at = if is_last || last_cut == at { end } else { last_cut };
            let waiting = handed_on.saturating_sub(work.state.scanned);
            if at < stretch.end && at > handed_on.max(work.state.scanned) + waiting.max(UNCUT_STEP) {
                handed_on = at;
                let open = Stretch { end: handed_on, closed: false, crowded: false, jammed: false };
                self.model.encode_segment(self.info, work, open, output)?;
            }
        }
        if work.state.start >= stretch.end && is_between_pieces(work.state) {
            return Ok(());
        }
        self.model.encode_segment(self.info, work, stretch, output)
    }

    /// Writes the ids of a batch of `chunks` that starts at `base`.
    #[inline(always)]
    fn write_batch<I: Item>(
        &self,
        batch: &Batch<'_>,
        (base, chunks): (usize, usize),
        words: Words,
        table: &mut Table<'_>,
        work: &mut Work<'_>,
        output: &mut Output<'_, I>,
    ) -> Result<(), Stop> {
        let mut next = 0;
        while next < chunks {
            let mut entry = None;
            if is_at(work.state, base + batch.start(next)) {
                let entries = batch.entries().get(next..chunks).unwrap_or_default();
                let (taken, count) = with_vectors(
                    #[inline(always)]
                    || write_entries(table, entries, output.room()),
                );
                (next, entry) = (next + taken, entries.get(taken).copied());
                advance(work, base + batch.start(next), count, output);
            }
            if next < chunks {
                next += 1;
                self.encode_chunk(words, table, work, (base + batch.start(next), entry), output)?;
            }
        }
        Ok(())
    }

    /// Encodes up to the cut at `end`. That text's entry may be known already.
    #[inline(never)]
    fn encode_chunk<I: Item>(
        &self,
        words: Words,
        table: &mut Table<'_>,
        work: &mut Work<'_>,
        (end, entry): (usize, Option<u32>),
        output: &mut Output<'_, I>,
    ) -> Result<(), Stop> {
        let (start, left_out, written) = (work.state.start, work.state.left_out, output.written);
        let (text, len) = (from(work.bytes, start), end.saturating_sub(start));
        if !words.may_end(first(text, len)) {
            return Ok(());
        }
        let at_spaces = self.model.forgets() == Forgets::AtSpaces;
        let may_cache = is_between_pieces(work.state) && (!at_spaces || text.first() == Some(&b' '));
        let entry = if may_cache { entry.unwrap_or_else(|| table.entry(text, len).0) } else { NO_ENTRY };
        if let Some(count) = table.write(entry, output.room()) {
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
        if !fuses && work.state.left_out == left_out {
            table.fill(entry, ids.iter().map(|item| item.id()));
        }
        Ok(())
    }
}

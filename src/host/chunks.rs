//! Encodes the window chunk by chunk, through the cache.

use super::cache::{Cache, Long, Short};
use super::cuts::may_end;
use super::vector::{BLOCK, find_cuts};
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

fn is_between_pieces(state: &State) -> bool {
    state.mode == FRESH && !state.continuing && state.pending.0 == state.pending.1 && !state.after_unknown
}

/// The cuts from just after `at` to `end`, a bit for each. A closed stretch ends in one.
#[inline(always)]
fn cuts_after(cache: &Cache<'_>, window: &[u8], at: usize, Stretch { end, closed, .. }: Stretch) -> u64 {
    let mut padded = [0; BLOCK + 1];
    let bytes = from(window, at).first_chunk().unwrap_or_else(|| {
        padded.iter_mut().zip(from(window, at)).for_each(|(to, from)| *to = *from);
        &padded
    });
    let cuts = find_cuts(cache.cuts, bytes);
    match end - at - 1 {
        last @ 0..BLOCK => cuts & ((1 << last) - 1) | u64::from(closed) << last,
        _ => cuts,
    }
}

/// The hot loop: writes short chunks from the cache up to the first miss, and returns the cuts that are left.
#[inline(always)]
fn short_hits<I: Item>(
    cache: &Short<'_>,
    work: &mut Work<'_>,
    at: usize,
    mut cuts: u64,
    output: &mut Output<'_, I>,
) -> u64 {
    let (mut start, mut written) = (work.state.start, output.written);
    while cuts != 0 {
        let end = at + 1 + cuts.trailing_zeros() as usize;
        let Some(key) = Short::key(from(work.bytes, start), end.wrapping_sub(start)) else { break };
        let Some(count) = cache.get(&key, output.items.get_mut(written..).unwrap_or_default()) else { break };
        (start, written, cuts) = (end, written + count, cuts & (cuts - 1));
    }
    (work.state.start, work.state.scanned, output.written) = (start, start, written);
    cuts
}

impl<M: Segments, const STAGES: u32> Stages<'_, '_, M, STAGES> {
    /// Does what [`Segments::encode_segment`] does.
    #[inline(never)]
    pub fn encode_cached<I: Item>(
        &self,
        cache: &mut Cache<'_>,
        work: &mut Work<'_>,
        stretch: Stretch,
        output: &mut Output<'_, I>,
    ) -> Result<(), Stop> {
        let (mut at, mut handed_on) = (work.state.scanned, work.state.scanned);
        while at < stretch.end && !stretch.jammed {
            let mut cuts = cuts_after(cache, work.bytes, at, stretch);
            loop {
                if is_between_pieces(work.state) {
                    cuts = short_hits(&cache.short, work, at, cuts, output);
                }
                if cuts == 0 {
                    break;
                }
                self.encode_chunk(cache, work, at + 1 + cuts.trailing_zeros() as usize, output)?;
                cuts &= cuts - 1;
            }
            at += BLOCK;
            let waiting = handed_on.saturating_sub(work.state.scanned);
            if at < stretch.end && at > handed_on.max(work.state.scanned) + waiting.max(UNCUT_STEP) {
                handed_on = (0..at + 1).rfind(|&at| utf8::is_boundary(work.bytes, at)).unwrap_or(0);
                self.model.encode_segment(
                    self.info,
                    work,
                    Stretch { end: handed_on, closed: false, crowded: false, jammed: false },
                    output,
                )?;
            }
        }
        if work.state.start >= stretch.end && is_between_pieces(work.state) {
            return Ok(());
        }
        self.model.encode_segment(self.info, work, stretch, output)
    }

    #[inline(never)]
    fn encode_chunk<I: Item>(
        &self,
        cache: &mut Cache<'_>,
        work: &mut Work<'_>,
        end: usize,
        output: &mut Output<'_, I>,
    ) -> Result<(), Stop> {
        let (before, written) = ((work.state.start, work.state.left_out), output.written);
        let (text, len) = (from(work.bytes, before.0), end.saturating_sub(before.0));
        if !may_end(first(text, len)) {
            return Ok(());
        }
        let at_spaces = self.model.forgets() == Forgets::AtSpaces;
        let may_cache = is_between_pieces(work.state) && len > 0 && (!at_spaces || text.first() == Some(&b' '));
        let (short, long) = (Short::key(text, len).filter(|_| may_cache), Long::key(text, len).filter(|_| may_cache));
        // A short chunk with too many ids has them in a long entry.
        let may_be_long = short.is_none_or(|key| cache.short.has(&key));
        if let Some(count) =
            long.filter(|_| may_be_long).and_then(|key| cache.long.get(&key, output.items.get_mut(written..)?))
        {
            (work.state.start, work.state.scanned, output.written) = (end, end, written + count);
            return Ok(());
        }
        self.model.encode_segment(
            self.info,
            work,
            Stretch { end, closed: true, crowded: false, jammed: false },
            output,
        )?;
        let ids = output.items.get(written..output.written).unwrap_or_default();
        // An unknown token at either end could fuse with one in another chunk, unless a space is between.
        work.state.after_unknown &= !at_spaces;
        let fuses = !at_spaces
            && self.info.flags & FUSES_UNKNOWN != 0
            && [ids.first(), ids.last()].iter().flatten().any(|item| item.id() == self.info.unknown);
        if !fuses && work.state.left_out == before.1 && !short.is_some_and(|key| cache.short.insert(&key, ids)) {
            long.map(|key| cache.long.insert(&key, ids));
        }
        Ok(())
    }
}

//! Byte-pair encoding of pieces of any length.
//!
//! A sequence of tokens is the encoding of its text exactly when each two neighbours, encoded alone,
//! stay those two. So a long piece is merged a span at a time, the first half of each span is given
//! out, and the seam to the next span is checked.

use super::merge::{Merger, Ranks};
use super::{Divided, Model, Spelling, cell};
use crate::encode::options::Settings;
use crate::encode::output::Stop;
use crate::encode::work::Work;
use crate::format::NO_ID;
use crate::format::cursor::{Cursor, from};
use crate::format::flags::stage;
#[cfg(host)]
use crate::host::{cuts::SureCuts, merge::Merging};
use crate::rolled::rolled;
use crate::store::{Lookup, Merges};
use crate::utf8;

/// Finding the next merge reads the whole span, so spans grow past this only for long tokens, or
/// once the cells could hold this many spans.
const AMPLE_SPAN: usize = 256;

#[derive(Clone, Copy)]
pub struct BpeModel<'a, S, const CHARS: bool, const STAGES: u32> {
    merger: Merger<'a, S, CHARS>,
    spelling: Spelling<'a>,
    /// Ids from here up stand for several tokens.
    id_count: u32,
    /// Some bytes or characters have no token, and are left out.
    drops: bool,
    /// The least scratch space has cells for only one of the longest tokens.
    has_few_cells: bool,
}

impl<'a, S: Copy, const CHARS: bool, const STAGES: u32> BpeModel<'a, S, CHARS, STAGES> {
    pub const fn read(store: S, cursor: &mut Cursor<'a>) -> Self {
        Self {
            merger: Merger { store, ranks: Ranks::read(cursor) },
            spelling: Spelling::read(cursor),
            id_count: cursor.number(),
            drops: cursor.number() != 0,
            has_few_cells: cursor.number() != 0,
        }
    }
}

impl<S: Merges, const CHARS: bool, const STAGES: u32> BpeModel<'_, S, CHARS, STAGES> {
    /// Takes what has no token out of the span, by moving the rest up to it, as the neighbours may merge.
    /// Says whether there was any.
    #[inline(never)]
    fn drop_missing(&self, work: &mut Work<'_>, end: usize) -> bool {
        let kept_from = work.state.start.saturating_sub(work.state.kept.into());
        let (mut at, mut gap) = (end, 0);
        while at > kept_from {
            let unit_end = at;
            at -= 1;
            while CHARS && at > kept_from && !utf8::is_boundary(work.bytes, at) {
                at -= 1;
            }
            if self.merger.unit_id(from(work.bytes, at), unit_end - at) == NO_ID {
                gap += unit_end - at;
            } else if gap > 0 {
                (at..unit_end).rev().for_each(|at| work.copy_byte(at, at + gap));
            }
        }
        work.state.start = (work.state.start + gap).min(end);
        work.state.left_out = work.state.left_out.saturating_add(gap);
        gap > 0
    }

    #[inline(always)]
    fn drops(&self) -> bool {
        STAGES & stage::DROPS != 0 && self.drops
    }

    /// Whether a span can be twice as long as the cells, and may need to be.
    #[inline(always)]
    fn halves_cells(&self, work: &Work<'_>) -> bool {
        STAGES & stage::HALF_CELLS != 0 && !CHARS && self.has_few_cells && 2 * work.cells.len() < AMPLE_SPAN
    }

    /// Merges `len` bytes of the window from `start`, and returns how many tokens they make.
    #[inline(always)]
    fn merge(&self, work: &mut Work<'_>, start: usize, len: usize) -> usize {
        match self.halves_cells(work) && len > work.cells.len() & !3 {
            true => self.merger.encode_by_ids(from(work.bytes, start), len, work.cells),
            false => self.merger.encode(from(work.bytes, start), len, work.cells),
        }
    }

    /// Whether the last token given out and the `first_len` bytes after it stay apart.
    fn seam_holds(&self, work: &mut Work<'_>, first_len: usize) -> bool {
        let kept = usize::from(work.state.kept);
        self.merge(work, work.state.start.wrapping_sub(kept), kept + first_len) == 2
            && work.cells.first().is_some_and(|&first| cell::parts(first).1 == kept)
    }

    /// Where the next span ends, once it has only what there are tokens for.
    #[inline(always)]
    fn span_end(&self, work: &mut Work<'_>, end: usize, span: usize) -> usize {
        loop {
            let mut span_end = end.min(work.state.start + span);
            while CHARS && span_end < end && span_end > work.state.start && !utf8::is_boundary(work.bytes, span_end) {
                span_end -= rolled(1);
            }
            if !(self.drops() && self.drop_missing(work, span_end)) {
                return span_end;
            }
        }
    }

    /// Gives out the tokens of the next span that are settled, and returns where they end.
    #[cold]
    #[inline(never)]
    fn divide_long(&self, work: &mut Work<'_>, end: usize, complete: bool) -> Result<usize, Stop> {
        let wanted = AMPLE_SPAN.max(self.merger.store.longest() * 4).max(work.cells.len() / AMPLE_SPAN);
        let usual = work.cells.len().min(wanted).min(cell::POSITIONS) & !3;
        let (before, mut span, mut has_seam) = (work.state.start, usual, work.state.kept > 0);
        let is_long = |len: usize| len > usual / 4;
        let (start, len, is_last, count) = loop {
            let span_end = self.span_end(work, end, span);
            let start = work.state.start;
            let (len, is_last) = (span_end.saturating_sub(start), complete && span_end == end);
            if !is_last && (end.saturating_sub(start) < span || len == 0) {
                return if start > before { Ok(start) } else { Err(Stop::NeedsScratch) };
            }
            let count = self.merge(work, start, len);
            let tokens = work.cells.get(..count).unwrap_or_default();
            if self.halves_cells(work)
                && (span == usual && !is_last)
                && tokens.iter().any(|&token| rolled(is_long(cell::parts(token).1)))
            {
                span = 2 * usual;
                continue;
            }
            // A seam with the token that the last span had there was checked by that span.
            match work.cells.first() {
                Some(&first) if has_seam && count > 0 && first != work.state.memo[0] => {
                    if !self.seam_holds(work, cell::parts(first).1) {
                        return Err(Stop::NeedsRestart);
                    }
                    has_seam = false;
                }
                _ => break (start, len, is_last, count),
            }
        };
        let (mut given, mut given_len, mut last_len) = (count, len, 0);
        let has_all = !self.halves_cells(work) || len <= usual;
        if !is_last || !has_all && count > 2 {
            (given, given_len) = (0, 0);
            for &token in work.cells.iter().take(count) {
                let token_len = cell::parts(token).1;
                if given > 0 && (given_len + token_len > len / 2 || !has_all) {
                    work.state.memo[0] = token;
                    break;
                }
                (given, given_len, last_len) = rolled((given + 1, given_len + token_len, token_len));
            }
            if given == count || given_len == 0 {
                return Err(Stop::NeedsScratch);
            }
        }
        (work.state.pending, work.state.kept) = ((0, given), last_len as u16);
        Ok(start + given_len)
    }
}

impl<S: Merges, const CHARS: bool, const STAGES: u32> Model for BpeModel<'_, S, CHARS, STAGES> {
    #[inline(always)]
    fn store(&self) -> &impl Lookup {
        &self.merger.store
    }

    #[inline(always)]
    fn whole(&self, value: u32, _: &[u8], _: &mut [u32; 2], _: Settings) -> Option<u32> {
        let id = value & !self.merger.store.flag();
        (!CHARS || id < self.id_count).then_some(id)
    }

    #[inline(always)]
    fn divide(&self, work: &mut Work<'_>, end: usize, complete: bool) -> Result<Divided, Stop> {
        let (start, len) = (work.state.start, end.wrapping_sub(work.state.start));
        if complete && !work.state.continuing && !self.drops() && len <= AMPLE_SPAN.min(work.cells.len() & !3) {
            work.state.pending = (0, self.merger.encode(from(work.bytes, start), len, work.cells));
            return Ok(Divided::Tokens { end });
        }
        self.divide_long(work, end, complete).map(|end| Divided::Tokens { end })
    }

    fn spelling(&self) -> Option<&Spelling<'_>> {
        CHARS.then_some(&self.spelling)
    }

    #[cfg(host)]
    #[inline(always)]
    fn merging<'m>(&'m self, splitter: &'m dyn SureCuts) -> Option<Merging<'m>> {
        let store = self.merger.store.as_packed().filter(|_| !self.drops())?;
        Some(Merging { splitter, store, ranks: &self.merger.ranks, id_count: self.id_count, has_chars: CHARS })
    }
}

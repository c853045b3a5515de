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
}

impl<'a, S: Copy, const CHARS: bool, const STAGES: u32> BpeModel<'a, S, CHARS, STAGES> {
    pub const fn read(store: S, cursor: &mut Cursor<'a>) -> Self {
        Self {
            merger: Merger { store, ranks: Ranks::read(cursor) },
            spelling: Spelling::read(cursor),
            id_count: cursor.number(),
            drops: cursor.number() != 0,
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

    /// Whether the last token given out and the `first_len` bytes after it stay apart.
    fn seam_holds(&self, work: &mut Work<'_>, first_len: usize) -> bool {
        let kept = usize::from(work.state.kept);
        let count =
            self.merger.encode(from(work.bytes, work.state.start.wrapping_sub(kept)), kept + first_len, work.cells);
        count == 2 && work.cells.first().is_some_and(|&first| cell::parts(first).1 == kept)
    }

    /// Gives out the tokens of the next span that are settled, and returns where they end.
    #[cold]
    #[inline(never)]
    fn divide_long(&self, work: &mut Work<'_>, end: usize, complete: bool) -> Result<usize, Stop> {
        let wanted = AMPLE_SPAN.max(self.merger.store.longest() * 4).max(work.cells.len() / AMPLE_SPAN);
        let span = work.cells.len().min(wanted).min(cell::POSITIONS) & !3;
        let before = work.state.start;
        let mut span_end;
        loop {
            span_end = end.min(work.state.start + span);
            while CHARS && span_end < end && span_end > work.state.start && !utf8::is_boundary(work.bytes, span_end) {
                span_end -= rolled(1);
            }
            if !(self.drops() && self.drop_missing(work, span_end)) {
                break;
            }
        }
        let start = work.state.start;
        let (len, is_last) = (span_end.saturating_sub(start), complete && span_end == end);
        if !is_last && (end.saturating_sub(start) < span || len == 0) {
            return if start > before { Ok(start) } else { Err(Stop::NeedsScratch) };
        }
        let mut count = self.merger.encode(from(work.bytes, start), len, work.cells);
        // A seam with the token that the last span had there was checked by that span.
        if let Some(&first) = work.cells.first().filter(|&&first| work.state.kept > 0 && first != work.state.memo[0])
            && count > 0
        {
            if !self.seam_holds(work, cell::parts(first).1) {
                return Err(Stop::NeedsRestart);
            }
            count = self.merger.encode(from(work.bytes, start), len, work.cells);
        }
        let (mut given, mut given_len, mut last_len) = (count, len, 0);
        if !is_last {
            (given, given_len) = (0, 0);
            for &token in work.cells.get(..count).unwrap_or_default() {
                let token_len = cell::parts(token).1;
                if given > 0 && given_len + token_len > len / 2 {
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
}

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
use crate::store::Merges;
use crate::utf8;

/// Finding the next merge reads the whole span, so spans grow past this only for long tokens.
const AMPLE_SPAN: usize = 256;

#[derive(Clone, Copy)]
pub struct BpeModel<'a, S, const CHARS: bool> {
    merger: Merger<'a, S, CHARS>,
    spelling: Spelling<'a>,
    /// Ids from here up stand for several tokens.
    id_count: u32,
    /// Some bytes or characters have no token, and are left out.
    drops: bool,
}

impl<'a, S: Copy, const CHARS: bool> BpeModel<'a, S, CHARS> {
    pub const fn read(store: S, cursor: &mut Cursor<'a>) -> Self {
        Self {
            merger: Merger { store, ranks: Ranks::read(cursor) },
            spelling: Spelling::read(cursor),
            id_count: cursor.number(),
            drops: cursor.number() != 0,
        }
    }
}

impl<S: Merges, const CHARS: bool> BpeModel<'_, S, CHARS> {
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

    /// Whether the last token given out and the `first_len` bytes after it stay apart.
    fn seam_holds(&self, work: &mut Work<'_>, first_len: usize) -> bool {
        let kept = usize::from(work.state.kept);
        let text = from(work.bytes, work.state.start.wrapping_sub(kept));
        work.cells.get_mut(..(kept + first_len).min(cell::POSITIONS)).is_some_and(|cells| {
            self.merger.encode(text, cells) == 2 && cells.first().is_some_and(|&first| cell::parts(first).1 == kept)
        })
    }
}

impl<S: Merges, const CHARS: bool> Model for BpeModel<'_, S, CHARS> {
    #[inline(always)]
    fn whole(&self, text: &[u8], len: usize, _: &mut [u32; 2], _: Settings) -> Option<u32> {
        let id = self.merger.store.find(text, len)? & !self.merger.store.flag();
        (!CHARS || id < self.id_count).then_some(id)
    }

    fn divide(&self, work: &mut Work<'_>, end: usize, complete: bool) -> Result<Divided, Stop> {
        let span = work.cells.len().min(AMPLE_SPAN.max(self.merger.store.longest() * 4)).min(cell::POSITIONS);
        let before = work.state.start;
        let mut span_end;
        loop {
            span_end = end.min(work.state.start + span);
            while CHARS && span_end < end && span_end > work.state.start && !utf8::is_boundary(work.bytes, span_end) {
                span_end -= 1;
            }
            if !(self.drops && self.drop_missing(work, span_end)) {
                break;
            }
        }
        let start = work.state.start;
        let (len, is_last) = (span_end.saturating_sub(start), complete && span_end == end);
        if !is_last && (end.saturating_sub(start) < span || len == 0) {
            return if start > before { Ok(Divided::Tokens { end: start }) } else { Err(Stop::NeedsScratch) };
        }
        let merge = |work: &mut Work<'_>| {
            self.merger.encode(from(work.bytes, start), work.cells.get_mut(..len).unwrap_or_default())
        };
        let mut count = merge(work);
        // A seam with the token that the last span had there was checked by that span.
        if let Some(&first) = work.cells.first().filter(|&&first| work.state.kept > 0 && first != work.state.memo[0])
            && count > 0
        {
            if !self.seam_holds(work, cell::parts(first).1) {
                return Err(Stop::NeedsRestart);
            }
            count = merge(work);
        }
        let (mut given, mut given_len, mut last_len) = (count, len, 0);
        if !is_last {
            (given, given_len) = (0, 0);
            for &token in work.cells.iter().take(count) {
                let token_len = cell::parts(token).1;
                if given > 0 && given_len + token_len > len / 2 {
                    break;
                }
                (given, given_len, last_len) = (given + 1, given_len + token_len, token_len);
            }
            if given == count || given_len == 0 {
                return Err(Stop::NeedsScratch);
            }
            work.state.memo[0] = work.cells.get(given).copied().unwrap_or(0);
        }
        (work.state.pending, work.state.kept) = ((0, given), last_len as u16);
        Ok(Divided::Tokens { end: start + given_len })
    }

    fn spelling(&self) -> &Spelling<'_> {
        &self.spelling
    }
}

//! WordPiece: the longest token at each place, or one unknown token for the whole word.

use super::{Divided, Model, cell};
use crate::encode::options::Settings;
use crate::encode::output::Stop;
use crate::encode::work::Work;
use crate::format::CONTINUATION;
use crate::format::cursor::Cursor;
use crate::store::Lookup;
use crate::store::packed::Packed;
use crate::store::reach::Reach;
use crate::utf8;

#[derive(Clone, Copy)]
pub struct WordPieceModel<'a> {
    /// Holds no token that is longer than a word may be.
    tokens: Packed<'a>,
    reach: Reach<'a>,
    max_chars: usize,
}

/// In the memo while the rest of a word is known to have tokens.
const VERIFIED: [u32; 2] = [1, 0];

impl<'a> WordPieceModel<'a> {
    pub const fn read(cursor: &mut Cursor<'a>) -> Self {
        Self { tokens: Packed::read(cursor), reach: Reach::read(cursor), max_chars: cursor.size() }
    }

    /// The id and length of the longest token in `window[start..end]`.
    #[inline(always)]
    fn longest(&self, window: &mut [u8], start: usize, end: usize, continues: bool) -> Option<(u32, usize)> {
        // The byte before a later part of a word lends its place to the mark that such keys start with.
        let marked = usize::from(continues);
        let most = self.reach.limit(window.get(start..)?, end - start) + marked;
        let key = window.get_mut(start.checked_sub(marked)?..)?;
        let lent = *key.first()?;
        *key.first_mut()? = if continues { CONTINUATION } else { lent };
        let found = (marked + 1..most.min(self.tokens.longest()) + 1)
            .rev()
            .filter(|&len| len == end - start + marked || utf8::is_boundary(key, len))
            .find_map(|len| Some((self.tokens.find(key, len)?, len - marked)));
        *key.first_mut()? = lent;
        found
    }
}

impl Model for WordPieceModel<'_> {
    #[inline(always)]
    fn store(&self) -> &impl Lookup {
        &self.tokens
    }

    #[inline(always)]
    fn whole(&self, id: u32, _: &[u8], _: &mut [u32; 2], _: Settings) -> Option<u32> {
        Some(id)
    }

    #[inline(never)]
    fn divide(&self, work: &mut Work<'_>, end: usize, complete: bool) -> Result<Divided, Stop> {
        let start = work.state.start;
        let verified = work.state.memo == VERIFIED;
        let len = end.saturating_sub(start);
        let chars = || utf8::count(work.bytes.get(start..end).unwrap_or_default());
        if !verified && (work.state.continuing || len > self.max_chars && chars() > self.max_chars) {
            return Ok(Divided::Unknown);
        } else if !complete || work.cells.is_empty() {
            return Err(Stop::NeedsScratch);
        }
        // The cells may not hold all of a word's tokens, but all must exist before one is given.
        let (mut at, mut count, mut stored_end) = (start, 0, start);
        while at < end && !(verified && count == work.cells.len()) {
            let Some((id, len)) = self.longest(work.bytes, at, end, verified || at > start) else {
                work.state.memo = [0; 2];
                return Ok(Divided::Unknown);
            };
            at += len;
            if let Some(place) = work.cells.get_mut(count) {
                *place = cell::new(id, len);
                (count, stored_end) = (count + 1, at);
            }
        }
        work.state.pending = (0, count);
        (work.state.memo, work.state.kept) = if stored_end < end { (VERIFIED, 1) } else { ([0; 2], 0) };
        Ok(Divided::Tokens { end: stored_end })
    }
}

//! Merges twice as many bytes as there are cells, for runs of very long tokens such as dashes.
//!
//! Half a cell holds a symbol's id, and no ranks are kept. That is slow, except that in a run most
//! pairs are the same as the one before.

use super::cell;
use super::merge::Merger;
use crate::format::cursor::from;
use crate::format::{HALF_CELL_IDS, NO_MERGE};
use crate::rolled::rolled;
use crate::store::Merges;

/// Marks the bytes of a symbol after its first.
const INSIDE: u16 = HALF_CELL_IDS as u16;

/// The id of the symbol at `at`, and where it ends.
#[inline(always)]
fn symbol(ids: &[u16], at: usize) -> Option<(u32, usize)> {
    let (&id, rest) = ids.get(at..)?.split_first()?;
    Some((id.into(), at + 1 + rest.iter().take_while(|&&id| rolled(id == INSIDE)).count()))
}

impl<S: Merges, const CHARS: bool> Merger<'_, S, CHARS> {
    /// Does what [`Merger::encode`] does for bytes, but leaves only the first two tokens in the cells.
    #[cold]
    #[inline(never)]
    pub fn encode_by_ids(&self, text: &[u8], len: usize, cells: &mut [u32]) -> usize {
        let Some(ids) = bytemuck::must_cast_slice_mut::<_, u16>(cells).get_mut(..len) else { return 0 };
        for (at, id) in ids.iter_mut().enumerate() {
            *id = rolled(self.unit_id(from(text, at), 1) as u16);
        }
        let mut count = len;
        while let Some((left, right, id)) = self.first_merge(text, ids)
            && let Some([made, inner @ ..]) = ids.get_mut(left..=right)
            && let Some(second) = inner.last_mut()
        {
            (*made, *second, count) = (id, INSIDE, count.saturating_sub(1));
        }
        let (first, first_end) = symbol(ids, 0).unwrap_or_default();
        let (second, second_end) = symbol(ids, first_end).unwrap_or((0, first_end));
        if let Some(tokens) = cells.first_chunk_mut() {
            *tokens = [cell::new(first, first_end), cell::new(second, second_end - first_end)];
        }
        count
    }

    /// Where the two symbols start that merge next, and the id that they make.
    #[inline(always)]
    fn first_merge(&self, text: &[u8], ids: &[u16]) -> Option<(usize, usize, u16)> {
        let (mut best_rank, mut best, mut previous) = (NO_MERGE, None, None);
        let (mut left, (mut left_id, mut right)) = (0, symbol(ids, 0)?);
        while let Some((right_id, end)) = symbol(ids, right) {
            let pair = (left_id, right_id);
            if previous.replace(pair) != Some(pair)
                && let Some(value) = self.store.merged(from(text, left), end - left, pair)
                && self.rank_of(value) < best_rank
            {
                let id = (value & !self.store.flag()) as u16;
                (best_rank, best) = (self.rank_of(value), Some((left, right, id)));
            }
            (left, left_id, right) = (right, right_id, end);
        }
        best
    }
}

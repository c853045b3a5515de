//! The hot loop: the usual pieces, while they are one token each.

use super::output::{Item, Output};
use super::work::Work;
use crate::format::cursor::from;
use crate::model::Model;
use crate::split::{ENDED, FRESH, HEAD, Splitter};
use crate::store::Lookup;

/// Writes pieces that end before `end`. Says whether it stopped at one that is not one token, which
/// is then the state's.
#[inline(never)]
pub fn pieces<S: Splitter, M: Model, I: Item>(
    splitter: &S,
    model: &M,
    work: &mut Work<'_>,
    end: usize,
    output: &mut Output<'_, I>,
) -> bool {
    let (splitter, probe) = (splitter.quick(), model.store().quick());
    let mut rest = from(work.bytes, work.state.start);
    let mut places = output.room();
    let (stale, mut several) = (work.bytes.len().saturating_sub(end), None);
    // The bytes after `end` are stale, but only a piece that reaches them depends on them.
    while let Some(head) = rest.first_chunk()
        && let Some((skipped, len)) = splitter(head)
        && let Some(later) = rest.get(skipped + len..).filter(|later| later.len() > stale)
        && let Some(text) = head.get(skipped..).and_then(<[u8]>::first_chunk::<{ HEAD - 1 }>)
        && !places.is_empty()
    {
        rest = later;
        let value = probe(text, len).or_else(|| model.store().find_elsewhere(text, len));
        let Some(id) = value.and_then(|value| model.whole(value, text, &mut work.state.memo, work.settings)) else {
            several = Some(len);
            break;
        };
        if let Some(place) = places.split_off_first_mut() {
            *place = I::new(id, 0..0);
        }
    }
    let reached = work.bytes.len() - rest.len();
    let written = places.len();
    let written = output.items.len().max(output.written) - written;
    let state = &mut *work.state;
    state.after_unknown &= core::mem::replace(&mut output.written, written) == written;
    (state.start, state.scanned) = (reached - several.unwrap_or(0), reached);
    state.mode = if several.is_some() { ENDED } else { FRESH };
    several.is_some()
}

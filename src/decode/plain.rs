//! Decoding's hot loop, for tokens that are whole characters and need no rule but a space before them.

use super::texts::{Text, Texts};
use crate::encode::work::copy;
use crate::format::cursor::first;
use crate::format::flags::shape;

/// Short tokens are copied as this many bytes, whatever their length.
const BLOCK: usize = if cfg!(target_pointer_width = "64") { 16 } else { 8 };

/// Writes `text` at `at`, unless it has one of the flags `hard` or does not fit. Returns where it ends.
#[inline(always)]
fn copy_text(text: Text<'_>, hard: u8, out: &mut [u8], at: usize) -> Option<usize> {
    if text.flags & hard != 0 {
        return None;
    }
    let (room, spaces) = (out.get_mut(at..)?, usize::from(text.flags & shape::SPACED));
    if let (Some(place), Some(from), ..=BLOCK) =
        (room.first_chunk_mut::<{ BLOCK + 1 }>(), text.bytes.first_chunk::<BLOCK>(), text.len)
    {
        place[0] = b' ';
        *place.get_mut(spaces..)?.first_chunk_mut()? = *from;
    } else if !copy_exactly(first(text.bytes, text.len), spaces, room) {
        return None;
    }
    Some(at + spaces + text.len)
}

#[cold]
#[inline(never)]
fn copy_exactly(text: &[u8], spaces: usize, room: &mut [u8]) -> bool {
    copy(b" ", room) == 1
        && !text.is_empty()
        && room.get_mut(spaces..).is_some_and(|room| copy(text, room) == text.len())
}

#[inline(never)]
fn copy_leaves(texts: &Texts<'_>, id: u32, hard: u8, out: &mut [u8], at: usize) -> Option<usize> {
    texts.parts(id).try_fold(at, |at, text| copy_text(text?, hard, out, at))
}

#[inline(always)]
fn copy_while<I: Copy + Into<u32>>(
    mut ids: &[I],
    mut at: usize,
    mut copy: impl FnMut(u32, usize) -> Option<usize>,
) -> (&[I], usize) {
    while let [id, later @ ..] = ids
        && let Some(end) = copy((*id).into(), at)
    {
        (ids, at) = (later, end);
    }
    (ids, at)
}

/// Copies tokens from `at` on, up to one that is not plain. Returns the rest, and where the text ends.
#[inline(never)]
pub fn copy_tokens<'i, I: Copy + Into<u32>>(
    texts: &Texts<'_>,
    id_count: u32,
    hard: u8,
    ids: &'i [I],
    out: &mut [u8],
    at: usize,
) -> (&'i [I], usize) {
    let known = |id: u32| Some(id).filter(|&id| id < id_count);
    if texts.has_parents() {
        copy_while(ids, at, |id, at| copy_leaves(texts, known(id)?, hard, out, at))
    } else {
        copy_while(ids, at, |id, at| copy_text(texts.at_place(known(id)?)?, hard, out, at))
    }
}

//! Decoding's hot loops, for tokens that need no rule but a space before them.

use super::texts::{Text, Texts};
use crate::encode::work::copy;
use crate::format::MAX_PARENT_DEPTH;
use crate::format::cursor::{first, from};
use crate::format::flags::{form, listed, shape};
use crate::rolled::at_opaque;
use crate::utf8;
use crate::valid::as_str;

/// Short tokens are copied as this many bytes, whatever their length.
const BLOCK: usize = if cfg!(target_pointer_width = "64") { 16 } else { 8 };
const OVER_BLOCK: u32 = if BLOCK == 16 { form::NOT_MEDIUM } else { form::NOT_SHORT };
/// This many tokens that may be parts of characters are copied before they are checked.
const UNCHECKED_IDS: usize = if cfg!(target_pointer_width = "64") { 256 } else { 32 };

/// How many ids were copied, and how many bytes that made.
pub type Copied = (usize, usize);

/// Copies short tokens, up to one that has any of the flags `hard`.
#[inline(never)]
fn copy_short<I: Copy + Into<u32>>(texts: &Texts<'_>, hard: u8, ids: &[I], out: &mut [u8]) -> Copied {
    let hard = u32::from(hard | shape::EXTRA) << form::FLAGS_SHIFT | OVER_BLOCK;
    let (encoding, out_len, mut room, mut rest) = (at_opaque(texts.encoding), out.len(), out, ids);
    while let [id, later @ ..] = rest
        && let Some((offset, form)) = texts.locate((*id).into()).filter(|(_, form)| form & hard == 0)
        && let Some(bytes) = from(encoding, offset).first_chunk::<BLOCK>()
        && let Some(place) = room.first_chunk_mut::<17>()
    {
        let mut spaces = 0;
        if texts.has_spaced {
            (place[0], spaces) = (b' ', usize::from((form >> form::FLAGS_SHIFT) as u8 & shape::SPACED));
        }
        if let Some(place) = place.get_mut(spaces..).and_then(<[u8]>::first_chunk_mut) {
            *place = *bytes;
        }
        (rest, room) = (later, room.get_mut(spaces + form as usize % 16..).unwrap_or_default());
    }
    (ids.len() - rest.len(), out_len - room.len())
}

/// The same for tokens that are kept as their parents.
#[inline(never)]
fn copy_leaves<I: Copy + Into<u32>>(texts: &Texts<'_>, hard: u8, ids: &[I], out: &mut [u8]) -> Copied {
    let unusable = u32::from(listed::UNLISTED | if hard & shape::PARTIAL == 0 { 0 } else { listed::PARTIAL }) << 24;
    let (mut waiting, mut copied) = ([0; MAX_PARENT_DEPTH], (0, 0));
    let mut spell = |mut id: u32, mut at: usize| {
        let mut depth = 0;
        loop {
            let entry = texts.listed.get(id as usize).map_or(u32::MAX, |entry| u32::from_le_bytes(*entry));
            if entry & unusable == 0
                && let Some(place) = out.get_mut(at..).and_then(<[u8]>::first_chunk_mut)
            {
                // An empty one would let damaged parents spell nothing for ever.
                (*place, at) = (entry.to_le_bytes(), at + usize::from((entry >> 24) as u8 & listed::LEN).max(1));
            } else {
                let (left, right) = texts.parents_of(id)?;
                if left != texts.leaf {
                    (*waiting.get_mut(depth)?, id, depth) = (right, left, depth + 1);
                    continue;
                }
                at += copy_any(texts, right, hard, out.get_mut(at..)?)?;
            }
            depth = depth.wrapping_sub(1);
            let Some(&next) = waiting.get(depth) else { return Some(at) };
            id = next;
        }
    };
    while let Some(end) = ids.get(copied.0).and_then(|&id| spell(id.into(), copied.1)) {
        copied = (copied.0 + 1, end);
    }
    copied
}

/// Copies a text of any length, unless it is empty or has any of the flags `hard`.
#[inline(never)]
fn copy_any(texts: &Texts<'_>, place: u32, hard: u8, out: &mut [u8]) -> Option<usize> {
    let Text { bytes, flags } = texts.at_place(place)?;
    *out.first_mut().filter(|_| flags & hard == 0 && !bytes.is_empty())? = b' ';
    let spaces = usize::from(flags & shape::SPACED);
    Some(spaces + copy(bytes, out.get_mut(spaces..spaces + bytes.len())?))
}

#[inline(never)]
fn copy_tokens<I: Copy + Into<u32>>(texts: &Texts<'_>, hard: u8, ids: &[I], out: &mut [u8]) -> Copied {
    if texts.has_parents() {
        return copy_leaves(texts, hard, ids, out);
    }
    let (mut read, mut written) = (0, 0);
    loop {
        let (rest, room) = (ids.get(read..).unwrap_or_default(), out.get_mut(written..).unwrap_or_default());
        let (count, len) = copy_short(texts, hard, rest, room);
        (read, written) = (read + count, written + len);
        let Some(len) = ids.get(read).and_then(|&id| copy_any(texts, id.into(), hard, out.get_mut(written..)?)) else {
            return (read, written);
        };
        (read, written) = (read + 1, written + len);
    }
}

/// Copies tokens that may be parts of characters, and keeps those that make whole ones.
#[inline(always)]
fn copy_checked<I: Copy + Into<u32>>(texts: &Texts<'_>, hard: u8, ids: &[I], out: &mut [u8]) -> Copied {
    let (mut read, mut written) = copy_tokens(texts, hard, ids.get(..UNCHECKED_IDS).unwrap_or(ids), out);
    let valid = first(out, as_str(first(out, written)).map_or_else(|len| len, str::len));
    while written > valid.len() || !utf8::is_boundary(valid, written) {
        let Some(&id) = ids.get(read.wrapping_sub(1)) else { return (0, 0) };
        texts.for_parts(id.into(), &mut |Text { bytes, flags }| {
            written = written.saturating_sub(usize::from(flags & shape::SPACED) + bytes.len());
            Some(())
        });
        read -= 1;
    }
    (read, written)
}

/// Copies whole characters, up to a token that has any of the flags `hard` or needs a rule.
#[inline(always)]
pub fn copy_text<I: Copy + Into<u32>>(texts: &Texts<'_>, hard: u8, ids: &[I], out: &mut [u8]) -> Copied {
    let (mut read, mut written) = (0, 0);
    loop {
        let (rest, room) = (ids.get(read..).unwrap_or_default(), out.get_mut(written..).unwrap_or_default());
        let (whole, whole_len) = copy_tokens(texts, hard | shape::PARTIAL, rest, room);
        // One id alone is seldom a character, and is what a model's output comes as.
        let (checked, checked_len) = match rest.get(whole..) {
            Some(rest @ [_, _, ..]) => copy_checked(texts, hard, rest, room.get_mut(whole_len..).unwrap_or_default()),
            _ => (0, 0),
        };
        (read, written) = (read + whole + checked, written + whole_len + checked_len);
        if checked == 0 {
            return (read, written);
        }
    }
}

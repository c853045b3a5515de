//! Checks, copies and maps runs of text that need no more than a table of bytes.

use core::cell::Cell;
use core::ops::Range;

use crate::format::MARKER;
use crate::format::cursor::{LOADS_UNALIGNED_WORDS, first, from};
#[cfg(host)]
use crate::host::vector::{classify, with_vectors};
use crate::rolled::rolled;
use crate::split::of_byte;
use crate::utf8::{self, Checked};
use crate::valid::as_str;

pub const HAS_VECTORS: bool = cfg!(all(host, target_pointer_width = "64"));

/// Copies the ASCII that starts `text` into `room`, and perhaps a little more. Returns its length.
#[inline(always)]
pub fn copy_ascii(text: &[u8], room: &mut [u8]) -> usize {
    const STEP: usize = if cfg!(target_pointer_width = "64") { 16 } else { 8 };
    let mut copied = 0;
    for (from, to) in text.as_chunks::<STEP>().0.iter().zip(room.as_chunks_mut::<STEP>().0) {
        let high_bits = if LOADS_UNALIGNED_WORDS {
            *to = *from;
            from.as_chunks().0.iter().fold(0, |all, word| all | u32::from_ne_bytes(*word)) & 0x8080_8080
        } else {
            let copy = |all, (to, &byte): (&mut u8, _)| {
                *to = byte;
                all | u32::from(byte)
            };
            to.iter_mut().zip(from).fold(0, copy) & 0x80
        };
        if high_bits != 0 {
            break;
        }
        copied += rolled(STEP);
    }
    while let (Some(&byte @ 0..0x80), Some(to)) = (text.get(copied), room.get_mut(copied)) {
        *to = byte;
        copied += rolled(1);
    }
    copied
}

/// Copies the valid UTF-8 that starts `text` into `room`, up to a marker if `stops_at_marker`, and
/// returns its length.
#[inline(always)]
pub fn copy_valid(text: &[u8], room: &mut [u8], stops_at_marker: bool) -> usize {
    match HAS_VECTORS {
        true => copy_valid_in_blocks(text, room, stops_at_marker),
        false => copy_valid_by_chars(text, room, stops_at_marker),
    }
}

/// [`copy_valid`] for firmware. It may leave the last three bytes.
#[inline(always)]
fn copy_valid_by_chars(text: &[u8], room: &mut [u8], stops_at_marker: bool) -> usize {
    let mut at = 0;
    loop {
        at += copy_ascii(from(text, at), room.get_mut(at..).unwrap_or_default());
        let run_start = at;
        // A word's spaces and signs stay in this loop, which leaves only for a longer run of ASCII.
        while let (Some(char), Some(place)) =
            (from(text, at).first_chunk::<4>(), room.get_mut(at..).and_then(<[u8]>::first_chunk_mut))
            && u32::from_ne_bytes(*char) & 0x8080_8080 != 0
        {
            match utf8::check(char) {
                Checked::Char(code, len) if !(stops_at_marker && code == MARKER as u32) => {
                    (*place, at) = (*char, at + len)
                }
                _ => return at,
            }
        }
        if at == run_start {
            return at;
        }
    }
}

/// Whether `text` is surely ASCII, by a test with no loop over single bytes.
#[inline(always)]
fn is_short_ascii(text: &[u8]) -> bool {
    let Some(&last) = text.last_chunk().filter(|_| text.len() <= MARKED_BLOCK) else { return false };
    let all = text.as_chunks().0.iter().fold(u128::from_ne_bytes(last), |all, &word| all | u128::from_ne_bytes(word));
    all & u128::from_ne_bytes([0x80; 16]) == 0
}

/// A marker wastes the check of the rest of its block, which is this long.
const MARKED_BLOCK: usize = 512;

/// [`copy_valid`] with vector instructions.
#[inline(always)]
fn copy_valid_in_blocks(text: &[u8], room: &mut [u8], stops_at_marker: bool) -> usize {
    let (most, mut at) = (if stops_at_marker { MARKED_BLOCK } else { usize::MAX }, 0);
    loop {
        let (rest, room) = (from(text, at), room.get_mut(at..).unwrap_or_default());
        let block = first(rest, rest.len().min(room.len()).min(most));
        let is_ascii = is_short_ascii(block);
        let mut valid = if is_ascii { block } else { first(block, as_str(block).map_or_else(|len| len, str::len)) };
        if stops_at_marker && !is_ascii {
            let (mut marker, later) = ([0; 3], from(valid, 1).iter().zip(from(valid, 2)));
            MARKER.encode_utf8(&mut marker);
            let mut marks =
                valid.iter().zip(later).map(|(a, (b, c))| (*a == marker[0]) & (*b == marker[1]) & (*c == marker[2]));
            if marks.clone().fold(false, |any, is_marker| any | is_marker) {
                valid = first(valid, marks.position(|is_marker| is_marker).unwrap_or(0));
            }
        }
        if let Some(place) = room.get_mut(..valid.len()) {
            place.copy_from_slice(valid);
        }
        at += valid.len();
        if valid.len() + 3 < most {
            return at;
        }
    }
}

/// Maps ASCII in place, up to a byte that needs the normalizer, and returns how far it got.
#[inline(always)]
pub fn map_densely(run: &mut [u8], map: &[u8; 256]) -> usize {
    #[cfg(host)]
    if HAS_VECTORS {
        return with_vectors(
            #[inline(always)]
            || map_blocks(run, map),
        );
    }
    map_bytes(run, map)
}

#[inline(always)]
fn map_bytes(run: &mut [u8], map: &[u8; 256]) -> usize {
    let len = run.len();
    let stop = run.iter_mut().position(|byte| {
        *byte = of_byte(map, *byte);
        !byte.is_ascii()
    });
    stop.unwrap_or(len)
}

#[cfg(host)]
#[inline(always)]
fn map_blocks(run: &mut [u8], map: &[u8; 256]) -> usize {
    let ((blocks, rest), [ascii, _]) = (run.as_chunks_mut(), bytemuck::must_cast_ref::<_, [[u8; 128]; 2]>(map));
    let mut at = 0;
    for block in blocks {
        classify(ascii, &{ *block }, block);
        if !block.iter().fold(0, |all, byte| all | byte).is_ascii() {
            return at + block.iter().take_while(|byte| byte.is_ascii()).count();
        }
        at += block.len();
    }
    at + map_bytes(rest, map)
}

/// Whether `map` leaves the space and all visible ASCII as they are.
pub const fn keeps_printable(map: Option<&[u8; 256]>) -> bool {
    let Some(map) = map else { return true };
    let mut rest = map.split_at(0x7F).0;
    while let [others @ .., last] = rest
        && *last as usize == core::hint::black_box(others.len())
    {
        rest = others;
    }
    rest.len() <= 0x20
}

const WORD: usize = size_of::<usize>();
/// Words are long enough that it pays to move them whole.
const IS_WIDE: bool = WORD == 8;
const ONES: usize = usize::MAX / 0xFF;
const TOP_BITS: usize = ONES * 0x80;

/// Has a top bit in the first byte of ASCII `word` that is a space after a space, and in none before it.
#[inline(always)]
fn repeated_spaces(word: usize, previous: u8) -> usize {
    ((word ^ (ONES * 0x20)) | ((word << 8 | usize::from(previous)) ^ (ONES * 0x20))).wrapping_sub(ONES)
}

/// [`map_densely`] for a map that keeps printable ASCII, which it skips a word at a time. Also says
/// whether it saw two spaces in a row.
#[inline(always)]
pub fn map_sparsely(run: &mut [u8], map: &[u8; 256], after_space: bool) -> (usize, bool) {
    let (mut at, mut previous, mut repeats) = (0, if after_space { b' ' } else { 0 }, false);
    loop {
        while let Some(&bytes) = run.get(at..).and_then(<[u8]>::first_chunk::<WORD>) {
            let word = usize::from_le_bytes(bytes);
            // The first two set a top bit for a control character and for DEL.
            let stops = word.wrapping_sub(ONES * 0x20) | word.wrapping_add(ONES);
            if (stops | repeated_spaces(word, previous)) & TOP_BITS != 0 {
                break;
            }
            let [.., last] = bytes;
            (at, previous) = rolled((at + WORD, last));
        }
        for _ in 0..WORD {
            let Some(byte) = run.get_mut(at) else { return (at, repeats) };
            *byte = of_byte(map, *byte);
            if !byte.is_ascii() {
                return (at, repeats);
            }
            repeats |= [previous, *byte] == *b"  ";
            (at, previous) = rolled((at + 1, *byte));
        }
    }
}

/// Takes out each space that follows another in ASCII, and returns the new length.
#[inline(never)]
pub fn collapse_spaces(run: &mut [u8], mut after_space: bool) -> usize {
    let (mut at, mut len) = (0, 0);
    while IS_WIDE && let Some(&bytes) = run.get(at..).and_then(<[u8]>::first_chunk::<WORD>) {
        if repeated_spaces(usize::from_le_bytes(bytes), if after_space { b' ' } else { 0 }) & TOP_BITS == 0
            && let Some(place) = run.get_mut(len..).and_then(<[u8]>::first_chunk_mut)
        {
            (*place, len, after_space) = (bytes, len + WORD, bytes.last() == Some(&b' '));
        } else {
            (len, after_space) = collapse_bytes(run, at..at + WORD, len, after_space);
        }
        at += WORD;
    }
    collapse_bytes(run, at..run.len(), len, after_space).0
}

/// The same a byte at a time, from `source` to the place `len`. Also says whether that ended in a space.
#[inline(always)]
fn collapse_bytes(run: &mut [u8], source: Range<usize>, mut len: usize, mut after_space: bool) -> (usize, bool) {
    let run = Cell::from_mut(run).as_slice_of_cells();
    for byte in run.get(source).unwrap_or_default().iter().map(Cell::get) {
        run.get(len).inspect(|place| place.set(byte));
        len += rolled(usize::from(!(after_space & (byte == b' '))));
        after_space = byte == b' ';
    }
    (len, after_space)
}

/// No other test on a 64-bit host reaches the versions for firmware.
#[cfg(test)]
#[allow(clippy::indexing_slicing, clippy::unwrap_used)]
mod tests {
    use std::prelude::v1::*;

    use fastrand::Rng;

    use super::*;

    /// Up to 600 `usual` parts, and now and then a `rare` one.
    fn mixture(rng: &mut Rng, usual: &[&str], rare: &[&[u8]]) -> Vec<u8> {
        let count = rng.usize(..600);
        let mut part =
            || if rng.u16(..200) == 0 { *rng.choice(rare).unwrap() } else { rng.choice(usual).unwrap().as_bytes() };
        (0..count).flat_map(|_| part()).copied().collect()
    }

    #[test]
    fn both_copies_stop_where_valid_text_does() {
        let rare: [&[u8]; 5] = ["\u{2581}".as_bytes(), b"\xC1\xA1", b"\xED\xA0\x80", b"\xE7\x81", b"\xB0"];
        for mut rng in (0..2000).map(Rng::with_seed) {
            let usual = &["a", "a longer run of ASCII", "я", "灯", "😀"][..rng.usize(1..=5)];
            let (text, stops_at_marker) = (mixture(&mut rng, usual, &rare), rng.bool());
            let fits = &text[..text.len().min(rng.usize(..3000))];
            let valid = fits.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            let wanted = valid.find(MARKER).filter(|_| stops_at_marker).unwrap_or(valid.len());

            let mut room = vec![0; fits.len()];
            assert_eq!(copy_valid_in_blocks(&text, &mut room, stops_at_marker), wanted);
            assert_eq!(room[..wanted], text[..wanted]);
            room.fill(0);
            let len = copy_valid_by_chars(&text, &mut room, stops_at_marker);
            assert!(len == wanted || len < wanted && len + 4 > fits.len() && valid.is_char_boundary(len));
            assert_eq!(room[..len], text[..len]);
        }
    }

    #[test]
    fn both_mappings_follow_the_map() {
        let mut map: [u8; 256] = core::array::from_fn(|byte| byte as u8);
        (map[usize::from(b'\t')], map[0], map[0x7F]) = (b' ', 0x80, 0x80);
        for mut rng in (0..2000).map(Rng::with_seed) {
            let text = mixture(&mut rng, &["a", "!~", "word ", "a\t"], &[b" ", b"\t", b"\0", b"\x7F"]);
            let wanted: Vec<u8> = text.iter().map(|&byte| map[usize::from(byte)]).take_while(u8::is_ascii).collect();
            let after_space = rng.bool();
            let repeats = after_space && wanted.starts_with(b" ") || wanted.windows(2).any(|two| two == b"  ");

            let (mut dense, mut sparse) = (text.clone(), text);
            assert_eq!(map_densely(&mut dense, &map), wanted.len());
            assert_eq!(map_sparsely(&mut sparse, &map, after_space), (wanted.len(), repeats));
            assert!(dense.starts_with(&wanted) && sparse.starts_with(&wanted));
        }
    }
}

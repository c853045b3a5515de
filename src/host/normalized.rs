//! Remembers what the normalizer makes of each character that does not depend on its neighbours.

use core::cell::Cell;

use super::wide::code_of;

const PLACES: usize = 1 << 15;

/// An entry has a replacement of up to this many bytes. Its last byte has their number above [`tag`].
pub const LONGEST: usize = 7;

pub type Table = [u64; PLACES];

#[derive(Clone, Copy)]
pub struct Normalized<'c>(&'c [Cell<u64>; PLACES]);

/// Tells a character from the other one with its place, and from an empty entry.
#[inline(always)]
fn tag(code: u16) -> u8 {
    1 + (usize::from(code) / PLACES) as u8
}

/// The code point and length of a character of up to three bytes. A surrogate passes for one.
#[inline(always)]
fn read(bytes @ [lead, second, third, _]: [u8; 4]) -> Option<(u16, usize)> {
    let word = u32::from_le_bytes(bytes);
    if word & 0xC0_C0F0 == 0x80_80E0 {
        Some((code_of([lead, second, third]), 3)).filter(|&(code, _)| code >= 0x800)
    } else if word & 0xC0E0 == 0x80C0 {
        Some((code_of([0, lead & 0x1F, second]), 2)).filter(|_| lead >= 0xC2)
    } else {
        lead.is_ascii().then_some((lead.into(), 1))
    }
}

impl<'c> Normalized<'c> {
    #[inline(always)]
    pub fn new(table: &'c mut Table) -> Option<Self> {
        Cell::from_mut(table.as_mut_slice()).as_slice_of_cells().first_chunk().map(Self)
    }

    /// Replaces the characters that start `text`, up to two spaces or a run of ASCII, and returns their
    /// length there and in `room`. `replace` writes a character's replacement and returns its length,
    /// which is zero if the character depends on the one before it or needs other care.
    #[inline(never)]
    pub fn copy(
        self,
        text: &[u8],
        room: &mut [u8],
        replace: &dyn Fn(char, &mut [u8; LONGEST]) -> usize,
    ) -> (usize, usize) {
        // A character is settled once the next one is known not to join it.
        let (mut rest, mut written, mut settled) = (text, 0, (text.len(), 0));
        while let Some(&bytes) = rest.first_chunk()
            && let Some((code, len)) = read(bytes)
            && let Some(place) = self.0.get(usize::from(code) % PLACES)
        {
            if (place.get() >> 56) as u8 % 4 != tag(code) {
                place.set(entry(code, replace));
            }
            let (entry, replaced) = (place.get(), (place.get() >> 58) as usize);
            if replaced == 0 {
                break;
            }
            settled = (rest.len(), written);
            let is_for_others = len == 1 && (bytes.is_ascii() || bytes.starts_with(b"  "));
            match room.get_mut(written..).and_then(<[u8]>::first_chunk_mut) {
                Some(room) if !is_for_others => *room = entry.to_le_bytes(),
                _ => break,
            }
            (rest, written) = (rest.get(len..).unwrap_or_default(), written + replaced);
        }
        (text.len() - settled.0, settled.1)
    }
}

#[cold]
fn entry(code: u16, replace: &dyn Fn(char, &mut [u8; LONGEST]) -> usize) -> u64 {
    let mut entry = [0; LONGEST + 1];
    let [replacement @ .., last] = &mut entry;
    *last = (char::from_u32(code.into()).map_or(0, |char| replace(char, replacement)) as u8) << 2 | tag(code);
    u64::from_le_bytes(entry)
}

//! Finds where the chunks of a stretch end.

use super::cuts::Cuts;
use super::memory::get;
use super::vector::{BLOCK, find_cuts};
use crate::encode::pieces::Stretch;
use crate::encode::work::copy;
use crate::format::cursor::from;

/// For each byte, one more than the position of each bit that it has.
static POSITIONS: [[u16; 8]; 256] = positions();

#[allow(clippy::indexing_slicing)]
const fn positions() -> [[u16; 8]; 256] {
    let (mut table, mut at) = ([[0; 8]; 256], 0usize);
    while at < 256 * 8 {
        let (byte, bit) = (at / 8, at % 8);
        table[byte][(byte % (1 << bit)).count_ones() as usize] = bit as u16 + 1;
        at += 1;
    }
    table
}

/// The cuts from just after `at` to the end of the stretch, a bit for each. A closed stretch ends in one.
#[inline(always)]
pub fn cuts_after(cuts: &Cuts, window: &[u8], at: usize, Stretch { end, closed, .. }: Stretch) -> u64 {
    let mut padded;
    let bytes = match from(window, at).first_chunk() {
        Some(bytes) => bytes,
        None => {
            padded = [0; BLOCK + 1];
            copy(from(window, at), &mut padded);
            &padded
        }
    };
    let cuts = find_cuts(cuts, bytes);
    match end - at - 1 {
        last @ 0..BLOCK => cuts & ((1 << last) - 1) | u64::from(closed) << last,
        _ => cuts,
    }
}

/// Lists the cuts in about `bytes` of the window, counted from `start`, after the first of `bounds`.
/// Returns their number, and how far it searched.
#[inline(always)]
pub fn find(
    cuts: &Cuts,
    window: &[u8],
    start: usize,
    bytes: usize,
    stretch: Stretch,
    bounds: &mut [u16],
) -> (usize, usize) {
    let (mut at, mut len, limit) = (0, 0, bytes.min(stretch.end - start));
    while at < limit
        && let Some(places) = bounds.get_mut(len + 1..).and_then(<[u16]>::first_chunk_mut::<BLOCK>)
    {
        let mut count = 0;
        for (eighth, bits) in (0..).zip(cuts_after(cuts, window, start + at, stretch).to_le_bytes()) {
            let positions = get(&POSITIONS, bits.into());
            if let Some(places) = places.get_mut(count..).and_then(<[u16]>::first_chunk_mut::<8>) {
                places.iter_mut().zip(positions).for_each(|(place, bit)| *place = at as u16 + 8 * eighth + bit);
            }
            count += bits.count_ones() as usize;
        }
        len += count;
        at += BLOCK;
    }
    (len, at)
}

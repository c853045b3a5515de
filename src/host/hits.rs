//! The hot loops, which find each chunk that its first slot leads to.
//!
//! As one loop, each chunk would be a long chain of reads that wait for each other, and the processor
//! can hold few such chains at once.

use core::hint::select_unpredictable;

use bytemuck::must_cast;

use super::batch::{CHUNKS, STEP};
use super::merge::BYTES;
use super::table::{self, Unit};
use super::vector::prefetch;
use crate::format::ID_BITS;

/// Gives each chunk its key and its first slot.
#[inline(always)]
pub fn make_keys(text: &[u8], ends: &[u16], slots: &[u32], keys: &mut [Unit], indexes: &mut [u32]) {
    let (mut start, mask) = (0, slots.len().wrapping_sub(1));
    for ((&end, key), index) in ends.iter().zip(keys).zip(indexes) {
        let end = usize::from(end);
        let own = match text.get(start..start + size_of::<Unit>()).and_then(<[u8]>::first_chunk) {
            Some(bytes) => table::key(bytes, end.wrapping_sub(start)),
            None => none_there(),
        };
        let slot = table::hash(own) as usize & mask;
        prefetch(slots, slot);
        (*key, *index, start) = (own, slot as u32, end);
    }
}

#[cold]
fn none_there() -> Unit {
    [0; 2]
}

/// Replaces each slot with the entry that it points to.
#[inline(always)]
pub fn follow_slots(slots: &[u32], units: &[Unit], indexes: &mut [u32]) {
    for index in indexes {
        let Some(&entry) = slots.get(*index as usize) else { return };
        prefetch(units, entry as usize);
        *index = entry;
    }
}

/// Gathers the ids of the small entries that have the chunks' keys, and lists the other chunks.
/// Returns how many there are of those, and of ids.
#[inline(always)]
pub fn gather(
    units: &[Unit],
    keys: &[Unit],
    indexes: &[u32],
    ids: &mut [u32; BYTES + STEP],
    misses: &mut [[u32; 3]; CHUNKS],
) -> (usize, usize) {
    let (mut missed, mut written) = (0, 0);
    for (chunk, (key, &index)) in keys.iter().zip(indexes).enumerate() {
        let index = index as usize;
        let Some([own, head]) = units.get(index..index + 2) else { break };
        let is_hit = (own[0] ^ key[0]) | (own[1] ^ key[1]) == 0;
        let count = select_unpredictable(is_hit, must_cast::<_, [u32; 4]>(*head)[0] >> ID_BITS, 0) as usize;
        if let Some(places) = ids.get_mut(written % BYTES..).and_then(<[u32]>::first_chunk_mut::<4>) {
            *places = must_cast(*head);
        }
        if let Some([place, ..]) = misses.get_mut(missed % CHUNKS) {
            *place = (chunk | written << 16) as u32;
        }
        (missed, written) = (missed + usize::from(count == 0), written + count);
    }
    (missed, written)
}

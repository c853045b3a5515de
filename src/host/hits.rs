//! The hot loops, for the chunks that their first slot leads to.
//!
//! As one loop, each chunk would be a long chain of reads that wait for each other, and the processor
//! can hold few such chains at once.

use super::batch::{BYTES, Text};
use super::memory::{get, head, set};
use super::table::{self, IN_HEAD, KEY_BYTES, Key, Line, Table};
use super::vector::prefetch;
use crate::encode::output::Item;

/// For each length, ones for that many bytes. A chunk too long for one key gets none, and matches no entry.
static MASKS: [[u8; KEY_BYTES]; KEY_BYTES + 1] = masks();

#[allow(clippy::indexing_slicing)]
const fn masks() -> [[u8; KEY_BYTES]; KEY_BYTES + 1] {
    let (mut masks, mut len) = ([[0; KEY_BYTES]; KEY_BYTES + 1], 0);
    while len < KEY_BYTES {
        masks[len] = ((1u128 << (8 * len)) - 1).to_le_bytes();
        len += 1;
    }
    masks
}

/// Gives its key and its first slot to each chunk that ends at one of `bounds` after the first.
#[inline(always)]
pub fn make_keys(text: &Text, bounds: &[u16], slots: &[u32], keys: &mut [Key], entries: &mut [u32]) {
    let [start, ends @ ..] = bounds else { return };
    let (mut start, last_slot) = (usize::from(*start) % BYTES, slots.len().wrapping_sub(1));
    for ((&end, key), entry) in ends.iter().zip(keys).zip(entries) {
        let end = usize::from(end) % BYTES;
        *key = table::key(head(text, start), &get(&MASKS, end.wrapping_sub(start).min(KEY_BYTES)));
        let slot = table::hash(0, *key) as usize & last_slot;
        prefetch(slots, slot);
        (*entry, start) = (slot as u32, end);
    }
}

/// Replaces each slot with its entry, lists the chunks for which that has another key, and returns their number.
#[inline(always)]
pub fn list_misses(table: &Table<'_>, keys: &[Key], entries: &mut [u32], misses: &mut [u8; 256]) -> usize {
    let (slots, lines, mut missed) = (&*table.slots, &*table.lines, 0u8);
    for (chunk, (key, entry)) in keys.iter().zip(entries).enumerate() {
        let Some(&found) = slots.get(*entry as usize) else { break };
        let Some([own, _]) = lines.get(found as usize) else { break };
        *entry = found;
        set(misses, missed.into(), chunk as u8);
        missed = missed.wrapping_add(u8::from(own != key));
    }
    missed.into()
}

/// Writes the ids of entries while their heads hold them, and perhaps others after those. Returns the
/// number of entries, and what is left of `out`.
#[inline(always)]
fn write_heads<'o, I: Item>(lines: &[Line], entries: &[u32], mut out: &'o mut [I]) -> (usize, &'o mut [I]) {
    for (taken, &entry) in entries.iter().enumerate() {
        let (Some([_, head]), Some(places)) = (lines.get(entry as usize), out.first_chunk_mut()) else {
            return (taken, out);
        };
        table::write_four(head, places);
        let count @ ..=IN_HEAD = table::count_of(head) else { return (taken, out) };
        out = out.get_mut(count..).unwrap_or_default();
    }
    (entries.len(), out)
}

/// The same while they have any ids. Returns the numbers of entries and of ids.
#[inline(always)]
pub fn write_entries<I: Item>(table: &Table<'_>, entries: &[u32], mut out: &mut [I]) -> (usize, usize) {
    let (mut taken, room) = (0, out.len());
    loop {
        let heads;
        (heads, out) = write_heads(table.lines, entries.get(taken..).unwrap_or_default(), out);
        taken += heads;
        let Some(count) = entries.get(taken).and_then(|&entry| table.write(entry, out)) else {
            return (taken, room - out.len());
        };
        (taken, out) = (taken + 1, out.get_mut(count..).unwrap_or_default());
    }
}

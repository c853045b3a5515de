//! Looks up many spans of a text in the packed table, with no branch on their lengths or on the answers.

use core::hint::{black_box, select_unpredictable};

use bytemuck::must_cast;

use super::memory::{SPARE, get, head, mask, set, take, words_of};
use super::vector::prefetch;
use crate::format::cursor::{from, word_at};
use crate::format::hash;
use crate::model::cell;
use crate::store::Lookup;
use crate::store::packed::Packed;

/// Chunks are copied to a text of their own, in which every position is below this.
pub const BYTES: usize = cell::POSITIONS;
pub type Text = [u8; BYTES + SPARE];

/// In place of a value: there is no such token.
pub const ABSENT: u32 = u32::MAX;
/// In place of an offset: the span needs the ordinary search.
const ELSEWHERE: u32 = u32::MAX;
/// Longer spans need it too.
const SHORT: usize = 16;

/// For each span its place, and then the offset of the entry that may hold it.
type Spans = [[u32; 2]; BYTES];

/// For each length up to one past [`SHORT`]: where its pilots start, their number, the number of its
/// slots, and where its entries start.
type Groups = [[u32; 4]; SHORT + 2];

pub const WORDS: usize = words_of::<Groups>() + words_of::<Spans>();

#[cold]
fn groups(store: &Packed<'_>) -> Groups {
    core::array::from_fn(|len| match store.layout().0.get(len.wrapping_sub(1)) {
        Some(group) if len <= SHORT && word_at(group, 8) > 0 => {
            let [start, pilots, slots] = [0, 4, 8].map(|at| word_at(group, at));
            [start, pilots, slots, start.wrapping_add(pilots)]
        }
        _ => [ELSEWHERE, 0, 0, 0],
    })
}

pub struct Lookups<'s> {
    spans: &'s mut Spans,
    len: usize,
    groups: &'s Groups,
}

/// The start and the length in a span's place.
#[inline(always)]
pub fn parts(place: u32) -> (usize, usize) {
    (place as usize % BYTES, usize::from((place >> 16) as u8))
}

#[inline(always)]
fn masked(bytes: &[u8; SHORT], len: usize) -> [u64; 2] {
    let [bytes, mask]: [[u64; 2]; 2] = must_cast([*bytes, *mask::<SHORT>(len)]);
    [bytes[0] & mask[0], bytes[1] & mask[1]]
}

impl<'s> Lookups<'s> {
    #[inline(always)]
    pub fn new(memory: &mut &'s mut [u64], store: &Packed<'_>) -> Option<Self> {
        let (known, spans): (&mut Groups, _) = (take(memory)?, take(memory)?);
        if known[0][0] == 0 {
            *known = groups(store);
        }
        Some(Self { spans, len: 0, groups: known })
    }

    #[inline(always)]
    pub fn push_if(&mut self, is_wanted: bool, start: usize, len: usize) {
        if let Some([span, _]) = self.spans.get_mut(self.len % BYTES) {
            *span = (start | len << 16) as u32;
        }
        self.len += usize::from(is_wanted);
    }

    /// Calls `found` with the place of each span and its value, and empties the list.
    #[inline(always)]
    pub fn run(&mut self, store: &Packed<'_>, text: &Text, mut found: impl FnMut(u32, u32)) {
        let (_, table, value_bytes) = store.layout();
        let spans = self.spans.get_mut(..core::mem::take(&mut self.len)).unwrap_or_default();
        for span in spans.iter_mut() {
            let (start, len) = parts(span[0]);
            let len = len.min(SHORT + 1);
            let [low, high] = masked(head(text, start), len).map(u64::from_le);
            let two = hash::of_words(low as u32, (low >> 32) as u32);
            let three = hash::mix(two, high as u32);
            let four = hash::mix(three, (high >> 32) as u32);
            let hash = select_unpredictable(len <= 8, two, select_unpredictable(len <= 12, three, four));
            let [pilots_start, pilots, slots, entries] = get(self.groups, len);
            let offset = match table.get(pilots_start as usize + hash::reduce(hash, pilots) as usize) {
                None | Some(&hash::SPILLED) => ELSEWHERE,
                Some(&pilot) => {
                    hash::slot(hash, pilot, slots).wrapping_mul((len + value_bytes) as u32).wrapping_add(entries)
                }
            };
            prefetch(table, offset as usize);
            prefetch(table, offset as usize + SHORT + 3);
            set(span, 1, offset);
        }
        let value_mask = !(u32::MAX << (8 * (value_bytes % 4)));
        for &[place, offset] in spans.iter() {
            let (start, len) = parts(place);
            let value = match table.get(offset as usize..offset as usize + SHORT + 4) {
                Some(entry) if len <= SHORT => {
                    let own = masked(entry.first_chunk().unwrap_or(&[0; SHORT]), len);
                    let key = masked(head(text, start), len);
                    // Hidden, because LLVM would otherwise make this a branch.
                    let differs = black_box(u32::from((own[0] ^ key[0]) | (own[1] ^ key[1]) != 0));
                    word_at(entry, len) & value_mask | differs.wrapping_neg()
                }
                _ => store.find_elsewhere(from(text, start), len).unwrap_or(ABSENT),
            };
            found(place, value);
        }
    }
}

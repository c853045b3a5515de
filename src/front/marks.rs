//! Canonical ordering and composition of a character and its combining marks (UAX #15).

use super::normalize::{Char, Normalizer, Replaced};
use super::{Halt, Raw};
use crate::encode::work::copy;
use crate::format::bits::{Bits, partition_point};
use crate::format::cursor::Cursor;
use crate::format::flags::traits::{CLASS, JOINS, OPENS, STABLE};
use crate::format::flags::{mode, target};
use crate::rolled::rolled;
use crate::utf8;

const FIRST_SYLLABLE: u32 = 0xAC00;
const FIRST_LEADING: u32 = 0x1100;
const FIRST_VOWEL: u32 = 0x1161;
/// One before the first trailing consonant, as index zero means none.
const NO_TRAILING: u32 = 0x11A7;
const LEADINGS: u32 = 19;
const VOWELS: u32 = 21;
const TRAILINGS: u32 = 28;

/// A code point in three bytes, then its combining class.
type Record = [u8; 4];

fn code_of([a, b, c, _]: Record) -> u32 {
    u32::from_le_bytes([a, b, c, 0])
}

fn class_of([.., class]: Record) -> u8 {
    class
}

/// The letters of a Hangul syllable, and how many there are.
pub fn hangul_letters(syllable: u32) -> ([u32; 3], usize) {
    // Multiplying by reciprocals is exact over the 11,172 syllables, and a Cortex-M0 cannot divide.
    let index = syllable.wrapping_sub(FIRST_SYLLABLE) % (1 << 14);
    let pair = (index * 18725) >> 19;
    let leading = (pair * 3121) >> 16;
    let trailing = index.wrapping_sub(pair * TRAILINGS);
    let vowel = (FIRST_VOWEL + pair).wrapping_sub(leading * VOWELS);
    ([FIRST_LEADING + leading, vowel, NO_TRAILING.wrapping_add(trailing)], if trailing == 0 { 2 } else { 3 })
}

/// Pairs in order, each followed by what it composes to.
#[derive(Clone, Copy)]
pub struct Compositions<'a> {
    count: u32,
    triples: Bits<'a>,
}

impl<'a> Compositions<'a> {
    pub const EMPTY: Self = Self { count: 0, triples: Bits::EMPTY };

    pub const fn read(cursor: &mut Cursor<'a>) -> Self {
        Self { count: cursor.number(), triples: cursor.bits() }
    }

    fn compose(&self, first: u32, second: u32) -> Option<u32> {
        let (leading, vowel) = (first.wrapping_sub(FIRST_LEADING), second.wrapping_sub(FIRST_VOWEL));
        if leading < LEADINGS && vowel < VOWELS {
            return Some(FIRST_SYLLABLE + (leading * VOWELS + vowel) * TRAILINGS);
        }
        let (syllable, trailing) = (first.wrapping_sub(FIRST_SYLLABLE), second.wrapping_sub(NO_TRAILING));
        if syllable < LEADINGS * VOWELS * TRAILINGS && (1..TRAILINGS).contains(&trailing) {
            return (hangul_letters(first).1 == 2).then_some(first + trailing);
        }
        let field = |index: u32, field: u32| self.triples.at(index.wrapping_mul(3).wrapping_add(field));
        let pair = |index: u32| (field(index, 0), field(index, 1));
        let index = partition_point(0, self.count, |index| pair(index) < (first, second));
        (index < self.count && pair(index) == (first, second)).then(|| field(index, 2))
    }

    /// Composes `records` in place, and returns how many are left.
    fn compose_all(&self, records: &mut [Record]) -> usize {
        let (mut len, mut starter, mut last_class) = (0, usize::MAX, 0);
        for at in 0..records.len() {
            let Some(&record) = records.get(at) else { break };
            let is_blocked = last_class != 0 && last_class >= class_of(record);
            if !is_blocked
                && let Some(base) = records.get_mut(starter)
                && let Some(composed) = self.compose(code_of(*base), code_of(record))
            {
                *base = composed.to_le_bytes();
            } else if let Some(place) = records.get_mut(len) {
                *place = record;
                last_class = class_of(record);
                starter = if last_class == 0 { len } else { starter };
                len += 1;
            }
        }
        len
    }
}

/// Sorts each run of marks by class, keeping ties in order. A pass for each class takes linear time
/// on any run, at the price of a copy in `spare`.
fn put_in_order(mut records: &mut [Record], spare: &mut [Record]) -> Option<()> {
    while !records.is_empty() {
        let marks = records.iter().position(|&record| rolled(class_of(record) == 0)).unwrap_or(records.len());
        let run;
        (run, records) = records.split_at_mut_checked(marks.max(1))?;
        if run.is_sorted_by_key(|&record| rolled(class_of(record))) {
            continue;
        }
        let unsorted = spare.get_mut(..run.len())?;
        copy(run.as_flattened(), unsorted.as_flattened_mut());
        let (mut places, mut class) = (run.iter_mut(), 0);
        while class < u8::MAX {
            let mut next = u8::MAX;
            for &record in &*unsorted {
                if rolled(class_of(record) == class) {
                    *places.next()? = record;
                } else if class_of(record) > class {
                    next = next.min(class_of(record));
                }
            }
            class = next;
        }
    }
    Some(())
}

impl<const STAGES: u32> Normalizer<'_, STAGES> {
    #[inline(never)]
    pub(super) fn replace_with_marks(
        &self,
        raw: &Raw<'_>,
        code: u32,
        len: usize,
        room: &mut [u8],
    ) -> Result<Replaced, Halt> {
        let (first, composes) = (self.look_up(code), self.is(mode::COMPOSE));
        let mut next = if composes || first.traits & OPENS != 0 { self.joining(raw, len)? } else { None };
        if next.is_none() && composes && first.traits & STABLE != 0 {
            return Ok((len, self.write(Char { target: target::KEEP, ..first }, room)?));
        } else if next.is_none() && (!composes || first.target == target::KEEP) {
            return Ok((len, self.write(first, room)?));
        }
        let mut count = self.decompose(first, room, 0)?;
        let mut read = len;
        while let Some((char, len)) = next {
            count = self.decompose(char, room, count)?;
            read += len;
            next = self.joining(raw, read)?;
        }
        let (records, spare) = room.as_chunks_mut().0.split_at_mut_checked(count).ok_or(Halt::NoRoom)?;
        put_in_order(records, spare).ok_or(Halt::NoRoom)?;
        let count = if composes { self.compositions.compose_all(records) } else { count };
        let written = (0..count).try_fold(0, |at, index| {
            let code = code_of(*room.as_chunks().0.get(index)?);
            utf8::write(code, room, at)
        });
        Ok((read, written.ok_or(Halt::NoRoom)?))
    }

    /// The character at `at` and its length, if it goes with the one before.
    #[inline(never)]
    fn joining(&self, raw: &Raw<'_>, at: usize) -> Result<Option<(Char, usize)>, Halt> {
        Ok(raw.peek(at)?.map(|(code, len)| (self.look_up(code), len)).filter(|(next, _)| next.traits & JOINS != 0))
    }

    /// Adds the records of `char` to the `count` in `room`, and returns the new count.
    #[inline(never)]
    fn decompose(&self, char: Char, room: &mut [u8], count: usize) -> Result<usize, Halt> {
        let free = room.get_mut(count * size_of::<Record>()..).unwrap_or_default();
        let mut end = self.write(char, free)?;
        let chars = utf8::count(free.get(..end).unwrap_or_default());
        // From the last character back, so that no record lands on text that is still to be read.
        for index in (0..chars).rev() {
            let text = free.get(..end).unwrap_or_default();
            end = utf8::last_start(text);
            let code = utf8::read(text, end).map_or(0, |(code, _)| code);
            let record = code | (self.look_up(code).traits & CLASS) << 24;
            *free.as_chunks_mut().0.get_mut(index).ok_or(Halt::NoRoom)? = record.to_le_bytes();
        }
        Ok(count + chars)
    }
}

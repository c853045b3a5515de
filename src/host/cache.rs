//! Lays out the memory that the caller lends as a cache.

use super::batch::Batch;
use super::cuts::{Cuts, Words};
use super::memory::{take, words_of};
use super::table::Table;
use super::vector::Rules;
use super::wide::Wide;
use super::{lengths, normalized};

/// With less than this, all goes to the table.
const WORDS_FOR_BATCH: usize = 1 << 17;
/// With less than this, there are no tables of characters or of token lengths.
const WORDS_FOR_ALL: usize = 1 << 18;

const LAST_WORDS: usize = words_of::<normalized::Table>() + Wide::WORDS + words_of::<lengths::Table>();

/// Batches would add a third to a WebAssembly module, whether it used a cache or not.
pub const HAS_BATCHES: bool = cfg!(target_pointer_width = "64");

/// [`Cuts`], with its tables in the cache's memory, so that an encoder stays small.
#[derive(Clone, Copy)]
pub struct StoredCuts<'c> {
    pub classes: &'c [u8; 128],
    pub rules: &'c Rules,
    pub words: Words,
}

pub struct Cache<'c> {
    pub cuts: StoredCuts<'c>,
    pub table: Table<'c>,
    pub batch: Option<Batch<'c>>,
    pub normalized: Option<&'c mut normalized::Table>,
}

/// The model's part is apart, as it is in use at the same time.
pub struct Lent<'c> {
    pub cache: Cache<'c>,
    pub lengths: Option<&'c mut lengths::Table>,
}

impl<'c> Lent<'c> {
    /// `None` if `memory` has no room for an entry.
    pub fn new(memory: &'c mut [u64], cuts: &Cuts) -> Option<Self> {
        // The start is used first, so it is cleared last and is then still near the processor.
        memory.rchunks_mut(1 << 13).for_each(|words| words.fill(0));
        let words = if HAS_BATCHES { memory.len() } else { 0 };
        let mut memory = memory.get_mut(memory.as_ptr().align_offset(32)..)?;
        // Many texts never touch these, so they go last.
        let last_words = if words >= WORDS_FOR_ALL { LAST_WORDS } else { 0 };
        let last = &mut memory.split_off_mut(memory.len().checked_sub(last_words)?..)?;
        let (normalized, wide, lengths) = (take(last), take(last), take(last));
        let (classes, rules) = (take(&mut memory)?, take(&mut memory)?);
        (*classes, *rules) = (cuts.classes, cuts.rules);
        let cuts = StoredCuts { classes, rules, words: cuts.words };
        let batch = if words >= WORDS_FOR_BATCH { Batch::new(&mut memory, wide) } else { None };
        Some(Self { cache: Cache { cuts, table: Table::new(memory)?, batch, normalized }, lengths })
    }
}

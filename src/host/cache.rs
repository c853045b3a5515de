//! Lays out the memory that the caller lends as a cache.

use super::batch::Batch;
use super::cuts::{Cuts, Words};
use super::memory::take;
use super::table::Table;
use super::vector::Rules;

/// With less than this, all goes to the table.
const WORDS_FOR_BATCH: usize = 1 << 17;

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
}

impl<'c> Cache<'c> {
    /// `None` if `memory` has no room for an entry.
    pub fn new(memory: &'c mut [u64], cuts: &Cuts) -> Option<Self> {
        // The start is used first, so it is cleared last and is then still near the processor.
        memory.rchunks_mut(1 << 13).for_each(|words| words.fill(0));
        let has_batch = HAS_BATCHES && memory.len() >= WORDS_FOR_BATCH;
        let mut memory = memory.get_mut(memory.as_ptr().align_offset(32)..)?;
        let (classes, rules) = (take(&mut memory)?, take(&mut memory)?);
        (*classes, *rules) = (cuts.classes, cuts.rules);
        let batch = if has_batch { Batch::new(&mut memory) } else { None };
        Some(Self { cuts: StoredCuts { classes, rules, words: cuts.words }, table: Table::new(memory)?, batch })
    }
}

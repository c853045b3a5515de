//! Tokens in a `phf` collection, as readable Rust source.

use super::Lookup;
use crate::format::ID_BITS;

#[derive(Clone, Copy)]
pub struct PhfSet<'a> {
    pub tokens: &'a phf::OrderedSet<&'static str>,
    pub special_ids: &'a [u32],
    pub longest: usize,
}

impl Lookup for PhfSet<'_> {
    fn find(&self, text: &[u8], len: usize) -> Option<u32> {
        let id = self.tokens.get_index(str::from_utf8(text.get(..len)?).ok()?)? as u32;
        Some(if self.special_ids.contains(&id) { id | self.flag() } else { id })
    }

    fn flag(&self) -> u32 {
        1 << ID_BITS
    }

    fn longest(&self) -> usize {
        self.longest
    }
}

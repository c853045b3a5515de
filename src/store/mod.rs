//! Where tokens are kept, and how models look them up.

pub mod packed;
pub mod parents;
mod phf_set;
pub mod reach;

use crate::format::ID_MASK;

/// What a look in the likeliest place shows.
pub enum Probe {
    Found(u32),
    Absent,
    Elsewhere,
}

impl Probe {
    #[inline(always)]
    pub fn or_else(self, elsewhere: impl FnOnce() -> Option<u32>) -> Option<u32> {
        match self {
            Self::Found(value) => Some(value),
            Self::Absent => None,
            Self::Elsewhere => elsewhere(),
        }
    }
}

/// Finds a token by its bytes.
pub trait Lookup {
    /// The value of the token that is the first `len` bytes of `text`: its id, perhaps with
    /// [`Lookup::flag`] set. Bytes after those only make the search faster.
    fn find(&self, text: &[u8], len: usize) -> Option<u32>;

    /// A function that settles the usual search, for a hot loop to have its own copy of.
    #[inline(always)]
    fn quick(&self) -> impl Fn(&[u8], usize) -> Probe {
        |_, _| Probe::Elsewhere
    }

    /// The rest of the search.
    #[inline(always)]
    fn find_elsewhere(&self, text: &[u8], len: usize) -> Option<u32> {
        self.find(text, len)
    }

    /// The bit that sets some tokens apart. Each model gives it a meaning.
    fn flag(&self) -> u32;

    /// The id in a value.
    #[inline(always)]
    fn id_of(&self, value: u32) -> u32 {
        value & !self.flag() & ID_MASK
    }

    /// The length of the longest token.
    fn longest(&self) -> usize;
}

/// Finds the token that two neighbouring BPE symbols merge into.
pub trait Merges: Lookup {
    /// Whether it goes by the ids of the two, and not by their text.
    const BY_ID: bool;

    /// The value of the token that is the first `len` bytes of `text`, or whose parents are `ids`.
    fn merged(&self, text: &[u8], len: usize, ids: (u32, u32)) -> Option<u32>;

    #[cfg(host)]
    fn as_packed(&self) -> Option<&packed::Packed<'_>> {
        None
    }
}

pub use phf_set::PhfSet;

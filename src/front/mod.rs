//! The stages before the splitter. They move the caller's text into the window, checked and
//! normalized, and stop at added tokens.

mod added;
mod bulk;
pub mod full;
mod marks;
mod normalize;
mod rules;
mod spaces;
mod verbatim;

pub use full::Full;
pub use verbatim::Verbatim;

use crate::format::NO_ID;
use crate::format::cursor::{Cursor, from};
use crate::utf8::{self, Checked};

/// Why no more text went into the window.
#[derive(Clone, Copy, PartialEq)]
pub enum Halt {
    NoRoom,
    NeedsInput,
    InvalidUtf8,
    /// The text is over, or an added token is next.
    Boundary,
}

/// Text from the caller, not yet checked.
#[derive(Clone, Copy)]
pub struct Raw<'r> {
    pub bytes: &'r [u8],
    /// Nothing follows these bytes.
    pub closed: bool,
    /// Invalid UTF-8 reads as U+FFFD.
    pub lossy: bool,
    #[cfg(host)]
    pub normalized: Option<crate::host::normalized::Normalized<'r>>,
}

impl Raw<'_> {
    /// The code point at `at` and its length.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    fn char_at(&self, at: usize) -> Result<(u32, usize), Halt> {
        let rest = from(self.bytes, at);
        let invalid = match utf8::check_shared(rest) {
            Checked::Char(code, len) => return Ok((code, len)),
            Checked::CutShort if !self.closed => return Err(Halt::NeedsInput),
            Checked::CutShort if rest.is_empty() => return Err(Halt::Boundary),
            Checked::CutShort => rest.len(),
            Checked::Invalid(len) => len,
        };
        if self.lossy { Ok((utf8::REPLACEMENT, invalid)) } else { Err(Halt::InvalidUtf8) }
    }

    /// The same for looking ahead, where the end of the text or a bad byte is just no character.
    fn peek(&self, at: usize) -> Result<Option<(u32, usize)>, Halt> {
        match self.char_at(at) {
            Err(Halt::NeedsInput) => Err(Halt::NeedsInput),
            other => Ok(other.ok()),
        }
    }
}

/// An added token and the number of bytes that it takes.
#[derive(Clone, Copy)]
pub struct Match {
    pub id: u32,
    pub len: usize,
}

impl Match {
    const NONE: Self = Self { id: NO_ID, len: 0 };
}

/// The stretch of the window that the splitter may see.
#[derive(Clone, Copy)]
pub struct Segment {
    pub end: usize,
    /// No more text will join this stretch.
    pub closed: bool,
    /// The added token that follows it.
    pub token: Option<Match>,
}

pub trait Front<'a>: Sized {
    type State: Copy;
    const START: Self::State;
    /// The state in the middle of a text, where [`Front::apart`] allows a cut.
    #[cfg(host)]
    const CONTINUING: Self::State;
    /// Whether the window can differ from the text, and so needs a spare byte at its start.
    const NORMALIZES: bool;

    fn read(cursor: &mut Cursor<'a>) -> Self;

    /// If nothing that the front does reaches across two characters, a byte of each in the window.
    #[cfg(host)]
    fn apart(&self, left: u32, right: u32) -> Option<[u8; 2]>;
}

//! The front of a vocabulary with no normalizer and no added tokens, which has nothing to do.

use super::Front;
use crate::format::cursor::Cursor;

#[derive(Clone, Copy)]
pub struct Verbatim;

impl Verbatim {
    pub const fn read(cursor: &mut Cursor<'_>) -> Self {
        // An empty front is stored as one number, so that the full front can read it too.
        cursor.number();
        Self
    }
}

impl<'a> Front<'a> for Verbatim {
    type State = ();
    const START: () = ();
    #[cfg(host)]
    const CONTINUING: () = ();
    const NORMALIZES: bool = false;

    fn read(cursor: &mut Cursor<'a>) -> Self {
        Self::read(cursor)
    }

    #[cfg(host)]
    fn apart(&self, left: u32, right: u32) -> Option<[u8; 2]> {
        Some([left, right].map(|code| code.min(0x80) as u8))
    }
}

//! The front of a vocabulary with no normalizer and no added tokens: it only checks UTF-8.

use super::bulk::copy_ascii;
use super::{Front, Halt, Raw, Segment};
use crate::encode::work::Work;
use crate::format::cursor::{Cursor, from};
use crate::utf8;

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

    #[inline(always)]
    fn fill(&self, (): &mut (), raw: Raw<'_>, work: &mut Work<'_>) -> (usize, Halt) {
        let mut at = 0;
        loop {
            if !work.tracks() {
                let copied = copy_ascii(from(raw.bytes, at), work.room());
                at += copied;
                work.state.len += copied;
            }
            if work.room().is_empty() {
                return (at, Halt::NoRoom);
            }
            let (code, len) = match raw.char_at(at) {
                Ok(read) => read,
                Err(halt) => return (at, halt),
            };
            let Some(written) = utf8::write(code, work.room(), 0) else { return (at, Halt::NoRoom) };
            work.append(written, at..at + len);
            at += len;
        }
    }

    #[inline(always)]
    fn segment(&self, (): &mut (), work: &mut Work<'_>) -> Segment {
        Segment { end: work.state.len, closed: work.state.closed, token: None }
    }

    fn pass(&self, (): &mut (), _: Segment, _: &mut Work<'_>) -> bool {
        false
    }

    fn slide((): &mut (), _: usize) {}

    #[cfg(host)]
    fn apart(&self, left: u32, right: u32) -> Option<[u8; 2]> {
        Some([left, right].map(|code| code.min(0x80) as u8))
    }
}

//! Encoding as an iterator.

use super::Core;
use crate::error::{EncodeCause, EncodeError};
use crate::family::Family;
use crate::format::cursor::from;

/// Encoding several ids at a time spreads the cost of a call.
const BATCH: usize = if cfg!(target_pointer_width = "64") { 256 } else { 8 };

/// The iterator that [`Encoder::ids`](super::Encoder::ids) returns.
pub struct Ids<'e, 't, 'a, F: Family<'a>> {
    core: &'e mut Core<'t, 'a, F>,
    scratch: &'e mut [u32],
    text: &'e [u8],
    read: usize,
    written: usize,
    batch: [u32; BATCH],
    unread: core::ops::Range<usize>,
    /// How the text ended, once it has: with the bytes left out, or with an error that is still to be given.
    end: Option<Result<usize, EncodeError>>,
}

impl<'e, 't, 'a, F: Family<'a>> Ids<'e, 't, 'a, F> {
    pub(super) fn new(core: &'e mut Core<'t, 'a, F>, scratch: &'e mut [u32], text: &'e str) -> Self {
        Self { core, scratch, text: text.as_bytes(), read: 0, written: 0, batch: [0; BATCH], unread: 0..0, end: None }
    }

    /// [`Encoded::left_out`](crate::Encoded::left_out) for the text so far.
    pub fn left_out(&self) -> usize {
        if let Some(Ok(left_out)) = self.end { left_out } else { self.core.state.left_out }
    }
}

impl<'a, F: Family<'a>> Iterator for Ids<'_, '_, 'a, F> {
    type Item = Result<u32, EncodeError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.unread.is_empty() && self.end.is_none() {
            match self.core.run(self.scratch, from(self.text, self.read), true, &mut self.batch) {
                Ok(encoded) => (self.unread, self.end) = (0..encoded.len, Some(Ok(encoded.left_out))),
                Err(error) => {
                    (self.read, self.written) = (self.read + error.read, self.written + error.written);
                    self.unread = 0..error.written;
                    if error.cause != EncodeCause::OutputFull {
                        self.end = Some(Err(EncodeError { read: self.read, written: self.written, ..error }));
                    }
                }
            }
        }
        if let Some(index) = self.unread.next() {
            return self.batch.get(index).copied().map(Ok);
        }
        let error = self.end?.err()?;
        self.end = Some(Ok(self.core.state.left_out));
        Some(Err(error))
    }
}

//! Finds where a long text can be shared out among threads.

use crate::family::Family;
use crate::format::cursor::first;
use crate::format::flags::info::FUSES_UNKNOWN;
use crate::front::Front;
use crate::tokenizer::Tokenizer;
use crate::utf8::{self, Checked};

impl<'a, F: Family<'a>, const SCRATCH: usize> Tokenizer<'a, F, SCRATCH> {
    /// The first place at or after `from` where `text` can be cut without changing its ids, if any.
    ///
    /// Encode each part after the first with [`Options::continues`](crate::Options::continues), and
    /// switch BOS and EOS off at the inner ends. Only 64-bit and WebAssembly targets have this.
    pub fn next_cut(&self, text: &[u8], from: usize) -> Option<usize> {
        let cuts = self.parts.model.cuts()?;
        // Unknown characters on both sides of any other cut would be one token.
        let cuts = if self.info().flags & FUSES_UNKNOWN != 0 { cuts.before_spaces() } else { cuts };
        let char_at = |at: usize| match utf8::check(text.get(at..)?) {
            Checked::Char(code, len) => Some((code, len)),
            _ => None,
        };
        (from.max(1)..text.len()).find(|&at| {
            let before = first(text, at).iter().rev().take(4).position(|&byte| !utf8::is_continuation(byte));
            let left = before.and_then(|back| char_at(at - back - 1).filter(|&(_, len)| len == back + 1));
            let sides = left.zip(char_at(at)).and_then(|((left, _), (right, _))| self.parts.front.apart(left, right));
            sides.is_some_and(|[left, right]| cuts.is_between(left, right))
        })
    }
}

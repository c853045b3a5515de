//! Puts tokens together into whole characters, by the vocabulary's rules for spaces.

use super::texts::Text;
use crate::encode::work::copy;
use crate::format::MAX_TOKEN_BYTES;
use crate::format::cursor::{first, from};
use crate::format::flags::{shape, style};
use crate::utf8::{self, Checked};

const REPLACEMENT: &[u8] = "\u{FFFD}".as_bytes();

#[derive(Clone, Copy)]
pub struct State {
    pub has_token: bool,
    /// The rules for the start of the text no longer apply.
    pub past_start: bool,
    /// The start of a character whose other bytes are still to come.
    pub partial: [u8; 4],
    pub partial_len: u8,
    /// Spaces that go if the text ends here.
    pub held_spaces: usize,
    pub previous_id: u32,
}

impl State {
    pub const START: Self = Self {
        has_token: false,
        past_start: false,
        partial: [0; 4],
        partial_len: 0,
        held_spaces: 0,
        previous_id: u32::MAX,
    };
}

/// Writes one token. If the output fills up, the token is written again later from the same
/// state, and what went out the first time is skipped.
pub struct Writer<'w> {
    pub state: State,
    pub style: u32,
    pub out: &'w mut [u8],
    pub written: usize,
    pub skip: usize,
    pub is_full: bool,
}

impl Writer<'_> {
    fn has(&self, flag: u32) -> bool {
        self.style & flag != 0
    }

    #[inline(never)]
    fn put(&mut self, char: &[u8]) {
        if self.skip > 0 {
            self.skip = self.skip.saturating_sub(char.len());
        } else if let Some(place) = self.out.get_mut(self.written..self.written + char.len()).filter(|_| !self.is_full)
        {
            self.written += copy(char, place);
        } else {
            self.is_full = true;
        }
    }

    #[inline(never)]
    fn char(&mut self, char: &[u8]) {
        let at_start = !self.state.past_start;
        if char == b" " && self.has(style::TRIM) {
            self.state.held_spaces = self.state.held_spaces.saturating_add(usize::from(!at_start));
            return;
        }
        self.state.past_start = true;
        for _ in 0..core::mem::take(&mut self.state.held_spaces) {
            self.put(b" ");
        }
        if !(char == b" " && at_start && self.has(style::STRIP_SPACE)) {
            self.put(char);
        }
    }

    fn replace(&mut self, bad_bytes: usize) {
        for _ in 0..if self.has(style::REPLACES_EACH_BYTE) { bad_bytes } else { bad_bytes.min(1) } {
            self.char(REPLACEMENT);
        }
    }

    /// Gives up on a character that was cut short.
    pub fn end_character(&mut self) {
        let len = core::mem::take(&mut self.state.partial_len);
        self.replace(len.into());
    }

    #[inline(never)]
    fn byte(&mut self, byte: u8) {
        let (mut partial, held) = (self.state.partial, usize::from(self.state.partial_len) % 4);
        partial.iter_mut().skip(held).take(1).for_each(|place| *place = byte);
        let mut rest = first(&partial, held + 1);
        self.state.partial_len = 0;
        while !rest.is_empty() {
            let len = match utf8::check(rest) {
                Checked::Char(_, len) => {
                    self.char(first(rest, len));
                    len
                }
                Checked::Invalid(len) => {
                    self.replace(len);
                    len
                }
                Checked::CutShort => {
                    self.state.partial.iter_mut().zip(rest).for_each(|(to, from)| *to = *from);
                    self.state.partial_len = rest.len() as u8;
                    return;
                }
            };
            rest = from(rest, len);
        }
    }

    /// Writes a token, or a later part of one. `prefix` marks WordPiece's continuations.
    pub fn text(&mut self, text: Text<'_>, starts_token: bool, prefix: &[u8]) {
        let mut bytes = text.bytes;
        let has_markers = text.flags & (shape::LITERAL | shape::BYTE) == 0;
        if text.flags & shape::BYTE == 0 && self.has(style::REPLACES_EACH_BYTE) {
            self.end_character();
        }
        if starts_token && self.state.has_token && text.flags & shape::SPACED != 0 {
            self.byte(b' ');
        } else if starts_token && !self.state.has_token && text.flags & shape::CONTINUES != 0 {
            prefix.iter().take(MAX_TOKEN_BYTES).for_each(|&byte| self.byte(byte));
        }
        if let [b' ', rest @ ..] = bytes
            && starts_token
            && has_markers
            && !self.state.past_start
            && self.has(style::STRIP_MARKER)
        {
            bytes = rest;
            self.state.past_start = !self.has(style::STRIP_MARKERS);
        }
        let strips_all = has_markers && !self.state.has_token && self.has(style::STRIP_FIRST_TOKEN);
        bytes.iter().filter(|&&byte| byte != b' ' || !strips_all).for_each(|&byte| self.byte(byte));
    }
}

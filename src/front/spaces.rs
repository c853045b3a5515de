//! Trims, collapses and marks spaces, as SentencePiece and its tokenizer.json spellings do.

use crate::format::MARKER;
use crate::format::cursor::from;
use crate::format::flags::spaces::{
    ANY_IS_SPACE, COLLAPSE, MARKER_IS_SPACE, TRIM_ANY, TRIM_END, TRIM_MARKER, TRIM_START,
};
use crate::rolled::rolled;
use crate::utf8::{self, Checked};

#[derive(Clone, Copy)]
pub struct Spaces {
    /// The bytes at the end of the window that go if nothing follows them.
    pub held: usize,
    pub after_space: bool,
    pub has_content: bool,
}

impl Spaces {
    pub const START: Self = Self { held: 0, after_space: false, has_content: false };

    /// Whether a character can skip [`Spaces::rewrite`] if it is not a space.
    #[inline(always)]
    pub fn is_past_start(&self, flags: u32) -> bool {
        self.has_content || flags & TRIM_START == 0
    }

    /// Applies the rules to `text` in place, and returns its new length.
    #[inline(always)]
    pub fn rewrite(&mut self, flags: u32, text: &mut [u8]) -> usize {
        let has = |flag: u32| flags & flag != 0;
        let (mut at, mut len) = (0, 0);
        while let Checked::Char(code, read) = utf8::check_shared(from(text, at)) {
            at += read;
            let is_white = utf8::is_white_space(code);
            let is_space = code == u32::from(b' ') || is_white && has(ANY_IS_SPACE);
            let is_marker = code == MARKER as u32 && has(MARKER_IS_SPACE);
            let trimmable = is_space || is_white && has(TRIM_ANY);
            if trimmable && !self.is_past_start(flags) {
                continue;
            }
            let repeats = self.after_space && (is_space && has(COLLAPSE) || is_marker && has(ANY_IS_SPACE));
            let before = len;
            if !repeats {
                len = utf8::write(if is_space || is_marker { b' '.into() } else { code }, text, len).unwrap_or(len);
            }
            let holds = has(TRIM_END) && (trimmable || is_marker && has(TRIM_MARKER));
            self.held = if holds { self.held + len - before } else { 0 };
            self.after_space = is_space;
            self.has_content = true;
        }
        len
    }

    /// Catches up with `text`, which went into the window as it is, with no space to collapse.
    #[inline(always)]
    pub fn follow(&mut self, flags: u32, text: &[u8]) {
        let Some(&last) = text.last() else { return };
        self.after_space = last == b' ';
        if flags & TRIM_END != 0 {
            let content = text.iter().rposition(|&byte| rolled(byte != b' '));
            self.held = content.map_or(self.held + text.len(), |at| text.len() - 1 - at);
        }
    }
}

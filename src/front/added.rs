//! Finds added tokens: the leftmost, and of those the longest.

use super::Match;
use crate::format::NO_ID;
use crate::format::bits::{Bits, partition_point};
use crate::format::code_map::CodeMap;
use crate::format::cursor::{Cursor, first, from};
use crate::format::flags::added::{BITS, SINGLE_WORD, SPECIAL, STRIP_LEFT, STRIP_RIGHT};
use crate::format::flags::stage;
use crate::rolled::rolled;
use crate::utf8::{self, Checked};

/// Added tokens in the order of their bytes.
#[derive(Clone, Copy)]
pub struct Added<'a, const STAGES: u32> {
    pub count: u32,
    /// The flags of the tokens that are always found, and of all tokens, each with a bit for "any".
    summary: [u8; 2],
    /// A bit for each byte that starts a token.
    first_bytes: &'a [u8],
    text: &'a [u8],
    starts: Bits<'a>,
    values: Bits<'a>,
}

#[derive(Clone, Copy)]
pub struct Matcher {
    now: Context,
    after_match: Context,
}

#[derive(Clone, Copy)]
struct Context {
    after_word: bool,
    /// White space here belongs to the token before it.
    stripping: bool,
}

/// What is asked of a search.
#[derive(Clone, Copy)]
pub struct Search<'s> {
    pub specials: bool,
    pub closed: bool,
    pub word_chars: &'s CodeMap<'s>,
}

/// The answer depends on text that has not come yet.
struct Undecided;

/// What starts at one place in the text.
enum Probe {
    /// Text of this length.
    Plain(usize),
    Token {
        value: u32,
        len: usize,
    },
}

impl<'a, const STAGES: u32> Added<'a, STAGES> {
    pub const EMPTY: Self =
        Self { count: 0, summary: [0; 2], first_bytes: &[], text: &[], starts: Bits::EMPTY, values: Bits::EMPTY };

    #[inline(never)]
    pub const fn read(cursor: &mut Cursor<'a>) -> Self {
        Self {
            count: cursor.number(),
            summary: [cursor.number() as u8, cursor.number() as u8],
            first_bytes: cursor.bytes(),
            text: cursor.bytes(),
            starts: cursor.bits(),
            values: cursor.bits(),
        }
    }

    #[inline(always)]
    fn flags(&self, specials: bool) -> u32 {
        let [ordinary, all] = self.summary;
        Self::linked(if specials { all } else { ordinary }.into())
    }

    /// `value`, less the flags whose code is not linked.
    #[inline(always)]
    fn linked(value: u32) -> u32 {
        if STAGES & stage::TOKEN_FLAGS == 0 { value & !(STRIP_LEFT | STRIP_RIGHT | SINGLE_WORD) } else { value }
    }

    #[inline(always)]
    pub fn is_active(&self, specials: bool) -> bool {
        self.flags(specials) != 0
    }

    #[inline(always)]
    fn may_start(&self, byte: u8) -> bool {
        self.first_bytes.get(usize::from(byte / 8)).is_some_and(|bits| bits >> (byte % 8) & 1 != 0)
    }

    /// Whether a token could lie across two bytes, or depend on the other one. 128 stands for all from there up.
    #[cfg(host)]
    pub fn may_touch(&self, [left, right]: [u8; 2]) -> bool {
        let flags = self.flags(true);
        let strips = |flag: u32, byte: u8| flags & flag != 0 && utf8::is_white_space(byte.into());
        flags & SINGLE_WORD != 0
            || strips(STRIP_LEFT, left)
            || strips(STRIP_RIGHT, right)
            || self.text.windows(2).any(|pair| pair.iter().map(|&byte| byte.min(0x80)).eq([left, right]))
    }

    /// Whether a token could end with `byte`. 128 stands for all from there up.
    #[cfg(host)]
    pub fn may_end_with(&self, byte: u8) -> bool {
        let ends = (1..=self.count).take(self.text.len()).map(|index| self.starts.at(index) as usize);
        ends.filter_map(|end| self.text.get(end.wrapping_sub(1))).any(|&last| last.min(0x80) == byte)
    }

    /// The byte of token `index` at `depth`.
    #[inline(never)]
    fn byte(&self, index: u32, depth: usize) -> Option<u8> {
        let (start, end) = (self.starts.at(index), self.starts.at(index.wrapping_add(1)));
        self.text.get(start as usize..end as usize)?.get(depth).copied()
    }

    /// The value and length of the longest token that starts `text`.
    fn longest(&self, text: &[u8], closed: bool) -> Result<Option<(u32, usize)>, Undecided> {
        let (mut low, mut high, mut best) = (0, self.count, None);
        for (depth, &byte) in text.iter().enumerate() {
            low = partition_point(low, high, |index| self.byte(index, depth) < Some(byte));
            high = partition_point(low, high, |index| self.byte(index, depth) <= Some(byte));
            if low < high && self.byte(low, depth + 1).is_none() {
                best = Some((self.values.at(low), depth + 1));
                low += 1;
            }
            if low >= high {
                return Ok(best);
            }
        }
        if closed { Ok(best) } else { Err(Undecided) }
    }

    fn probe(&self, text: &[u8], after_word: bool, search: Search<'_>) -> Result<Probe, Undecided> {
        let is_wanted = |value: u32| search.specials || value & SPECIAL == 0;
        let mut at = 0;
        // White space is text only once no token after it can claim it.
        while let Some(&byte) = text.get(at) {
            let rest = from(text, at);
            if self.may_start(byte)
                && let Some((value, len)) = self.longest(rest, search.closed)?
            {
                let value = Self::linked(value);
                if !is_wanted(value) {
                    return Ok(Probe::Plain(at + len));
                }
                let in_word = value & SINGLE_WORD != 0
                    && (at == 0 && after_word
                        || next_char(from(rest, len), search.closed)?
                            .is_some_and(|(code, _)| search.word_chars.get(code) != 0));
                if !in_word && (at == 0 || value & STRIP_LEFT != 0) {
                    return Ok(Probe::Token { value, len: at + len });
                } else if !in_word {
                    return Ok(Probe::Plain(at));
                }
            }
            if STAGES & stage::TOKEN_FLAGS == 0 {
                return Ok(Probe::Plain(1));
            }
            match next_char(rest, search.closed)? {
                Some((code, len)) if self.flags(search.specials) & STRIP_LEFT != 0 && utf8::is_white_space(code) => {
                    at += len;
                }
                other => return Ok(Probe::Plain(at + other.map_or(1, |(_, len)| len))),
            }
        }
        if search.closed { Ok(Probe::Plain(at)) } else { Err(Undecided) }
    }
}

#[inline(never)]
fn next_char(text: &[u8], closed: bool) -> Result<Option<(u32, usize)>, Undecided> {
    match utf8::check_shared(text) {
        Checked::Char(code, len) => Ok(Some((code, len))),
        Checked::CutShort if !closed => Err(Undecided),
        _ => Ok(None),
    }
}

impl Matcher {
    const PLAIN: Context = Context { after_word: false, stripping: false };
    pub const START: Self = Self { now: Self::PLAIN, after_match: Self::PLAIN };

    /// Returns how much of `text` is surely plain, and the token after that. White space that an
    /// earlier token takes comes as a match without an id.
    #[inline(never)]
    pub fn scan<const STAGES: u32>(
        &mut self,
        added: &Added<'_, STAGES>,
        text: &[u8],
        search: Search<'_>,
    ) -> (usize, Option<Match>) {
        if STAGES & stage::TOKEN_FLAGS != 0 && self.now.stripping {
            match next_char(text, search.closed) {
                Ok(Some((code, len))) if utf8::is_white_space(code) => {
                    (self.now.after_word, self.after_match.after_word) = (false, false);
                    return (0, Some(Match { id: NO_ID, len }));
                }
                Ok(_) => self.now.stripping = false,
                Err(Undecided) => return (0, None),
            }
        }
        // These flags need every character looked at.
        let careful = added.flags(search.specials) & (STRIP_LEFT | SINGLE_WORD) != 0;
        let mut at = 0;
        loop {
            let rest = from(text, at);
            let skipped = rest
                .iter()
                .position(|&byte| rolled(added.may_start(byte) || careful && !byte.is_ascii_graphic()))
                .unwrap_or(rest.len());
            self.note(first(rest, skipped), careful, search);
            at += skipped;
            match added.probe(from(text, at), self.now.after_word, search) {
                Ok(Probe::Plain(0)) | Err(Undecided) => return (at, None),
                Ok(Probe::Plain(len)) => {
                    self.note(first(from(text, at), len), careful, search);
                    at += len;
                }
                Ok(Probe::Token { value, len }) => {
                    let after_word = careful && ends_in_word(first(from(text, at), len), search.word_chars);
                    self.after_match = Context { after_word, stripping: value & STRIP_RIGHT != 0 };
                    return (at, Some(Match { id: value >> BITS, len }));
                }
            }
        }
    }

    /// Moves past the match that `scan` returned last.
    #[inline(always)]
    pub fn pass<const STAGES: u32>(&mut self) {
        if STAGES & stage::TOKEN_FLAGS != 0 {
            self.now = self.after_match;
        }
    }

    #[inline(always)]
    fn note(&mut self, passed: &[u8], careful: bool, search: Search<'_>) {
        if careful && !passed.is_empty() && !search.word_chars.leaves.is_empty() {
            self.now.after_word = ends_in_word(passed, search.word_chars);
        }
    }
}

#[inline(never)]
fn ends_in_word(text: &[u8], word_chars: &CodeMap<'_>) -> bool {
    utf8::last(text).is_some_and(|code| word_chars.get(code) != 0)
}

//! Replaces characters by table. Every normalizer, from lowercasing to NFC, is compiled to this form.

use super::marks::{Compositions, hangul_letters};
use super::rules::Rules;
use super::{Halt, Raw};
use crate::encode::work::copy;
use crate::format::bits::Bits;
use crate::format::code_map::CodeMap;
use crate::format::cursor::{Cursor, first, from};
use crate::format::flags::traits::{CLASS, JOINS, STABLE};
use crate::format::flags::{mode, stage, target};
use crate::utf8::{self, Checked};

#[derive(Clone, Copy)]
pub struct Normalizer<'a, const STAGES: u32> {
    pub mode: u32,
    /// The action for each character, as an index into `traits` and `targets`.
    actions: CodeMap<'a>,
    traits: Bits<'a>,
    targets: Bits<'a>,
    /// Replacements, each after its length.
    texts: &'a [u8],
    pub(super) compositions: Compositions<'a>,
    pub(super) rules: Rules<'a>,
}

/// A character and what the tables say of it.
#[derive(Clone, Copy)]
pub struct Char {
    pub code: u32,
    pub traits: u32,
    pub target: u32,
}

/// How many bytes of text were replaced, and by how many.
pub type Replaced = (usize, usize);

impl<'a, const STAGES: u32> Normalizer<'a, STAGES> {
    pub const UNCHANGED: Self = Self {
        mode: mode::UNCHANGED,
        actions: CodeMap::EMPTY,
        traits: Bits::EMPTY,
        targets: Bits::EMPTY,
        texts: &[],
        compositions: Compositions::EMPTY,
        rules: Rules::EMPTY,
    };

    pub const fn read(cursor: &mut Cursor<'a>) -> Self {
        Self {
            mode: cursor.number(),
            actions: cursor.code_map(),
            traits: cursor.bits(),
            targets: cursor.bits(),
            texts: cursor.bytes(),
            compositions: Compositions::read(cursor),
            rules: Rules::read(cursor),
        }
    }

    /// Whether it works in `mode`, and the code for that is linked.
    #[inline(always)]
    pub(super) fn is(&self, mode: u32) -> bool {
        let linked = STAGES & stage::NORMALIZERS;
        linked & stage::normalizer(mode) != 0 && self.mode == mode
    }

    #[inline(always)]
    pub fn changes(&self) -> bool {
        self.is(mode::DECOMPOSE) || self.looks_ahead()
    }

    /// Whether what an ASCII character becomes can depend on a wider one after it.
    #[inline(always)]
    pub fn looks_ahead(&self) -> bool {
        self.is(mode::COMPOSE) || self.is(mode::LONGEST_RULE) || self.is(mode::GRAPHEME_RULE)
    }

    /// Whether a character is kept, and has no bearing on its neighbours.
    #[cfg(host)]
    pub fn ignores(&self, code: u32) -> bool {
        self.actions.get(code) == 0 && self.mode != mode::LONGEST_RULE
    }

    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub(super) fn look_up(&self, code: u32) -> Char {
        let action = self.actions.get(code);
        if action == 0 {
            return Char { code, traits: 0, target: target::KEEP };
        }
        let target = self.targets.get(action);
        // A character is stored as its difference from the original, so whole alphabets share an action.
        let target = if target & target::TAG == target::CHAR { target ^ (code << target::TAG_BITS) } else { target };
        Char { code, traits: self.traits.get(action), target }
    }

    /// Copies the characters outside ASCII that start `text` and surely stay as they are, unless
    /// `is_special` names them. Returns their length.
    #[inline(always)]
    pub fn copy_unchanged(&self, text: &[u8], room: &mut [u8], is_special: impl Fn(u32) -> bool) -> usize {
        // A character is settled once the next one is known not to join it.
        let (mut at, mut settled) = (0, 0);
        while let Some(char) = from(text, at).first_chunk::<4>()
            && let Checked::Char(code, len) = utf8::check_shared(char)
            && let action = self.actions.get(code)
            && let traits = if action == 0 { STABLE } else { self.traits.at(action) }
            && traits & (JOINS | CLASS) == 0
        {
            settled = at;
            match room.get_mut(at..).and_then(<[u8]>::first_chunk_mut) {
                Some(place) if len > 1 && traits & STABLE != 0 && !is_special(code) => (*place, at) = (*char, at + len),
                _ => break,
            }
        }
        settled
    }

    /// Writes what a character becomes, if it joins none and only one that joins it could change that.
    #[cfg(host)]
    pub fn replace_alone(&self, char: char, room: &mut [u8]) -> Option<usize> {
        let Char { traits, target, .. } = self.look_up(char.into());
        let may_go_on = target & target::TAG == target::NODE && traits & STABLE == 0;
        let mut bytes = [0; 4];
        let len = utf8::write(char.into(), &mut bytes, 0).filter(|_| traits & (JOINS | CLASS) == 0 && !may_go_on)?;
        let raw = Raw { bytes: first(&bytes, len), closed: true, lossy: false, normalized: None };
        Some(self.replace(&raw, &mut 0, room).ok()?.1)
    }

    /// Writes what the start of `raw` becomes into `room`.
    #[inline(always)]
    pub fn replace(&self, raw: &Raw<'_>, grapheme: &mut u8, room: &mut [u8]) -> Result<Replaced, Halt> {
        let (code, len) = raw.char_at(0)?;
        if self.is(mode::DECOMPOSE) || self.is(mode::COMPOSE) {
            self.replace_with_marks(raw, code, len, room)
        } else if self.looks_ahead() {
            self.replace_by_rule(raw, code, len, grapheme, room)
        } else {
            Ok((len, utf8::write(code, room, 0).ok_or(Halt::NoRoom)?))
        }
    }

    /// Writes the target of `char` at the start of `room`, and returns its length.
    #[inline(never)]
    pub(super) fn write(&self, char: Char, room: &mut [u8]) -> Result<usize, Halt> {
        let value = char.target >> target::TAG_BITS;
        let space = u32::from(b' ');
        let has_marks = STAGES & (stage::normalizer(mode::DECOMPOSE) | stage::normalizer(mode::COMPOSE)) != 0;
        let (codes, count) = match (char.target & target::TAG, char.target) {
            (target::TEXT, _) => {
                let stored = from(self.texts, value as usize);
                let text = stored.split_first().map_or(&[][..], |(&len, rest)| first(rest, len.into()));
                copy(text, room.get_mut(..text.len()).ok_or(Halt::NoRoom)?);
                return Ok(text.len());
            }
            (target::CHAR, _) => ([value, 0, 0], 1),
            (_, target::HANGUL) if has_marks => hangul_letters(char.code),
            (_, target::BETWEEN_SPACES) if has_marks => ([space, char.code, space], 3),
            _ => ([char.code, 0, 0], 1),
        };
        codes.iter().take(count).try_fold(0, |at, &code| utf8::write(code, room, at)).ok_or(Halt::NoRoom)
    }
}

//! UTF-8 a character at a time, without a panic path.

use crate::rolled::rolled;

pub const REPLACEMENT: u32 = char::REPLACEMENT_CHARACTER as u32;

pub enum Checked {
    /// A code point and its length.
    Char(u32, usize),
    /// The bytes end before a character does.
    CutShort,
    /// This many bytes start no character.
    Invalid(usize),
}

/// Reads the character that starts `bytes`, which come from outside.
#[inline]
pub fn check(bytes: &[u8]) -> Checked {
    let Some(&lead) = bytes.first() else { return Checked::CutShort };
    let (len, mut low, mut high) = match lead {
        0..=0x7F => return Checked::Char(lead.into(), 1),
        0xC2..=0xDF => (2, 0x80, 0xBF),
        0xE0..=0xEF => (3, if lead == 0xE0 { 0xA0 } else { 0x80 }, if lead == 0xED { 0x9F } else { 0xBF }),
        0xF0..=0xF4 => (4, if lead == 0xF0 { 0x90 } else { 0x80 }, if lead == 0xF4 { 0x8F } else { 0xBF }),
        _ => return Checked::Invalid(1),
    };
    let mut code = u32::from(lead & (0x7F >> len));
    for at in 1..len {
        let Some(&byte) = bytes.get(at) else { return Checked::CutShort };
        if byte < low || byte > high {
            return Checked::Invalid(at);
        }
        (low, high) = rolled((0x80, 0xBF));
        code = (code << 6) | u32::from(byte & 0x3F);
    }
    Checked::Char(code, len)
}

/// [`check`] as a call on a microcontroller, for code that can share one copy.
#[cfg_attr(target_pointer_width = "64", inline(always))]
#[cfg_attr(not(target_pointer_width = "64"), inline(never))]
pub fn check_shared(bytes: &[u8]) -> Checked {
    check(bytes)
}

/// The code point at `at` and its length, in text that has been checked.
#[inline]
pub fn read(text: &[u8], at: usize) -> Option<(u32, usize)> {
    let lead = *text.get(at)?;
    let mut code = u32::from(lead);
    let mut len = 1;
    if lead >= 0xC0 {
        // Each further high bit of the lead byte announces one more byte.
        let mut more = 0x40;
        while code & more != 0 && len < 4 {
            code = (code << 6) | u32::from(text.get(at + len)? & 0x3F);
            more <<= 5;
            len += rolled(1);
        }
        code &= more - 1;
    }
    Some((code, len))
}

/// The length of the character that starts with `lead`.
#[inline(always)]
pub fn len(lead: u8) -> usize {
    if lead < 0xC0 { 1 } else { rolled(2 + usize::from(lead >= 0xE0) + usize::from(lead >= 0xF0)) }
}

/// Where the last character of `text` starts.
#[inline(never)]
pub fn last_start(text: &[u8]) -> usize {
    text.iter().rposition(|&byte| rolled(!is_continuation(byte))).unwrap_or(0)
}

/// The last code point of `text`.
pub fn last(text: &[u8]) -> Option<u32> {
    Some(read(text, last_start(text))?.0)
}

/// The number of characters in `text`.
#[inline(never)]
pub fn count(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| rolled(!is_continuation(byte))).count()
}

/// Writes `code` at `at`, and returns where it ends.
#[inline(never)]
pub fn write(code: u32, room: &mut [u8], at: usize) -> Option<usize> {
    let (len, lead) = match code {
        0..0x80 => (1, 0),
        0x80..0x800 => (2, 0xC0),
        0x800..0x1_0000 => (3, 0xE0),
        _ => (4, 0xF0),
    };
    let (first, rest) = room.get_mut(at..at + len)?.split_first_mut()?;
    let mut code = code;
    for byte in rest.iter_mut().rev() {
        *byte = 0x80 | (code as u8 & 0x3F);
        code = rolled(code >> 6);
    }
    *first = lead | code as u8;
    Some(at + len)
}

#[inline(always)]
pub const fn is_continuation(byte: u8) -> bool {
    (byte as i8) < -0x40
}

/// Whether a character starts at `at`, or `text` ends there.
#[inline(always)]
pub fn is_boundary(text: &[u8], at: usize) -> bool {
    !text.get(at).is_some_and(|&byte| is_continuation(byte))
}

/// Unicode's `White_Space`, without the table that `char::is_whitespace` links.
#[cfg_attr(target_pointer_width = "64", inline)]
#[cfg_attr(not(target_pointer_width = "64"), inline(never))]
pub const fn is_white_space(code: u32) -> bool {
    matches!(
        code,
        0x09..=0x0D | 0x20 | 0x85 | 0xA0 | 0x1680 | 0x2000..=0x200A | 0x2028 | 0x2029 | 0x202F | 0x205F | 0x3000
    )
}

//! Reads the fields of a table in order, at compile time or at run time.

use super::bits::Bits;
use super::code_map::CodeMap;

/// A `const fn` cannot use `?`, so a read past the end gives an empty value and is remembered.
pub struct Cursor<'a> {
    rest: &'a [u8],
    intact: bool,
}

impl<'a> Cursor<'a> {
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, intact: true }
    }

    /// Whether every read was in range and nothing is left.
    pub const fn is_complete(&self) -> bool {
        self.intact && self.rest.is_empty()
    }

    /// How many bytes are left.
    pub const fn len(&self) -> usize {
        self.rest.len()
    }

    /// An unsigned LEB128 number.
    #[inline(never)]
    pub const fn number(&mut self) -> u32 {
        let (mut value, mut shift) = (0, 0);
        while let (&[byte, ref rest @ ..], 0..32) = (self.rest, shift) {
            self.rest = rest;
            value |= ((byte & 0x7F) as u32) << shift;
            if byte < 0x80 {
                return value;
            }
            shift += 7;
        }
        self.intact = false;
        0
    }

    pub const fn size(&mut self) -> usize {
        self.number() as usize
    }

    /// A length and that many bytes.
    #[inline(never)]
    pub const fn bytes(&mut self) -> &'a [u8] {
        let len = self.size();
        let Some((bytes, rest)) = self.rest.split_at_checked(len) else {
            self.intact = false;
            return &[];
        };
        self.rest = rest;
        bytes
    }

    /// A value for each byte.
    pub const fn byte_table(&mut self) -> &'a [u8; 256] {
        match self.bytes().first_chunk() {
            Some(table) => table,
            None => {
                self.intact = false;
                &[0; 256]
            }
        }
    }

    #[inline(never)]
    pub const fn bits(&mut self) -> Bits<'a> {
        let width = self.number();
        Bits::new(width, self.bytes())
    }

    #[inline(never)]
    pub const fn code_map(&mut self) -> CodeMap<'a> {
        CodeMap { top: self.bits(), middle: self.bits(), leaves: self.bits() }
    }
}

/// `bytes` from `start` on, or nothing.
#[inline(always)]
pub const fn from(bytes: &[u8], start: usize) -> &[u8] {
    match bytes.split_at_checked(start) {
        Some((_, rest)) => rest,
        None => &[],
    }
}

/// The first `len` of `bytes`, or nothing.
#[inline(always)]
pub const fn first(bytes: &[u8], len: usize) -> &[u8] {
    match bytes.split_at_checked(len) {
        Some((head, _)) => head,
        None => &[],
    }
}

/// The little-endian word at `at`, or zero.
#[inline(always)]
pub const fn word_at(bytes: &[u8], at: usize) -> u32 {
    match from(bytes, at).first_chunk() {
        Some(word) => u32::from_le_bytes(*word),
        None => 0,
    }
}

/// Whether the processor reads a word at any address. Elsewhere a word is put together from four loads, so it pays to read fewer.
pub const LOADS_UNALIGNED_WORDS: bool = cfg!(any(
    target_pointer_width = "64",
    target_arch = "x86",
    target_arch = "wasm32",
    all(target_arch = "arm", target_has_atomic = "32")
));

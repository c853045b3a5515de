//! Finds the bytes of a token from its id.

use crate::format::bits::Bits;
use crate::format::cursor::{Cursor, first, from};
use crate::format::flags::shape;
use crate::format::{MAX_PARENT_DEPTH, MAX_TOKEN_BYTES};

/// A token's bytes, and how they are decoded.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    /// Runs on past the token, so that a short one can be copied in whole words.
    pub bytes: &'a [u8],
    pub len: usize,
    pub flags: u8,
}

/// Tokens are found where encoding keeps them. Those that it has no use for are in `extra`.
#[derive(Clone, Copy)]
pub struct Texts<'a> {
    encoding: &'a [u8],
    extra: &'a [u8],
    /// Tokens of one length and one set of flags share a shape: first offset, length, gap, flags.
    shapes: &'a [[u8; 8]],
    shape_bits: u32,
    /// A slot above a shape, for each id; with `parents`, for each leaf.
    places: Bits<'a>,
    parents: Bits<'a>,
    /// In place of a left parent, it says that the right one is an index into `places`.
    leaf: u32,
}

impl<'a> Texts<'a> {
    pub const fn read(encoding: &'a [u8], cursor: &mut Cursor<'a>) -> Self {
        Self {
            encoding,
            extra: cursor.bytes(),
            shapes: cursor.bytes().as_chunks().0,
            shape_bits: cursor.number() % 32,
            places: cursor.bits(),
            parents: Bits::new(cursor.number(), first(from(encoding, cursor.size()), cursor.size())),
            leaf: cursor.number(),
        }
    }

    #[inline(always)]
    pub fn has_parents(&self) -> bool {
        !self.parents.is_empty()
    }

    #[inline(always)]
    pub fn at_place(&self, index: u32) -> Option<Text<'a>> {
        let place = self.places.get(index);
        let slot = place >> self.shape_bits;
        let &[a, b, c, d, low, high, gap, flags] = self.shapes.get((place ^ (slot << self.shape_bits)) as usize)?;
        let len = usize::from(u16::from_le_bytes([low, high]));
        let offset = (slot as usize).wrapping_mul(len + usize::from(gap));
        let source = if flags & shape::EXTRA == 0 { self.encoding } else { self.extra };
        let bytes = source.get(offset.wrapping_add(u32::from_le_bytes([a, b, c, d]) as usize)..)?;
        Some(Text { bytes, len, flags })
    }

    /// The texts that make up `id`: its own, or those of the leaves under it. Stop at a `None`.
    pub fn parts(&self, id: u32) -> impl Iterator<Item = Option<Text<'a>>> {
        let mut waiting = heapless::Vec::<u32, MAX_PARENT_DEPTH>::new();
        // Damaged parents could spell a token of any length.
        let (mut first, mut room) = (Some(id), MAX_TOKEN_BYTES);
        core::iter::from_fn(move || {
            let mut id = first.take().or_else(|| waiting.pop())?;
            while self.has_parents() {
                let Some((left, right)) = self.parents.pair(id) else { return Some(None) };
                id = right;
                if left == self.leaf {
                    break;
                } else if waiting.push(id).is_err() {
                    return Some(None);
                }
                id = left;
            }
            Some(self.at_place(id).filter(|text| text.flags & shape::MISSING == 0).and_then(|text| {
                room = room.checked_sub(text.len.max(1))?;
                Some(text)
            }))
        })
    }
}

//! Finds the bytes of a token from its id.

use crate::format::bits::Bits;
use crate::format::cursor::{Cursor, first, from, word_at};
use crate::format::flags::{form, shape};
use crate::format::{MAX_PARENT_DEPTH, MAX_TOKEN_BYTES};

/// A token's bytes, and how they are decoded.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub bytes: &'a [u8],
    pub flags: u8,
}

/// Tokens are found where encoding keeps them. Those that it has no use for are in `extra`.
#[derive(Clone, Copy)]
pub struct Texts<'a> {
    id_count: u32,
    pub encoding: &'a [u8],
    extra: &'a [u8],
    /// Tokens of one length and one set of flags share a shape: the first one's offset, and a [`form`].
    shapes: &'a [[u8; 8]],
    shape_bits: u32,
    /// A slot above a shape, for each id; with `parents`, for each leaf.
    places: Bits<'a>,
    parents: Bits<'a>,
    /// In place of a left parent, it says that the right one is an index into `places`.
    pub leaf: u32,
    /// With `parents`, the texts of the first ids, where they are short.
    pub listed: &'a [[u8; 4]],
    /// Whether any token has a space before it.
    pub has_spaced: bool,
}

impl<'a> Texts<'a> {
    pub const fn read(id_count: u32, encoding: &'a [u8], cursor: &mut Cursor<'a>) -> Self {
        Self {
            id_count,
            encoding,
            extra: cursor.bytes(),
            shapes: cursor.bytes().as_chunks().0,
            shape_bits: cursor.number() % 32,
            places: cursor.bits(),
            parents: Bits::new(cursor.number(), first(from(encoding, cursor.size()), cursor.size())),
            leaf: cursor.number(),
            listed: cursor.bytes().as_chunks().0,
            has_spaced: cursor.number() != 0,
        }
    }

    #[inline(always)]
    pub fn has_parents(&self) -> bool {
        !self.parents.is_empty()
    }

    /// The parents of a token, or the mark of a leaf and its place.
    #[inline(always)]
    pub fn parents_of(&self, id: u32) -> Option<(u32, u32)> {
        self.parents.pair(Some(id).filter(|&id| id < self.id_count)?)
    }

    /// The offset of a text, and its form.
    #[inline(always)]
    pub fn locate(&self, index: u32) -> Option<(usize, u32)> {
        let place = self.places.get(Some(index).filter(|&index| index < self.id_count)?);
        let shape = self.shapes.get((place & !(u32::MAX << self.shape_bits)) as usize)?;
        let (start, form) = (word_at(shape, 0), word_at(shape, 4));
        let stride = form >> form::SIZE_BITS & form::SIZE_MASK;
        Some(((place >> self.shape_bits).wrapping_mul(stride).wrapping_add(start) as usize, form))
    }

    #[inline(always)]
    pub fn at_place(&self, index: u32) -> Option<Text<'a>> {
        let (offset, form) = self.locate(index)?;
        let flags = (form >> form::FLAGS_SHIFT) as u8;
        let source = if flags & shape::EXTRA == 0 { self.encoding } else { self.extra };
        Some(Text { bytes: source.get(offset..)?.get(..(form & form::SIZE_MASK) as usize)?, flags })
            .filter(|_| flags & shape::MISSING == 0)
    }

    /// Calls `each` on the texts that make up `id`: its own, or those of the leaves under it.
    /// `None` if there is no such id, or as soon as `each` returns that.
    #[inline(always)]
    pub fn for_parts(&self, id: u32, each: &mut dyn FnMut(Text<'a>) -> Option<()>) -> Option<()> {
        if self.has_parents() { self.for_leaves(id, each) } else { each(self.at_place(id)?) }
    }

    #[inline(never)]
    fn for_leaves(&self, mut id: u32, each: &mut dyn FnMut(Text<'a>) -> Option<()>) -> Option<()> {
        // Damaged parents could spell a token of any length.
        let (mut waiting, mut room) = (heapless::Vec::<u32, MAX_PARENT_DEPTH>::new(), MAX_TOKEN_BYTES);
        loop {
            let (left, right) = self.parents_of(id)?;
            if left != self.leaf {
                waiting.push(right).ok()?;
                id = left;
                continue;
            }
            let text = self.at_place(right)?;
            room = room.checked_sub(text.bytes.len().max(1))?;
            each(text)?;
            let Some(next) = waiting.pop() else { return Some(()) };
            id = next;
        }
    }
}

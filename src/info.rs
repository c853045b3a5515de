//! What a vocabulary says of itself: its size, special ids and templates.

use crate::encode::fixed::{Side, Truncate};
use crate::encode::work::Layout;
use crate::format::cursor::Cursor;
use crate::format::flags::info as flags;
use crate::format::{ID_BITS, ID_MASK, NO_ID, kind, role};

/// A vocabulary's size, special ids, and the padding and truncation that its source file asked for.
///
/// Stored padding and truncation are only reported here. They never cut a text unasked.
#[derive(Clone, Copy)]
pub struct Info<'a> {
    pub(crate) kind: u8,
    /// A bit for each role that the template has an item for.
    pub(crate) roles: u8,
    pub(crate) stages: u16,
    pub(crate) flags: u32,
    pub(crate) id_count: u32,
    pub(crate) unknown: u32,
    pub(crate) bos: u32,
    pub(crate) eos: u32,
    pub(crate) pad: u32,
    pub(crate) max_length: u32,
    pub(crate) padded_length: u32,
    pub(crate) layout: Layout,
    pub(crate) single: Template<'a>,
    pub(crate) pair: Template<'a>,
}

#[derive(Clone, Copy)]
pub(crate) struct Template<'a>(pub &'a [[u8; 4]]);

#[derive(Clone, Copy)]
pub(crate) struct TemplateItem {
    pub id: u32,
    pub role: u8,
    pub type_id: u8,
}

impl TemplateItem {
    #[inline(always)]
    pub fn is_on(self, roles: u8) -> bool {
        roles >> self.role & 1 != 0
    }
}

impl Template<'_> {
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<TemplateItem> {
        let bits = u32::from_le_bytes(*self.0.get(index)?);
        Some(TemplateItem { id: bits & ID_MASK, role: (bits >> ID_BITS) as u8 & 7, type_id: (bits >> 24) as u8 })
    }

    pub fn items(&self) -> impl Iterator<Item = TemplateItem> {
        (0..self.0.len()).filter_map(|index| self.get(index))
    }
}

const fn some_id(id: u32) -> Option<u32> {
    if id == NO_ID { None } else { Some(id) }
}

impl<'a> Info<'a> {
    /// Sizes are cut to this, so that no sum of them overflows.
    const SIZE_MASK: usize = (1 << 16) - 1;

    #[inline(never)]
    pub(crate) const fn read(cursor: &mut Cursor<'a>) -> Self {
        Self {
            kind: cursor.number() as u8,
            roles: cursor.number() as u8,
            stages: cursor.number() as u16,
            flags: cursor.number(),
            id_count: cursor.number(),
            unknown: cursor.number(),
            bos: cursor.number(),
            eos: cursor.number(),
            pad: cursor.number(),
            max_length: cursor.number(),
            padded_length: cursor.number(),
            layout: Layout {
                carry: cursor.size() & Self::SIZE_MASK,
                window: cursor.size() & Self::SIZE_MASK,
                cells: cursor.size() & Self::SIZE_MASK,
            },
            single: Template(cursor.bytes().as_chunks().0),
            pair: Template(cursor.bytes().as_chunks().0),
        }
    }

    /// For a word vocabulary that has no tables, and so no template.
    pub(crate) const fn of_words(id_count: u32, unknown: u32, layout: Layout) -> Self {
        const FIRST: [u8; 4] = ((role::FIRST_TEXT as u32) << ID_BITS).to_le_bytes();
        const SECOND: [u8; 4] = ((role::SECOND_TEXT as u32) << ID_BITS | 1 << 24).to_le_bytes();
        Self {
            kind: kind::WORDS as u8,
            roles: 0,
            stages: 0,
            flags: flags::RECOGNIZES_SPECIALS,
            id_count,
            unknown,
            bos: NO_ID,
            eos: NO_ID,
            pad: NO_ID,
            max_length: 0,
            padded_length: 0,
            layout,
            single: Template(&[FIRST]),
            pair: Template(&[FIRST, SECOND]),
        }
    }

    /// Whether each id is a whole word or character.
    pub const fn is_word_level(&self) -> bool {
        self.kind as u32 <= kind::NORMALIZED_WORDS
    }

    /// The optional code that it needs. See [`Family`](crate::family::Family).
    pub const fn stages(&self) -> u32 {
        self.stages as u32
    }

    /// One more than the largest id.
    pub const fn size(&self) -> u32 {
        self.id_count
    }

    /// The id of the unknown token.
    pub const fn unknown_id(&self) -> Option<u32> {
        some_id(self.unknown)
    }

    /// The id that begins a text.
    pub const fn bos_id(&self) -> Option<u32> {
        some_id(self.bos)
    }

    /// The id that ends a text, and that separates documents.
    pub const fn eos_id(&self) -> Option<u32> {
        some_id(self.eos)
    }

    /// The id that fills unused places.
    pub const fn pad_id(&self) -> Option<u32> {
        some_id(self.pad)
    }

    /// The length that the source file truncates to, the side that it cuts, and which text of a pair.
    pub const fn truncation(&self) -> Option<(usize, Side, Truncate)> {
        if self.max_length == 0 {
            return None;
        }
        let which = match (self.flags & flags::TRUNCATES_ONLY_FIRST, self.flags & flags::TRUNCATES_ONLY_SECOND) {
            (0, 0) => Truncate::Longest,
            (0, _) => Truncate::Second,
            _ => Truncate::First,
        };
        Some((self.max_length as usize, self.side(flags::TRUNCATES_LEFT), which))
    }

    /// The fixed length that the source file pads to, and the side that it pads.
    pub const fn padding(&self) -> Option<(usize, Side)> {
        if self.padded_length == 0 { None } else { Some((self.padded_length as usize, self.side(flags::PADS_LEFT))) }
    }

    const fn side(&self, left: u32) -> Side {
        if self.flags & left != 0 { Side::Left } else { Side::Right }
    }
}

//! What an encoder writes: ids of either width, or tokens with their place in the text.

use core::ops::Range;

pub trait Item: Copy + Default {
    const MAX_ID: u32;
    const HAS_SPAN: bool = false;

    fn new(id: u32, source: Range<usize>) -> Self;

    fn id(self) -> u32;

    fn start(self) -> usize {
        0
    }

    /// Makes the item reach to `end` of the text.
    fn stretch(&mut self, _end: usize) {}
}

/// A type for ids: `u16` or `u32`, or [`Token`] for an encoder that tracks byte ranges.
///
/// Encoding into `u16` is an error if the vocabulary has ids above 65,535.
pub trait Id<const SPANS: bool = false>: Item {}

impl Item for u16 {
    const MAX_ID: u32 = u16::MAX as u32;

    #[inline(always)]
    fn new(id: u32, _: Range<usize>) -> Self {
        id as u16
    }

    fn id(self) -> u32 {
        self.into()
    }
}

impl Item for u32 {
    const MAX_ID: u32 = u32::MAX;

    #[inline(always)]
    fn new(id: u32, _: Range<usize>) -> Self {
        id
    }

    fn id(self) -> u32 {
        self
    }
}

impl Id for u16 {}
impl Id for u32 {}

/// An id, and the characters of the original text that it stands for.
///
/// Tokens that share a character each cover all of it. A template token has an empty range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Token {
    /// The token's id.
    pub id: u32,
    /// The offset of its first byte.
    pub start: usize,
    /// The offset after its last byte.
    pub end: usize,
}

impl Item for Token {
    const MAX_ID: u32 = u32::MAX;
    const HAS_SPAN: bool = true;

    fn new(id: u32, source: Range<usize>) -> Self {
        Self { id, start: source.start, end: source.end }
    }

    fn id(self) -> u32 {
        self.id
    }

    fn start(self) -> usize {
        self.start
    }

    fn stretch(&mut self, end: usize) {
        self.end = end;
    }
}

impl Id<true> for Token {}

/// Why the engine stopped early. The state holds the details.
#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    OutputFull,
    InvalidUtf8,
    Unknown,
    NeedsScratch,
    NeedsRestart,
}

pub struct Output<'o, I> {
    pub items: &'o mut [I],
    pub written: usize,
}

impl<I: Item> Output<'_, I> {
    #[inline(always)]
    pub fn room(&mut self) -> &mut [I] {
        self.items.get_mut(self.written..).unwrap_or_default()
    }

    #[inline(always)]
    pub fn push(&mut self, id: u32, source: impl FnOnce() -> Range<usize>) -> Result<(), Stop> {
        let place = self.items.get_mut(self.written).ok_or(Stop::OutputFull)?;
        *place = I::new(id, if I::HAS_SPAN { source() } else { 0..0 });
        self.written += 1;
        Ok(())
    }
}

//! The state of an encoder, and its scratch space as the stages see it.

use core::ops::Range;

use super::options::Settings;
use crate::rolled::{opaque, rolled};
use crate::split::FRESH;

/// Everything that lasts from call to call, apart from scratch space and the front's own state.
#[derive(Clone, Copy)]
pub struct State {
    /// How many bytes of the text have gone through the front.
    pub offset: usize,
    /// The window's bytes from `start` to `len` are still to be encoded.
    pub start: usize,
    pub len: usize,
    /// How far the splitter has taken the piece at `start`, and its mode there.
    pub scanned: usize,
    pub mode: u8,
    /// Part of that piece has been encoded already.
    pub continuing: bool,
    /// No more text will enter the window before the next added token.
    pub closed: bool,
    pub after_unknown: bool,
    /// How many bytes before `start` the model still needs.
    pub kept: u16,
    /// The template's next item.
    pub step: u8,
    pub in_text: bool,
    pub carried: usize,
    /// The cells that hold tokens that are yet to be written.
    pub pending: (usize, usize),
    /// Where in the text a token starts that is no longer in the window.
    pub origin: usize,
    /// The model's own.
    pub memo: [u32; 2],
    pub left_out: usize,
}

impl State {
    pub const fn new(headroom: usize) -> Self {
        Self {
            // An unbroken run of zeros would link `memset`.
            offset: opaque(0),
            start: headroom,
            len: headroom,
            scanned: headroom,
            mode: FRESH,
            continuing: false,
            closed: false,
            after_unknown: false,
            kept: 0,
            step: 0,
            in_text: false,
            carried: 0,
            pending: (0, 0),
            origin: 0,
            memo: [0; 2],
            left_out: 0,
        }
    }

    /// Starts a text of its own at `at`, after an added token.
    pub fn restart_pieces(&mut self, at: usize) {
        (self.start, self.scanned, self.memo, self.after_unknown) = (at, at, [0; 2], false);
    }

    pub fn restart_window(&mut self, headroom: usize) {
        self.restart_pieces(headroom);
        (self.len, self.closed) = (headroom, false);
    }
}

/// The sizes of the parts of scratch space, in words.
#[derive(Clone, Copy)]
pub struct Layout {
    pub carry: usize,
    pub window: usize,
    pub cells: usize,
}

/// Words of origins for each word of window.
const ORIGINS: usize = 8;

impl Layout {
    pub const fn words(&self, tracks: bool) -> usize {
        self.carry + self.cells + self.window * if tracks { 1 + ORIGINS } else { 1 }
    }

    /// Gives a carry and a window to a layout that has room for one word only.
    pub fn around_word(self) -> Self {
        Self { carry: 1, window: (self.window + 2).max(40), cells: 0 }
    }

    /// Cuts `scratch` into carry, window, cells and origins, doubling all as often as it allows.
    #[inline(always)]
    pub fn divide(mut self, scratch: &mut [u32], tracks: bool) -> Option<[&mut [u32]; 4]> {
        // A host's scratch space is often hundreds of times the least.
        #[cfg(host)]
        if let Some(doublings) = scratch.len().checked_div(self.words(tracks)).and_then(usize::checked_ilog2) {
            self = Self {
                carry: self.carry << doublings,
                window: self.window << doublings,
                cells: self.cells << doublings,
            };
        }
        while (1..=scratch.len() / 2).contains(&self.words(tracks)) {
            self = rolled(Self { carry: self.carry * 2, window: self.window * 2, cells: self.cells * 2 });
        }
        let (carry, rest) = scratch.split_at_mut_checked(self.carry)?;
        let (window, rest) = rest.split_at_mut_checked(self.window)?;
        let (cells, rest) = rest.split_at_mut_checked(self.cells)?;
        Some([carry, window, cells, rest.get_mut(..if tracks { self.window * ORIGINS } else { 0 })?])
    }
}

pub struct Work<'w> {
    pub state: &'w mut State,
    pub settings: Settings,
    /// The window: normalized text on its way to the model.
    pub bytes: &'w mut [u8],
    /// For each byte of the window, the low words of its range in the text. Empty unless asked for.
    pub origins: &'w mut [[u32; 2]],
    pub cells: &'w mut [u32],
    #[cfg(host)]
    pub lengths: crate::host::lengths::Lengths<'w>,
}

impl Work<'_> {
    #[inline(always)]
    pub fn tracks(&self) -> bool {
        !self.origins.is_empty()
    }

    #[inline(always)]
    pub fn room(&mut self) -> &mut [u8] {
        self.bytes.get_mut(self.state.len..).unwrap_or_default()
    }

    /// Takes in `len` bytes that were written to the room, and came from `source` of the front's input.
    #[inline(always)]
    pub fn append(&mut self, len: usize, source: Range<usize>) {
        let at = self.state.len;
        self.state.len += len;
        if self.tracks() {
            self.note_origin(at, source);
        }
    }

    #[cold]
    #[inline(never)]
    fn note_origin(&mut self, at: usize, Range { start, end }: Range<usize>) {
        let origin = [self.state.offset.wrapping_add(start) as u32, self.state.offset.wrapping_add(end) as u32];
        self.origins
            .get_mut(at..self.state.len)
            .unwrap_or_default()
            .iter_mut()
            .for_each(|place| *place = rolled(origin));
    }

    /// Puts a space before the text at `start`, unless there is one.
    pub fn start_with_space(&mut self) {
        let before = self.state.start.wrapping_sub(1);
        if let Some([place, first, ..]) = self.bytes.get_mut(before..)
            && *first != b' '
        {
            *place = b' ';
            (self.state.start, self.state.scanned) = (before, before);
            if let Some([place, [start, _], ..]) = self.origins.get_mut(before..) {
                *place = [*start; 2];
            }
        }
    }

    /// Moves one byte of the window.
    pub fn copy_byte(&mut self, from: usize, to: usize) {
        copy_item(self.bytes, from, to);
        copy_item(self.origins, from, to);
    }

    /// Where in the text the window's byte before `end` ended.
    #[inline(always)]
    pub fn source_end(&self, end: usize) -> usize {
        self.source(end.wrapping_sub(1), end).end
    }

    /// Where the window's bytes `start..end` came from.
    pub fn source(&self, start: usize, end: usize) -> Range<usize> {
        let offset = self.state.offset;
        let back = match (self.origins.get(start), self.origins.get(end.wrapping_sub(1))) {
            (Some(&[from, _]), Some(&[_, to])) => [from, to].map(|low| (offset as u32).wrapping_sub(low) as usize),
            // Without origins this is right only while the window is the text itself.
            _ => [start, end].map(|at| self.state.len.wrapping_sub(at)),
        };
        offset.wrapping_sub(back[0])..offset.wrapping_sub(back[1])
    }
}

/// Does nothing past the end.
#[inline(always)]
pub fn set<T>(items: &mut [T], index: usize, value: T) {
    if let Some(item) = items.get_mut(index) {
        *item = value;
    }
}

#[inline(always)]
fn copy_item<T: Copy>(items: &mut [T], from: usize, to: usize) {
    if let (Some(item), Some(place)) = (items.get(from).copied(), items.get_mut(to)) {
        *place = item;
    }
}

/// Moves `items[by..len]` to the start. Unlike `copy_within` it cannot panic, and in firmware it links no `memmove`.
#[inline(never)]
pub fn slide<T: Copy>(items: &mut [T], by: usize, len: usize) {
    #[cfg(host)]
    if let Some(items) = items.get_mut(..len).filter(|items| by <= items.len()) {
        return items.copy_within(by.., 0);
    }
    let items = core::cell::Cell::from_mut(items.get_mut(..len).unwrap_or_default()).as_slice_of_cells();
    for (to, from) in items.iter().zip(items.get(by..).unwrap_or_default()) {
        to.set(rolled(from.get()));
    }
}

/// Copies as many bytes as both slices have, and returns how many. It links no `memcpy`.
#[inline(never)]
pub fn copy(from: &[u8], to: &mut [u8]) -> usize {
    to.iter_mut().zip(from).for_each(|(to, from)| *to = rolled(*from));
    from.len().min(to.len())
}

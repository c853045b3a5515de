//! Output of a fixed length, as a model takes it: template, truncation, padding, mask and type ids.

use super::Encoder;
use super::output::Id;
use crate::error::{EncodeCause, EncodeError};
use crate::family::Family;
use crate::format::cursor::from;
use crate::format::role;

/// An end of a sequence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Side {
    /// The start.
    Left,
    /// The end.
    #[default]
    Right,
}

/// Which text of a pair is cut when both do not fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Truncate {
    /// The longer, until they are equally long, and then both.
    #[default]
    Longest,
    /// Only the first.
    First,
    /// Only the second.
    Second,
}

/// Where [`Encoder::encode_fixed`] writes, and how it fits a text to that length.
///
/// ```
/// use flashtok::{Fixed, Side, builtin::words};
///
/// let (mut ids, mut mask) = ([0u16; 6], [0u8; 6]);
/// let fixed = Fixed::new(&mut ids, &mut mask).pad_side(Side::Left).pad_id(words::END_OF_TEXT.into());
/// let fitted = words::TOKENIZER.encoder().encode_fixed("Open the door.", None, fixed)?;
/// assert_eq!((fitted.len, fitted.truncated, mask), (4, false, [0, 0, 1, 1, 1, 1]));
/// # Ok::<(), flashtok::EncodeError>(())
/// ```
pub struct Fixed<'f, I> {
    ids: &'f mut [I],
    mask: &'f mut [u8],
    type_ids: Option<&'f mut [u8]>,
    pad_id: Option<u32>,
    pad_side: Side,
    truncate_side: Side,
    truncate: Truncate,
}

impl<'f, I> Fixed<'f, I> {
    /// Fills all of `ids`, and `mask` with 1 for a token and 0 for padding. Pads and cuts on the right.
    pub const fn new(ids: &'f mut [I], mask: &'f mut [u8]) -> Self {
        let side = Side::Right;
        Self {
            ids,
            mask,
            type_ids: None,
            pad_id: None,
            pad_side: side,
            truncate_side: side,
            truncate: Truncate::Longest,
        }
    }

    /// Also writes which text each id belongs to, as the template says.
    #[must_use]
    pub const fn type_ids(self, type_ids: &'f mut [u8]) -> Self {
        Self { type_ids: Some(type_ids), ..self }
    }

    /// The id to pad with. By default it is the vocabulary's padding token, or else its end-of-text token.
    #[must_use]
    pub const fn pad_id(self, id: u32) -> Self {
        Self { pad_id: Some(id), ..self }
    }

    /// Where padding goes.
    #[must_use]
    pub const fn pad_side(self, pad_side: Side) -> Self {
        Self { pad_side, ..self }
    }

    /// Which end of a long text is cut off.
    #[must_use]
    pub const fn truncate_side(self, truncate_side: Side) -> Self {
        Self { truncate_side, ..self }
    }

    /// Which text of a pair is cut.
    #[must_use]
    pub const fn truncate(self, truncate: Truncate) -> Self {
        Self { truncate, ..self }
    }
}

/// What [`Encoder::encode_fixed`] produced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Fitted {
    /// How many ids are not padding.
    pub len: usize,
    /// Whether text was cut off.
    pub truncated: bool,
    /// As [`Encoded::left_out`](crate::Encoded::left_out), for as much of the texts as was read.
    pub left_out: usize,
}

/// How many ids of each text stay.
fn share([first, second]: [usize; 2], room: usize, truncate: Truncate) -> Option<[usize; 2]> {
    Some(match truncate {
        _ if first + second <= room => [first, second],
        Truncate::First => [room.checked_sub(second).filter(|&left| left > 0)?, second],
        Truncate::Second => [first, room.checked_sub(first).filter(|&left| left > 0)?],
        Truncate::Longest => {
            let shorter = first.min(second).min(room / 2);
            if first > second { [room - shorter, shorter] } else { [shorter, room - shorter] }
        }
    })
}

fn fill<T: Copy>(items: &mut [T], start: usize, len: usize, value: T) {
    items.iter_mut().skip(start).take(len).for_each(|item| *item = value);
}

/// Moves the first `len` items to the end.
fn move_to_end<T: Copy>(items: &mut [T], len: usize) {
    let items = core::cell::Cell::from_mut(items).as_slice_of_cells();
    for (to, from) in items.iter().rev().zip(items.get(..len).unwrap_or_default().iter().rev()) {
        to.set(from.get());
    }
}

fn refusal(cause: EncodeCause) -> EncodeError {
    EncodeError { cause, read: 0, written: 0 }
}

impl<'a, F: Family<'a>, S: AsMut<[u32]>, const SPANS: bool> Encoder<'_, 'a, F, S, SPANS> {
    /// Encodes a text, or a pair, to exactly the length of the buffers in `fixed`. The template's
    /// tokens are never cut. Drops any unfinished text.
    pub fn encode_fixed<I: Id<SPANS>>(
        &mut self,
        first: &str,
        second: Option<&str>,
        fixed: Fixed<'_, I>,
    ) -> Result<Fitted, EncodeError> {
        let settings = self.core.settings;
        self.core.settings = settings.without_roles();
        let fitted = self.fit(first, second, fixed, settings.roles() & !(1 << role::SEPARATOR));
        self.core.settings = settings;
        self.reset();
        fitted
    }

    fn fit<I: Id<SPANS>>(
        &mut self,
        first: &str,
        second: Option<&str>,
        Fixed { ids, mask, type_ids, pad_id, pad_side, truncate_side, truncate }: Fixed<'_, I>,
        roles: u8,
    ) -> Result<Fitted, EncodeError> {
        let info = &self.core.parts.info;
        let template = if second.is_some() { info.pair } else { info.single };
        let pad =
            pad_id.or(info.pad_id()).or(info.eos_id()).filter(|&id| id < info.id_count && roles & !info.roles == 0);
        let pad = pad.ok_or(refusal(EncodeCause::NoSuchToken))?;
        let room = ids.len().checked_sub(template.items().filter(|item| item.is_on(roles)).count());
        let lengths_agree = mask.len() == ids.len() && type_ids.as_ref().is_none_or(|types| types.len() == ids.len());
        let room = room.filter(|_| lengths_agree && !ids.is_empty()).ok_or(refusal(EncodeCause::BadLength))?;
        let type_ids = type_ids.unwrap_or_default();

        let texts = [first, second.unwrap_or_default()];
        let (mut counts, mut shares) = ([0; 2], [room, 0]);
        // One text that is cut on the right needs no counting first.
        if second.is_some() || truncate_side == Side::Left {
            for (count, text) in counts.iter_mut().zip(texts) {
                *count = self.count_in(text, ids)?.len;
            }
            let truncate = if second.is_some() { truncate } else { Truncate::Longest };
            shares = share(counts, room, truncate).ok_or(refusal(EncodeCause::BadLength))?;
        }
        let mut fitted = Fitted { len: 0, truncated: counts[0] + counts[1] > room, left_out: 0 };
        let mut parts = texts.into_iter().zip(counts).zip(shares);
        for item in template.items() {
            let mut len = usize::from(item.is_on(roles));
            if matches!(item.role, role::FIRST_TEXT | role::SECOND_TEXT) {
                let ((text, count), share) = parts.next().unwrap_or_default();
                let skip = if truncate_side == Side::Left { count.saturating_sub(share) } else { 0 };
                let place = ids.get_mut(fitted.len..fitted.len + share).unwrap_or_default();
                len = self.encode_part(text, skip, place, &mut fitted)?;
            } else {
                fill(ids, fitted.len, len, I::new(item.id, 0..0));
            }
            fill(type_ids, fitted.len, len, item.type_id);
            fitted.len += len;
        }
        let padding = ids.len().saturating_sub(fitted.len);
        if pad_side == Side::Left {
            move_to_end(ids, fitted.len);
            move_to_end(type_ids, fitted.len);
        }
        let padding_start = if pad_side == Side::Left { 0 } else { fitted.len };
        mask.fill(1);
        fill(mask, padding_start, padding, 0);
        fill(type_ids, padding_start, padding, 0);
        fill(ids, padding_start, padding, I::new(pad, 0..0));
        Ok(fitted)
    }

    /// Writes as many of the ids of `text` as fit, after the first `skip`, and returns how many.
    fn encode_part<I: Id<SPANS>>(
        &mut self,
        text: &str,
        mut skip: usize,
        ids: &mut [I],
        fitted: &mut Fitted,
    ) -> Result<usize, EncodeError> {
        self.reset();
        let mut read = 0;
        loop {
            let len = if skip > 0 { skip.min(ids.len()) } else { ids.len() };
            let (len, left_out) = match self.finish(from(text.as_bytes(), read), ids.get_mut(..len).unwrap_or_default())
            {
                Ok(encoded) => (encoded.len, encoded.left_out),
                Err(error) if error.cause != EncodeCause::OutputFull => return Err(error),
                Err(error) if skip > 0 && len > 0 => {
                    (read, skip) = (read + error.read, skip - len);
                    continue;
                }
                Err(error) => {
                    fitted.truncated = true;
                    (error.written, self.core.state.left_out)
                }
            };
            fitted.left_out = fitted.left_out.saturating_add(left_out);
            return Ok(len);
        }
    }
}

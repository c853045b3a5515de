//! Output of a fixed length, as a model takes it.

use core::ffi::c_char;

use flashtok::{Fixed, Side, Truncate};

use crate::encode::{Ready, flashtok_encoder};
use crate::options::*;
use crate::pointers::{cleared, many, many_mut, one};
use crate::status::flashtok_status::{self, FLASHTOK_INVALID_UTF8, FLASHTOK_NEEDS_FIXED_FAMILY};
use crate::status::{Result, status_of};

/// Where `flashtok_encode_fixed` writes, and how. With the last three fields zero, it pads and cuts on
/// the right, and pads with the vocabulary's padding token, or else its end-of-text token.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct flashtok_fixed {
    /// The length of each array.
    pub len: usize,
    pub ids: *mut u32,
    /// Gets 1 for a token and 0 for padding.
    pub mask: *mut u8,
    /// Gets which text each id belongs to. It may be null.
    pub type_ids: *mut u8,
    pub options: u32,
    /// The id to pad with. It needs `FLASHTOK_USE_PAD_ID`.
    pub pad_id: u32,
}

/// What `flashtok_encode_fixed` produced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct flashtok_fitted {
    /// How many ids are not padding.
    pub len: usize,
    /// How many bytes have no id, in as much of the texts as was read.
    pub left_out: usize,
    /// Whether text was cut off.
    pub truncated: bool,
}

impl flashtok_fixed {
    unsafe fn to_rust<'a>(self) -> Result<Fixed<'a, u32>> {
        let cuts = FLASHTOK_TRUNCATE_FIRST | FLASHTOK_TRUNCATE_SECOND | FLASHTOK_TRUNCATE_LEFT;
        let options = Bits::new(self.options, cuts | FLASHTOK_PAD_LEFT | FLASHTOK_USE_PAD_ID)?;
        let side = |left| if options.has(left) { Side::Left } else { Side::Right };
        // SAFETY: the header's contract.
        let mut fixed = unsafe { Fixed::new(many_mut(self.ids, self.len)?, many_mut(self.mask, self.len)?) };
        if !self.type_ids.is_null() {
            // SAFETY: the header's contract.
            fixed = fixed.type_ids(unsafe { many_mut(self.type_ids, self.len) }?);
        }
        if options.has(FLASHTOK_USE_PAD_ID) {
            fixed = fixed.pad_id(self.pad_id);
        } else if self.pad_id != 0 {
            return Err(flashtok_status::FLASHTOK_BAD_OPTIONS);
        }
        fixed = fixed.pad_side(side(FLASHTOK_PAD_LEFT)).truncate_side(side(FLASHTOK_TRUNCATE_LEFT));
        Ok(options.apply(FLASHTOK_TRUNCATE_FIRST, fixed, |fixed, first| {
            fixed.truncate(if first { Truncate::First } else { Truncate::Second })
        }))
    }
}

unsafe fn text<'a>(text: *const c_char, len: usize) -> Result<&'a str> {
    // SAFETY: the header's contract.
    str::from_utf8(unsafe { many(text.cast(), len) }?).or(Err(FLASHTOK_INVALID_UTF8))
}

/// Encodes a text, or a pair if `second` is not null, to exactly `fixed->len` ids. The template's tokens
/// are never cut. The texts must be UTF-8 whatever the encoder's options. Drops any unfinished text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_encode_fixed(
    encoder: *mut flashtok_encoder,
    first: *const c_char,
    first_len: usize,
    second: *const c_char,
    second_len: usize,
    fixed: *const flashtok_fixed,
    fitted: *mut flashtok_fitted,
) -> flashtok_status {
    // SAFETY: the header's contract, and the family is the one that filled the room.
    status_of(|| unsafe {
        let (answer, encoder) = (cleared(fitted)?, Ready::new(encoder)?);
        let fit = encoder.family.fit.ok_or(FLASHTOK_NEEDS_FIXED_FAMILY)?;
        let second = Some(text(second, second_len)?).filter(|_| !second.is_null());
        let fitted =
            fit(encoder.room, text(first, first_len)?, second, one(fixed)?.to_rust()?).map_err(|error| error.cause)?;
        *answer = flashtok_fitted { len: fitted.len, left_out: fitted.left_out, truncated: fitted.truncated };
        Ok(())
    })
}

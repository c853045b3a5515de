//! Decoding. It has structs of its own, so that a program that only encodes links none of it.

use core::ffi::c_char;
use core::mem::MaybeUninit;

use flashtok::{Decoder, Detokenizer, Ftk};

use crate::encode::Step;
use crate::options::{Bits, FLASHTOK_KEEP_SPECIALS, FLASHTOK_SKIP_SPECIALS};
use crate::pointers::{cleared, many, many_mut, one, one_mut, place, unloaded};
use crate::status::flashtok_status::{self, FLASHTOK_NOT_LOADED};
use crate::status::{Result, flashtok_progress, status_of};
use crate::tokenizer::Open;

/// A vocabulary's decoding tables. Any number of decoders can share it. Its fields are private.
#[repr(C)]
pub struct flashtok_detokenizer {
    is_loaded: usize,
    room: [MaybeUninit<usize>; 31],
}

/// The state of one text at a time. Its fields are private.
#[repr(C)]
pub struct flashtok_decoder {
    detokenizer: *const flashtok_detokenizer,
    room: [MaybeUninit<usize>; 11],
}

#[cfg(embedded)]
impl flashtok_detokenizer {
    pub(crate) const fn embedded(tables: &Detokenizer<'static>) -> Self {
        Self { is_loaded: 1, room: crate::pointers::room_with(tables) }
    }
}

unsafe fn tables<'a>(detokenizer: *const flashtok_detokenizer) -> Result<&'a Detokenizer<'static>> {
    // SAFETY: the header's contract, and the room is filled before it is marked as loaded.
    unsafe {
        let flashtok_detokenizer { is_loaded, room } = one(detokenizer)?;
        if *is_loaded == 0 { Err(FLASHTOK_NOT_LOADED) } else { Ok(&*place(room)) }
    }
}

#[inline(always)]
unsafe fn load(detokenizer: *mut flashtok_detokenizer, ftk: *const u8, len: usize, open: Open) -> flashtok_status {
    // SAFETY: the header's contract, and `place` checks that it fits.
    status_of(|| unsafe {
        let detokenizer = unloaded(detokenizer)?;
        place::<Detokenizer, _>(&raw mut detokenizer.room).write(open(many(ftk, len)?)?.detokenizer()?);
        detokenizer.is_loaded = 1;
        Ok(())
    })
}

/// `flashtok_load` for decoding, with any family.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_detokenizer_load(
    detokenizer: *mut flashtok_detokenizer,
    ftk: *const u8,
    len: usize,
) -> flashtok_status {
    // SAFETY: the header's contract.
    unsafe { load(detokenizer, ftk, len, Ftk::load) }
}

/// `flashtok_load_trusted` for decoding, with any family.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_detokenizer_load_trusted(
    detokenizer: *mut flashtok_detokenizer,
    ftk: *const u8,
    len: usize,
) -> flashtok_status {
    // SAFETY: the header's contract.
    unsafe { load(detokenizer, ftk, len, Ftk::load_trusted) }
}

/// Says whether `id` is a special token, such as `<|endoftext|>`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_is_special(
    detokenizer: *const flashtok_detokenizer,
    id: u32,
    is_special: *mut bool,
) -> flashtok_status {
    // SAFETY: the header's contract.
    status_of(|| unsafe {
        let is_special = cleared(is_special)?;
        tables(detokenizer).map(|tables| *is_special = tables.is_special(id))
    })
}

/// Sets a decoder up, or starts it afresh. It keeps using `detokenizer`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_decoder_init(
    decoder: *mut flashtok_decoder,
    detokenizer: *const flashtok_detokenizer,
    options: u32,
) -> flashtok_status {
    // SAFETY: the header's contract, and `place` checks that it fits.
    status_of(|| unsafe {
        let decoder = unloaded(decoder)?;
        let options = Bits::new(options, FLASHTOK_SKIP_SPECIALS | FLASHTOK_KEEP_SPECIALS)?;
        let state = options.apply(FLASHTOK_SKIP_SPECIALS, tables(detokenizer)?.decoder(), Decoder::skip_specials);
        place::<Decoder, _>(&raw mut decoder.room).write(state);
        decoder.detokenizer = detokenizer;
        Ok(())
    })
}

unsafe fn decode<I: Copy + Into<u32>>(
    decoder: *mut flashtok_decoder,
    ids: *const I,
    len: usize,
    text: *mut c_char,
    capacity: usize,
    progress: *mut flashtok_progress,
    step: Step,
) -> flashtok_status {
    // SAFETY: the header's contract, and the room is filled before the detokenizer is set.
    status_of(|| unsafe {
        let (progress, decoder) = (cleared(progress)?, one_mut(decoder)?);
        tables(decoder.detokenizer).or(Err(FLASHTOK_NOT_LOADED))?;
        let decoder: &mut Decoder = &mut *place(&raw mut decoder.room);
        let (ids, text) = (many(ids, len)?, many_mut(text.cast(), capacity)?);
        let result = match step {
            Step::Whole => decoder.decode(ids, text),
            Step::Feed => decoder.feed(ids, text),
            Step::Finish => decoder.finish(ids, text),
        };
        progress.set_decoded(len, result)
    })
}

/// Decodes a whole text, dropping any unfinished one. It writes whole characters and no NUL, and may
/// overwrite the rest of `text`. If that fills up, go on with `flashtok_decode_finish`, into four bytes or more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_decode(
    decoder: *mut flashtok_decoder,
    ids: *const u32,
    len: usize,
    text: *mut c_char,
    capacity: usize,
    progress: *mut flashtok_progress,
) -> flashtok_status {
    // SAFETY: the header's contract.
    unsafe { decode(decoder, ids, len, text, capacity, progress, Step::Whole) }
}

/// Takes the next ids of a text, and writes the characters that they complete.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_decode_feed(
    decoder: *mut flashtok_decoder,
    ids: *const u32,
    len: usize,
    text: *mut c_char,
    capacity: usize,
    progress: *mut flashtok_progress,
) -> flashtok_status {
    // SAFETY: the header's contract.
    unsafe { decode(decoder, ids, len, text, capacity, progress, Step::Feed) }
}

/// Takes the last ids of a text, which may be none. A character that is cut short becomes U+FFFD. The
/// next call after it succeeds starts a new text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_decode_finish(
    decoder: *mut flashtok_decoder,
    ids: *const u32,
    len: usize,
    text: *mut c_char,
    capacity: usize,
    progress: *mut flashtok_progress,
) -> flashtok_status {
    // SAFETY: the header's contract.
    unsafe { decode(decoder, ids, len, text, capacity, progress, Step::Finish) }
}

/// `flashtok_decode` for 16-bit ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_decode_u16(
    decoder: *mut flashtok_decoder,
    ids: *const u16,
    len: usize,
    text: *mut c_char,
    capacity: usize,
    progress: *mut flashtok_progress,
) -> flashtok_status {
    // SAFETY: the header's contract.
    unsafe { decode(decoder, ids, len, text, capacity, progress, Step::Whole) }
}

/// `flashtok_decode_feed` for 16-bit ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_decode_feed_u16(
    decoder: *mut flashtok_decoder,
    ids: *const u16,
    len: usize,
    text: *mut c_char,
    capacity: usize,
    progress: *mut flashtok_progress,
) -> flashtok_status {
    // SAFETY: the header's contract.
    unsafe { decode(decoder, ids, len, text, capacity, progress, Step::Feed) }
}

/// `flashtok_decode_finish` for 16-bit ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_decode_finish_u16(
    decoder: *mut flashtok_decoder,
    ids: *const u16,
    len: usize,
    text: *mut c_char,
    capacity: usize,
    progress: *mut flashtok_progress,
) -> flashtok_status {
    // SAFETY: the header's contract.
    unsafe { decode(decoder, ids, len, text, capacity, progress, Step::Finish) }
}

//! Loading a vocabulary, and what it says of itself.

use core::mem::MaybeUninit;

use flashtok::{Ftk, LoadError};

use crate::family::flashtok_family;
use crate::options::for_encoding;
use crate::pointers::{cleared, many, one, unloaded};
use crate::status::flashtok_status::{self, FLASHTOK_NOT_LOADED};
use crate::status::{Result, status_of};

/// Stands for a special token that the vocabulary lacks.
pub const FLASHTOK_NO_ID: u32 = 0xFFFF_FFFF;

pub type TokenizerRoom = [MaybeUninit<usize>; 247];

/// The start of a tokenizer, and all there is of one that is built in. Its fields are private.
#[repr(C)]
pub struct flashtok_tokenizer_head {
    pub(crate) family: Option<&'static flashtok_family>,
    pub(crate) fingerprint: MaybeUninit<[u8; 8]>,
}

/// A vocabulary's encoding tables. Any number of encoders can share it. Its fields are private.
#[repr(C)]
pub struct flashtok_tokenizer {
    head: flashtok_tokenizer_head,
    pub(crate) room: TokenizerRoom,
}

/// The family of a tokenizer that is set up.
#[inline(always)]
pub(crate) unsafe fn family_of(tokenizer: *const flashtok_tokenizer) -> Result<&'static flashtok_family> {
    // SAFETY: the header's contract. Only the head is read, as there may be no more.
    unsafe { one(tokenizer.cast::<flashtok_tokenizer_head>()) }?.family.ok_or(FLASHTOK_NOT_LOADED)
}

pub(crate) type Open = fn(&'static [u8]) -> core::result::Result<Ftk<'static>, LoadError>;

#[inline(always)]
unsafe fn load(
    tokenizer: *mut flashtok_tokenizer,
    family: *const flashtok_family,
    ftk: *const u8,
    len: usize,
    open: Open,
) -> flashtok_status {
    status_of(|| {
        // SAFETY: the header's contract.
        let (tokenizer, family, bytes) = unsafe { (unloaded(tokenizer)?, one(family)?, many(ftk, len)?) };
        let file = open(bytes)?;
        family.load.ok_or(flashtok_status::FLASHTOK_OTHER_FAMILY)?(&mut tokenizer.room, &file)?;
        let fingerprint = MaybeUninit::new(file.fingerprint().to_ne_bytes());
        tokenizer.head = flashtok_tokenizer_head { family: Some(family), fingerprint };
        Ok(())
    })
}

/// Opens a `.ftk` file where it lies, at any alignment, and checks its checksum. Bytes after the
/// file's end are ignored, so `ftk` can be a whole flash partition. The tokenizer keeps using it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_load(
    tokenizer: *mut flashtok_tokenizer,
    family: *const flashtok_family,
    ftk: *const u8,
    len: usize,
) -> flashtok_status {
    // SAFETY: the header's contract.
    unsafe { load(tokenizer, family, ftk, len, Ftk::load) }
}

/// `flashtok_load` without the checksum, for a `const` array that is part of the program. Damage then
/// gives wrong ids or an error, but no access outside the array.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_load_trusted(
    tokenizer: *mut flashtok_tokenizer,
    family: *const flashtok_family,
    ftk: *const u8,
    len: usize,
) -> flashtok_status {
    // SAFETY: the header's contract.
    unsafe { load(tokenizer, family, ftk, len, Ftk::load_trusted) }
}

/// What a vocabulary says of itself. An id is `FLASHTOK_NO_ID` if there is no such token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct flashtok_info {
    /// A hash of the tokens and rules, to check that the vocabulary belongs to a model.
    pub fingerprint: u64,
    /// One more than the largest id.
    pub size: u32,
    pub bos_id: u32,
    pub eos_id: u32,
    pub pad_id: u32,
    pub unknown_id: u32,
    /// The value of `FLASHTOK_STAGES` that builds just the code for this vocabulary.
    pub stages: u32,
}

/// Gives the vocabulary's fingerprint, size and special ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_get_info(
    tokenizer: *const flashtok_tokenizer,
    info: *mut flashtok_info,
) -> flashtok_status {
    status_of(|| {
        // SAFETY: the header's contract, and the family is the tokenizer's own.
        let (answer, info) = unsafe { (cleared(info)?, (family_of(tokenizer)?.info)(tokenizer)) };
        let [bos_id, eos_id, pad_id, unknown_id] =
            [info.bos_id(), info.eos_id(), info.pad_id(), info.unknown_id()].map(|id| id.unwrap_or(FLASHTOK_NO_ID));
        // SAFETY: it was set with the family.
        let fingerprint = u64::from_ne_bytes(unsafe { (*tokenizer).head.fingerprint.assume_init() });
        let (size, stages) = (info.size(), info.stages());
        *answer = flashtok_info { fingerprint, size, bos_id, eos_id, pad_id, unknown_id, stages };
        Ok(())
    })
}

/// Gives the least scratch space for encoding with `options`, in 32-bit words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flashtok_scratch_words(
    tokenizer: *const flashtok_tokenizer,
    options: u32,
    words: *mut usize,
) -> flashtok_status {
    // SAFETY: the header's contract, and the family is the tokenizer's own.
    status_of(|| unsafe {
        let words = cleared(words)?;
        *words = (family_of(tokenizer)?.scratch_words)(tokenizer, for_encoding(options)?);
        Ok(())
    })
}

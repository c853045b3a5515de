//! Each family's code behind a table of functions, so that a program links only the table that it names.

use flashtok::family::Family;
use flashtok::{EncodeError, Encoder, Fitted, Fixed, Ftk, Info, Options, Tokenizer};

use crate::encode::{EncoderRoom, Step};
use crate::pointers::place;
use crate::status::{Result, flashtok_progress};
use crate::tokenizer::{TokenizerRoom, flashtok_tokenizer};

type Load = fn(&mut TokenizerRoom, &Ftk<'static>) -> Result;
type Fit = unsafe fn(&mut EncoderRoom, &str, Option<&str>, Fixed<u32>) -> core::result::Result<Fitted, EncodeError>;

/// The code for one kind of tokenizer. A library with `FLASHTOK_VOCAB` has the `flashtok_family_*` tables only
/// with `FLASHTOK_ALSO_LOAD`.
// Each unsafe function needs the rooms that it reads to have been filled by the same table.
pub struct flashtok_family {
    pub(crate) load: Option<Load>,
    pub(crate) info: unsafe fn(*const flashtok_tokenizer) -> &'static Info<'static>,
    pub(crate) scratch_words: unsafe fn(*const flashtok_tokenizer, Options) -> usize,
    pub(crate) start: unsafe fn(&mut EncoderRoom, *const flashtok_tokenizer, Options, &'static mut [u32]),
    pub(crate) run: unsafe fn(&mut EncoderRoom, Step, &[u8], &mut [u32], &mut flashtok_progress) -> Result,
    pub(crate) fit: Option<Fit>,
}

/// Where a tokenizer with `S` words of scratch space is kept.
pub(crate) trait Home<const S: usize> {
    type Family: Family<'static> + 'static;

    /// `tokenizer` must have a table for this home.
    unsafe fn tokenizer(tokenizer: *const flashtok_tokenizer) -> &'static Tokenizer<'static, Self::Family, S>;
}

type Stored<F> = Encoder<'static, 'static, F, &'static mut [u32]>;

unsafe fn encoder<F: Family<'static>>(room: &mut EncoderRoom) -> &mut Stored<F> {
    // SAFETY: `start` of the same family filled the room.
    unsafe { &mut *place(&raw mut *room) }
}

unsafe fn info<H: Home<S>, const S: usize>(tokenizer: *const flashtok_tokenizer) -> &'static Info<'static> {
    // SAFETY: the table's contract.
    unsafe { H::tokenizer(tokenizer) }.info()
}

unsafe fn scratch_words<H: Home<S>, const S: usize>(tokenizer: *const flashtok_tokenizer, options: Options) -> usize {
    // SAFETY: the table's contract.
    unsafe { H::tokenizer(tokenizer) }.scratch_words(options)
}

unsafe fn start<H: Home<S>, const S: usize>(
    room: &mut EncoderRoom,
    tokenizer: *const flashtok_tokenizer,
    options: Options,
    scratch: &'static mut [u32],
) {
    // SAFETY: the table's contract, and `place` checks that it fits.
    unsafe { place::<Stored<H::Family>, _>(&raw mut *room).write(H::tokenizer(tokenizer).encoder_in(options, scratch)) }
}

unsafe fn run<F: Family<'static> + 'static>(
    room: &mut EncoderRoom,
    step: Step,
    bytes: &[u8],
    ids: &mut [u32],
    progress: &mut flashtok_progress,
) -> Result {
    // SAFETY: the table's contract.
    let encoder = unsafe { encoder::<F>(room) };
    if step == Step::Whole {
        // This drops an unfinished text, as `encode` does, which would need the bytes checked first.
        let _ = encoder.ids("");
    }
    let result = if step == Step::Feed { encoder.feed(bytes, ids) } else { encoder.finish(bytes, ids) };
    progress.add_encoded(bytes.len(), result)
}

unsafe fn fit<F: Family<'static> + 'static>(
    room: &mut EncoderRoom,
    first: &str,
    second: Option<&str>,
    fixed: Fixed<u32>,
) -> core::result::Result<Fitted, EncodeError> {
    // SAFETY: the table's contract.
    unsafe { encoder::<F>(room) }.encode_fixed(first, second, fixed)
}

impl flashtok_family {
    /// A table that cannot load.
    pub(crate) const fn plain<H: Home<S>, const S: usize>() -> Self {
        Self {
            load: None,
            info: info::<H, S>,
            scratch_words: scratch_words::<H, S>,
            start: start::<H, S>,
            run: run::<H::Family>,
            fit: None,
        }
    }

    pub(crate) const fn with_fixed<H: Home<S>, const S: usize>() -> Self {
        Self { fit: Some(fit::<H::Family>), ..Self::plain::<H, S>() }
    }
}

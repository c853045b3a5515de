//! Each family's code behind a table of functions, so that a program links only the table that it names.

use flashtok::family::{self, Family};
use flashtok::{DEFAULT_SCRATCH, EncodeError, Encoder, Fitted, Fixed, Ftk, Info, Options, Tokenizer};

use crate::encode::{EncoderRoom, Step};
use crate::pointers::place;
use crate::status::{Result, flashtok_progress};
use crate::tokenizer::TokenizerRoom;

/// The optional stages that each family but `any` is built with.
const STAGES: u32 = match option_env!("FLASHTOK_STAGES") {
    None => family::ALL_STAGES,
    Some(text) => {
        let stages = u32::from_str_radix(text, 10);
        assert!(stages.is_ok() || text.is_empty(), "FLASHTOK_STAGES must be a decimal number");
        if let Ok(stages) = stages { stages } else { family::ALL_STAGES }
    }
};

type Load = fn(&mut TokenizerRoom, &Ftk<'static>) -> Result;
type Fit = unsafe fn(&mut EncoderRoom, &str, Option<&str>, Fixed<u32>) -> core::result::Result<Fitted, EncodeError>;

/// The code for one kind of tokenizer.
// Each unsafe function needs the rooms that it reads to have been filled by the same table.
pub struct flashtok_family {
    pub(crate) load: Option<Load>,
    pub(crate) info: unsafe fn(&TokenizerRoom) -> &Info<'static>,
    pub(crate) scratch_words: unsafe fn(&TokenizerRoom, Options) -> usize,
    pub(crate) start: unsafe fn(&mut EncoderRoom, &'static TokenizerRoom, Options, &'static mut [u32]),
    pub(crate) run: unsafe fn(&mut EncoderRoom, Step, &[u8], &mut [u32], &mut flashtok_progress) -> Result,
    pub(crate) fit: Option<Fit>,
}

type Stored<F> = Encoder<'static, 'static, F, &'static mut [u32]>;

unsafe fn tokenizer<F: Family<'static>, const S: usize>(room: &TokenizerRoom) -> &Tokenizer<'static, F, S> {
    // SAFETY: the room holds a tokenizer of this type.
    unsafe { &*place(room) }
}

unsafe fn encoder<F: Family<'static>>(room: &mut EncoderRoom) -> &mut Stored<F> {
    // SAFETY: `start` of the same family filled the room.
    unsafe { &mut *place(&raw mut *room) }
}

fn load<F: Family<'static>>(room: &mut TokenizerRoom, file: &Ftk<'static>) -> Result {
    // SAFETY: `place` checks that it fits.
    unsafe { place::<Tokenizer<F>, _>(&raw mut *room).write(file.tokenizer()?) };
    Ok(())
}

unsafe fn info<F: Family<'static> + 'static, const S: usize>(room: &TokenizerRoom) -> &Info<'static> {
    // SAFETY: the table's contract.
    unsafe { tokenizer::<F, S>(room) }.info()
}

unsafe fn scratch_words<F: Family<'static>, const S: usize>(room: &TokenizerRoom, options: Options) -> usize {
    // SAFETY: the table's contract.
    unsafe { tokenizer::<F, S>(room) }.scratch_words(options)
}

unsafe fn start<F: Family<'static> + 'static, const S: usize>(
    room: &mut EncoderRoom,
    loaded: &'static TokenizerRoom,
    options: Options,
    scratch: &'static mut [u32],
) {
    // SAFETY: the table's contract, and `place` checks that it fits.
    unsafe { place::<Stored<F>, _>(&raw mut *room).write(tokenizer::<F, S>(loaded).encoder_in(options, scratch)) }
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

/// A table that cannot load, for a tokenizer with `S` words of scratch space.
const fn loaded<F: Family<'static> + 'static, const S: usize>() -> flashtok_family {
    flashtok_family {
        load: None,
        info: info::<F, S>,
        scratch_words: scratch_words::<F, S>,
        start: start::<F, S>,
        run: run::<F>,
        fit: None,
    }
}

const fn plain<F: Family<'static> + 'static>() -> flashtok_family {
    flashtok_family { load: Some(load::<F>), ..loaded::<F, DEFAULT_SCRATCH>() }
}

const fn with_fixed<F: Family<'static> + 'static>() -> flashtok_family {
    flashtok_family { fit: Some(fit::<F>), ..plain::<F>() }
}

#[cfg(embedded)]
pub(crate) const fn plain_for<F: Family<'static> + 'static, const S: usize>(
    _: &Tokenizer<'static, F, S>,
) -> &'static flashtok_family {
    &const { loaded::<F, S>() }
}

#[cfg(embedded)]
pub(crate) const fn with_fixed_for<F: Family<'static> + 'static, const S: usize>(
    _: &Tokenizer<'static, F, S>,
) -> &'static flashtok_family {
    &const { flashtok_family { fit: Some(fit::<F>), ..loaded::<F, S>() } }
}

// These are spelled out because cbindgen does not expand macros.

/// Words, taken from the text as it is.
#[unsafe(no_mangle)]
pub static flashtok_family_words: flashtok_family = plain::<family::Words<STAGES>>();
/// Words or characters, with a normalizer or added tokens.
#[unsafe(no_mangle)]
pub static flashtok_family_normalized_words: flashtok_family = plain::<family::NormalizedWords<STAGES>>();
/// Byte-level BPE, as in GPT-2, Llama 3 and Qwen.
#[unsafe(no_mangle)]
pub static flashtok_family_byte_bpe: flashtok_family = plain::<family::ByteBpe<STAGES>>();
/// Byte-level BPE, optimized for size.
#[unsafe(no_mangle)]
pub static flashtok_family_small_byte_bpe: flashtok_family = plain::<family::SmallByteBpe<STAGES>>();
/// BPE over characters, as in Llama 2.
#[unsafe(no_mangle)]
pub static flashtok_family_char_bpe: flashtok_family = plain::<family::CharBpe<STAGES>>();
/// BPE over characters, optimized for size.
#[unsafe(no_mangle)]
pub static flashtok_family_small_char_bpe: flashtok_family = plain::<family::SmallCharBpe<STAGES>>();
/// WordPiece, as in BERT.
#[unsafe(no_mangle)]
pub static flashtok_family_word_piece: flashtok_family = plain::<family::WordPiece<STAGES>>();
/// Unigram, as in T5.
#[unsafe(no_mangle)]
pub static flashtok_family_unigram: flashtok_family = plain::<family::Unigram<STAGES>>();
/// Whichever family a file holds. It links the code of all of them.
#[unsafe(no_mangle)]
pub static flashtok_family_any: flashtok_family = plain::<family::Any>();

/// These add the code that `flashtok_encode_fixed` needs.
#[unsafe(no_mangle)]
pub static flashtok_family_words_with_fixed: flashtok_family = with_fixed::<family::Words<STAGES>>();
#[unsafe(no_mangle)]
pub static flashtok_family_normalized_words_with_fixed: flashtok_family =
    with_fixed::<family::NormalizedWords<STAGES>>();
#[unsafe(no_mangle)]
pub static flashtok_family_byte_bpe_with_fixed: flashtok_family = with_fixed::<family::ByteBpe<STAGES>>();
#[unsafe(no_mangle)]
pub static flashtok_family_small_byte_bpe_with_fixed: flashtok_family = with_fixed::<family::SmallByteBpe<STAGES>>();
#[unsafe(no_mangle)]
pub static flashtok_family_char_bpe_with_fixed: flashtok_family = with_fixed::<family::CharBpe<STAGES>>();
#[unsafe(no_mangle)]
pub static flashtok_family_small_char_bpe_with_fixed: flashtok_family = with_fixed::<family::SmallCharBpe<STAGES>>();
#[unsafe(no_mangle)]
pub static flashtok_family_word_piece_with_fixed: flashtok_family = with_fixed::<family::WordPiece<STAGES>>();
#[unsafe(no_mangle)]
pub static flashtok_family_unigram_with_fixed: flashtok_family = with_fixed::<family::Unigram<STAGES>>();
#[unsafe(no_mangle)]
pub static flashtok_family_any_with_fixed: flashtok_family = with_fixed::<family::Any>();

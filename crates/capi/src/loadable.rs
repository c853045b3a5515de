//! The families that a `.ftk` file can be loaded as.

use core::marker::PhantomData;

use flashtok::family::{self, Family};
use flashtok::{DEFAULT_SCRATCH, Ftk, Tokenizer};

use crate::family::{Home, flashtok_family};
use crate::pointers::place;
use crate::status::Result;
use crate::tokenizer::{TokenizerRoom, flashtok_tokenizer};

/// The optional stages that each family but `any` is built with.
const STAGES: u32 = match option_env!("FLASHTOK_STAGES") {
    None => family::ALL_STAGES,
    Some(text) => {
        let stages = u32::from_str_radix(text, 10);
        assert!(stages.is_ok() || text.is_empty(), "FLASHTOK_STAGES must be a decimal number");
        if let Ok(stages) = stages { stages } else { family::ALL_STAGES }
    }
};

struct InRoom<F>(PhantomData<F>);

impl<F: Family<'static> + 'static> Home<DEFAULT_SCRATCH> for InRoom<F> {
    type Family = F;

    unsafe fn tokenizer(tokenizer: *const flashtok_tokenizer) -> &'static Tokenizer<'static, F> {
        // SAFETY: `load` of the same family filled the room.
        unsafe { &*place(&raw const (*tokenizer).room) }
    }
}

fn load<F: Family<'static>>(room: &mut TokenizerRoom, file: &Ftk<'static>) -> Result {
    // SAFETY: `place` checks that it fits.
    unsafe { place::<Tokenizer<F>, _>(&raw mut *room).write(file.tokenizer()?) };
    Ok(())
}

const fn plain<F: Family<'static> + 'static>() -> flashtok_family {
    flashtok_family { load: Some(load::<F>), ..flashtok_family::plain::<InRoom<F>, DEFAULT_SCRATCH>() }
}

const fn with_fixed<F: Family<'static> + 'static>() -> flashtok_family {
    flashtok_family { load: Some(load::<F>), ..flashtok_family::with_fixed::<InRoom<F>, DEFAULT_SCRATCH>() }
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

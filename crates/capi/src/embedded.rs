//! The vocabulary that is built in, loaded at compile time.

use core::mem::MaybeUninit;

use flashtok::Tokenizer;

use crate::decode::flashtok_detokenizer;
use crate::family::{Home, flashtok_family};
use crate::tokenizer::{flashtok_tokenizer, flashtok_tokenizer_head};

flashtok::include_vocab!(mod vocab);

/// The header calls this `flashtok_tokenizer`. The room that it lacks would be 1 KB of unused flash.
pub type BuiltIn = flashtok_tokenizer_head;

struct InModule;

impl Home<{ vocab::SCRATCH_WORDS }> for InModule {
    type Family = vocab::Family;

    unsafe fn tokenizer(
        _: *const flashtok_tokenizer,
    ) -> &'static Tokenizer<'static, vocab::Family, { vocab::SCRATCH_WORDS }> {
        &vocab::TOKENIZER
    }
}

const fn built_in(family: &'static flashtok_family) -> BuiltIn {
    BuiltIn { family: Some(family), fingerprint: MaybeUninit::new(vocab::FINGERPRINT.to_ne_bytes()) }
}

/// The vocabulary that the library was built with, if `FLASHTOK_VOCAB` was set. It lies in flash, and
/// needs no loading. Use it only by its address.
#[unsafe(no_mangle)]
pub static flashtok_embedded: BuiltIn = built_in(&flashtok_family::plain::<InModule, { vocab::SCRATCH_WORDS }>());

/// `flashtok_embedded` with the code that `flashtok_encode_fixed` needs.
#[unsafe(no_mangle)]
pub static flashtok_embedded_with_fixed: BuiltIn =
    built_in(&flashtok_family::with_fixed::<InModule, { vocab::SCRATCH_WORDS }>());

/// The decoding tables of `flashtok_embedded`.
#[unsafe(no_mangle)]
pub static flashtok_embedded_detokenizer: flashtok_detokenizer = flashtok_detokenizer::embedded(&vocab::DETOKENIZER);

//! The vocabulary that is built in, loaded at compile time.

use crate::decode::flashtok_detokenizer;
use crate::family::{plain_for, with_fixed_for};
use crate::tokenizer::flashtok_tokenizer;

flashtok::include_vocab!(mod vocab);

/// The vocabulary that the library was built with, if `FLASHTOK_VOCAB` was set. It lies in flash, and
/// needs no loading.
#[unsafe(no_mangle)]
pub static flashtok_embedded: flashtok_tokenizer =
    flashtok_tokenizer::embedded(plain_for(&vocab::TOKENIZER), &vocab::TOKENIZER, vocab::FINGERPRINT);

/// `flashtok_embedded` with the code that `flashtok_encode_fixed` needs.
#[unsafe(no_mangle)]
pub static flashtok_embedded_with_fixed: flashtok_tokenizer =
    flashtok_tokenizer::embedded(with_fixed_for(&vocab::TOKENIZER), &vocab::TOKENIZER, vocab::FINGERPRINT);

/// The decoding tables of `flashtok_embedded`.
#[unsafe(no_mangle)]
pub static flashtok_embedded_detokenizer: flashtok_detokenizer = flashtok_detokenizer::embedded(&vocab::DETOKENIZER);

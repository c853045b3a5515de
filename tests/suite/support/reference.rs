//! The tokenizers crate, as the judge of `tokenizer.json` files.

use tokenizers::{EncodeOptions, Encoding, Inputs, Tokenizer};

pub fn reference_encoding(
    reference: &Tokenizer,
    input: impl Into<Inputs>,
    options: &EncodeOptions,
) -> Option<Encoding> {
    reference.encode(input, options).wait().ok()?.pop()
}

/// With the template, and with neither padding nor truncation.
pub fn reference_ids(reference: &Tokenizer, text: &str, recognize: bool) -> Vec<u32> {
    let options =
        EncodeOptions::default().with_encode_special_tokens(!recognize).without_padding().without_truncation();
    reference_encoding(reference, text, &options).expect("tokenizers encodes the text").ids().to_vec()
}

//! Encodes each line in one call.

#![no_std]
#![no_main]

use flashtok::Options;

flashtok::include_vocab!(mod vocab);

#[inline(never)]
fn encode(line: &str, ids: &mut [vocab::Id]) -> Option<usize> {
    Some(vocab::TOKENIZER.encoder_with(Options::new().no_template()).encode(line, ids).ok()?.len)
}

#[board::entry]
fn main() -> ! {
    harness::measure(encode)
}

//! Decodes the ids of each line in one call.

#![no_std]
#![no_main]

flashtok::include_vocab!(mod vocab);

#[inline(never)]
fn decode(ids: &[vocab::Id], text: &mut [u8]) -> Option<usize> {
    Some(vocab::DETOKENIZER.decoder().decode(ids, text).ok()?.len())
}

#[board::entry]
fn main() -> ! {
    harness::measure(decode)
}

//! Encodes each line in chunks.

#![no_std]
#![no_main]

use flashtok::Options;

flashtok::include_vocab!(mod vocab);

#[inline(never)]
fn stream(line: &[u8], ids: &mut [vocab::Id]) -> Option<usize> {
    let mut encoder = vocab::TOKENIZER.encoder_with(Options::new().no_template());
    let (chunk_len, mut rest, mut len) = (harness::job().chunk_len as usize, line, 0);
    while let Some((chunk, later)) = rest.split_at_checked(chunk_len) {
        len += encoder.feed(chunk, ids.get_mut(len..)?).ok()?.len;
        rest = later;
    }
    Some(len + encoder.finish(rest, ids.get_mut(len..)?).ok()?.len)
}

#[board::entry]
fn main() -> ! {
    harness::measure(stream)
}

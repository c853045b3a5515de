//! A few ids at a time into a small buffer give the text of all at once.
#![no_main]

use flashtok::Tokenizer;
use flashtok_fuzz::stream::{Sizes, decode};
use flashtok_fuzz::vocabs;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&[vocab, flags, chunk, output], ids)) = data.split_first_chunk() else { return };
    let file = vocabs::choose(vocab);
    let tokenizer: Tokenizer = file.tokenizer().expect("sound tables");
    // One id more than there are, so that some are unknown.
    let id_count = tokenizer.info().size() + 1;
    let ids: Vec<u32> = ids.as_chunks().0.iter().map(|&id| u32::from(u16::from_le_bytes(id)) % id_count).collect();
    let detokenizer = file.detokenizer().expect("sound tables");
    let decoder = detokenizer.decoder().skip_specials(flags & 1 != 0);

    let mut text = String::new();
    let whole = decoder.clone().decode_to_writer(&ids, &mut text).map_err(|error| error.cause);
    let sizes = Sizes { chunk: usize::from(chunk % 8) + 1, output: usize::from(output % 32) };
    assert_eq!(decode(decoder, &ids, sizes), whole.map(|()| text.into_bytes()));
});

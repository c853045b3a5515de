//! Small chunks and buffers, byte ranges, the cache and cuts all give the ids of the whole text.
#![no_main]

use flashtok::family::Words;
use flashtok::{Options, Token, Tokenizer, Unknown};
use flashtok_fuzz::stream::{BATCH_CACHE_WORDS, Sizes, encode};
use flashtok_fuzz::vocabs;

const AMPLE_WORDS: usize = 1 << 14;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&[vocab, flags, chunk, output], text)) = data.split_first_chunk() else { return };
    let tokenizer: Tokenizer = vocabs::choose(vocab).tokenizer().expect("sound tables");
    let unknown = match flags >> 2 & 3 {
        1 if tokenizer.info().is_word_level() => Unknown::Skip,
        2 if tokenizer.info().is_word_level() => Unknown::Error,
        _ => Unknown::Replace,
    };
    let options = Options::new().recognize_specials(flags & 1 != 0).replace_invalid_utf8(flags & 2 != 0);
    let options = options.unknown(unknown);
    let sizes = Sizes { chunk: usize::from(chunk) + 1, output: usize::from(output) + 1 };
    let encoder = |options, words| tokenizer.encoder_in(options, vec![0; words]);
    let at_once = |options, text| encode::<u32, _>(encoder(options, AMPLE_WORDS), AMPLE_WORDS, text, Sizes::WHOLE);
    let whole = at_once(options, text);

    let words = tokenizer.scratch_words(options);
    assert_eq!(encode(encoder(options, words), words, text, sizes), whole, "in chunks");
    let mut memory = vec![0; if flags & 0x70 == 0 { BATCH_CACHE_WORDS } else { 512 }];
    assert_eq!(encode(encoder(options, words).with_cache(&mut memory), words, text, sizes), whole, "with a cache");
    if let Ok(plain) = vocabs::choose(vocab).tokenizer::<Words>() {
        let words = plain.scratch_words(options);
        assert_eq!(encode(plain.encoder_in(options, vec![0; words]), words, text, sizes), whole, "as plain words");
    }

    let words = tokenizer.span_scratch_words();
    let tokens = encode::<Token, _>(tokenizer.span_encoder_in(options, vec![0; words]), words, text, sizes);
    for token in tokens.iter().flat_map(|(tokens, _)| tokens) {
        assert!(token.start <= token.end && token.end <= text.len(), "{token:?} is outside the text");
    }
    let ids = tokens.map(|(tokens, _)| tokens.iter().map(|token| token.id).collect::<Vec<_>>());
    assert_eq!(ids, whole.clone().map(|(ids, _)| ids), "with byte ranges");

    if let (Ok((ids, _)), Some(cut)) = (whole, tokenizer.next_cut(text, chunk.into())) {
        let parts = [(options.eos(false), &text[..cut]), (options.bos(false).continues(true), &text[cut..])];
        let parts = parts.map(|(options, part)| at_once(options, part).expect("a part of a good text").0);
        assert_eq!(parts.concat(), ids, "cut at {cut}");
    }
});

use flashtok::Unknown;

use super::*;
use crate::options::*;

fn narrow(ids: &[u32]) -> Vec<u16> {
    ids.iter().map(|&id| id.try_into().unwrap()).collect()
}

fn count(encoder: &mut flashtok_encoder, text: &str) -> (flashtok_status, usize) {
    let mut progress = empty();
    // SAFETY: each pointer is valid.
    (unsafe { flashtok_count(encoder, text.as_ptr().cast(), text.len(), &mut progress) }, progress.written)
}

#[test]
fn chunks_and_buffer_sizes_never_change_the_ids() {
    let text = TEXT.repeat(5);
    for vocab in [bpe(), bert(0), words()] {
        let (ids, encoder) = (rust_ids(&vocab, Options::new(), &text), &mut encoder(&vocab, &flashtok_family_any, 0));
        for (chunk, capacity) in [(1, 1), (3, 2), (1000, 31), (1000, 32), (1000, 33), (70, 1000)] {
            let text = chars(&text);
            assert_eq!(stream([flashtok_encode_feed, flashtok_encode_finish], encoder, &text, chunk, capacity), ids);
            let calls = [flashtok_encode_feed_u16, flashtok_encode_finish_u16];
            assert_eq!(stream(calls, encoder, &text, chunk, capacity), narrow(&ids));
        }
        assert_eq!(count(encoder, &text), (FLASHTOK_OK, ids.len()));
    }
}

#[test]
fn a_short_buffer_is_an_error_that_can_be_resumed() {
    let (vocab, text) = (bpe(), TEXT.repeat(2));
    let (ids, text) = (narrow(&rust_ids(&vocab, Options::new(), &text)), chars(&text));
    let encoder = &mut encoder(&vocab, &flashtok_family_byte_bpe, 0);
    for capacity in 0..ids.len() {
        let (status, progress, head) = call(flashtok_encode_u16, encoder, &text, capacity);
        assert_eq!((status, head.len()), (FLASHTOK_OUTPUT_FULL, capacity));
        let (status, _, tail) = call(flashtok_encode_finish_u16, encoder, &text[progress.read..], ids.len() - capacity);
        assert_eq!((status, [head, tail].concat()), (FLASHTOK_OK, ids.clone()));
    }
}

#[test]
fn sixteen_bit_ids_stay_within_an_array_of_any_length_and_alignment() {
    const UNTOUCHED: u16 = u16::MAX;
    let (vocab, text) = (bpe(), TEXT.repeat(5));
    let (ids, text) = (narrow(&rust_ids(&vocab, Options::new(), &text)), chars(&text));
    let encoder = &mut encoder(&vocab, &flashtok_family_byte_bpe, 0);
    for (start, capacity) in (0..=2 * ids.len() + 2).flat_map(|capacity| [(1, capacity), (2, capacity)]) {
        let (mut memory, mut progress) = (vec![UNTOUCHED; start + capacity + 2], empty());
        let array = memory[start..].as_mut_ptr();
        // SAFETY: each pointer is valid for its length.
        let status = unsafe { flashtok_encode_u16(encoder, text.as_ptr(), text.len(), array, capacity, &mut progress) };
        assert_eq!(status, if capacity < ids.len() { FLASHTOK_OUTPUT_FULL } else { FLASHTOK_OK });
        assert_eq!(memory[start..][..progress.written], ids[..capacity.min(ids.len())]);
        assert!(memory[..start].iter().chain(&memory[start + capacity..]).all(|&id| id == UNTOUCHED));
    }
}

#[test]
fn a_whole_text_drops_an_unfinished_one_and_is_still_separated() {
    let vocab = bpe();
    let (ids, text) = (rust_ids(&vocab, Options::new(), "on"), chars("on"));
    let encoder = &mut encoder(&vocab, &flashtok_family_byte_bpe, FLASHTOK_SEPARATE_DOCUMENTS);
    assert_eq!(call(flashtok_encode, encoder, &text, 9).2, ids);
    assert_eq!(call(flashtok_encode_feed, encoder, &chars(b"the do\xE5"), 9).0, FLASHTOK_OK);
    assert_eq!(call(flashtok_encode, encoder, &text, 9).2, [&[0], &ids[..]].concat());
}

#[test]
fn each_option_does_what_rusts_does() {
    let default = Options::new();
    for (vocab, bits, options) in [
        (bert(0), FLASHTOK_NO_BOS, default.bos(false)),
        (bert(0), FLASHTOK_BOS | FLASHTOK_NO_EOS, default.eos(false)),
        (bert(0), FLASHTOK_EOS | FLASHTOK_NO_BOS, default.bos(false)),
        (bert(0), FLASHTOK_NO_TEMPLATE, default.no_template()),
        (bpe(), FLASHTOK_RECOGNIZE_SPECIALS, default.recognize_specials(true)),
        (words(), FLASHTOK_SPECIALS_AS_TEXT, default.recognize_specials(false)),
        (words(), FLASHTOK_SKIP_UNKNOWN, default.unknown(Unknown::Skip)),
    ] {
        let ids = call(flashtok_encode, &mut encoder(&vocab, &flashtok_family_any, bits), &chars(TEXT), 100).2;
        assert_eq!(ids, rust_ids(&vocab, options, TEXT), "{bits:#x}");
        assert_ne!(ids, rust_ids(&vocab, default, TEXT), "{bits:#x}");
    }
}

#[test]
fn options_that_cannot_be_followed_are_refused() {
    let tokenizer = load(&bpe(), &flashtok_family_byte_bpe).1;
    let (template, unknown) = (FLASHTOK_BOS | FLASHTOK_NO_TEMPLATE, FLASHTOK_REFUSE_UNKNOWN | FLASHTOK_SKIP_UNKNOWN);
    for bits in [template, unknown, FLASHTOK_SKIP_SPECIALS, FLASHTOK_PAD_LEFT, 0x200, 1 << 31] {
        assert_eq!(init(tokenizer, bits, 4096).0, FLASHTOK_BAD_OPTIONS, "{bits:#x}");
    }
    assert_eq!(count(&mut init(tokenizer, FLASHTOK_SKIP_UNKNOWN, 4096).1, "on").0, FLASHTOK_UNKNOWN_POLICY);
    assert_eq!(count(&mut encoder(&words(), &flashtok_family_words, FLASHTOK_BOS), "on").0, FLASHTOK_NO_SUCH_TOKEN);
}

#[test]
fn bad_text_is_located() {
    let encode = |vocab: &Compiled, bits, text: &[u8]| {
        call(flashtok_encode_u16, &mut encoder(vocab, &flashtok_family_any, bits), &chars(text), 100)
    };
    let (status, progress, _) = encode(&bpe(), 0, b"turn \xFF on");
    assert_eq!((status, progress.error_start), (FLASHTOK_INVALID_UTF8, 5));
    let replaced = encode(&bpe(), FLASHTOK_REPLACE_INVALID_UTF8, b"turn \xFF on").2;
    assert_eq!(replaced, narrow(&rust_ids(&bpe(), Options::new(), "turn \u{FFFD} on")));
    let (status, progress, ids) = encode(&words(), FLASHTOK_REFUSE_UNKNOWN, b"turn zebra on");
    assert_eq!((status, progress.error_start, progress.error_end, ids.len()), (FLASHTOK_UNKNOWN_WORD, 5, 10, 1));
    assert_eq!(encode(&words(), FLASHTOK_SKIP_UNKNOWN, b"turn zebra on").1.left_out, 5);
}

#[test]
fn sixteen_bits_hold_65536_ids_and_no_more() {
    let encode = |size: usize| {
        let encoder = &mut encoder(&bert(size - 13), &flashtok_family_word_piece, FLASHTOK_NO_TEMPLATE);
        let (status, _, ids) = call(flashtok_encode_u16, encoder, &chars("w65522"), 9);
        (status, ids)
    };
    assert_eq!(encode(65536), (FLASHTOK_OK, vec![65535]));
    assert_eq!(encode(65537), (FLASHTOK_ID_TOO_NARROW, vec![]));
}

#[test]
fn bad_pointers_are_errors() {
    let encoder = &mut encoder(&bpe(), &flashtok_family_byte_bpe, 0);
    for function in [flashtok_encode, flashtok_encode_feed, flashtok_encode_finish] {
        assert_refuses_bad_pointers(function, encoder);
    }
    for function in [flashtok_encode_u16, flashtok_encode_feed_u16, flashtok_encode_finish_u16] {
        assert_refuses_bad_pointers(function, encoder);
    }
    // SAFETY: each pointer is null or valid.
    assert_eq!(unsafe { flashtok_count(encoder, core::ptr::null(), 1, &mut empty()) }, FLASHTOK_BAD_POINTER);
    assert_eq!(count(&mut empty(), "on"), (FLASHTOK_NOT_LOADED, 0));
}

use core::ptr::{null, null_mut};

use super::*;
use crate::decode::*;
use crate::options::*;

fn load(bytes: &[u8]) -> (flashtok_status, *mut flashtok_detokenizer) {
    let (detokenizer, bytes) = (Box::into_raw(Box::new(empty())), bytes.to_vec().leak());
    // SAFETY: each pointer is valid for ever.
    (unsafe { flashtok_detokenizer_load(detokenizer, bytes.as_ptr(), bytes.len()) }, detokenizer)
}

fn init(detokenizer: *const flashtok_detokenizer, options: u32) -> (flashtok_status, flashtok_decoder) {
    let mut decoder = empty();
    // SAFETY: each pointer is null or valid.
    (unsafe { flashtok_decoder_init(&mut decoder, detokenizer, options) }, decoder)
}

fn decoder(options: u32) -> flashtok_decoder {
    init(load(bpe().bytes()).1, options).1
}

#[test]
fn chunks_and_buffer_sizes_never_change_the_text() {
    let (ids, decoder) = (rust_ids(&bpe(), Options::new(), TEXT), &mut decoder(0));
    let narrow = Vec::from_iter(ids.iter().map(|&id| id as u16));
    for (chunk, capacity) in [(1, 4), (2, 5), (100, 4), (100, 100)] {
        assert_eq!(stream([flashtok_decode_feed, flashtok_decode_finish], decoder, &ids, chunk, capacity), chars(TEXT));
        let calls = [flashtok_decode_feed_u16, flashtok_decode_finish_u16];
        assert_eq!(stream(calls, decoder, &narrow, chunk, capacity), chars(TEXT));
    }
    assert_eq!(call(flashtok_decode, decoder, &ids, TEXT.len() - 1).0, FLASHTOK_OUTPUT_FULL);
    assert_eq!(call(flashtok_decode_u16, decoder, &narrow, TEXT.len()).2, chars(TEXT));
}

#[test]
fn half_a_character_waits_until_the_end() {
    let (ids, decoder) = (rust_ids(&bpe(), Options::new(), "小"), &mut decoder(0));
    assert_eq!(call(flashtok_decode_feed, decoder, &ids[..2], 9).2, chars(""));
    assert_eq!(call(flashtok_decode_finish, decoder, &[], 9).2, chars("\u{FFFD}"));
}

#[test]
fn special_tokens_are_kept_or_skipped() {
    assert_eq!(call(flashtok_decode, &mut decoder(FLASHTOK_KEEP_SPECIALS), &[0], 20).2, chars("<|endoftext|>"));
    assert_eq!(call(flashtok_decode, &mut decoder(FLASHTOK_SKIP_SPECIALS), &[0], 20).2, chars(""));
    let (detokenizer, mut is_special) = (load(bpe().bytes()).1, false);
    for (id, expected) in [(0, true), (1, false), (u32::MAX, false)] {
        // SAFETY: each pointer is valid.
        assert_eq!(unsafe { flashtok_is_special(detokenizer, id, &mut is_special) }, FLASHTOK_OK);
        assert_eq!(is_special, expected);
    }
    for bits in [FLASHTOK_KEEP_SPECIALS | FLASHTOK_SKIP_SPECIALS, FLASHTOK_BOS] {
        assert_eq!(init(detokenizer, bits).0, FLASHTOK_BAD_OPTIONS);
    }
}

#[test]
fn an_unknown_id_is_located() {
    let ids = [rust_ids(&bpe(), Options::new(), "on"), vec![9999]].concat();
    let (status, progress, text) = call(flashtok_decode, &mut decoder(0), &ids, 9);
    assert_eq!((status, progress.read, text), (FLASHTOK_UNKNOWN_ID, ids.len() - 1, chars("on")));
}

#[test]
fn a_failed_load_leaves_nothing_to_use() {
    let mut damaged = bpe().bytes().to_vec();
    damaged[16] ^= 1;
    let encode_only = bpe_vocab().encode_only().compile().unwrap();
    for (bytes, expected) in [(&damaged[..], FLASHTOK_CHECKSUM), (encode_only.bytes(), FLASHTOK_ENCODE_ONLY)] {
        let (status, detokenizer) = load(bytes);
        assert_eq!((status, init(detokenizer, 0).0), (expected, FLASHTOK_NOT_LOADED));
    }
    let detokenizer = load(&[]).1;
    // SAFETY: each pointer is null or valid.
    let reload = |bytes, len| unsafe { flashtok_detokenizer_load_trusted(detokenizer, bytes, len) };
    assert_eq!(reload(damaged.as_ptr(), damaged.len()), FLASHTOK_OK);
    let mut decoder = init(detokenizer, 0).1;
    assert_eq!(reload(null(), 1), FLASHTOK_BAD_POINTER);
    assert_eq!(call(flashtok_decode, &mut decoder, &[1], 9).0, FLASHTOK_NOT_LOADED);
}

#[test]
fn bad_pointers_are_errors() {
    for function in [flashtok_decode, flashtok_decode_feed, flashtok_decode_finish] {
        assert_refuses_bad_pointers(function, &mut decoder(0));
    }
    for function in [flashtok_decode_u16, flashtok_decode_feed_u16, flashtok_decode_finish_u16] {
        assert_refuses_bad_pointers(function, &mut decoder(0));
    }
    assert_eq!(init(null(), 0).0, FLASHTOK_BAD_POINTER);
    // SAFETY: each pointer is null or valid.
    assert_eq!(unsafe { flashtok_is_special(load(bpe().bytes()).1, 0, null_mut()) }, FLASHTOK_BAD_POINTER);
}

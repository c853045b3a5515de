use core::ffi::CStr;
use core::ptr::{null, null_mut};
use std::collections::HashSet;

use super::*;

#[test]
fn a_file_loads_as_its_own_family_or_any() {
    for (name, family, with_fixed) in [
        ("words", &flashtok_family_words, &flashtok_family_words_with_fixed),
        ("normalized-words", &flashtok_family_normalized_words, &flashtok_family_normalized_words_with_fixed),
        ("byte-bpe", &flashtok_family_byte_bpe, &flashtok_family_byte_bpe_with_fixed),
        ("small-byte-bpe", &flashtok_family_small_byte_bpe, &flashtok_family_small_byte_bpe_with_fixed),
        ("char-bpe", &flashtok_family_char_bpe, &flashtok_family_char_bpe_with_fixed),
        ("small-char-bpe", &flashtok_family_small_char_bpe, &flashtok_family_small_char_bpe_with_fixed),
        ("word-piece", &flashtok_family_word_piece, &flashtok_family_word_piece_with_fixed),
        ("unigram", &flashtok_family_unigram, &flashtok_family_unigram_with_fixed),
    ] {
        let path = format!("{}/../../tests/fixtures/{name}.ftk", env!("CARGO_MANIFEST_DIR"));
        let vocab = Vocab::open(path).unwrap().compile().unwrap();
        for family in [family, with_fixed, &flashtok_family_any] {
            let (status, _, ids) = call(flashtok_encode, &mut encoder(&vocab, family, 0), &chars(TEXT), 100);
            assert_eq!((status, ids), (FLASHTOK_OK, rust_ids(&vocab, Options::new(), TEXT)), "{name}");
        }
        let other = if name == "unigram" { &flashtok_family_words } else { &flashtok_family_unigram };
        assert_eq!(load(&vocab, other).0, FLASHTOK_OTHER_FAMILY, "{name}");
    }
}

#[test]
fn each_kind_of_damage_has_its_code() {
    let file = bpe().bytes().to_vec();
    let changed = |at: usize| [&file[..at], &[!file[at]], &file[at + 1..]].concat();
    for (bytes, checked, trusted) in [
        (Vec::new(), FLASHTOK_NOT_FTK, FLASHTOK_NOT_FTK),
        (changed(4), FLASHTOK_VERSION, FLASHTOK_VERSION),
        (file[..100].into(), FLASHTOK_TRUNCATED, FLASHTOK_TRUNCATED),
        (changed(24), FLASHTOK_CHECKSUM, FLASHTOK_MALFORMED),
        (changed(file.len() - 1), FLASHTOK_CHECKSUM, FLASHTOK_OK),
        ([&file[..], &[0xFF; 9]].concat(), FLASHTOK_OK, FLASHTOK_OK),
    ] {
        // SAFETY: each pointer is valid.
        let statuses = [flashtok_load, flashtok_load_trusted]
            .map(|load| unsafe { load(&mut empty(), &flashtok_family_byte_bpe, bytes.as_ptr(), bytes.len()) });
        assert_eq!(statuses, [checked, trusted]);
    }
}

#[test]
fn info_has_the_fingerprint_and_special_ids() {
    let (vocab, mut info) = (bert(0), empty());
    // SAFETY: each pointer is valid.
    assert_eq!(unsafe { flashtok_get_info(load(&vocab, &flashtok_family_any).1, &mut info) }, FLASHTOK_OK);
    let (fingerprint, stages) = (vocab.ftk().fingerprint(), vocab.tokenizer().info().stages());
    assert_eq!(info, flashtok_info { fingerprint, size: 13, bos_id: 2, eos_id: 3, pad_id: 0, unknown_id: 1, stages });
    // SAFETY: each pointer is valid.
    assert_eq!(unsafe { flashtok_get_info(load(&bpe(), &flashtok_family_any).1, &mut info) }, FLASHTOK_OK);
    assert_eq!((info.eos_id, info.unknown_id), (0, FLASHTOK_NO_ID));
}

#[test]
fn the_least_scratch_space_is_enough_and_less_is_refused() {
    let (tokenizer, mut words) = (load(&bpe(), &flashtok_family_byte_bpe).1, 0);
    // SAFETY: each pointer is valid.
    assert_eq!(unsafe { flashtok_scratch_words(tokenizer, 0, &mut words) }, FLASHTOK_OK);
    assert_eq!(call(flashtok_encode, &mut init(tokenizer, 0, words).1, &chars(TEXT), 100).0, FLASHTOK_OK);
    let (status, mut encoder) = init(tokenizer, 0, words - 1);
    assert_eq!(status, FLASHTOK_NEEDS_SCRATCH);
    assert_eq!(call(flashtok_encode, &mut encoder, &chars(TEXT), 100).0, FLASHTOK_NOT_LOADED);
}

#[test]
fn null_and_zeroed_arguments_are_errors() {
    let (family, tokenizer) = (&flashtok_family_any, load(&bpe(), &flashtok_family_any).1);
    // SAFETY: each pointer is null, misaligned or valid.
    let (bad, unloaded) = unsafe {
        let bad = [
            flashtok_load(null_mut(), family, &0, 1),
            flashtok_load(&mut empty(), null(), &0, 1),
            flashtok_load_trusted(&mut empty(), family, null(), 1),
            flashtok_get_info(null(), &mut empty()),
            flashtok_get_info(tokenizer, null_mut()),
            flashtok_get_info(tokenizer.byte_add(1), &mut empty()),
            flashtok_scratch_words(tokenizer, 0, null_mut()),
            flashtok_encoder_init(null_mut(), tokenizer, 0, &mut 0, 1),
            flashtok_encoder_init(&mut empty(), tokenizer, 0, null_mut(), 4096),
            init(null(), 0, 4096).0,
        ];
        let zeroed = &empty();
        (
            bad,
            [flashtok_get_info(zeroed, &mut empty()), flashtok_scratch_words(zeroed, 0, &mut 0), init(zeroed, 0, 9).0],
        )
    };
    assert_eq!((bad, unloaded), ([FLASHTOK_BAD_POINTER; 10], [FLASHTOK_NOT_LOADED; 3]));
}

#[test]
fn an_encoder_stops_when_its_tokenizer_is_unloaded_or_changes_family() {
    for bytes in [Vec::new(), words().bytes().into()] {
        let tokenizer = load(&bpe(), &flashtok_family_byte_bpe).1;
        let mut encoder = init(tokenizer, 0, 4096).1;
        // SAFETY: each pointer is valid.
        unsafe { flashtok_load(tokenizer, &flashtok_family_words, bytes.as_ptr(), bytes.len()) };
        assert_eq!(call(flashtok_encode, &mut encoder, &chars(TEXT), 100).0, FLASHTOK_NOT_LOADED);
    }
}

#[test]
fn each_status_has_a_text_of_its_own() {
    // SAFETY: the text is a static C string.
    let text = |status| unsafe { CStr::from_ptr(flashtok_status_text(status)) }.to_str().unwrap();
    let last = FLASHTOK_OTHER_ERROR as i32;
    assert_eq!(HashSet::<&str>::from_iter((-1..=last).map(text)).len(), last as usize + 2);
    assert_eq!(text(last + 1), text(-1));
    assert_eq!(text(FLASHTOK_CHECKSUM as i32), flashtok::LoadError::Checksum.to_string());
    assert_eq!(text(FLASHTOK_OUTPUT_FULL as i32), flashtok::EncodeCause::OutputFull.to_string());
}

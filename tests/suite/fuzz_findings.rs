//! What the fuzz targets have found.

use flashtok::build::WordTrainer;
use flashtok::{DecodeCause, Ftk, Options, Unknown};

#[test]
fn skipped_bytes_do_not_depend_on_chunks() {
    let compiled = WordTrainer::chars().train_text("a").unwrap().compile().unwrap();
    let tokenizer = compiled.tokenizer();
    let mut encoder = tokenizer.encoder_with(Options::new().unknown(Unknown::Skip).replace_invalid_utf8(true));
    let (text, mut ids) = (b"\x92a\xD0b", [0u16; 4]);
    for cut in 0..=text.len() {
        encoder.feed(&text[..cut], &mut ids).unwrap();
        assert_eq!(encoder.finish(&text[cut..], &mut ids).unwrap().left_out, 2 * "\u{fffd}".len() + 1, "cut at {cut}");
    }
}

#[test]
fn damaged_parents_cannot_spell_an_endless_token() {
    let detokenizer =
        Ftk::load(include_bytes!("../fixtures/findings/endless-token.ftk")).unwrap().detokenizer().unwrap();
    // The parents of this id form a cycle.
    let error = detokenizer.decoder().decode_to_writer(&[300u32], &mut String::new()).unwrap_err();
    assert_eq!(error.cause, DecodeCause::UnknownId(300));
}

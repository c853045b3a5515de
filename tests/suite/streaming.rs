//! However a text is cut up, and whatever helps to encode it, its ids are those of the whole.

use flashtok::{EncodeCause, Options};

use crate::support::*;

#[test]
fn chunks_and_buffers_of_any_size_give_the_same_ids() {
    check_each(samples(), |name, compiled| {
        for mut rng in trials(300) {
            let text = tricky_or_long_text(&mut rng, 16, 5);
            let (options, pace) = (Options::new().recognize_specials(rng.bool()), Pace::random(&mut rng));
            let got = stream(&compiled.tokenizer(), options, &text, pace.clone()).unwrap();
            assert_same(&got, &encode(compiled, options, &text), format_args!("{name} on {text:?}, {pace:?}"));
        }
    });
}

#[test]
fn every_cut_of_the_tricky_texts_gives_the_same_ids() {
    check_each(samples(), |name, compiled| {
        let (tokenizer, options) = (compiled.tokenizer(), Options::new().recognize_specials(true));
        // One encoder for all, so nothing may leak from one text into the next.
        let mut encoder = tokenizer.encoder_in(options, vec![0; tokenizer.scratch_words(options)]);
        let mut ids = [0u32; 256];
        for text in TEXTS.iter() {
            let wanted = encode(compiled, options, text);
            for (head, tail) in (0..=text.len()).map(|at| text.as_bytes().split_at(at)) {
                let mut len = encoder.feed(head, &mut ids).unwrap().len;
                len += encoder.finish(tail, &mut ids[len..]).unwrap().len;
                assert_same(&ids[..len], &wanted, format_args!("{name} on {text:?} cut at {}", head.len()));
            }
        }
    });
}

#[test]
fn invalid_utf8_is_an_error_with_its_offset_or_is_replaced() {
    const INVALID: [&[u8]; 7] = [b"\xFF", b"\x80", b"\xC3", b"\xE2\x96", b"\xF0\x9F\x98", b"\xED\xA0\x80", b"\xC0\xAF"];
    check_each(samples(), |name, compiled| {
        for mut rng in trials(100) {
            let mut bytes = tricky_text(&mut rng, 10).into_bytes();
            let at = rng.usize(..=bytes.len());
            bytes.splice(at..at, pick(&mut rng, &INVALID).iter().copied());
            let Err(invalid) = str::from_utf8(&bytes) else { continue };
            let (tokenizer, options) = (compiled.tokenizer(), Options::new().recognize_specials(rng.bool()));
            let context = format!("{name} on {}", bytes.escape_ascii());

            let strict = stream(&tokenizer, options, &bytes, Pace::random(&mut rng)).map_err(|error| error.cause);
            assert_eq!(strict, Err(EncodeCause::InvalidUtf8 { offset: invalid.valid_up_to() }), "{context}");
            let lossy = stream(&tokenizer, options.replace_invalid_utf8(true), &bytes, Pace::random(&mut rng));
            assert_same(&lossy.unwrap(), &encode(compiled, options, &String::from_utf8_lossy(&bytes)), context);
        }
    });
}

#[test]
fn a_text_that_outgrows_the_scratch_space_is_an_error_that_more_cures() {
    let (compiled, text) = (sample("qwen2.json"), "a".to_owned() + &"\u{301}\u{323}".repeat(500));
    let error = stream(&compiled.tokenizer(), PLAIN, &text, Pace::bulk()).unwrap_err();
    assert_eq!(error.cause, EncodeCause::NeedsScratch);
    let grown = stream(&compiled.tokenizer(), PLAIN, &text, Pace { grows: true, ..Pace::bulk() }).unwrap();
    assert_eq!(decode(compiled, &grown), "\u{1EA1}".to_owned() + &"\u{323}".repeat(499) + &"\u{301}".repeat(500));
}

#[test]
fn an_encoder_moves_to_larger_scratch_space_at_any_point() {
    check_each(samples(), |name, compiled| {
        let (tokenizer, mut ids) = (compiled.tokenizer(), [0u32; 1024]);
        let words = 2 * tokenizer.scratch_words(PLAIN);
        for mut rng in trials(40) {
            let text = tricky_text(&mut rng, 16);
            let mut encoder = tokenizer.encoder_in(PLAIN, vec![0; words]);
            let (head, room) = (&text.as_bytes()[..rng.usize(..=text.len())], rng.usize(..8));
            let fed = encoder.feed(head, &mut ids[..room]);
            let (read, mut len) = fed.map_or_else(|error| (error.read, error.written), |fed| (head.len(), fed.len));
            let encoder = encoder.move_to(vec![0; words - 1]).err().expect("less scratch space is refused");
            let mut encoder = encoder.move_to(vec![u32::MAX; rng.usize(words..5 * words)]).ok().unwrap();
            len += encoder.finish(&text.as_bytes()[read..], &mut ids[len..]).unwrap().len;
            assert_same(&ids[..len], &encode(compiled, PLAIN, &text), format_args!("{name} on {text:?}"));
        }
    });
}

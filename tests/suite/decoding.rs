//! Decoding an id at a time, and into buffers of any size.

use fastrand::Rng;
use flashtok::build::Compiled;
use flashtok::{DecodeCause, Decoder, Options};

use crate::support::*;

/// The ids of a text, or any ids, which cut characters short.
fn some_ids(rng: &mut Rng, compiled: &Compiled) -> Vec<u32> {
    let text = if rng.u8(..10) == 0 { long_text(rng) } else { tricky_text(rng, 10) };
    let mut ids = encode(compiled, PLAIN.recognize_specials(true), &text);
    if rng.bool() {
        rng.shuffle(&mut ids);
    }
    ids.truncate(rng.usize(..=2 * ids.len()));
    ids
}

fn in_steps(decoder: &mut Decoder, mut ids: &[u32], rng: &mut Rng) -> String {
    let (mut text, most_bytes, mut is_last) = (String::new(), *pick(rng, &[4, 9, 64]), false);
    loop {
        is_last |= ids.len() < 4 && rng.bool();
        let step = if is_last { ids } else { &ids[..rng.usize(..4).min(ids.len())] };
        let mut buffer = vec![0xFF; rng.usize(4..=most_bytes)];
        let result = if is_last { decoder.finish(step, &mut buffer) } else { decoder.feed(step, &mut buffer) };
        let result = result.map(str::len);
        let (read, written) = result.map_or_else(|error| (error.read, error.written), |len| (step.len(), len));
        text += str::from_utf8(&buffer[..written]).expect("whole characters");
        ids = &ids[read..];
        match result {
            Ok(_) if is_last => return text,
            Ok(_) => {}
            Err(error) => assert!(error.cause == DecodeCause::OutputFull && read + written > 0, "{error:?}"),
        }
    }
}

#[test]
fn steps_and_buffers_of_any_size_give_the_same_text() {
    check_each(samples(), |name, compiled| {
        let detokenizer = compiled.ftk().detokenizer().unwrap();
        for mut rng in trials(300) {
            let (ids, skips) = (some_ids(&mut rng, compiled), rng.bool());
            let (mut decoder, mut whole) = (detokenizer.decoder().skip_specials(skips), vec![0; 64 * ids.len() + 8]);
            let wanted = decoder.decode(&ids, &mut whole).unwrap();
            assert_eq!(in_steps(&mut decoder, &ids, &mut rng), wanted, "{name} on {ids:?}");
            assert_eq!(decode_with(compiled, skips, &ids), wanted);
            assert_eq!(decoder.decode(&ids, &mut vec![0; wanted.len()]), Ok(wanted), "an exact fit");
        }
    });
}

#[test]
fn a_character_comes_out_once_it_is_whole() {
    for (name, cut_short) in [("gpt2.json", "\u{FFFD}"), ("bpe.model", "\u{FFFD}\u{FFFD}")] {
        let ids = encode(sample(name), PLAIN, "☃");
        let (bytes, detokenizer) = (&ids[ids.len() - 3..], sample(name).ftk().detokenizer().unwrap());
        let (mut decoder, mut buffer) = (detokenizer.decoder(), [0; 8]);
        let steps: Vec<String> = bytes.iter().map(|&id| decoder.feed(&[id], &mut buffer).unwrap().into()).collect();
        assert_eq!(steps, ["", "", "☃"]);
        assert_eq!(decoder.decode(&bytes[..2], &mut buffer), Ok(cut_short));
    }
}

#[test]
fn an_id_outside_the_vocabulary_is_an_error() {
    check_each(samples(), |_, compiled| {
        let (detokenizer, mut ids) = (compiled.ftk().detokenizer().unwrap(), encode(compiled, PLAIN, "turn on"));
        let (text, read) = (decode(compiled, &ids), ids.len());
        for id in [compiled.tokenizer().info().size(), u32::MAX] {
            ids.truncate(read);
            ids.push(id);
            let error = detokenizer.decoder().skip_specials(false).decode(&ids, &mut [0; 64]).unwrap_err();
            assert_eq!((error.cause, error.read, error.written), (DecodeCause::UnknownId(id), read, text.len()));
        }
    });
}

#[test]
fn a_gap_between_ids_is_an_error() {
    for compiled in sample_layouts("cl100k.tiktoken") {
        let detokenizer = compiled.ftk().detokenizer().unwrap();
        let error = detokenizer.decoder().decode(&[40u32, 499], &mut [0; 64]).unwrap_err();
        assert_eq!(error.cause, DecodeCause::UnknownId(499));
    }
}

#[test]
fn a_full_string_keeps_whole_characters() {
    let (compiled, mut text) = (sample("gpt2.json"), heapless::String::<8>::try_from("> ").unwrap());
    let detokenizer = compiled.ftk().detokenizer().unwrap();
    let error = detokenizer.decoder().decode_to_string(&encode(compiled, PLAIN, "a свет"), &mut text).unwrap_err();
    assert_eq!((error.cause, error.written, text.as_str()), (DecodeCause::OutputFull, 6, "> a св"));
}

#[test]
fn special_tokens_are_kept_or_skipped_as_each_tool_does() {
    for (name, wanted) in
        [("gpt2.json", "on"), ("cl100k.tiktoken", "on<|endoftext|>"), ("words.tokens", "on <|endoftext|>")]
    {
        let (compiled, mut buffer) = (sample(name), [0; 64]);
        let ids = encode(compiled, Options::new().eos(true), "on");
        assert_eq!(compiled.ftk().detokenizer().unwrap().decoder().decode(&ids, &mut buffer), Ok(wanted));
        assert_eq!(decode_with(compiled, true, &ids), "on");
    }
}

//! Word and character vocabularies, and their choices.

use flashtok::build::{Compiled, WordTrainer};
use flashtok::family::Words;
use flashtok::{EncodeCause, Options, Unknown, WordSplitter, builtin};

use crate::support::*;

fn train(trainer: WordTrainer, corpus: &str) -> Compiled {
    trainer.train_text(corpus).unwrap().compile().unwrap()
}

fn tokens(compiled: &Compiled) -> Vec<String> {
    (0..compiled.tokenizer().info().size()).map(|id| decode(compiled, &[id])).collect()
}

#[test]
fn the_vocabulary_is_the_sorted_pieces_and_then_the_special_tokens() {
    let corpus = "Lights on, lights off--on.";
    assert_eq!(
        tokens(&train(WordTrainer::words(), corpus)),
        [",", "--", ".", "Lights", "lights", "off", "on", "<|endoftext|>", "<|unk|>"]
    );
    let chosen = WordTrainer::words().lowercase(true).max_size(6).unknown("[UNK]").bos("<s>").pad("<pad>");
    let compiled = train(chosen, corpus);
    assert_eq!(tokens(&compiled), ["lights", "on", "<|endoftext|>", "[UNK]", "<s>", "<pad>"]);
    assert_eq!(encode(&compiled, Options::new().bos(true).eos(true), "LIGHTS off [UNK]"), [4, 0, 3, 3, 2]);
}

#[test]
fn a_special_token_matches_only_as_a_whole_piece() {
    let compiled = train(WordTrainer::words(), "on.");
    assert_eq!(encode(&compiled, PLAIN, "<|endoftext|>. on<|endoftext|>"), [2, 0, 3]);
    assert_eq!(encode(&compiled, PLAIN.recognize_specials(false), "<|endoftext|>"), [3]);
}

#[test]
fn characters_have_the_same_choices() {
    let compiled = train(WordTrainer::chars().lowercase(true), "Aé b\n");
    assert_eq!(tokens(&compiled), ["\n", " ", "a", "b", "é", "<|endoftext|>", "<|unk|>"]);
    assert_eq!(encode(&compiled, PLAIN, "BÉ ?\n"), [3, 4, 1, 6, 0]);
    assert_eq!(encode(&compiled, PLAIN.unknown(Unknown::Skip), "a☃b"), [2, 3]);
    assert_eq!(encode(&compiled, PLAIN.recognize_specials(true), "a<|endoftext|>b"), [2, 5, 3]);
}

/// An unknown word is reported by its range, and encoding goes on after it.
#[test]
fn unknown_words_of_any_length_are_reported_or_skipped() {
    for lowercase in [false, true] {
        let compiled = train(WordTrainer::words().lowercase(lowercase), "the light on, a.");
        let tokenizer = compiled.tokenizer();
        for mut rng in trials(300) {
            let text = if rng.bool() { long_text(&mut rng) } else { tricky_text(&mut rng, 12) };
            let replaced = encode(&compiled, PLAIN, &text);
            let pieces = WordSplitter::DEFAULT.split(&text).zip(replaced);
            let (unknown, known): (Vec<_>, Vec<_>) =
                pieces.partition(|&(_, id)| Some(id) == tokenizer.info().unknown_id());
            let unknown: Vec<&str> = unknown.into_iter().map(|(piece, _)| piece).collect();

            let options = PLAIN.unknown(Unknown::Error);
            let mut encoder = tokenizer.encoder_in(options, vec![0; tokenizer.scratch_words(options)]);
            let (mut rest, mut reported) = (text.as_bytes(), Vec::new());
            while let Err(error) = encoder.finish(rest, &mut [0u16; 3]) {
                match error.cause {
                    EncodeCause::Unknown { start, end } => reported.push(&text[start..end]),
                    cause => assert_eq!(cause, EncodeCause::OutputFull),
                }
                rest = &rest[error.read..];
            }
            assert_eq!(reported, unknown, "{text:?}");

            let skipped = tokenizer.encoder_with(PLAIN.unknown(Unknown::Skip)).count(&text).unwrap();
            assert_eq!(skipped.len, known.len(), "{text:?}");
            // The count is of the bytes after lowercasing.
            assert!(lowercase || skipped.left_out == unknown.concat().len(), "{text:?}");
        }
    }
}

#[test]
fn a_list_with_no_unknown_token_makes_unknown_words_errors() {
    let folder = folder_with(&[("list.txt", "off\non\n")]);
    let compiled = WordTrainer::words().from_tokens(folder.path().join("list.txt")).unwrap().compile().unwrap();
    assert_eq!(encode(&compiled, PLAIN, "on off"), [1, 0]);
    let error = compiled.tokenizer().encoder().count("on dim").unwrap_err();
    assert_eq!((error.cause, error.written), (EncodeCause::Unknown { start: 3, end: 6 }, 1));
}

#[test]
fn the_phf_set_and_both_readings_of_the_packed_table_agree() {
    let corpus = concat!(env!("CARGO_MANIFEST_DIR"), "/vocab/corpus.txt");
    let packed = WordTrainer::words().train_files(&[corpus]).unwrap().compile().unwrap();
    assert_eq!(packed.ftk().fingerprint(), builtin::words::FINGERPRINT);
    let words = packed.ftk().tokenizer::<Words>().unwrap();
    for mut rng in trials(300) {
        let text = long_text(&mut rng) + &tricky_text(&mut rng, 20);
        let (wanted, mut decoded) = (encode(&packed, PLAIN, &text), String::new());
        assert_eq!(stream(&words, PLAIN, &text, Pace { grows: false, ..Pace::random(&mut rng) }).unwrap(), wanted);
        assert_eq!(builtin::words::TOKENIZER.encoder().ids(&text).collect::<Result<Vec<_>, _>>().unwrap(), wanted);
        builtin::words::DETOKENIZER.decoder().decode_to_writer(&wanted, &mut decoded).unwrap();
        assert_eq!(decoded, decode(&packed, &wanted));
    }
}

//! The ways to take ids out of an encoder, and the options that shape them.

use flashtok::build::{Vocab, WordTrainer};
use flashtok::builtin::bpe;
use flashtok::{EncodeCause, Options, Unknown};

use crate::support::*;

const SENTENCE: &str = "Set the kitchen timer for ten minutes, then turn the hall light off.";

#[test]
fn iterating_counting_and_vectors_agree_with_slices() {
    check_each(samples(), |_, compiled| {
        let (tokenizer, options) = (compiled.tokenizer(), Options::new());
        let mut encoder = tokenizer.encoder_in(options, vec![0; tokenizer.scratch_words(options)]);
        for text in TEXTS.iter() {
            let wanted = encode(compiled, options, text);
            assert_eq!(encoder.ids(text).collect::<Result<Vec<_>, _>>().unwrap(), wanted);
            assert_eq!(encoder.count(text).unwrap().len, wanted.len());
            // An iterator that is dropped leaves nothing behind.
            encoder.ids(SENTENCE).next();
            let mut ids = heapless::Vec::<u16, 256>::from_array([7]);
            encoder.encode_to_vec(text, &mut ids).unwrap();
            assert!(ids.iter().map(|&id| u32::from(id)).eq([7].into_iter().chain(wanted)));
        }
    });
}

#[test]
fn a_full_vector_says_how_far_it_got() {
    let (mut encoder, mut head, mut tail) = (bpe::TOKENIZER.encoder(), heapless::Vec::<u32, 3>::new(), [0u32; 64]);
    let error = encoder.encode_to_vec(SENTENCE, &mut head).unwrap_err();
    assert_eq!((error.cause, error.written, head.len()), (EncodeCause::OutputFull, 3, 3));
    let len = encoder.finish(&SENTENCE.as_bytes()[error.read..], &mut tail).unwrap().len;
    assert_eq!([&head[..], &tail[..len]].concat(), encode_with(&bpe::TOKENIZER, PLAIN, SENTENCE));
}

#[test]
fn ids_that_fit_exactly_are_no_error() {
    check_each(samples(), |_, compiled| {
        for text in TEXTS.iter() {
            let wanted = encode(compiled, Options::new(), text);
            let mut ids = vec![0u32; wanted.len()];
            compiled.tokenizer().encoder_in(Options::new(), vec![0; 2048]).encode(text, &mut ids).unwrap();
            assert_eq!(ids, wanted);
        }
    });
}

#[test]
fn sixteen_bits_are_refused_only_when_an_id_needs_more() {
    for (last, fits) in [(65_535, true), (65_536, false)] {
        let folder = folder_with(&[("ids.json", format!(r#"{{"on": 0, "off": {last}}}"#))]);
        let compiled = WordTrainer::words().from_tokens(folder.path().join("ids.json")).unwrap().compile().unwrap();
        let mut ids = [0u16; 1];
        let narrow = compiled.tokenizer().encoder().encode("off", &mut ids).map(|_| u32::from(ids[0]));
        assert_eq!(narrow.map_err(|error| error.cause), if fits { Ok(last) } else { Err(EncodeCause::IdTooNarrow) });
        assert_eq!(encode(&compiled, PLAIN, "off on"), [last, 0]);
    }
}

#[test]
fn too_little_scratch_space_is_an_error() {
    let scratch = vec![0; bpe::TOKENIZER.scratch_words(PLAIN) - 1];
    assert_eq!(bpe::TOKENIZER.encoder_in(PLAIN, scratch).count("on").unwrap_err().cause, EncodeCause::NeedsScratch);
}

#[test]
fn bos_and_eos_switch_on_and_off() {
    for (name, bos, eos) in [("bpe.model", 1, 2), ("bert-uncased.json", 2, 3), ("char-prepend.json", 1, 2)] {
        let bare = encode(sample(name), PLAIN, "on");
        let with = |opens, closes| encode(sample(name), Options::new().bos(opens).eos(closes), "on");
        assert_eq!(with(true, true), [&[bos], &bare[..], &[eos]].concat());
        assert_eq!(with(true, false), [&[bos], &bare[..]].concat());
        assert_eq!(with(false, true), [&bare[..], &[eos]].concat());
    }
}

#[test]
fn options_that_a_vocabulary_cannot_meet_are_errors() {
    let cause = |name, options| sample(name).tokenizer().encoder_with(options).count("on").unwrap_err().cause;
    assert_eq!(cause("words.tokens", Options::new().bos(true)), EncodeCause::NoSuchToken);
    assert_eq!(cause("gpt2.json", Options::new().unknown(Unknown::Skip)), EncodeCause::UnknownPolicy);
}

#[test]
fn documents_after_the_first_start_with_the_separator() {
    for name in ["words.tokens", "gpt2.json", "bpe.model"] {
        let tokenizer = sample(name).tokenizer();
        let mut encoder = tokenizer.encoder_with(Options::new().separate_documents(true));
        let (separator, on) = (tokenizer.info().eos_id().unwrap(), encode(sample(name), PLAIN, "on"));
        let mut next = |text| encoder.ids(text).map(Result::unwrap).collect::<Vec<_>>();
        assert_eq!([next("on"), next(""), next("on")], [on.clone(), vec![separator], [&[separator], &on[..]].concat()]);
        encoder.reset();
        assert_eq!(encoder.count("on").unwrap().len, on.len());
    }
}

#[test]
fn spelling_a_special_token_never_gives_its_id_unasked() {
    check_each(samples().filter(|(name, _)| *name != "words.tokens"), |_, compiled| {
        let (tokenizer, detokenizer) = (compiled.tokenizer(), compiled.ftk().detokenizer().unwrap());
        for special in ["<|endoftext|>", "<s>", "</s>", "<pad>", "<eot>", "<mask>", "[CLS]", "[SEP]", "[MASK]"] {
            for id in encode(compiled, PLAIN, &format!("{special} a{special}b {special}")) {
                assert!(!detokenizer.is_special(id) || Some(id) == tokenizer.info().unknown_id(), "{special}: {id}");
            }
        }
    });
}

#[test]
fn bytes_with_no_token_are_left_out_and_counted() {
    for compiled in sample_layouts("missing-bytes.json") {
        let (tokenizer, text) = (compiled.tokenizer(), "t\x07he \x01light\x02");
        assert_eq!(tokenizer.encoder().count(text).unwrap().left_out, 3);
        assert_eq!(decode(compiled, &encode(compiled, PLAIN, text)), "the light");
    }
}

#[test]
fn a_table_without_decoding_encodes_alike() {
    let compiled = Vocab::open(source("bpe.model")).unwrap().encode_only().compile().unwrap();
    assert_eq!(compiled.ftk().detokenizer().err(), Some(flashtok::LoadError::EncodeOnly));
    assert_eq!(encode(&compiled, PLAIN, SENTENCE), encode(sample("bpe.model"), PLAIN, SENTENCE));
    assert_eq!(compiled.ftk().fingerprint(), sample("bpe.model").ftk().fingerprint());
}

#[test]
fn a_text_that_follows_an_unfinished_one_is_not_lost() {
    let mut encoder = bpe::TOKENIZER.encoder_with(Options::new().eos(true));
    let mut ids = [0u16; 8];
    assert_eq!(encoder.encode("a", &mut ids[..1]).unwrap_err().cause, EncodeCause::OutputFull);
    let error = encoder.finish(b"b", &mut ids).unwrap_err();
    assert_eq!((error.cause, error.read, &ids[..error.written]), (EncodeCause::OutputFull, 0, &[bpe::EOS][..]));
    assert_eq!(encoder.finish(b"b", &mut ids).unwrap().len, 2);
}

#[test]
fn a_seam_that_fails_is_an_error_that_more_scratch_cures() {
    // Later pairs merge first, so the text's last character decides how its first is paired.
    let chars: Vec<String> = ('\u{4E00}'..).take(300).map(String::from).collect();
    let merges: Vec<&[String]> = chars.windows(2).rev().collect();
    let names = chars.iter().cloned().chain(merges.iter().map(|pair| pair.concat()));
    let vocab: serde_json::Map<_, _> = names.zip(0u32..).map(|(name, id)| (name, id.into())).collect();
    let json = serde_json::json!({"model": {"type": "BPE", "vocab": vocab, "merges": merges}});
    let compiled = open_json(&json).unwrap().compile().unwrap();
    let (tokenizer, mut ids) = (compiled.tokenizer(), [0u32; 300]);
    let mut failures = 0;
    for len in [298, 299] {
        let text = chars[..len].concat();
        let pairs = (len % 2..len).step_by(2).map(|at| 598 - at as u32);
        let wanted: Vec<u32> = (0..len as u32 % 2).chain(pairs).collect();
        match tokenizer.encoder().encode(&text, &mut ids) {
            Ok(encoded) => assert_eq!(ids[..encoded.len], wanted),
            Err(error) => failures += usize::from(error.cause == EncodeCause::NeedsRestart),
        }
        let encoded = tokenizer.encoder_in(PLAIN, vec![0; 1 << 20]).encode(&text, &mut ids).unwrap();
        assert_eq!(ids[..encoded.len], wanted);
    }
    assert!(failures > 0);
}

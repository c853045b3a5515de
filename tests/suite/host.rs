//! The cache and the cuts that only hosts have give the ids of the plain encoder.

use std::collections::BTreeSet;

use fastrand::Rng;
use flashtok::Options;
use flashtok::build::Compiled;
use serde_json::json;

use crate::support::*;

/// The first is soon full. The third has room for batches, and the last for every table.
const CACHE_WORDS: [usize; 4] = [100, 1 << 12, 1 << 17, 1 << 18];

const PATTERNS: [&str; 7] = ["gpt2", "cl100k", "llama3", "qwen2", "qwen3.5", "o200k", "tekken"];

/// The cache is passed over for a shorter chunk, and for a smaller output.
const LEAST_FED_BYTES: usize = 48;
const LEAST_IDS: usize = 64;

/// Encodes the texts in turn with each size of cache: whole, and after other text in steps that end inside them.
fn compare(name: &str, compiled: &Compiled, texts: &[String]) {
    let (tokenizer, mut rng, lead) = (compiled.tokenizer(), Rng::with_seed(0), "a1".repeat(LEAST_FED_BYTES / 2));
    let cases = texts.iter().flat_map(|text| [(text.clone(), false), (lead.clone() + text, true)]);
    let cases: Vec<_> = cases.map(|(text, in_steps)| (encode(compiled, PLAIN, &text), text, in_steps)).collect();
    for words in CACHE_WORDS {
        let mut memory = vec![0; words];
        let mut encoder = tokenizer.encoder_in(PLAIN, vec![0; 1 << 16]).with_cache(&mut memory);
        for (wanted, text, in_steps) in &cases {
            let most = match in_steps {
                true => [rng.usize(lead.len()..=text.len().min(150)), *pick(&mut rng, &[LEAST_IDS, 67, 200])],
                false => [usize::MAX, text.len() + LEAST_IDS],
            };
            let ids = encode_in_steps(&mut encoder, text, most);
            assert_same(&ids, wanted, format_args!("{name} with {words} words in steps of {most:?} on {text:?}"));
        }
    }
}

/// Every run of characters that is two bytes or more.
fn parts_of(texts: &[String]) -> Vec<&str> {
    let rests = texts.iter().flat_map(|text| text.char_indices().map(|(start, _)| &text[start..]));
    let parts = rests.flat_map(|rest| (2..=rest.len()).filter_map(|end| rest.get(..end)));
    parts.collect::<BTreeSet<_>>().into_iter().collect()
}

/// Every part of every text is a token, so the ids show exactly where the pieces end.
#[test]
fn cuts_are_where_pieces_end() {
    let text = |mut rng: Rng| {
        let alphabet = text_of(&mut rng, "    \n\n\n\r\t\u{3000}alLA''./(，1٣灯яЯ\u{301}😀", 6);
        text_of(&mut rng, &alphabet, 7)
    };
    let texts: Vec<String> =
        trials(2000).map(text).chain(["a'lLa", "a'rE", ".\n/(a", "a\n  "].map(String::from)).collect();
    let parts = parts_of(&texts);
    check_each(PATTERNS.map(|name| (name, ())), |name, ()| {
        compare(name, &open_tiktoken(name, &parts).compile().unwrap(), &texts);
    });

    // Among these, only the space and the line end are spelled otherwise in a byte-level file.
    let texts: Vec<String> = trials(300).map(|mut rng| text_of(&mut rng, "  \n\na1.", 6)).collect();
    let spelled = parts_of(&texts).into_iter().chain([" ", "\n", "a", "1", "."]);
    let vocab: serde_json::Value = spelled.map(|part| part.replace(' ', "Ġ").replace('\n', "Ċ")).zip(0..).collect();
    let mut file = json!({"model": {"vocab": vocab, "merges": [], "ignore_merges": true}});
    for individual_digits in [false, true] {
        let digits = json!({"type": "Digits", "individual_digits": individual_digits});
        let bytes = json!({"type": "ByteLevel", "add_prefix_space": false});
        file["pre_tokenizer"] = json!({"type": "Sequence", "pretokenizers": [digits, bytes]});
        compare("digits first", &open_json(&file).unwrap().compile().unwrap(), &texts);
    }
}

/// Tokens start and end anywhere in these characters, which share their first and last bytes.
#[test]
fn no_token_is_cut_inside_a_run_of_chinese() {
    const ALPHABET: &str = "一丁七乀乁什仁倀倁儀儁愁一丁七乀乁什仁倀倁儀儁愁，aaAA ";
    for mut rng in trials(14) {
        let source = text_of(&mut rng, ALPHABET, 400);
        let mut tokens: BTreeSet<&[u8]> = BTreeSet::new();
        for _ in 0..rng.usize(20..200) {
            let start = rng.usize(..source.len() - 20);
            let start = if rng.u8(..8) == 0 { start } else { source.floor_char_boundary(start) };
            let end = start + rng.usize(2..12);
            let end = if rng.u8(..8) == 0 { end } else { source.ceil_char_boundary(end) };
            // Without its shorter beginnings, merging seldom makes a token.
            let shortest = if rng.u8(..10) == 0 { end } else { start + 2 };
            let is_kept = |&cut: &usize| cut == end || source.is_char_boundary(cut) || cut < start + 3;
            tokens.extend((shortest..=end).filter(is_kept).map(|cut| &source.as_bytes()[start..cut]));
        }
        for (at, char) in ALPHABET.char_indices().filter(|(_, char)| char.len_utf8() == 3 && rng.u8(..3) > 0) {
            tokens.extend([2, char.len_utf8()].map(|len| &ALPHABET.as_bytes()[at..at + len]));
        }
        let mut tokens: Vec<&[u8]> = tokens.into_iter().collect();
        rng.shuffle(&mut tokens);
        // The first text is long enough for the vocabulary to be read.
        let texts = [text_of(&mut rng, "一丁七，", 4000), source.clone(), text_of(&mut rng, ALPHABET, 2000)];
        let name = *pick(&mut rng, &["gpt2", "cl100k", "o200k", "o200k"]);
        compare(name, &open_tiktoken(name, &tokens).compile().unwrap(), &texts);
    }
}

#[test]
fn remembered_characters_are_normalized_as_others_are() {
    let text = |mut rng: Rng| {
        let chars = (0..20).map(|_| rng.char('\u{80}'..=*pick(&mut rng.clone(), &['\u{600}', '\u{3100}', '\u{FFFF}'])));
        let alphabet = chars.collect::<String>() + "  ae\u{301}";
        text_of(&mut rng, &alphabet, 100)
    };
    let texts: Vec<String> = trials(60).map(text).collect();
    check_each(samples(), |name, compiled| compare(name, compiled, &texts));
}

#[test]
fn a_cache_passes_no_invalid_utf8() {
    let invalid: [&[u8]; 6] = [b"\xC1\xA1", b"\xE0\x90\xB0", b"\xED\xA0\x80", b"\xE7\x81", b"\xD0", b"\xB0"];
    check_each(samples(), |name, compiled| {
        let (tokenizer, mut memory, mut ids) = (compiled.tokenizer(), vec![0; 1 << 18], [0u32; 1000]);
        let mut encoder = tokenizer.encoder_in(PLAIN, vec![0; 1 << 16]).with_cache(&mut memory);
        for (bytes, repeats) in invalid.into_iter().flat_map(|bytes| [(bytes, 1), (bytes, 60)]) {
            let valid = "aа灯灯".repeat(repeats);
            let error = encoder.finish(&[valid.as_bytes(), bytes, valid.as_bytes()].concat(), &mut ids).unwrap_err();
            assert_eq!(error.cause, flashtok::EncodeCause::InvalidUtf8 { offset: valid.len() }, "{name}");
            encoder.reset();
        }
    });
}

#[test]
fn a_cache_changes_no_id() {
    check_each(samples(), |name, compiled| {
        let (tokenizer, options) = (compiled.tokenizer(), Options::new().recognize_specials(true));
        for words in CACHE_WORDS {
            let mut memory = vec![u64::MAX; words];
            let mut encoder = tokenizer.encoder_in(options, vec![0; 1 << 18]).with_cache(&mut memory);
            for mut rng in trials(40) {
                let text: String = match rng.u8(..4) {
                    0 => long_text(&mut rng),
                    1 => text_of(&mut rng, "灯开свет，。", 1500),
                    _ => (0..rng.usize(..200)).map(|_| tricky_text(&mut rng, 10)).collect(),
                };
                let most = [*pick(&mut rng, &[50, usize::MAX]), *pick(&mut rng, &[3, LEAST_IDS, 100, 1 << 16])];
                let ids = encode_in_steps(&mut encoder, &text, most);
                assert_same(&ids, &encode(compiled, options, &text), format_args!("{name} on {text:?}"));
            }
        }
    });
}

#[test]
fn parts_between_cuts_encode_apart() {
    check_each(samples(), |name, compiled| {
        for mut rng in trials(300) {
            let (text, options) = (tricky_text(&mut rng, 16), PLAIN.recognize_specials(rng.bool()));
            let Some(cut) = compiled.tokenizer().next_cut(text.as_bytes(), rng.usize(..=text.len())) else { continue };
            let parts =
                [encode(compiled, options, &text[..cut]), encode(compiled, options.continues(true), &text[cut..])];
            assert_same(
                &parts.concat(),
                &encode(compiled, options, &text),
                format_args!("{name} on {text:?} at {cut}"),
            );
        }
    });
}

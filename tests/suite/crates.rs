//! Agreement with the tokenizers and tiktoken-rs crates.

use std::collections::HashSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use flashtok::Options;
use flashtok::build::Vocab;
use tiktoken_rs::CoreBPE;
use tokenizers::DecodeOptions;

use crate::support::*;

fn json_samples() -> impl Iterator<Item = (&'static str, &'static flashtok::build::Compiled)> {
    samples().filter(|(name, _)| name.ends_with(".json"))
}

#[test]
fn ids_and_text_equal_those_of_tokenizers() {
    check_each(json_samples(), |name, compiled| {
        let reference = tokenizers::from_file(source(name)).unwrap();
        for mut rng in trials(400) {
            let text = tricky_or_long_text(&mut rng, 12, 20);
            let spells_special = || compiled.specials().iter().any(|(special, _)| text.contains(special));
            let recognize = rng.bool() || compiled.family() == "Unigram" && spells_special();
            let wanted = reference_ids(&reference, &text, recognize);
            let got = encode(compiled, Options::new().recognize_specials(recognize), &text);
            assert_same(&got, &wanted, format_args!("{name} on {text:?}, recognizing: {recognize}"));
            let skips = rng.bool();
            let decoded = reference.decode(&wanted, &DecodeOptions::default().with_skip_special_tokens(skips));
            assert_eq!(decode_with(compiled, skips, &wanted), decoded.unwrap(), "{name} on {wanted:?}");
        }
    });
}

/// A model can generate ids in an order that no text encodes to.
#[test]
fn any_ids_decode_as_with_tokenizers() {
    check_each(json_samples(), |name, compiled| {
        let reference = tokenizers::from_file(source(name)).unwrap();
        // tokenizers replaces a whole run of fallback bytes for one bad byte, which no stream can do.
        let is_wide_byte = |&id: &u32| {
            reference.id_to_token(id).is_some_and(|token| token.starts_with("<0x") && token.as_str() >= "<0x80>")
        };
        let all: Vec<u32> = (0..compiled.tokenizer().info().size()).filter(|id| !is_wide_byte(id)).collect();
        for mut rng in trials(400) {
            let (ids, skips): (Vec<u32>, _) =
                ((0..rng.usize(..6)).map(|_| *pick(&mut rng, &all)).collect(), rng.bool());
            let wanted = reference.decode(&ids, &DecodeOptions::default().with_skip_special_tokens(skips)).unwrap();
            assert_eq!(decode_with(compiled, skips, &ids), wanted, "{name} on {ids:?}");
        }
    });
}

/// Writes the crate's vocabulary as the file that it came from, which must be known by its content.
fn check_tiktoken(reference: &CoreBPE, ranks: u32) {
    let specials: HashSet<u32> =
        reference.special_tokens().iter().flat_map(|token| reference.encode_with_special_tokens(token)).collect();
    let line = |rank| format!("{} {rank}\n", BASE64_STANDARD.encode(reference.decode_bytes(&[rank]).unwrap()));
    let file: String = (0..ranks).filter(|rank| !specials.contains(rank)).map(line).collect();
    for compiled in layouts(Vocab::open(folder_with(&[("any.tiktoken", file)]).path()).unwrap()) {
        for mut rng in trials(1000) {
            let text = tricky_or_long_text(&mut rng, 12, 20);
            let recognize = rng.bool();
            let wanted =
                if recognize { reference.encode_with_special_tokens(&text) } else { reference.encode_ordinary(&text) };
            let options = Options::new().recognize_specials(recognize);
            let got = stream(&compiled.tokenizer(), options, &text, Pace::random(&mut rng)).unwrap();
            assert_same(&got, &wanted, format_args!("{} on {text:?}", compiled.family()));
            assert_eq!(decode(&compiled, &wanted), text);
        }
    }
}

#[test]
fn p50k_equals_tiktoken() {
    check_tiktoken(tiktoken_rs::p50k_base_singleton(), 50_281);
}

#[test]
fn cl100k_equals_tiktoken() {
    check_tiktoken(tiktoken_rs::cl100k_base_singleton(), 100_256);
}

#[test]
fn o200k_equals_tiktoken() {
    check_tiktoken(tiktoken_rs::o200k_base_singleton(), 199_998);
}

//! Each source format, and each family's stored file, gives what the reference tools gave.

use flashtok::Options;
use flashtok::build::{Compiled, Vocab};
use serde::Deserialize;

use crate::support::*;

#[derive(Deserialize)]
struct Case {
    text: usize,
    recognize: bool,
    ids: Vec<u32>,
    decoded: Option<String>,
}

/// A file of each family, and its source.
const STORED: [(&str, &str, &str); 8] = [
    ("words.ftk", "Words", "words.tokens"),
    ("normalized-words.ftk", "NormalizedWords", "word-level.json"),
    ("byte-bpe.ftk", "ByteBpe", "added-tokens.json"),
    ("small-byte-bpe.ftk", "SmallByteBpe", "qwen2.json"),
    ("char-bpe.ftk", "CharBpe", "bpe-symbols.model"),
    ("small-char-bpe.ftk", "SmallCharBpe", "bpe.model"),
    ("word-piece.ftk", "WordPiece", "bert-uncased.json"),
    ("unigram.ftk", "Unigram", "t5.json"),
];

fn differences(name: &str, compiled: &Compiled) -> Vec<String> {
    let cases: Vec<Case> = read_json_lines(fixture(&format!("expected/{name}.jsonl")));
    assert!(cases.len() > 20, "{name} has too few cases");
    let differences = cases.into_iter().filter_map(|Case { text, recognize, ids, decoded }| {
        let got_ids = encode(compiled, Options::new().recognize_specials(recognize), &TEXTS[text]);
        let (got, wanted) = ((got_ids, decoded.as_ref().map(|_| decode(compiled, &ids))), (ids, decoded));
        (got != wanted).then(|| format!("{name} on {:?}:\n   got {got:?}\nwanted {wanted:?}", TEXTS[text]))
    });
    differences.collect()
}

#[test]
fn sources_give_the_recorded_ids_and_text() {
    let found: Vec<String> = samples().flat_map(|(name, compiled)| differences(name, compiled)).collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

/// After a change to the format: `FLASHTOK_REWRITE=1 cargo test --test suite stored_files`.
#[test]
fn stored_files_give_the_recorded_ids_and_text() {
    for (file, family, name) in STORED {
        if std::env::var_os("FLASHTOK_REWRITE").is_some() {
            let compiled = sample_layouts(name).iter().find(|compiled| compiled.family() == family);
            compiled.expect(family).write(fixture(file)).unwrap();
        }
        let stored = Vocab::open(fixture(file)).unwrap().compile().unwrap();
        assert_eq!(stored.family(), family);
        assert_eq!(stored.ftk().fingerprint(), sample(name).ftk().fingerprint(), "{file}");
        assert_eq!(differences(name, &stored), [""; 0]);
    }
}

//! Real vocabularies on whole books and on enormous pieces, in the least scratch space.

use std::path::{Path, PathBuf};

use fastrand::Rng;
use flashtok::build::{Compiled, Vocab};
use flashtok::{EncodeCause, Options};

use crate::support::*;

const OPTIONS: Options = Options::new();
const MEGABYTE: usize = 1_000_000;

type Reference = Box<dyn Fn(&str) -> Vec<u32>>;

fn files_under(folder: &Path) -> Vec<PathBuf> {
    entries(folder).into_iter().flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// The crate that the file was made for, if there is one.
fn reference(path: &Path) -> Option<Reference> {
    let tiktoken = match path.file_name()?.to_str()? {
        "tokenizer.json" => {
            let tokenizer = tokenizers::from_file(path).unwrap();
            return Some(Box::new(move |text| reference_ids(&tokenizer, text, false)));
        }
        "r50k_base.tiktoken" => tiktoken_rs::r50k_base_singleton(),
        "cl100k_base.tiktoken" => tiktoken_rs::cl100k_base_singleton(),
        "o200k_base.tiktoken" => tiktoken_rs::o200k_base_singleton(),
        _ => return None,
    };
    Some(Box::new(move |text| {
        if text.len() < MEGABYTE || !text.trim().is_empty() {
            return tiktoken.encode_ordinary(text);
        }
        // Its pattern overflows on this much white space, which is one piece.
        let ranks = (0..).map_while(|rank| Some((tiktoken.decode_bytes(&[rank]).ok()?, rank))).collect();
        tiktoken_rs::CoreBPE::new(ranks, Default::default(), "(?s).+").unwrap().encode_ordinary(text)
    }))
}

/// Streams each text with no more than the least scratch space, unless `may_grow` allows it, and with a cache.
fn check(path: &Path, layouts: &[Compiled], texts: &[(String, String)], may_grow: impl Fn(&Compiled, &str) -> bool) {
    let reference = reference(path).unwrap_or_else(|| {
        let compiled = layouts[0].clone();
        Box::new(move |text| encode(&compiled, OPTIONS, text))
    });
    check_each(texts.iter().map(|(name, text)| (name, text)), |name, text| {
        let wanted = reference(text);
        for compiled in layouts {
            let (tokenizer, context) =
                (compiled.tokenizer(), format!("{} as {} on {name}", path.display(), compiled.family()));
            let got = stream(&tokenizer, OPTIONS, text, Pace::bulk()).or_else(|error| {
                let asks_for_more = matches!(error.cause, EncodeCause::NeedsScratch | EncodeCause::NeedsRestart);
                assert!(asks_for_more && may_grow(compiled, name), "{context}: {error}");
                stream(&tokenizer, OPTIONS, text, Pace { grows: true, ..Pace::bulk() })
            });
            assert_same(&got.unwrap(), &wanted, &context);
            #[cfg(target_pointer_width = "64")]
            if !may_grow(compiled, name) {
                let mut memory = vec![0; 1 << 18];
                let mut encoder = tokenizer.encoder_in(OPTIONS, vec![0; 1 << 14]).with_cache(&mut memory);
                assert_same(&encode_in_steps(&mut encoder, text, [50_000, 30_000]), &wanted, context + " with a cache");
            }
        }
    });
}

/// Every file under `vocab` that a vocabulary can be opened by.
fn vocabularies() -> impl Iterator<Item = (PathBuf, ())> {
    let endings =
        ["tokenizer.json", ".model", ".tiktoken", ".gguf", "merges.txt", "vocab.txt", "tokenizer.bin", "tok512.bin"];
    let paths = files_under(&data("vocab")).into_iter();
    let paths = paths.filter(move |path| endings.iter().any(|ending| path.to_string_lossy().ends_with(ending)));
    paths.chain([data("vocab/wav2vec2")]).map(|path| (path, ()))
}

/// One of each pipeline.
fn pipelines() -> impl Iterator<Item = (PathBuf, ())> {
    let folders = ["gpt2", "llama3", "qwen2", "smollm2", "llama2-prepend", "bert-uncased", "t5"];
    let others = ["tiktoken/o200k_base.tiktoken", "llama2/tokenizer.model", "t5/spiece.model"].map(String::from);
    let names = folders.map(|folder| format!("{folder}/tokenizer.json")).into_iter().chain(others);
    names.map(|name| (data("vocab").join(name), ()))
}

fn for_speed(path: &Path) -> [Compiled; 1] {
    [Vocab::open(path).unwrap().compile().unwrap()]
}

fn books() -> Vec<(String, String)> {
    files_under(&data("text")).into_iter().map(|path| (path.display().to_string(), read(path))).collect()
}

#[test]
#[ignore = "needs FLASHTOK_DATA"]
fn every_text_with_every_vocabulary() {
    let books = books();
    check_each(vocabularies(), |path, ()| check(path, &for_speed(path), &books, |_, _| false));
}

#[test]
#[ignore = "needs FLASHTOK_DATA"]
fn every_text_with_tables_optimized_for_size() {
    let books = books();
    let paths = ["gpt2/tokenizer.json", "roberta/tokenizer.json", "llama3/tokenizer.json", "llama2/tokenizer.model"];
    check_each(paths.map(|name| (data("vocab").join(name), ())), |path, ()| {
        let [fast, small] = &layouts(Vocab::open(path).unwrap())[..] else { panic!("there is no layout for size") };
        check(path, std::slice::from_ref(small), &books, |_, _| false);
        for (name, text) in &books {
            let ids = stream(&fast.tokenizer(), OPTIONS, text, Pace::bulk()).unwrap();
            assert!(decode(small, &ids) == decode(fast, &ids), "{} decodes {name} otherwise", path.display());
        }
    });
}

#[test]
#[ignore = "needs FLASHTOK_DATA"]
fn a_megabyte_of_one_thing() {
    let letters = text_of(&mut Rng::with_seed(0), "abcdefghijklmnopqrstuvwxyz", MEGABYTE);
    let units = ["a", " ", "qz", "0123456789", "~", "\t ", "\u{301}\u{323}", "😀"];
    let runs = units.map(|unit| (unit.to_owned(), unit.repeat(MEGABYTE / unit.len())));
    let texts = [&runs[..], &[("random letters".into(), letters)]].concat();
    check_each(pipelines(), |path, ()| {
        let composes = path.ends_with("qwen2/tokenizer.json");
        check(path, &for_speed(path), &texts, |compiled, name| {
            compiled.family() == "Unigram" || composes && name.starts_with('\u{301}')
        });
    });
}

#[test]
#[ignore = "needs FLASHTOK_DATA"]
fn runs_of_every_length() {
    let runs = |unit: &str| (1..=1000).map(|len| unit.repeat(len) + "x").collect();
    let texts = [" ", "-", "=", "_", ".", "\n"].map(|unit| (unit.to_owned(), runs(unit)));
    check_each(pipelines(), |path, ()| {
        check(path, &for_speed(path), &texts, |compiled, _| compiled.family() == "Unigram");
    });
}

//! What is not implemented, or is left open by a file, is refused by name.

use flashtok::build::{Import, Optimize, Vocab};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn steps_and_flags_of_a_tokenizer_json() {
    let split = |regex: &str| json!({"Regex": regex});
    let cases = [
        ("gpt2", "/version", json!("3.0"), "3.0"),
        ("gpt2", "/normalizer", json!({"type": "Rot13"}), "Rot13"),
        ("gpt2", "/normalizer", json!({"type": "Replace", "pattern": split("a+"), "content": "b"}), "a+"),
        ("gpt2", "/normalizer", json!({"type": "Prepend", "prepend": "x"}), "Prepend"),
        ("gpt2", "/normalizer", json!({"type": "NFC", "strict": true}), "strict"),
        ("gpt2", "/pre_tokenizer", json!({"type": "UnicodeScripts"}), "UnicodeScripts"),
        ("gpt2", "/pre_tokenizer/use_regex", json!(false), "no split pattern"),
        ("gpt2", "/post_processor", json!({"type": "Reverse"}), "Reverse"),
        ("gpt2", "/model/type", json!("Morfessor"), "Morfessor"),
        ("gpt2", "/model/dropout", json!(0.1), "dropout"),
        ("gpt2", "/model/end_of_word_suffix", json!("</w>"), "end_of_word_suffix"),
        ("gpt2", "/model/continuing_subword_prefix", json!("##"), "continuing_subword_prefix"),
        ("llama3", "/pre_tokenizer/pretokenizers/0/pattern", split(r"\w+"), r"\w+"),
        ("llama3", "/pre_tokenizer/pretokenizers/0/behavior", json!("Contiguous"), "Contiguous"),
        ("char-unknown", "/pre_tokenizer/replacement", json!("_"), "replacement"),
        ("char-unknown", "/decoder", json!({"type": "BPEDecoder", "suffix": "</w>"}), "BPEDecoder"),
        ("char-unknown", "/model/byte_fallback", json!(true), "<0x00>"),
        ("char-unknown", "/model/unk_token", json!("<what>"), "<what>"),
        ("bert-uncased", "/padding/pad_type_id", json!(1), "pad_type_id"),
        ("bert-uncased", "/post_processor/sep/1", json!(9999), "9999"),
        ("t5", "/model/unk_id", Value::Null, "unk_id"),
        ("t5", "/normalizer/precompiled_charsmap", json!("AAAA"), "character map"),
    ];
    check_each(
        cases.map(|(name, pointer, value, cause)| (cause, (name, pointer, value))),
        |cause, (name, pointer, value)| {
            let mut file: Value = read_json(source(&format!("{name}.json")));
            *file.pointer_mut(pointer).unwrap() = value;
            assert_refused(open_json(&file).and_then(|vocab| vocab.compile()), &["tokenizer.json", cause]);
        },
    );
}

#[test]
fn settings_of_a_sentencepiece_model() {
    // In protobuf, fields at the end of a file override earlier ones.
    let cases: [(&[u8], &str); 4] = [
        (b"\x12\x02\x18\x03", "`word`"),
        (b"\x12\x03\xC0\x01\x01", "treat_whitespace_as_suffix"),
        (b"\x1A\x02\x28\x00", "escape_whitespaces"),
        (b"\x2A\x03\x12\x01\x00", "denormalizer"),
    ];
    for (field, cause) in cases {
        let model = [&std::fs::read(source("bpe.model")).unwrap(), field].concat();
        assert_refused(Vocab::open(folder_with(&[("a.model", model)]).path()), &["a.model", cause]);
    }
}

#[test]
fn models_and_patterns_of_a_gguf_file() {
    for (old, new) in [("gpt2", "rwkv"), ("gpt-2", "gpt-9")] {
        let mut file = std::fs::read(source("byte-bpe.gguf")).unwrap();
        let at = file.windows(old.len()).position(|bytes| bytes == old.as_bytes()).unwrap();
        file.splice(at..at + old.len(), new.bytes());
        assert_refused(Vocab::open(folder_with(&[("a.gguf", file)]).path()), &["a.gguf", new]);
    }
}

#[test]
fn an_open_choice_names_the_option_that_settles_it() {
    let alone = |path: &str| folder_with(&[(path.split_once('/').unwrap().1, read(source(path)))]);
    let bert = alone("bert/vocab.txt");
    assert_refused(Vocab::open(bert.path()), &["vocab.txt", "--lowercase"]);
    let settled = Import::new().lowercase(true).open(bert.path()).unwrap().compile().unwrap();
    assert!(settled.bytes() == sample("bert").bytes());

    assert_refused(Vocab::open(source("cl100k.tiktoken")), &["cl100k.tiktoken", "--pattern"]);
    assert_refused(Vocab::open(alone("merges/merges.txt").path()), &["merges.txt", "vocab.json beside"]);
    assert_refused(Vocab::open(alone("merges/vocab.json").path()), &["vocab.json", "merges.txt beside"]);
    assert_refused(Vocab::open(folder_with(&[("notes.md", "on")]).path()), &["no tokenizer file"]);
    assert_refused(Vocab::open(source("")), &["several tokenizers"]);
}

#[test]
fn an_option_that_has_no_effect_is_an_error() {
    assert_refused(Import::new().lowercase(true).open(source("gpt2.json")), &["`lowercase`"]);
    assert_refused(Import::new().pattern("gpt2").open(source("bpe.model")), &["`pattern`"]);
    assert_refused(Import::new().special("<s>", 9).open(source("gpt2.json")), &["`special`"]);
    assert_refused(Import::new().pattern("gpt7").open(source("cl100k.tiktoken")), &["gpt7", "o200k"]);
    assert_refused(Vocab::open(fixture("byte-bpe.ftk")).unwrap().optimize(Optimize::Size).compile(), &["source file"]);
}

//! Files that are damaged, mistaken or oddly saved, and files that are written.

use std::fs;

use flashtok::build::internal::replace_file;
use flashtok::build::{BpeTrainer, Compiled, Error, Import, Vocab, WordTrainer};

use crate::support::*;

/// Compiles the first of `files`.
fn compile(files: &[(&str, impl AsRef<[u8]>)]) -> Result<Compiled, Error> {
    Vocab::open(folder_with(files).path().join(files[0].0))?.compile()
}

#[test]
fn a_failed_download_is_named_for_what_it_is() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1355256\n";
    for name in ["tokenizer.json", "a.model", "vocab.txt", "merges.txt", "a.tiktoken", "a.bin", "a.gguf", "a.ftk"] {
        assert_refused(compile(&[(name, pointer)]), &[name, "Git LFS"]);
        assert_refused(compile(&[(name, "\n<!DOCTYPE html>\n<title>Not Found</title>")]), &[name, "HTML"]);
        assert_refused(compile(&[(name, "")]), &[name, "empty"]);
    }
}

#[test]
fn a_file_that_is_cut_short_says_so() {
    let names =
        ["sources/gpt2.json", "sources/bpe.model", "sources/unigram.gguf", "sources/cl100k.tiktoken", "unigram.ftk"];
    for path in names.map(fixture) {
        let (bytes, name) = (fs::read(&path).unwrap(), path.file_name().unwrap().to_str().unwrap());
        for len in (8..bytes.len() - 8).step_by(bytes.len() / 40) {
            assert_refused(compile(&[(name, &bytes[..len])]), &[name, "cut short"]);
        }
    }
    let tokens = fs::read(source("llama2c.bin")).unwrap();
    assert_refused(compile(&[("tokenizer.bin", &tokens[..tokens.len() - 1])]), &["tokenizer.bin", "cut short"]);
    let (merges, vocab) = (read(source("merges/merges.txt")), read(source("merges/vocab.json")));
    let half: String = merges.split_inclusive('\n').take(100).collect();
    assert_refused(compile(&[("merges.txt", half), ("vocab.json", vocab)]), &["merges.txt", "cut short"]);
}

#[test]
fn tokens_that_do_not_fit_together_are_named() {
    let bpe = |vocab: &str, merges: &str| {
        compile(&[("tokenizer.json", format!(r#"{{"model": {{"vocab": {{{vocab}}}, "merges": [{merges}]}}}}"#))])
    };
    assert_refused(bpe(r#""a": 0, "a": 1"#, ""), &["tokenizer.json", "duplicates", "\"a\""]);
    assert_refused(bpe(r#""a": 0, "b": 0"#, ""), &["tokenizer.json", "id 0 is a duplicate"]);
    assert_refused(bpe(r#""a": 0, "b": 1"#, r#""a b""#), &["tokenizer.json", "\"ab\"", "missing"]);
    assert_refused(bpe("", ""), &["tokenizer.json", "no tokens"]);
    assert_refused(bpe(r#""a": 2000000"#, ""), &["limit of 2000000 tokens"]);
    assert_refused(bpe(&format!(r#""{}": 0"#, "a".repeat(1025)), ""), &["limit of 1024 bytes"]);
    let longest = bpe(&format!(r#""{}": 1999999"#, "a".repeat(1024)), "").unwrap();
    assert_eq!(decode(&longest, &[1_999_999]).len(), 1024);
}

#[test]
fn a_length_that_lies_is_refused() {
    let header = [&b"GGUF"[..], &3u32.to_le_bytes(), &0u64.to_le_bytes(), &1u64.to_le_bytes()].concat();
    let huge = (1u64 << 40).to_le_bytes();
    let array = [&1u64.to_le_bytes()[..], b"k", &9u32.to_le_bytes(), &8u32.to_le_bytes(), &huge].concat();
    assert_refused(compile(&[("a.gguf", [&header[..], &huge].concat())]), &["a.gguf", "damaged"]);
    assert_refused(compile(&[("a.gguf", [header, array].concat())]), &["a.gguf", "damaged"]);
    assert_refused(compile(&[("a.model", b"\x0A\xFF\xFF\xFF\xFF\x0F")]), &["a.model", "cut short"]);
    assert_refused(compile(&[("a.bin", [0xFF; 12])]), &["a.bin", "claims 4294967295 bytes"]);

    let folder = folder_with(&[("huge.json", "")]);
    fs::File::create(folder.path().join("huge.json")).unwrap().set_len(256_000_001).unwrap();
    assert_refused(Vocab::open(folder.path().join("huge.json")), &["huge.json", "256 MB"]);
}

#[test]
fn a_bad_corpus_is_named() {
    let cases: [(&[u8], &str); 3] =
        [(b"", "empty"), (b"caf\xE9 au lait", "not UTF-8 at byte 3"), (b"o\0n\0", "UTF-16")];
    for (bytes, cause) in cases {
        let folder = folder_with(&[("corpus.txt", bytes)]);
        let paths = [folder.path().join("corpus.txt")];
        assert_refused(WordTrainer::words().train_files(&paths), &["corpus.txt", cause]);
        assert_refused(BpeTrainer::new(300).train_files(&paths), &["corpus.txt", cause]);
    }
    assert_refused(WordTrainer::words().train_text(" \n\t"), &["empty"]);
}

#[test]
fn a_bom_crlf_and_utf16_make_no_difference() {
    let savers: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{FEFF}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{FEFF}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    type Opener = fn(&std::path::Path) -> Result<Vocab, Error>;
    let cases: [(Vec<_>, Opener); 6] = [
        (vec![source("gpt2.json")], |folder| Vocab::open(folder.join("gpt2.json"))),
        (entries(source("merges")), |folder| Vocab::open(folder)),
        (entries(source("bert")), |folder| Vocab::open(folder)),
        (vec![source("cl100k.tiktoken")], |folder| Import::new().pattern("cl100k").open(folder)),
        (vec![source("words.tokens")], |folder| WordTrainer::words().from_tokens(folder.join("words.tokens"))),
        (vec![fixture("other-scripts.txt")], |folder| BpeTrainer::new(300).train_files(&entries(folder))),
    ];
    for (paths, open) in cases {
        let compile = |save: fn(&str) -> Vec<u8>| {
            let files: Vec<_> =
                paths.iter().map(|path| (path.file_name().unwrap().to_str().unwrap(), save(&read(path)))).collect();
            open(folder_with(&files).path()).unwrap().compile().unwrap()
        };
        let clean = compile(|text| text.into());
        assert!(savers.into_iter().all(|save| compile(save).bytes() == clean.bytes()), "{paths:?}");
    }
}

#[test]
fn a_message_cannot_control_a_terminal() {
    let file = r#"{"model": {"type": "\u001b[2J\u202e", "vocab": {}}}"#;
    let message = compile(&[("tokenizer.json", file)]).err().unwrap().to_string();
    assert!(message.contains("[2J") && !message.contains(['\x1B', '\u{202E}']), "{message:?}");
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = folder_with(&[("vocab.ftk", "old")]);
    let path = folder.path().join("vocab.ftk");
    let failed = replace_file(&path, |file| {
        file.write_all(&[0; 100_000])?;
        assert_eq!(read(&path), "old");
        Err(Error::from(std::io::Error::other("the disk is full")))
    });
    assert_refused(failed, &["the disk is full"]);
    assert_eq!((read(&path), entries(folder.path())), ("old".into(), vec![path.clone()]));

    sample("gpt2.json").write(&path).unwrap();
    assert!(fs::read(&path).unwrap() == sample("gpt2.json").bytes() && entries(folder.path()).len() == 1);
    assert_refused(sample("gpt2.json").write(folder.path().join("missing/vocab.ftk")), &["missing"]);
}

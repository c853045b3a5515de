//! Input that spans many blocks, threads or sizes of scratch space.

use flashtok::Options;
use flashtok::build::Vocab;
use serde_json::{Map, Value, json};

use crate::shell::*;

/// About 1.5 MB, in lines of many lengths.
fn long_text() -> String {
    let words = ["Lights", "on,", "été", "  ", "灯", "it's", "2024", "[MASK]", "\r", "light"];
    let word =
        |at: usize| format!("{}{}", words[at * at / 7 % words.len()], if at % 97 % 13 == 1 { "\r\n" } else { " " });
    (0..300_000).map(word).collect()
}

/// The library's ids for each text, as `encode` prints them.
fn expected<'t>(shell: &Shell, vocab: &str, texts: impl IntoIterator<Item = &'t str>) -> String {
    let compiled = Vocab::open(shell.path(vocab)).unwrap().compile().unwrap();
    let tokenizer = compiled.tokenizer();
    let mut encoder = tokenizer.encoder_in(Options::new(), vec![0; 1 << 23]);
    let line = |text| encoder.ids(text).map(|id| id.unwrap().to_string()).collect::<Vec<_>>().join(" ") + "\n";
    texts.into_iter().map(line).collect()
}

/// A BPE over characters, with a space marker before the text.
fn char_bpe(tokens: impl Iterator<Item = String>, merges: Vec<[String; 2]>) -> String {
    let tokens = ["<unk>".into(), "▁".into()].into_iter().chain(tokens).chain(merges.iter().map(|pair| pair.concat()));
    let vocab: Map<String, Value> = tokens.zip(0..).map(|(token, id)| (token, id.into())).collect();
    let marker = json!({"type": "Metaspace", "replacement": "▁", "prepend_scheme": "first", "split": false});
    let model = json!({"type": "BPE", "vocab": vocab, "merges": merges, "unk_token": "<unk>", "fuse_unk": true});
    json!({"model": model, "pre_tokenizer": marker, "decoder": marker}).to_string()
}

#[test]
fn threads_give_the_ids_of_the_library() {
    let (shell, text) = (Shell::new(), long_text());
    shell.write("long.txt", &text);
    shell.run("compile builtin:bpe -o bpe.ftk", "").ok();
    let merges = [["▁", "o"], ["▁o", "n"], ["▁", "▁"]].map(|pair| pair.map(String::from));
    shell.write("marked.json", char_bpe("Lightson".chars().map(String::from), merges.into()));
    for vocab in ["w.ftk", "bpe.ftk", "bert", "marked.json"] {
        let (whole, lines) = (expected(&shell, vocab, [&*text]), expected(&shell, vocab, text.lines()));
        for threads in [1, 3] {
            let encode = format!("encode {vocab} --threads {threads} --separate=false");
            assert!(shell.run(&format!("{encode} long.txt - long.txt"), &text).ok() == whole.repeat(3), "{encode}");
            assert!(shell.run(&format!("{encode} --lines long.txt"), "").ok() == lines, "{encode} --lines");
        }
    }
}

#[test]
fn only_the_first_of_many_records_lacks_a_separator() {
    let shell = Shell::new();
    shell.write("records", "\n".repeat(500_000) + &"\"on\"\n".repeat(200_000));
    let ids = shell.run("encode w.ftk records --jsonl --separate --threads 3", "").ok();
    assert!(ids == "[3]\n".to_owned() + &"[4,3]\n".repeat(199_999));
}

#[test]
fn a_cr_at_the_end_of_a_block_is_content_unless_lf_follows() {
    let shell = Shell::new();
    shell.run("train char - -o v.ftk", "\r").ok();
    shell.write("lines", "\r\r\n".repeat(200_000));
    assert!(shell.run("encode v.ftk lines --lines", "").ok() == "0\n".repeat(200_000));
}

#[test]
fn a_late_error_has_its_line_and_all_the_ids_before_it() {
    let shell = Shell::new();
    shell.write("late", ["on\n".repeat(400_000).as_bytes(), b"\xFF", "on\n".repeat(400_000).as_bytes()].concat());
    for (option, ids) in [(" --lines", "3\n".repeat(400_000)), ("", vec!["3"; 400_000].join(" ") + "\n")] {
        let done = shell.run(&format!("encode w.ftk late --threads 3{option}"), "");
        assert!(done.says(BAD_INPUT, "late: line 400001: invalid UTF-8 at byte 0") == ids);
    }
}

#[test]
fn scratch_space_grows_unasked() {
    let shell = Shell::new();
    shell.run("train bpe corpus.txt --size 260 -o v.json", "").ok();
    let mut file: Value = serde_json::from_slice(&shell.read("v.json")).unwrap();
    file["normalizer"] = json!({"type": "NFC"});
    shell.write("v.json", file.to_string());
    // Normalization reorders these marks, so it must see all of them at once.
    let text = "a".to_owned() + &"\u{301}\u{323}".repeat(100_000);
    assert!(shell.run("encode v.json", &text).ok() == expected(&shell, "v.json", [&*text]));
}

#[test]
fn a_word_whose_end_changes_printed_ids_is_an_error() {
    // Later pairs merge first, so the last character decides which one the first merges with.
    let chain: Vec<String> = ('\u{20000}'..).take(60_000).map(String::from).collect();
    let merges = chain.windows(2).rev().map(|pair| [pair[0].clone(), pair[1].clone()]).collect();
    let shell = Shell::new();
    shell.write("chain.json", char_bpe(chain.iter().cloned(), merges));
    shell.write("lines", [chain.concat(), chain[1..].concat()].join("\n"));
    shell.run("encode chain.json lines --lines", "").says(BAD_INPUT, "the end of a very long word changes");
}

use crate::shell::*;

#[test]
fn a_compiled_file_gives_the_ids_of_its_source() {
    let shell = Shell::new();
    shell.run("compile bert -o v.ftk", "").ok();
    assert_eq!(shell.run("encode v.ftk", "Lights on").ok(), "2 5 6 7 3\n");
    assert_eq!(shell.run("compile bert/vocab.txt -o -", "").bytes(), shell.read("v.ftk"));
}

#[test]
fn smaller_layouts_give_the_same_ids() {
    let (shell, text) = (Shell::new(), "Turn on the kitchen light.");
    shell.run("compile builtin:bpe -o full.ftk", "").ok();
    for option in ["--optimize size", "--encode-only"] {
        shell.run(&format!("compile builtin:bpe {option} -o small.ftk"), "").ok();
        assert!(shell.read("small.ftk").len() < shell.read("full.ftk").len());
        assert_eq!(shell.run("encode small.ftk", text).ok(), shell.run("encode full.ftk", text).ok());
    }
    shell.run("decode small.ftk", "1").says(BAD_VOCAB, "small.ftk: the .ftk file was compiled without decoding");
}

#[test]
fn a_c_header_has_the_name_that_was_asked_for() {
    let shell = Shell::new();
    let header = shell.run("compile w.ftk --emit c --name lamp -o -", "").ok();
    assert!(header.contains(" lamp["), "{header}");
    shell.run("compile w.ftk --name lamp -o lamp.h", "").ok();
    assert_eq!(shell.read("lamp.h"), header.as_bytes());
    shell.run("compile w.ftk --name 1a -o lamp.h", "").says(BAD_USAGE, "must be an ASCII letter");
    shell.run("compile w.ftk --name lamp -o v.ftk", "").says(BAD_USAGE, "--emit c");
}

#[test]
fn options_settle_what_a_file_leaves_open() {
    let shell = Shell::new();
    shell.write("lone/vocab.txt", shell.read("bert/vocab.txt"));
    assert_eq!(shell.run("encode lone --no-template --lowercase true", "On").ok(), "7\n");
    assert_eq!(shell.run("encode lone --no-template --lowercase false", "On").ok(), "1\n");

    let digit = |value: usize| b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"[value] as char;
    let lines = (0..256).map(|byte| format!("{}{}== {byte}\n", digit(byte >> 2), digit((byte & 3) << 4)));
    shell.write("bytes.tiktoken", lines.collect::<String>());
    shell.run("encode bytes.tiktoken", "").says(BAD_VOCAB, "--pattern");
    let done = shell.run("encode bytes.tiktoken --pattern gpt2 --special <=>=300 --specials recognize", "a<=>");
    assert_eq!(done.ok(), "97 300\n");
    shell.run("encode bytes.tiktoken --special <s>", "").says(BAD_USAGE, "a token and its id");
    shell.run("encode w.ftk --pattern gpt2", "").says(BAD_VOCAB, "`pattern` does not apply");
}

#[test]
fn merges_have_a_limit() {
    let shell = Shell::new();
    shell.write("many/vocab.json", r#"{"a": 0, "b": 1, "ab": 2}"#);
    shell.write("many/merges.txt", "a b\n".repeat(8_000_001));
    shell.run("compile many -o v.ftk", "").says(BAD_VOCAB, "more than the limit of 8000000 merges");
}

#[test]
fn a_bad_source_is_named_and_leaves_the_old_output() {
    let shell = Shell::new();
    let before = shell.read("w.ftk");
    for (name, bytes, cause) in [
        ("page.json", &b"<!DOCTYPE html><html>"[..], "this is an HTML page"),
        ("page.txt", b"\xEF\xBB\xBF<html>", "this is an HTML page"),
        ("lfs.model", b"version https://git-lfs.github.com/spec/v1\n", "this is a Git LFS pointer"),
        ("empty.json", b"", "the file is empty"),
        ("short.ftk", &before[..40], "the .ftk file is cut short"),
    ] {
        shell.write(name, bytes);
        shell.run(&format!("compile {name} -o w.ftk"), "").says(BAD_VOCAB, &format!("{name}: {cause}"));
    }
    assert_eq!(shell.read("w.ftk"), before);
    shell.run("compile bert/vocab.txt -o bert/tokenizer_config.json", "").says(BAD_USAGE, "both");
}

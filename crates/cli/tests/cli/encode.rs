use crate::shell::*;

#[test]
fn a_document_gives_a_line_of_ids() {
    let shell = Shell::new();
    assert_eq!(shell.run("encode w.ftk", "light on.\nlamp off").ok(), "1 3 0 5 2\n");
    assert_eq!(shell.run("encode w.ftk", "").ok(), "\n");
    assert_eq!(shell.run("encode w.ftk --text on", "off").ok(), "3\n");
}

#[test]
fn builtin_vocabularies_are_the_librarys() {
    use flashtok::builtin::{bpe, words};
    let (shell, text) = (Shell::new(), "Turn on the kitchen light, Zoë.");
    let words: Result<Vec<_>, _> = words::TOKENIZER.encoder().ids(text).collect();
    let bpe: Result<Vec<_>, _> = bpe::TOKENIZER.encoder().ids(text).collect();
    for (name, ids) in [("words", words), ("bpe", bpe)] {
        let ids: Vec<String> = ids.unwrap().iter().map(u32::to_string).collect();
        assert_eq!(shell.run(&format!("encode builtin:{name}"), text).ok(), ids.join(" ") + "\n");
    }
    shell.run("encode builtin:other", "").says(BAD_USAGE, "builtin:words");
    shell.run("encode builtin:bpe --pattern gpt2", "").says(BAD_USAGE, "do not apply");
}

#[test]
fn records_end_in_lf_or_crlf() {
    let shell = Shell::new();
    assert_eq!(shell.run("encode w.ftk --lines", "on\r\n\noff").ok(), "3\n\n2\n");
    assert_eq!(shell.run("encode w.ftk --lines", "").ok(), "");
    assert_eq!(shell.run("encode w.ftk --jsonl", "\"on\\noff\"\r\n \n\"\"\n\"on\"").ok(), "[3,2]\n[]\n[3]\n");
    let lines = shell.run("encode builtin:bpe --lines", "a\rb\r\r\nc\r").ok();
    assert_eq!(lines, shell.run("encode builtin:bpe", "a\rb\r").ok() + &shell.run("encode builtin:bpe", "c\r").ok());
}

#[test]
fn a_bom_and_utf16_make_no_difference() {
    let (shell, text) = (Shell::new(), "\u{feff}été\r\n");
    let plain = shell.run("encode builtin:bpe", &text[3..]).ok();
    assert_eq!(shell.run("encode builtin:bpe", text).ok(), plain);
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = text.encode_utf16().flat_map(to_bytes).collect();
        assert_eq!(shell.run("encode builtin:bpe", bytes).ok(), plain);
    }
}

#[test]
fn files_are_separated_by_default_only_with_words() {
    let shell = Shell::new();
    shell.write("a", "on");
    shell.write("b", "light");
    assert_eq!(shell.run("encode w.ftk a b -", "off").ok(), "3\n4 1\n4 2\n");
    assert_eq!(shell.run("encode w.ftk a b --separate=false", "").ok(), "3\n1\n");
    assert_eq!(shell.run("encode w.ftk a b --lines", "").ok(), "3\n1\n");
    assert_eq!(shell.run("encode w.ftk --jsonl --separate", "\n\"on\"\n\"on\"").ok(), "[3]\n[4,3]\n");
    assert_eq!(shell.run("encode bert a b --no-template", "").ok(), "7\n5\n");
    assert_eq!(shell.run("encode bert --separate a b --no-template", "").ok(), "7\n3 5\n");

    shell.run("train word --tokens a -o bare.ftk", "").ok();
    assert_eq!(shell.run("encode bare.ftk a a", "").ok(), "0\n0\n");
    shell.run("encode bare.ftk a a --separate", "").says(BAD_USAGE, "no end-of-text token");
}

#[test]
fn the_template_and_special_tokens_are_choices() {
    let shell = Shell::new();
    for (options, ids) in [
        ("", "2 5 6 1 1 1 3"),
        (" --specials recognize", "2 5 6 4 3"),
        (" --no-template", "5 6 1 1 1"),
        (" --no-template --eos true", "5 6 1 1 1 3"),
        (" --eos false", "2 5 6 1 1 1"),
        (" --bos false", "5 6 1 1 1 3"),
    ] {
        assert_eq!(shell.run(&format!("encode bert{options}"), "Lights [MASK]").ok().trim(), ids);
    }
    assert_eq!(shell.run("encode w.ftk", "<|endoftext|>").ok(), "4\n");
    assert_eq!(shell.run("encode w.ftk --specials ignore", "<|endoftext|>").ok(), "5\n");
    shell.run("encode w.ftk --bos true --lines", "").says(BAD_USAGE, "--bos: the vocabulary has no BOS token");
}

#[test]
fn unknown_words_are_refused_or_skipped_on_request() {
    let shell = Shell::new();
    shell.write("a", "on\noff\nlight lamp on\non\n");
    let message = "a: line 3: unknown word \"lamp\" at bytes 6..10";
    assert_eq!(shell.run("encode w.ftk a --lines --unknown error", "").says(BAD_INPUT, message), "3\n2\n");
    assert_eq!(shell.run("encode w.ftk a --unknown error", "").says(BAD_INPUT, message), "3 2 1\n");
    assert_eq!(shell.run("encode w.ftk a --unknown skip", "").says(0, "4 bytes have no token"), "3 2 1 3 3\n");
    shell.run("encode bert a --unknown skip", "").says(BAD_USAGE, "--unknown");
}

#[test]
fn bad_lines_keep_the_output_before_them() {
    let shell = Shell::new();
    let done = shell.run("encode w.ftk --lines", b"on\non \xFF\non\n");
    assert_eq!(done.says(BAD_INPUT, "standard input: line 2: invalid UTF-8 at byte 3"), "3\n");
    assert_eq!(shell.run("encode w.ftk --jsonl", "\"on\"\n\n{}\n").says(BAD_INPUT, "line 3: invalid type"), "[3]\n");
    assert_eq!(shell.run("encode w.ftk --invalid-utf8 replace", b"on \xFF").ok(), "3 5\n");
    assert_eq!(shell.run("encode w.ftk --invalid-utf8 replace --jsonl", b"\"on \xFF\"").ok(), "[3,5]\n");
}

#[test]
fn binary_ids_are_little_endian_and_never_lose_bits() {
    let shell = Shell::new();
    shell.write("wide.json", r#"{"on": 258, "off": 65536}"#);
    shell.run("train word --tokens wide.json -o wide.ftk", "").ok();
    assert_eq!(shell.run("encode wide.ftk --format u32", "on off").bytes(), [2, 1, 0, 0, 0, 0, 1, 0]);
    shell.run("encode wide.ftk --format u16", "on").says(BAD_USAGE, "--format u32");
    assert_eq!(shell.run("encode w.ftk --format u16 --lines", "on\noff").bytes(), [3, 0, 2, 0]);
}

#[test]
fn an_output_file_changes_only_on_success() {
    let shell = Shell::new();
    shell.run("encode w.ftk -o ids", "on").ok();
    shell.run("encode w.ftk -o ids --lines", b"off\n\xFF").says(BAD_INPUT, "line 2");
    shell.run("encode w.ftk missing -o ids", "").says(BAD_FILE, "missing");
    shell.run("encode w.ftk bert -o ids", "").says(BAD_FILE, "bert: is a directory");
    shell.run("encode missing.ftk -o ids", "").says(BAD_VOCAB, "missing.ftk");
    assert_eq!(shell.read("ids"), b"3\n");
    shell.run("encode w.ftk -o no/folder", "on").says(BAD_FILE, "no/folder");
}

#[test]
fn an_input_is_never_the_output() {
    let shell = Shell::new();
    shell.write("model/w.ftk", shell.read("w.ftk"));
    for arguments in [
        "w.ftk corpus.txt -o ./corpus.txt",
        "w.ftk -o w.ftk",
        "bert -o bert/vocab.txt",
        "bert/vocab.txt -o bert/tokenizer_config.json",
        "model -o model/w.ftk",
    ] {
        shell.run(&format!("encode {arguments}"), "").says(BAD_USAGE, "both an input and the output");
    }
    let corpus = || std::fs::File::options().read(true).append(true).open(shell.path("corpus.txt")).unwrap();
    Done::of(shell.command("encode w.ftk -o corpus.txt").stdin(corpus()), b"").says(BAD_USAGE, "both");
    Done::of(shell.command("encode w.ftk corpus.txt").stdout(corpus()), b"").says(BAD_USAGE, "both");
    assert_eq!(shell.read("corpus.txt"), b"light on. light off.");
}

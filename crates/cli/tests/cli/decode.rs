use crate::shell::*;

#[test]
fn encoding_and_decoding_give_the_text_back() {
    let shell = Shell::new();
    for text in ["", "on", "\n", "22 °C\r\n\n\x1b[1m 灯\0\n"] {
        for format in ["text", "u16", "u32"] {
            let ids = shell.run(&format!("encode builtin:bpe --format {format}"), text).bytes();
            assert_eq!(shell.run(&format!("decode builtin:bpe --format {format}"), ids).ok(), text);
        }
    }
    let ids = shell.run("encode builtin:bpe --lines", "one\n\ntwo\n").ok();
    assert_eq!(shell.run("decode builtin:bpe", ids).ok(), "one\n\ntwo\n");
}

#[test]
fn ids_come_between_spaces_commas_or_brackets() {
    let shell = Shell::new();
    for ids in ["1 3 0", "1,3,0\r\n", "\u{feff}[1, 3,\t0]\n", "[\n  1,\n  3,\n  0\n]\n"] {
        assert_eq!(shell.run("decode w.ftk", ids).ok(), "light on.");
    }
    shell.write("ids", "[1]\n\n[3, 0]");
    assert_eq!(shell.run("decode w.ftk ids", "").ok(), "light\n\non.\n");
    assert_eq!(shell.run("decode w.ftk ids --jsonl", "").ok(), "\"light\"\n\"on.\"\n");
}

#[test]
fn special_tokens_follow_the_vocabulary_unless_told() {
    let shell = Shell::new();
    assert_eq!(shell.run("decode w.ftk", "3 4").ok(), "on <|endoftext|>");
    assert_eq!(shell.run("decode w.ftk --skip-specials", "3 4").ok(), "on");
    assert_eq!(shell.run("decode bert", "2 5 6").ok(), "lights");
    assert_eq!(shell.run("decode bert --keep-specials", "2 5 6").ok(), "[CLS] lights");
}

#[test]
fn bad_ids_name_their_place_and_keep_the_text_before() {
    let shell = Shell::new();
    for (bad, cause) in [
        ("6", "id 6 is not in the vocabulary"),
        ("-1", "unexpected '-'"),
        ("1.0", "unexpected '.'"),
        ("4294967296", "a number is too large"),
        ("]", "a ] has no ["),
        ("[", "the ids end before a [ is closed"),
    ] {
        let done = shell.run("decode w.ftk", format!("3\n2\n{bad}"));
        assert_eq!(done.says(BAD_INPUT, &format!("line 3: {cause}")), "on\noff\n");
    }
    assert_eq!(shell.run("decode w.ftk --jsonl", "[3]\n[3, 6]").says(BAD_INPUT, "line 2: id 6"), "\"on\"\n");
    shell.run("decode w.ftk --jsonl", "3").says(BAD_INPUT, "an array of ids");
    assert_eq!(shell.run("decode w.ftk --format u16", [3, 0, 9, 0]).says(BAD_INPUT, "byte 2: id 9"), "on");
    assert_eq!(shell.run("decode w.ftk --format u16", [3, 0, 2]).says(BAD_INPUT, "cut short"), "on");
    shell.run("decode w.ftk --format u16 --jsonl", "").says(BAD_USAGE, "--jsonl");
}

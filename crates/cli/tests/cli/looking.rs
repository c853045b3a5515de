//! `show`, `count`, `inspect`, help and completions.

use crate::shell::*;

#[test]
fn show_puts_each_id_after_its_text() {
    let shell = Shell::new();
    assert_eq!(shell.run("show bert", "Lights  ON\n").ok(), "[CLS][2]Light[5]s[6]  ON[7]\n[SEP][3]\n");
    assert_eq!(shell.run("show w.ftk --lines", "on\r\n\x1b[2J\u{202e}").ok(), "on[3]\n\\u{1b}[2J\\u{202e}[5]\n");
    shell.run("show w.ftk --unknown error", "on\nlamp").says(BAD_INPUT, "line 2: unknown word \"lamp\"");
}

#[test]
fn show_honours_no_color() {
    let shell = Shell::new();
    let mut command = shell.command("show w.ftk");
    assert!(Done::of(command.env("CLICOLOR_FORCE", "1"), b"on").ok().contains("\x1b["));
    assert_eq!(Done::of(command.env("NO_COLOR", "1"), b"on").ok(), "on[3]\n");
}

#[test]
fn count_has_a_line_for_each_document() {
    let shell = Shell::new();
    assert_eq!(shell.run("count bert", "lights").ok(), "4\n");
    assert_eq!(shell.run("count w.ftk --lines", "on off\n\non").ok(), "2\n0\n1\n");
    assert_eq!(shell.run("count w.ftk corpus.txt -", "on").ok(), "6 corpus.txt\n1 standard input\n7 total\n");
}

#[test]
fn inspect_describes_the_vocabulary_and_its_fit() {
    let shell = Shell::new();
    let report = shell.run("inspect w.ftk -", "light on a mat").ok().split_whitespace().collect::<Vec<_>>().join(" ");
    let total = format!("total {} bytes", shell.read("w.ftk").len());
    for part in ["family Words", "5 <|unk|> (unknown)", &total, "bytes a token 3.50", "unknown tokens 2 (50.00%)"] {
        assert!(report.contains(part), "{part} is not in {report}");
    }
    assert!(!shell.run("inspect w.ftk", "on").ok().contains("bytes a token"));
}

#[test]
fn each_command_has_examples_and_completions() {
    let shell = Shell::new();
    let script = shell.run("completions bash", "").ok();
    let trainers = ["train word", "train char", "train bpe"];
    for command in ["encode", "decode", "show", "count", "inspect", "compile", "completions"].iter().chain(&trainers) {
        let help = shell.run(&format!("{command} --help"), "").ok();
        assert!(help.split_once("Example").unwrap().1.contains(&format!("flashtok {command} ")));
        assert!(script.contains(command.rsplit(' ').next().unwrap()));
    }
}

#[test]
fn messages_escape_control_characters() {
    Shell::new().run("encode w.ftk \x1b[2J", "").says(BAD_FILE, "\\u{1b}[2J");
}

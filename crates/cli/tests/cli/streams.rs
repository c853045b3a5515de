//! Pipes that are slow, or that close.

use std::io::{Read, Write};
use std::sync::mpsc::channel;
use std::time::Duration;

use crate::shell::*;

/// Writes each question, and waits for its answer with the pipe still open.
fn converse(arguments: &str, turns: &[(&str, &str)]) {
    let shell = Shell::new();
    let mut child = shell.command(arguments).spawn().unwrap();
    let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (sender, received) = channel();
    std::thread::spawn(move || {
        let mut byte = [0];
        while stdout.read_exact(&mut byte).is_ok() && sender.send(byte[0]).is_ok() {}
    });
    for (question, answer) in turns {
        stdin.write_all(question.as_bytes()).unwrap();
        let got: Vec<u8> = answer.bytes().map(|_| received.recv_timeout(Duration::from_secs(60)).unwrap()).collect();
        assert_eq!(String::from_utf8(got).unwrap(), *answer);
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn each_line_is_answered_before_the_next() {
    converse("encode w.ftk --lines", &[("on\n", "3\n"), ("light o", "1"), ("ff\r", ""), ("\n", " 2\n")]);
    converse("encode w.ftk --jsonl", &[("\"on\"\n\"o", "[3]\n"), ("ff\"\n", "[2]\n")]);
    converse("encode w.ftk", &[("on\n", "3"), ("off\n", " 2")]);
    converse("count w.ftk --lines", &[(".\n", "1\n")]);
    converse("show w.ftk --lines", &[("on\n", "on[3]\n")]);
    converse("decode w.ftk", &[("1 ", "light"), ("3\n", " on"), ("2\n", "\noff\n")]);
    converse("decode w.ftk --jsonl", &[("[3]\n", "\"on\"\n")]);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let shell = Shell::new();
    for arguments in ["encode w.ftk", "decode w.ftk", "show w.ftk", "count w.ftk", "inspect w.ftk", "completions zsh"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Done::of(shell.command(arguments).stdout(writer), b"1 2 3").ok();
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    Shell::new().run("encode w.ftk -o /dev/full", "on").says(BAD_FILE, "/dev/full: No space left");
}

//! A scratch folder to run the program in.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub const BAD_INPUT: i32 = 1;
pub const BAD_USAGE: i32 = 2;
pub const BAD_VOCAB: i32 = 3;
pub const BAD_FILE: i32 = 4;

pub struct Shell(TempDir);

#[derive(Debug)]
pub struct Done {
    pub code: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Shell {
    /// `w.ftk` has the ids `.` 0, `light` 1, `off` 2, `on` 3, `<|endoftext|>` 4 and `<|unk|>` 5.
    /// `bert/` has `[PAD]` 0, `[UNK]` 1, `[CLS]` 2, `[SEP]` 3, `[MASK]` 4, `light` 5, `##s` 6 and `on` 7.
    pub fn new() -> Self {
        let shell = Self(TempDir::new().unwrap());
        shell.write("corpus.txt", "light on. light off.");
        shell.run("train word corpus.txt -o w.ftk", "").ok();
        shell.write("bert/vocab.txt", "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nlight\n##s\non\n");
        shell.write("bert/tokenizer_config.json", r#"{"do_lower_case": true}"#);
        shell
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The program, with `arguments` split at spaces and pipes for its streams.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_flashtok"));
        command.args(arguments.split(' ')).current_dir(&self.0).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str, input: impl AsRef<[u8]>) -> Done {
        Done::of(&mut self.command(arguments), input.as_ref())
    }
}

impl Done {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command.spawn().unwrap();
        let stdin = child.stdin.take();
        let output = std::thread::scope(|scope| {
            // A program that fails need not read its input.
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
            child.wait_with_output().unwrap()
        });
        Self { code: output.status.code(), stdout: output.stdout, stderr: String::from_utf8(output.stderr).unwrap() }
    }

    #[track_caller]
    pub fn bytes(self) -> Vec<u8> {
        assert_eq!((self.code, &*self.stderr), (Some(0), ""));
        self.stdout
    }

    #[track_caller]
    pub fn ok(self) -> String {
        String::from_utf8(self.bytes()).unwrap()
    }

    /// Checks the exit code and a part of the message, and returns what was printed.
    #[track_caller]
    pub fn says(self, code: i32, message: &str) -> String {
        assert!(self.code == Some(code) && self.stderr.contains(message), "{:?}: {}", self.code, self.stderr);
        String::from_utf8(self.stdout).unwrap()
    }
}

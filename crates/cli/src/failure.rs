//! Why a command stopped, and the exit code that says so.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use crate::terminal;

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// The text or ids are bad.
    Input(String),
    /// The arguments are bad.
    Usage(String),
    /// The vocabulary cannot be read or made.
    Vocab(String),
    /// A file cannot be read or written.
    Io(String),
    /// Whoever reads the output has had enough.
    ClosedPipe,
}

impl Failure {
    pub fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }

    pub fn io(file: impl Display, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Io(format!("{file}: {error}")),
        }
    }

    pub fn at_line(file: impl Display, line: u64, cause: impl Display) -> Self {
        Self::Input(format!("{file}: line {line}: {cause}"))
    }

    /// A line of `--jsonl` input that is not the JSON value that `expected` describes.
    pub fn in_json(file: impl Display, line: u64, error: &serde_json::Error, expected: &str) -> Self {
        // Each line is parsed alone, so the parser's own line number would mislead.
        let cause = error.to_string().replace(" at line 1 column ", " at column ");
        Self::at_line(file, line, format_args!("{cause}; with --jsonl each line is {expected}"))
    }

    pub fn report(self) -> ExitCode {
        let (code, message) = match self {
            Self::ClosedPipe => return ExitCode::SUCCESS,
            Self::Input(message) => (1, message),
            Self::Usage(message) => (2, message),
            Self::Vocab(message) => (3, message),
            Self::Io(message) => (4, message),
        };
        terminal::tell("error", &message);
        ExitCode::from(code)
    }
}

impl From<flashtok::build::Error> for Failure {
    fn from(error: flashtok::build::Error) -> Self {
        Self::Vocab(error.to_string())
    }
}

//! The one error type of importing, training and compiling.

use std::fmt::{self, Debug, Display, Formatter};
use std::path::{Path, PathBuf};
use std::prelude::v1::*;

/// Why a vocabulary could not be made. It names the file and the cause.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    path: Option<PathBuf>,
    message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(message: impl Display) -> Self {
        Self { path: None, message: message.to_string() }
    }

    /// Names the file that the error is in, unless it names one already.
    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.path.get_or_insert_with(|| path.to_owned());
        self
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(error)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let place = self.path.as_ref().map_or(String::new(), |path| format!("{}: ", path.display()));
        // Messages quote files, and go to terminals.
        for char in place.chars().chain(self.message.chars()) {
            match char {
                '"' | '\'' | '\\' => write!(f, "{char}")?,
                _ => write!(f, "{}", char.escape_debug())?,
            }
        }
        Ok(())
    }
}

// A build script's `main` prints its error with `Debug`.
impl Debug for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// The start of a token or a line, in quotes, for a message.
pub fn quoted(text: impl AsRef<[u8]>) -> String {
    let text = String::from_utf8_lossy(text.as_ref());
    let shown: String = text.chars().take(60).collect();
    format!("{shown:?}{}", if shown.len() < text.len() { "..." } else { "" })
}

macro_rules! bail {
    ($($message:tt)*) => {
        return Err($crate::build::error::Error::new(format!($($message)*)))
    };
}

macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            $crate::build::error::bail!($($message)*);
        }
    };
}

pub(crate) use {bail, ensure};

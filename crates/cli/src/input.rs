//! Where text and ids come from.

use std::fmt::{self, Display, Formatter};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, IsTerminal, Read};
use std::path::{Path, PathBuf};

use flashtok::build::internal::text_reader;
use indicatif::ProgressBar;

use crate::args::Texts;
use crate::failure::{Failure, Result};
use crate::progress::Progress;

const BUFFER_BYTES: usize = 128 << 10;

#[derive(Clone)]
pub enum Input {
    Stdin,
    File(PathBuf),
    Argument(String),
}

impl Input {
    /// Standard input if there are no `paths`. A missing file is found here, before any work.
    pub fn of_paths(paths: &[PathBuf]) -> Result<Vec<Self>> {
        let of_path = |path: &PathBuf| match fs::metadata(path) {
            _ if path == Path::new("-") => Ok(Self::Stdin),
            Ok(metadata) if metadata.is_dir() => Err(Failure::io(path.display(), &io::ErrorKind::IsADirectory.into())),
            Ok(_) => Ok(Self::File(path.clone())),
            Err(error) => Err(Failure::io(path.display(), &error)),
        };
        if paths.is_empty() { Ok(vec![Self::Stdin]) } else { paths.iter().map(of_path).collect() }
    }

    pub fn of_texts(texts: &Texts) -> Result<Vec<Self>> {
        match &texts.text {
            Some(text) => Ok(vec![Self::Argument(text.clone())]),
            None => Self::of_paths(&texts.files),
        }
    }

    fn len(&self) -> Option<u64> {
        match self {
            Self::Stdin => None,
            Self::File(path) => fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len()),
            Self::Argument(text) => Some(text.len() as u64),
        }
    }

    /// A bar for reading `inputs`, unless it would run into what is typed or printed.
    pub fn progress(doing: &'static str, inputs: &[Self], prints_to_terminal: bool) -> Progress {
        if prints_to_terminal || inputs.iter().any(|input| matches!(input, Self::Stdin) && io::stdin().is_terminal()) {
            return Progress::hidden();
        }
        Progress::of_bytes(doing, inputs.iter().map(Self::len).sum())
    }

    pub fn failure(&self, error: &io::Error) -> Failure {
        Failure::io(self, error)
    }

    pub fn bytes(&self, bar: &ProgressBar) -> io::Result<Box<dyn BufRead>> {
        let reader: Box<dyn Read> = match self {
            Self::Stdin => Box::new(io::stdin()),
            Self::File(path) => Box::new(File::open(path)?),
            Self::Argument(text) => Box::new(Cursor::new(text.clone())),
        };
        Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, bar.wrap_read(reader))))
    }

    /// The text as UTF-8, without a BOM.
    pub fn text(&self, bar: &ProgressBar) -> Result<Box<dyn BufRead>> {
        let mut reader = self.bytes(bar).map_err(|error| self.failure(&error))?;
        // The converter waits for a fourth byte, which a short line that was typed does not have.
        Ok(match reader.fill_buf().map_err(|error| self.failure(&error))?.first() {
            None => Box::new(io::empty()),
            Some(byte) if byte.is_ascii() || matches!(self, Self::Argument(_)) => reader,
            Some(_) => Box::new(BufReader::with_capacity(BUFFER_BYTES, text_reader(reader))),
        })
    }

    /// Calls `each` with the number and the text of each line, without its LF or CR LF.
    pub fn for_lines(&self, bar: &ProgressBar, mut each: impl FnMut(u64, &[u8]) -> Result<()>) -> Result<()> {
        let (mut reader, mut line) = (self.text(bar)?, Vec::new());
        for number in 1.. {
            line.clear();
            if reader.read_until(b'\n', &mut line).map_err(|error| self.failure(&error))? == 0 {
                break;
            }
            each(number, line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(&line))?;
        }
        Ok(())
    }
}

impl Display for Input {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdin => f.write_str("standard input"),
            Self::File(path) => path.display().fmt(f),
            Self::Argument(_) => f.write_str("--text"),
        }
    }
}

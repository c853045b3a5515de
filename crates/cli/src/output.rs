//! Where results go: standard output, or a file that is replaced only on success.

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use flashtok::build::{self, internal::replace_file};
use same_file::Handle;

use crate::failure::{Failure, Result};
use crate::input::Input;

#[derive(Clone, Copy)]
pub struct Output<'p>(Option<&'p Path>);

pub struct Sink<'w> {
    writer: &'w mut dyn Write,
    name: String,
    is_awaited: bool,
}

/// Makes what goes wrong in replacing a file an I/O failure, not a vocabulary's.
struct WhileReplacing(Failure);

impl From<build::Error> for WhileReplacing {
    fn from(error: build::Error) -> Self {
        Self(Failure::Io(error.to_string()))
    }
}

/// Opening a named pipe would block, and only a plain file can be overwritten.
fn plain_file(path: &Path) -> Option<Handle> {
    fs::metadata(path).ok().filter(fs::Metadata::is_file).and_then(|_| Handle::from_path(path).ok())
}

fn plain_stream(stream: io::Result<Handle>) -> Option<Handle> {
    stream.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
}

impl<'p> Output<'p> {
    pub const STDOUT: Self = Self(None);

    pub fn new(path: Option<&'p Path>) -> Self {
        Self(path.filter(|&path| path != Path::new("-")))
    }

    pub fn is_terminal(self) -> bool {
        self.0.is_none() && io::stdout().is_terminal()
    }

    pub fn refuse_terminal(self) -> Result<()> {
        if self.is_terminal() {
            return Err(Failure::usage("binary output does not go to a terminal; name a file with -o"));
        }
        Ok(())
    }

    pub fn refuse_inputs<'i>(self, inputs: impl IntoIterator<Item = &'i Input>) -> Result<()> {
        let Some(output) = self.0.map_or_else(|| plain_stream(Handle::stdout()), plain_file) else { return Ok(()) };
        for input in inputs {
            let handle = match input {
                Input::Stdin => plain_stream(Handle::stdin()),
                Input::File(path) => plain_file(path),
                Input::Argument(_) => None,
            };
            if handle.as_ref() == Some(&output) {
                return Err(Failure::usage(format_args!("{input} is both an input and the output; name another file")));
            }
        }
        Ok(())
    }

    pub fn write(self, write: impl FnOnce(&mut Sink<'_>) -> Result<()>) -> Result<()> {
        let Some(path) = self.0 else {
            // `Stdout` searches all that it is given for a line end, but only it can write to a Windows console.
            let (name, file) = ("standard output".into(), Handle::stdout().ok().filter(|_| !self.is_terminal()));
            let writer: &mut dyn Write = if let Some(file) = &file { &mut file.as_file() } else { &mut io::stdout() };
            return write(&mut Sink { writer, name, is_awaited: true });
        };
        let is_awaited = fs::metadata(path).is_ok_and(|metadata| !metadata.is_file());
        replace_file(path, |writer| {
            write(&mut Sink { writer, name: path.display().to_string(), is_awaited }).map_err(WhileReplacing)
        })
        .map_err(|WhileReplacing(failure)| failure)
    }
}

impl Sink<'_> {
    /// Writes `bytes`, and if a reader may be waiting for them, flushes them.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let written = self.writer.write_all(bytes);
        let flushed = written.and_then(|()| if self.is_awaited { self.writer.flush() } else { Ok(()) });
        flushed.map_err(|error| Failure::io(&self.name, &error))
    }
}

//! Decodes ids, and prints their text.

use flashtok::{DecodeCause, DecodeError, Decoder};

use crate::failure::Result;
use crate::output::Sink;
use crate::terminal;

const BUFFER_BYTES: usize = 16 << 10;

pub struct Printer<'t, 'a, 's, 'w> {
    pub is_terminal: bool,
    decoder: Decoder<'t, 'a>,
    sink: &'s mut Sink<'w>,
    buffer: Vec<u8>,
    unwritten: Vec<u8>,
}

impl<'t, 'a, 's, 'w> Printer<'t, 'a, 's, 'w> {
    pub fn new(decoder: Decoder<'t, 'a>, sink: &'s mut Sink<'w>, is_terminal: bool) -> Self {
        Self { is_terminal, decoder, sink, buffer: vec![0; BUFFER_BYTES], unwritten: Vec::new() }
    }

    /// Takes the next ids of a text. An error's `read` counts from the start of `ids`.
    pub fn ids(&mut self, ids: &[u32], last: bool) -> std::result::Result<(), DecodeError> {
        let mut read = 0;
        loop {
            let (rest, buffer) = (&ids[read..], &mut self.buffer[..]);
            let result = if last { self.decoder.finish(rest, buffer) } else { self.decoder.feed(rest, buffer) };
            let (len, error) = result.map_or_else(|error| (error.written, Some(error)), |text| (text.len(), None));
            self.unwritten.extend_from_slice(&self.buffer[..len]);
            let Some(error) = error else { return Ok(()) };
            read += error.read;
            if error.cause != DecodeCause::OutputFull {
                return Err(DecodeError { read, ..error });
            }
        }
    }

    pub fn json_line(&mut self, ids: &[u32]) -> std::result::Result<(), DecodeError> {
        let mut text = String::new();
        self.decoder.decode_to_writer(ids, &mut text)?;
        serde_json::to_writer(&mut self.unwritten, &text).expect("writing a string to memory");
        self.end_line();
        Ok(())
    }

    pub fn end_line(&mut self) {
        self.unwritten.push(b'\n');
    }

    pub fn flush(&mut self) -> Result<()> {
        if self.is_terminal {
            self.unwritten = terminal::escape(&String::from_utf8_lossy(&self.unwritten), &['\n', '\t']).into();
        }
        let written = self.sink.write(&self.unwritten);
        self.unwritten.clear();
        written
    }
}

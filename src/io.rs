//! Adapters for `embedded-io` and `embedded-io-async`.

use core::fmt::{self, Debug, Display, Formatter};
use core::ops::Range;

use crate::encode::output::Id;
use crate::family::Family;
use crate::{DecodeCause, DecodeError, Decoder, EncodeCause, EncodeError, Encoder};

/// An error of the reader or writer, or of the tokenizer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Error<E> {
    /// Reading or writing failed.
    Io(E),
    /// Encoding failed.
    Encode(EncodeError),
    /// Decoding failed.
    Decode(DecodeError),
}

impl<E: Display> Display for Error<E> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(f),
            Self::Encode(error) => Display::fmt(error, f),
            Self::Decode(error) => Display::fmt(error, f),
        }
    }
}

impl<E: Debug + Display> core::error::Error for Error<E> {}

/// Reads one text from a reader, and gives its ids as they become certain.
pub struct IdReader<'e, 't, 'a, F: Family<'a>, S, R> {
    encoder: &'e mut Encoder<'t, 'a, F, S>,
    reader: R,
    buffer: [u8; 64],
    unread: Range<usize>,
    progress: Progress,
    left_out: usize,
    /// An error that came after some ids, and waits for the next call.
    failure: Option<EncodeError>,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    NeedsBytes,
    Feeding,
    Finishing,
    Done,
}

impl<'e, 't, 'a, F: Family<'a>, S: AsMut<[u32]>, R> IdReader<'e, 't, 'a, F, S, R> {
    /// The text is everything up to the reader's end.
    pub fn new(encoder: &'e mut Encoder<'t, 'a, F, S>, reader: R) -> Self {
        Self {
            encoder,
            reader,
            buffer: [0; 64],
            unread: 0..0,
            progress: Progress::NeedsBytes,
            left_out: 0,
            failure: None,
        }
    }

    /// [`Encoded::left_out`](crate::Encoded::left_out) for the text so far.
    pub fn left_out(&self) -> usize {
        self.left_out
    }

    fn received(&mut self, len: usize) {
        self.unread = 0..len;
        self.progress = if len == 0 { Progress::Finishing } else { Progress::Feeding };
    }

    /// The result of a call, or `None` if it takes more bytes.
    fn step<I: Id, E>(&mut self, ids: &mut [I]) -> Option<Result<usize, Error<E>>> {
        if let Some(error) = self.failure.take() {
            return Some(Err(Error::Encode(error)));
        }
        let chunk = self.buffer.get(self.unread.clone()).unwrap_or_default();
        let (result, then) = match self.progress {
            Progress::NeedsBytes => return None,
            Progress::Feeding => (self.encoder.feed(chunk, ids), Progress::NeedsBytes),
            Progress::Finishing => (self.encoder.finish(chunk, ids), Progress::Done),
            Progress::Done => return Some(Ok(0)),
        };
        match result {
            Ok(encoded) => {
                (self.progress, self.left_out) = (then, encoded.left_out);
                (encoded.len > 0 || then == Progress::Done).then_some(Ok(encoded.len))
            }
            Err(error) => {
                self.unread.start += error.read;
                self.failure = Some(error).filter(|error| error.written > 0 && error.cause != EncodeCause::OutputFull);
                Some(if error.written > 0 { Ok(error.written) } else { Err(Error::Encode(error)) })
            }
        }
    }

    /// Writes at least one id, and returns how many. Zero means that the text has ended.
    #[cfg(feature = "embedded-io")]
    pub fn read<I: Id>(&mut self, ids: &mut [I]) -> Result<usize, Error<R::Error>>
    where
        R: embedded_io::Read,
    {
        loop {
            if let Some(result) = self.step(ids) {
                return result;
            }
            let len = self.reader.read(&mut self.buffer).map_err(Error::Io)?;
            self.received(len);
        }
    }

    /// Writes at least one id, and returns how many. Zero means that the text has ended.
    #[cfg(feature = "embedded-io-async")]
    pub async fn read_async<I: Id>(&mut self, ids: &mut [I]) -> Result<usize, Error<R::Error>>
    where
        R: embedded_io_async::Read,
    {
        loop {
            if let Some(result) = self.step(ids) {
                return result;
            }
            let len = self.reader.read(&mut self.buffer).await.map_err(Error::Io)?;
            self.received(len);
        }
    }
}

/// Decodes ids as they come, and writes their text to a writer.
pub struct TextWriter<'t, 'a, W> {
    decoder: Decoder<'t, 'a>,
    writer: W,
}

/// One buffer of text, and what comes after it: the ids that are left, nothing, or an error.
type Batch<'i, I> = (usize, Result<Option<&'i [I]>, DecodeError>);

/// What is left of `text` after a write. The traits' own `write_all` panics on a count that cannot be right.
fn unwritten<E>(text: &[u8], written: Result<usize, E>) -> Result<&[u8], Error<E>> {
    let written = written.map_err(Error::Io)?;
    let broken = Error::Decode(DecodeError { cause: DecodeCause::Writer, read: 0, written: 0 });
    text.get(written..).filter(|_| written > 0).ok_or(broken)
}

impl<'t, 'a, W> TextWriter<'t, 'a, W> {
    /// Writes what `decoder` decodes to `writer`.
    pub fn new(decoder: Decoder<'t, 'a>, writer: W) -> Self {
        Self { decoder, writer }
    }

    /// Gives the writer back.
    pub fn into_inner(self) -> W {
        self.writer
    }

    fn step<'i, I: Copy + Into<u32>>(&mut self, ids: &'i [I], last: bool, buffer: &mut [u8]) -> Batch<'i, I> {
        match if last { self.decoder.finish(ids, buffer) } else { self.decoder.feed(ids, buffer) } {
            Ok(text) => (text.len(), Ok(None)),
            Err(error) if error.cause == DecodeCause::OutputFull => (error.written, Ok(ids.get(error.read..))),
            Err(error) => (error.written, Err(error)),
        }
    }

    /// Writes the characters that `ids` complete. `last` ends the text.
    #[cfg(feature = "embedded-io")]
    pub fn write<I: Copy + Into<u32>>(&mut self, ids: &[I], last: bool) -> Result<(), Error<W::Error>>
    where
        W: embedded_io::Write,
    {
        let (mut buffer, mut rest) = ([0; 64], Some(ids));
        while let Some(ids) = rest {
            let (len, then) = self.step(ids, last, &mut buffer);
            let mut text = buffer.get(..len).unwrap_or_default();
            while !text.is_empty() {
                text = unwritten(text, self.writer.write(text))?;
            }
            rest = then.map_err(Error::Decode)?;
        }
        Ok(())
    }

    /// Writes the characters that `ids` complete. `last` ends the text.
    #[cfg(feature = "embedded-io-async")]
    pub async fn write_async<I: Copy + Into<u32>>(&mut self, ids: &[I], last: bool) -> Result<(), Error<W::Error>>
    where
        W: embedded_io_async::Write,
    {
        let (mut buffer, mut rest) = ([0; 64], Some(ids));
        while let Some(ids) = rest {
            let (len, then) = self.step(ids, last, &mut buffer);
            let mut text = buffer.get(..len).unwrap_or_default();
            while !text.is_empty() {
                text = unwritten(text, self.writer.write(text).await)?;
            }
            rest = then.map_err(Error::Decode)?;
        }
        Ok(())
    }
}

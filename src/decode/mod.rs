//! Turns ids back into text.

mod plain;
mod texts;
mod writer;

use core::fmt;

use self::texts::{Text, Texts};
use self::writer::{State, Writer};
use crate::error::{DecodeCause, DecodeError};
use crate::format::cursor::{Cursor, first};
use crate::format::flags::{shape, style};
use crate::split::words::CLINGING;
use crate::valid::as_str;

/// A vocabulary's decoding tables. They are apart from the [`Tokenizer`](crate::Tokenizer), so
/// firmware that never decodes pays no flash for them.
#[derive(Clone, Copy)]
pub struct Detokenizer<'a> {
    style: u32,
    prefix: &'a [u8],
    source: Source<'a>,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Tables(Texts<'a>),
    Phf { tokens: &'a phf::OrderedSet<&'static str>, special_ids: &'a [u32], spaced: bool },
}

impl<'a> Detokenizer<'a> {
    pub(crate) const fn read(encoding: &'a [u8], cursor: &mut Cursor<'a>) -> Self {
        let (id_count, style, prefix) = (cursor.number(), cursor.number(), cursor.bytes());
        Self { style, prefix, source: Source::Tables(Texts::read(id_count, encoding, cursor)) }
    }

    /// For generated modules, which pass the two parts of a file that they made.
    #[doc(hidden)]
    pub const fn embedded(encoding: &'a [u8], decoding: &'a [u8]) -> Self {
        Self::read(encoding, &mut Cursor::new(decoding))
    }

    /// The reverse of [`Tokenizer::from_phf`](crate::Tokenizer::from_phf). `special_ids` are the
    /// tokens that [`Decoder::skip_specials`] leaves out. `spaced` is for words, not characters.
    pub const fn from_phf(tokens: &'a phf::OrderedSet<&'static str>, special_ids: &'a [u32], spaced: bool) -> Self {
        Self { style: 0, prefix: &[], source: Source::Phf { tokens, special_ids, spaced } }
    }

    /// A decoder that keeps or skips special tokens as the vocabulary's own tool does by default.
    pub const fn decoder(&self) -> Decoder<'_, 'a> {
        Decoder {
            tables: self,
            state: State::START,
            resumed: 0,
            skips_specials: self.style & style::SKIPS_SPECIALS != 0,
        }
    }

    /// Whether `id` is a special token, such as `<|endoftext|>`.
    pub fn is_special(&self, id: u32) -> bool {
        let mut special = false;
        self.for_parts(id, &mut |text| special |= text.flags & shape::SPECIAL != 0);
        special
    }

    /// Calls `each` on the texts that make up `id`. `None` if there is no such id.
    fn for_parts(&self, id: u32, each: &mut impl FnMut(Text<'a>)) -> Option<()> {
        match self.source {
            Source::Tables(ref texts) => texts.for_parts(id, &mut |text| Some(text).map(&mut *each)),
            Source::Phf { tokens, special_ids, spaced } => {
                let bytes = tokens.index(id as usize)?.as_bytes();
                let spaced = spaced && !CLINGING.bytes().any(|byte| bytes.first() == Some(&byte));
                let special = if special_ids.contains(&id) { shape::SPECIAL } else { 0 };
                each(Text { bytes, flags: special | if spaced { shape::SPACED } else { 0 } });
                Some(())
            }
        }
    }
}

/// Decodes texts one after another, all at once or an id at a time, into whole characters.
///
/// ```
/// use flashtok::builtin::bpe::{DETOKENIZER, TOKENIZER};
///
/// let mut decoder = DETOKENIZER.decoder();
/// let (mut buffer, mut text) = ([0; 64], String::new());
/// for id in TOKENIZER.encoder().ids("22 °C") {
///     text += decoder.feed(&[id?], &mut buffer)?;
/// }
/// text += decoder.finish::<u32>(&[], &mut buffer)?;
/// assert_eq!(text, "22 °C");
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Decoder<'t, 'a> {
    tables: &'t Detokenizer<'a>,
    state: State,
    /// How much of the next token went out before the output was full.
    resumed: usize,
    skips_specials: bool,
}

impl Decoder<'_, '_> {
    /// Whether special tokens are left out of the text.
    #[must_use]
    pub const fn skip_specials(mut self, skip: bool) -> Self {
        self.skips_specials = skip;
        self
    }

    /// Drops any unfinished text.
    pub fn reset(&mut self) {
        (self.state, self.resumed) = (State::START, 0);
    }

    /// Decodes a whole text into the start of `out`, dropping any unfinished one. The rest of `out`
    /// may be overwritten. If `out` fills up, go on with [`finish`](Self::finish).
    #[inline(always)]
    pub fn decode<'o, I: Copy + Into<u32>>(&mut self, ids: &[I], out: &'o mut [u8]) -> Result<&'o str, DecodeError> {
        self.reset();
        self.finish(ids, out)
    }

    /// Takes the next ids of a text, and returns the characters that they complete.
    #[inline(always)]
    pub fn feed<'o, I: Copy + Into<u32>>(&mut self, ids: &[I], out: &'o mut [u8]) -> Result<&'o str, DecodeError> {
        self.run(self.tables, ids, false, out).map(|len| as_text(out, len))
    }

    /// Takes the last ids of a text, which may be none. A character that is cut short becomes U+FFFD.
    /// The next call after it succeeds starts a new text.
    #[inline(always)]
    pub fn finish<'o, I: Copy + Into<u32>>(&mut self, ids: &[I], out: &'o mut [u8]) -> Result<&'o str, DecodeError> {
        self.run(self.tables, ids, true, out).map(|len| as_text(out, len))
    }

    /// [`decode`](Self::decode) onto the end of a `heapless::String`.
    pub fn decode_to_string<I: Copy + Into<u32>>(
        &mut self,
        ids: &[I],
        text: &mut heapless::string::StringView,
    ) -> Result<(), DecodeError> {
        let room = text.capacity().saturating_sub(text.len());
        self.decode_within(ids, room, text)
    }

    /// [`decode`](Self::decode) into anything that implements `core::fmt::Write`.
    pub fn decode_to_writer<I: Copy + Into<u32>>(
        &mut self,
        ids: &[I],
        writer: &mut impl fmt::Write,
    ) -> Result<(), DecodeError> {
        self.decode_within(ids, usize::MAX, writer)
    }

    fn decode_within<I: Copy + Into<u32>>(
        &mut self,
        ids: &[I],
        room: usize,
        writer: &mut (impl fmt::Write + ?Sized),
    ) -> Result<(), DecodeError> {
        self.reset();
        let mut buffer = [0; if cfg!(target_pointer_width = "64") { 1024 } else { 64 }];
        let (mut read, mut written) = (0, 0);
        loop {
            let len = buffer.len().min(room - written);
            let result = self.run(
                self.tables,
                ids.get(read..).unwrap_or_default(),
                true,
                buffer.get_mut(..len).unwrap_or_default(),
            );
            let (len, stop) = result.map_or_else(|error| (error.written, Some(error)), |len| (len, None));
            writer.write_str(as_text(&buffer, len)).map_err(|_| DecodeError {
                cause: DecodeCause::Writer,
                read,
                written,
            })?;
            let Some(stop) = stop else { return Ok(()) };
            (read, written) = (read + stop.read, written + len);
            if stop.cause != DecodeCause::OutputFull || len == 0 {
                return Err(DecodeError { read, written, ..stop });
            }
        }
    }

    /// `tables` is the decoder's own. As an argument, it can be found to be a constant.
    #[inline(never)]
    fn run<I: Copy + Into<u32>>(
        &mut self,
        tables: &Detokenizer<'_>,
        ids: &[I],
        last: bool,
        out: &mut [u8],
    ) -> Result<usize, DecodeError> {
        let (mut read, mut written) = (0, 0);
        loop {
            let (rest, room) = (ids.get(read..).unwrap_or_default(), out.get_mut(written..).unwrap_or_default());
            let (count, len) = self.copy_plain(tables, rest, room);
            (read, written) = (read + count, written + len);
            let id = ids.get(read).map(|&id| id.into());
            if id.is_none() && last && self.state.partial_len == 0 {
                self.reset();
            } else if id.is_some() || last {
                self.write(tables, id, out, &mut written).map_err(|cause| DecodeError { cause, read, written })?;
            }
            if id.is_none() {
                return Ok(written);
            }
            read += 1;
        }
    }

    /// Copies tokens while they need no rule but a space before them.
    #[inline(always)]
    fn copy_plain<I: Copy + Into<u32>>(&self, tables: &Detokenizer<'_>, ids: &[I], out: &mut [u8]) -> plain::Copied {
        let state = &self.state;
        let is_settled = state.has_token && state.past_start && state.partial_len == 0 && self.resumed == 0;
        match &tables.source {
            Source::Tables(texts) if is_settled && tables.style & (style::TRIM | style::COLLAPSE_REPEATS) == 0 => {
                plain::copy_text(texts, if self.skips_specials { shape::SPECIAL } else { 0 }, ids, out)
            }
            _ => (0, 0),
        }
    }

    /// Writes one token by every rule, or with no id, ends the text.
    #[inline(never)]
    fn write(
        &mut self,
        tables: &Detokenizer<'_>,
        id: Option<u32>,
        out: &mut [u8],
        written: &mut usize,
    ) -> Result<(), DecodeCause> {
        let Self { state, resumed, skips_specials, .. } = *self;
        let mut writer = Writer { state, style: tables.style, out, written: *written, skip: resumed, is_full: false };
        match id {
            None => {
                writer.end_character();
                writer.state = State::START;
            }
            Some(id) if id == state.previous_id && tables.style & style::COLLAPSE_REPEATS != 0 => {}
            Some(id) => {
                let mut parts = 0;
                let known = tables.for_parts(id, &mut |text| {
                    if !(skips_specials && text.flags & shape::SPECIAL != 0) {
                        writer.text(text, parts == 0, tables.prefix);
                        parts += 1;
                    }
                });
                known.ok_or(DecodeCause::UnknownId(id))?;
                writer.state.has_token |= parts > 0;
                writer.state.previous_id = id;
            }
        }
        let before = core::mem::replace(written, writer.written);
        if writer.is_full {
            self.resumed += writer.written - before;
            return Err(DecodeCause::OutputFull);
        }
        (self.state, self.resumed) = (writer.state, 0);
        Ok(())
    }
}

/// Only damaged tables make the bytes invalid, and then there is no text.
fn as_text(out: &[u8], len: usize) -> &str {
    as_str(first(out, len)).unwrap_or_default()
}

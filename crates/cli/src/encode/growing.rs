//! An encoder that takes as much scratch space and output as a text needs.

use flashtok::family::Any;
use flashtok::{EncodeCause, Encoder, Id, Options, Token, Tokenizer};

use super::{Place, host};
use crate::failure::Failure;
use crate::input::Input;

const FIRST_SCRATCH_WORDS: usize = 64 << 10;
/// Far beyond what any text needs for each of its bytes. Only damaged tables get this far.
const MOST_WORDS_A_BYTE: usize = 1 << 10;
/// Each starts with twice the scratch space.
const MOST_RESTARTS: usize = 6;
const OUTPUT_IDS: usize = 16 << 10;
const MOST_REPLAYED_BYTES: usize = 1 << 20;
const MOST_QUOTED_BYTES: usize = 60;

pub struct Growing<'t, 'a, I, const SPANS: bool> {
    /// `None` only while it moves.
    encoder: Option<Encoder<'t, 'a, Any<'a>, Vec<u32>, SPANS>>,
    scratch_words: usize,
    output: Vec<I>,
    /// How many bytes of the text earlier calls gave.
    taken: usize,
    /// Those bytes, for as long as they gave no id. With them the text can start again.
    replay: Vec<u8>,
}

/// Why a text has no ids.
pub struct Stop {
    cause: EncodeCause,
    /// The offset in the text of the bytes that the last call gave.
    base: usize,
}

impl<'t, 'a> Growing<'t, 'a, u32, false> {
    pub fn new(tokenizer: &'t Tokenizer<'a>, options: Options) -> Self {
        let words = tokenizer.scratch_words(options).max(FIRST_SCRATCH_WORDS);
        Self::around(tokenizer.encoder_in(options, vec![0; words]), words)
    }

    pub fn with_cache(self) -> Self {
        Self { encoder: self.encoder.map(host::with_cache), ..self }
    }
}

impl<'t, 'a> Growing<'t, 'a, Token, true> {
    pub fn with_spans(tokenizer: &'t Tokenizer<'a>, options: Options) -> Self {
        let words = tokenizer.span_scratch_words().max(FIRST_SCRATCH_WORDS);
        Self::around(tokenizer.span_encoder_in(options, vec![0; words]), words)
    }
}

impl<'t, 'a, I: Id<SPANS>, const SPANS: bool> Growing<'t, 'a, I, SPANS> {
    fn around(encoder: Encoder<'t, 'a, Any<'a>, Vec<u32>, SPANS>, scratch_words: usize) -> Self {
        let output = vec![I::default(); OUTPUT_IDS];
        Self { encoder: Some(encoder), scratch_words, output, taken: 0, replay: Vec::new() }
    }

    fn encoder(&mut self) -> &mut Encoder<'t, 'a, Any<'a>, Vec<u32>, SPANS> {
        self.encoder.as_mut().expect("it is put back after each move")
    }

    /// Doubles the scratch space, unless a text of `len` bytes cannot need it or there is no memory.
    fn grow(&mut self, len: usize) -> bool {
        let mut scratch = Vec::new();
        if self.scratch_words / MOST_WORDS_A_BYTE > len || scratch.try_reserve_exact(2 * self.scratch_words).is_err() {
            return false;
        }
        self.scratch_words *= 2;
        scratch.resize(self.scratch_words, 0);
        self.encoder = self.encoder.take().map(|encoder| encoder.move_to(scratch).unwrap_or_else(|same| same));
        true
    }

    /// Encodes `bytes` with all the output and scratch space that it takes.
    fn run(&mut self, mut bytes: &[u8], last: bool, len: usize, ids: &mut Vec<I>) -> Result<usize, EncodeCause> {
        loop {
            let (encoder, output) = (self.encoder.as_mut().expect("it is put back after each move"), &mut self.output);
            let result = if last { encoder.finish(bytes, output) } else { encoder.feed(bytes, output) };
            ids.extend_from_slice(&output[..result.map_or_else(|error| error.written, |encoded| encoded.len)]);
            match result {
                Ok(encoded) => return Ok(encoded.left_out),
                Err(error) => match error.cause {
                    EncodeCause::OutputFull => bytes = &bytes[error.read..],
                    EncodeCause::NeedsScratch if self.grow(len) => bytes = &bytes[error.read..],
                    cause => return Err(cause),
                },
            }
        }
    }

    /// Adds the ids of a text's next `bytes` to `ids`. With its `last` bytes, says how many were left out.
    pub fn encode(&mut self, bytes: &[u8], last: bool, ids: &mut Vec<I>) -> Result<usize, Stop> {
        let (base, first_id) = (self.taken, ids.len());
        let (len, can_restart) = (base.saturating_add(bytes.len()), self.replay.len() == base);
        let mut result = self.run(bytes, last, len, ids);
        let mut restarts = 0..MOST_RESTARTS;
        while result == Err(EncodeCause::NeedsRestart) {
            ids.truncate(first_id);
            if !(can_restart && restarts.next().is_some() && self.grow(len)) {
                break;
            }
            self.encoder().reset();
            result = self.run(&[&self.replay, bytes].concat(), last, len, ids);
        }
        self.taken = if last { 0 } else { len };
        if can_restart && !last && ids.len() == first_id && len <= MOST_REPLAYED_BYTES {
            self.replay.extend_from_slice(bytes);
        } else {
            self.replay.clear();
        }
        result.map(|left_out| if last { left_out } else { 0 }).map_err(|cause| Stop { cause, base })
    }
}

impl Stop {
    pub fn cause(&self) -> EncodeCause {
        self.cause
    }

    /// Where `offset` of the text is, if the last call gave `bytes` from `place`.
    fn locate(&self, offset: usize, place: Place, bytes: &[u8]) -> Place {
        match offset.checked_sub(self.base) {
            Some(inside) => place.after(&bytes[..inside.min(bytes.len())]),
            None => Place { column: place.column.saturating_sub((self.base - offset) as u64), ..place },
        }
    }

    /// Where the trouble is and what it is, if the last call gave `bytes` from `place`.
    pub fn explain(&self, place: Place, bytes: &[u8]) -> (Place, String) {
        match self.cause {
            EncodeCause::InvalidUtf8 { offset } => {
                let place = self.locate(offset, place, bytes);
                let cure = "save the text as UTF-8, or give --invalid-utf8 replace";
                (place, format!("invalid UTF-8 at byte {} of the line; {cure}", place.column))
            }
            EncodeCause::Unknown { start, end } => {
                let place = self.locate(start, place, bytes);
                let word = start.checked_sub(self.base).and_then(|from| bytes.get(from..end.checked_sub(self.base)?));
                let word = word.filter(|word| word.len() <= MOST_QUOTED_BYTES).map(String::from_utf8_lossy);
                let word = word.map_or(String::new(), |word| format!(" {word:?}"));
                let end = place.column + end.saturating_sub(start) as u64;
                (place, format!("unknown word{word} at bytes {}..{end}", place.column))
            }
            EncodeCause::NeedsRestart => {
                let cause = "the end of a very long word changes ids that were settled, so exact ids cannot be given";
                (place, cause.into())
            }
            cause => (place, cause.to_string()),
        }
    }

    pub fn failure(&self, input: &Input, place: Place, bytes: &[u8]) -> Failure {
        let (place, cause) = self.explain(place, bytes);
        Failure::at_line(input, place.line, cause)
    }
}

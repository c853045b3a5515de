//! Ways to put a text through an encoder, and ids through a decoder.

use fastrand::Rng;
use flashtok::build::Compiled;
use flashtok::family::Family;
use flashtok::{EncodeCause, EncodeError, Encoded, Encoder, Id, Options, Token, Tokenizer};

pub const PLAIN: Options = Options::new().no_template();

/// How a text is cut into chunks, and how large the buffers for its ids are.
#[derive(Clone, Debug)]
pub struct Pace {
    pub rng: Rng,
    pub longest_chunk: usize,
    pub most_ids: usize,
    /// Scratch space doubles when the encoder asks for more.
    pub grows: bool,
}

impl Pace {
    pub fn random(rng: &mut Rng) -> Self {
        let [longest_chunk, most_ids] = [[1, 3, 17, 1000], [1, 1, 5, 1000]].map(|sizes| *super::pick(rng, &sizes));
        Self { rng: rng.fork(), longest_chunk, most_ids, grows: true }
    }

    /// The length of the next chunk of `left` bytes, and whether it is the last. After that, all are.
    pub fn next_chunk(&mut self, left: usize, was_last: bool) -> (usize, bool) {
        let len = if was_last { left } else { self.rng.usize(..=self.longest_chunk).min(left) };
        (len, was_last | (len == left && self.rng.bool()))
    }

    /// For large texts, in the least scratch space.
    pub fn bulk() -> Self {
        Self { rng: Rng::with_seed(0), longest_chunk: 1021, most_ids: 509, grows: false }
    }
}

/// Gives `encoder` the first `len` bytes of `rest`, and moves `rest` past those that it took.
/// Returns the result, and how many ids it wrote.
pub fn step<'a, F: Family<'a>, I: Id<SPANS>, const SPANS: bool>(
    encoder: &mut Encoder<'_, 'a, F, Vec<u32>, SPANS>,
    rest: &mut &[u8],
    (len, is_last): (usize, bool),
    ids: &mut [I],
) -> (Result<Encoded, EncodeError>, usize) {
    let result = if is_last { encoder.finish(&rest[..len], ids) } else { encoder.feed(&rest[..len], ids) };
    let (read, written) = result.map_or_else(|error| (error.read, error.written), |done| (len, done.len));
    *rest = &rest[read..];
    (result, written)
}

fn stream_in<'t, 'a: 't, F: Family<'a> + 't, I: Id<SPANS>, const SPANS: bool>(
    new_encoder: impl Fn(Vec<u32>) -> Encoder<'t, 'a, F, Vec<u32>, SPANS>,
    mut words: usize,
    text: &[u8],
    mut pace: Pace,
) -> Result<Vec<I>, EncodeError> {
    let (mut encoder, mut all, mut rest) = (new_encoder(vec![0; words]), Vec::new(), text);
    let (mut buffer, mut is_last) = (vec![I::default(); pace.most_ids], false);
    loop {
        let chunk @ (_, now_last) = pace.next_chunk(rest.len(), is_last);
        is_last = now_last;
        let ids = &mut buffer[..pace.rng.usize(1..=pace.most_ids)];
        let (result, written) = step(&mut encoder, &mut rest, chunk, ids);
        all.extend_from_slice(&ids[..written]);
        let error = match result {
            Ok(_) if is_last => return Ok(all),
            Ok(_) => continue,
            Err(error) => error,
        };
        // Scratch space starts out as anything, not only as zeros.
        let mut larger = || {
            words *= 2;
            assert!(words < 1 << 28, "no amount of scratch space cures {error}");
            vec![u32::MAX; words]
        };
        match error.cause {
            EncodeCause::OutputFull => assert_eq!(written, ids.len(), "the buffer is said to be full"),
            EncodeCause::NeedsScratch if pace.grows => encoder = encoder.move_to(larger()).ok().unwrap(),
            EncodeCause::NeedsRestart if pace.grows => {
                (encoder, all, rest, is_last) = (new_encoder(larger()), Vec::new(), text, false)
            }
            _ => return Err(error),
        }
    }
}

/// Encodes in chunks, starting with the least scratch space.
pub fn stream<'a, F: Family<'a>>(
    tokenizer: &Tokenizer<'a, F>,
    options: Options,
    text: impl AsRef<[u8]>,
    pace: Pace,
) -> Result<Vec<u32>, EncodeError> {
    stream_in(|scratch| tokenizer.encoder_in(options, scratch), tokenizer.scratch_words(options), text.as_ref(), pace)
}

pub fn stream_tokens(tokenizer: &Tokenizer, options: Options, text: impl AsRef<[u8]>, pace: Pace) -> Vec<Token> {
    let words = tokenizer.span_scratch_words();
    stream_in(|scratch| tokenizer.span_encoder_in(options, scratch), words, text.as_ref(), pace).unwrap()
}

/// Encodes with an encoder that is kept, in chunks and buffers of one size each.
pub fn encode_in_steps<'a, F: Family<'a>>(
    encoder: &mut Encoder<'_, 'a, F, Vec<u32>>,
    text: &str,
    [most_bytes, most_ids]: [usize; 2],
) -> Vec<u32> {
    let (mut rest, mut all, mut ids) = (text.as_bytes(), Vec::new(), vec![0; most_ids]);
    loop {
        let chunk @ (_, is_last) = (most_bytes.min(rest.len()), rest.len() <= most_bytes);
        let (result, written) = step(encoder, &mut rest, chunk, &mut ids);
        all.extend_from_slice(&ids[..written]);
        match result {
            Ok(_) if is_last => return all,
            Ok(_) => {}
            Err(error) => assert_eq!(error.cause, EncodeCause::OutputFull),
        }
    }
}

/// Encodes in one call, with scratch space for the whole text.
pub fn encode_with<'a, F: Family<'a>, const SCRATCH: usize>(
    tokenizer: &Tokenizer<'a, F, SCRATCH>,
    options: Options,
    text: &str,
) -> Vec<u32> {
    let mut ids = vec![0; 12 * text.len() + 8];
    let scratch = vec![0; tokenizer.scratch_words(options) * (2 + text.len() / 8)];
    let encoded = tokenizer.encoder_in(options, scratch).encode(text, &mut ids);
    ids.truncate(encoded.unwrap_or_else(|error| panic!("{error} in {text:?}")).len);
    ids
}

pub fn encode(compiled: &Compiled, options: Options, text: &str) -> Vec<u32> {
    encode_with(&compiled.tokenizer(), options, text)
}

pub fn decode_with(compiled: &Compiled, skips_specials: bool, ids: &[u32]) -> String {
    let (detokenizer, mut text) = (compiled.ftk().detokenizer().unwrap(), String::new());
    detokenizer.decoder().skip_specials(skips_specials).decode_to_writer(ids, &mut text).unwrap();
    text
}

/// Keeps special tokens.
pub fn decode(compiled: &Compiled, ids: &[u32]) -> String {
    decode_with(compiled, false, ids)
}

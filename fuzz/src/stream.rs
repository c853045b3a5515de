//! Encodes and decodes through buffers of chosen sizes.

use flashtok::family::Family;
use flashtok::{DecodeCause, Decoder, EncodeCause, Encoder, Id};

/// No text that a fuzzer makes needs more. Damaged tables can ask for ever.
const MOST_SCRATCH_WORDS: usize = 1 << 20;
/// A cache of this size works in batches, and has every table.
pub const BATCH_CACHE_WORDS: usize = 1 << 18;

#[derive(Clone, Copy)]
pub struct Sizes {
    pub chunk: usize,
    pub output: usize,
}

impl Sizes {
    pub const WHOLE: Self = Self { chunk: usize::MAX, output: 1 << 12 };

    /// Each chunk of `items` and then none, with whether it is the last.
    fn chunks<T>(self, items: &[T]) -> impl Iterator<Item = (&[T], bool)> {
        let is_whole = self.chunk >= items.len();
        let fed = if is_whole { &[] } else { items };
        fed.chunks(self.chunk).map(|chunk| (chunk, false)).chain([(if is_whole { items } else { &[] }, true)])
    }
}

/// The ids, and how many bytes were left out. `encoder` has `words` of scratch space, which is doubled as needed.
pub fn encode<'a, I: Id<SPANS>, const SPANS: bool>(
    mut encoder: Encoder<'_, 'a, impl Family<'a>, Vec<u32>, SPANS>,
    mut words: usize,
    text: &[u8],
    sizes: Sizes,
) -> Result<(Vec<I>, usize), EncodeCause> {
    let mut output = vec![I::default(); sizes.output];
    'text: loop {
        let (mut ids, mut left_out) = (Vec::new(), 0);
        for (mut chunk, last) in sizes.chunks(text) {
            loop {
                let result = if last { encoder.finish(chunk, &mut output) } else { encoder.feed(chunk, &mut output) };
                let error = match result {
                    Ok(encoded) => {
                        left_out = encoded.left_out;
                        break ids.extend_from_slice(&output[..encoded.len]);
                    }
                    Err(error) => error,
                };
                ids.extend_from_slice(&output[..error.written]);
                chunk = &chunk[error.read..];
                match error.cause {
                    EncodeCause::OutputFull => assert!(error.written > 0, "a full output has ids"),
                    EncodeCause::NeedsScratch | EncodeCause::NeedsRestart if words < MOST_SCRATCH_WORDS => {
                        words = 2 * words.max(1);
                        encoder = encoder.move_to(vec![0; words]).ok().expect("the scratch space is larger");
                    }
                    cause => return Err(cause),
                }
                if error.cause == EncodeCause::NeedsRestart {
                    encoder.reset();
                    continue 'text;
                }
            }
        }
        return Ok((ids, left_out));
    }
}

pub fn decode(mut decoder: Decoder<'_, '_>, ids: &[u32], sizes: Sizes) -> Result<Vec<u8>, DecodeCause> {
    let (mut text, mut output) = (Vec::new(), vec![0; sizes.output.max(4)]);
    for (mut chunk, last) in sizes.chunks(ids) {
        loop {
            match if last { decoder.finish(chunk, &mut output) } else { decoder.feed(chunk, &mut output) } {
                Ok(part) => break text.extend_from_slice(part.as_bytes()),
                // Only damaged tables can have a character that four bytes do not hold.
                Err(error) if error.cause == DecodeCause::OutputFull && error.read + error.written > 0 => {
                    text.extend_from_slice(&output[..error.written]);
                    chunk = &chunk[error.read..];
                }
                Err(error) => return Err(error.cause),
            }
        }
    }
    Ok(text)
}

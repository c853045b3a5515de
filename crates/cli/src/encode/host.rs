//! The library's cache and cuts, which it has only on 64-bit hosts. Elsewhere the ids are the same, only slower.

use flashtok::family::Any;
use flashtok::{Encoder, Options, Tokenizer};

type IdEncoder<'t, 'a> = Encoder<'t, 'a, Any<'a>, Vec<u32>>;

#[cfg(target_pointer_width = "64")]
mod present {
    use super::*;

    const CACHE_WORDS: usize = 1 << 19;

    /// The memory is never freed: there are few encoders with a cache, and they last to the end of the run.
    pub fn with_cache<'t, 'a>(encoder: IdEncoder<'t, 'a>) -> IdEncoder<'t, 'a> {
        encoder.with_cache(vec![0; CACHE_WORDS].leak())
    }

    pub fn first_cut(tokenizer: &Tokenizer<'_>, text: &[u8]) -> Option<usize> {
        tokenizer.next_cut(text, 0)
    }

    pub fn after_cut(options: Options) -> Options {
        options.continues(true)
    }
}

#[cfg(not(target_pointer_width = "64"))]
mod present {
    use super::*;

    pub fn with_cache<'t, 'a>(encoder: IdEncoder<'t, 'a>) -> IdEncoder<'t, 'a> {
        encoder
    }

    pub fn first_cut(_: &Tokenizer<'_>, _: &[u8]) -> Option<usize> {
        None
    }

    pub fn after_cut(options: Options) -> Options {
        options
    }
}

pub use present::*;

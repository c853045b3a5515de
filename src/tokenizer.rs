//! A vocabulary's encoding tables, ready for use.

use crate::encode::work::Layout;
use crate::encode::{Encoder, options::Options};
use crate::family::{Any, Embedded, Family, Module, NormalizedPhfWords, PhfWords};
use crate::format::NO_ID;
use crate::format::code_map::CodeMap;
use crate::format::cursor::Cursor;
use crate::front::{Front, Full, Verbatim};
use crate::info::Info;
use crate::model::word::WordModel;
use crate::split::Classes;
use crate::split::words::{PUNCTUATION, ascii_classes};
use crate::store::PhfSet;

/// The words of scratch space in the encoders of a vocabulary that was loaded at run time.
pub const DEFAULT_SCRATCH: usize = 400;

/// Turns text into ids. It borrows its tables and never changes, so it can be a `static` in flash.
///
/// Get one from a generated module (see the `build` module), from [`builtin`](crate::builtin), or
/// from [`Ftk::tokenizer`](crate::Ftk::tokenizer). `SCRATCH` is how many 32-bit words of scratch
/// space [`encoder`](Self::encoder) includes.
///
/// ```
/// use flashtok::builtin::words::{DETOKENIZER, TOKENIZER};
///
/// let mut ids = [0u16; 16];
/// let len = TOKENIZER.encoder().encode("Turn on the kitchen light.", &mut ids)?.len;
/// assert_eq!(len, 6);
///
/// let mut text = [0; 64];
/// assert_eq!(DETOKENIZER.decoder().decode(&ids[..len], &mut text)?, "Turn on the kitchen light.");
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
pub struct Tokenizer<'a, F: Family<'a> = Any<'a>, const SCRATCH: usize = DEFAULT_SCRATCH> {
    pub(crate) parts: Parts<'a, F>,
}

/// The tokenizer without its scratch size, so that a second size adds no second encoder to flash.
pub struct Parts<'a, F: Family<'a>> {
    pub(crate) info: Info<'a>,
    pub(crate) front: F::Front,
    pub(crate) model: F,
}

impl<'a, F: Family<'a>, const SCRATCH: usize> Tokenizer<'a, F, SCRATCH> {
    /// The vocabulary's size and special ids.
    pub const fn info(&self) -> &Info<'a> {
        &self.parts.info
    }

    /// For generated modules.
    #[doc(hidden)]
    pub const fn parts(&self) -> &Parts<'a, F> {
        &self.parts
    }

    /// An encoder with the vocabulary's defaults and its own scratch space.
    #[inline(always)]
    pub const fn encoder(&self) -> Encoder<'_, 'a, F, [u32; SCRATCH]> {
        self.encoder_with(Options::new())
    }

    /// An encoder with `options` and its own scratch space.
    #[inline(always)]
    pub const fn encoder_with(&self, options: Options) -> Encoder<'_, 'a, F, [u32; SCRATCH]> {
        Encoder::new(&self.parts, options, [0; SCRATCH])
    }

    /// An encoder that works in `scratch`: an array, a slice or a `Vec` of at least
    /// [`scratch_words`](Self::scratch_words). Each doubling of that lets it hold twice as much text.
    #[inline(always)]
    pub const fn encoder_in<S: AsMut<[u32]>>(&self, options: Options, scratch: S) -> Encoder<'_, 'a, F, S> {
        Encoder::new(&self.parts, options, scratch)
    }

    /// An encoder that writes [`Token`](crate::Token)s, each with its byte range in the text.
    /// `scratch` needs at least [`span_scratch_words`](Self::span_scratch_words).
    ///
    /// ```
    /// use flashtok::{Options, Token, builtin::words::TOKENIZER};
    ///
    /// let scratch = [0; TOKENIZER.span_scratch_words()];
    /// let mut tokens = [Token::default(); 8];
    /// TOKENIZER.span_encoder_in(Options::new(), scratch).encode("the  door", &mut tokens)?;
    /// assert_eq!((tokens[1].start, tokens[1].end), (5, 9));
    /// # Ok::<(), flashtok::EncodeError>(())
    /// ```
    pub const fn span_encoder_in<S: AsMut<[u32]>>(&self, options: Options, scratch: S) -> Encoder<'_, 'a, F, S, true> {
        Encoder::new(&self.parts, options, scratch)
    }

    /// The least scratch space for encoding with `options`, in 32-bit words.
    pub const fn scratch_words(&self, options: Options) -> usize {
        self.info().layout.words(options.settle(self.info(), false, F::Front::NORMALIZES).tracks())
    }

    /// The least scratch space for encoding with byte ranges, in 32-bit words.
    pub const fn span_scratch_words(&self) -> usize {
        self.info().layout.words(F::Front::NORMALIZES)
    }
}

impl<'a, const SCRATCH: usize> Tokenizer<'a, PhfWords<'a>, SCRATCH> {
    /// A word tokenizer over a set written with `phf`'s macros. A word's id is its place in the set.
    ///
    /// It splits as [`WordSplitter::DEFAULT`](crate::WordSplitter::DEFAULT) does. Unknown words get
    /// `unknown_id`, or else are an error. `SCRATCH` words hold words of `4 * SCRATCH` bytes;
    /// a longer word is unknown.
    ///
    /// ```
    /// use flashtok::{Tokenizer, family::PhfWords};
    ///
    /// static WORDS: phf::OrderedSet<&str> = phf::phf_ordered_set!["<|unk|>", "light", "off", "on"];
    /// static TOKENIZER: Tokenizer<PhfWords, 16> = Tokenizer::from_phf(&WORDS, Some(0));
    ///
    /// let mut ids = [0u16; 3];
    /// TOKENIZER.encoder().encode("light on now", &mut ids)?;
    /// assert_eq!(ids, [1, 3, 0]);
    /// # Ok::<(), flashtok::EncodeError>(())
    /// ```
    pub const fn from_phf(tokens: &'a phf::OrderedSet<&'static str>, unknown_id: Option<u32>) -> Self {
        const ASCII: [u8; 256] = ascii_classes(PUNCTUATION);
        let layout = Layout { carry: 0, window: SCRATCH, cells: 0 };
        let unknown = if let Some(id) = unknown_id { id } else { NO_ID };
        let model = PhfWords {
            splitter: Classes { ascii: &ASCII, wide: CodeMap::EMPTY },
            model: WordModel(PhfSet { tokens, special_ids: &[], longest: 4 * SCRATCH }),
        };
        Self { parts: Parts { info: Info::of_words(tokens.len() as u32, unknown, layout), front: Verbatim, model } }
    }
}

macro_rules! generated_phf {
    ($($family:ident: $front:ty),*) => {$(
        impl<'a, const STAGES: u32> $family<'a, STAGES> {
            /// For generated modules, which pass their rules as tables and their tokens as a set.
            #[doc(hidden)]
            pub const fn embedded<M: Module<Family = Self>, const SCRATCH: usize>(
                rules: &'a [u8],
                tokens: &'a phf::OrderedSet<&'static str>,
                special_ids: &'a [u32],
                longest: usize,
            ) -> Tokenizer<'a, Embedded<M>, SCRATCH>
            where
                Embedded<M>: Family<'a, Front = $front>,
            {
                let cursor = &mut Cursor::new(rules);
                let (info, front, splitter) = (Info::read(cursor), <$front>::read(cursor), Classes::read(cursor));
                let model = Embedded(Self { splitter, model: WordModel(PhfSet { tokens, special_ids, longest }) });
                Tokenizer { parts: Parts { info, front, model } }
            }
        }
    )*};
}

generated_phf!(PhfWords: Verbatim, NormalizedPhfWords: Full<'a, STAGES>);

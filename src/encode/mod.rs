//! The encoder: thin layers over one resumable engine.

pub mod engine;
pub mod fixed;
mod held;
mod ids;
pub mod options;
pub mod output;
pub mod pieces;
mod whole;
pub mod window;
pub mod words;
pub mod work;

pub use ids::Ids;

use self::engine::{FrontState, Input};
use self::options::{Options, Settings, Unknown};
use self::output::{Id, Item, Output, Stop};
use self::work::{State, Work};
use crate::error::{EncodeCause, EncodeError};
use crate::family::Family;
use crate::format::cursor::from;
use crate::front::Front;
use crate::front::full::HEADROOM;
#[cfg(host)]
use crate::host::{cache::Lent, lengths::Lengths};
use crate::tokenizer::Parts;

/// What a call to an encoder produced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Encoded {
    /// How many ids this call wrote.
    pub len: usize,
    /// How many bytes of the text so far have no id: skipped words, or bytes that the vocabulary
    /// has no token for, and that its own tool leaves out too. They are counted after normalization.
    pub left_out: usize,
}

/// Encodes texts one after another, whole or in chunks, in fixed memory.
///
/// [`encode`](Self::encode) takes a whole text. [`feed`](Self::feed) and [`finish`](Self::finish)
/// take one in chunks, cut anywhere, and give the same ids. They also go on after an error:
///
/// ```
/// use flashtok::{EncodeCause, builtin::bpe::TOKENIZER};
///
/// let mut encoder = TOKENIZER.encoder();
/// let (mut text, mut ids, mut all) = ("Set a timer for ten minutes.".as_bytes(), [0u16; 2], Vec::new());
/// loop {
///     match encoder.finish(text, &mut ids) {
///         Ok(encoded) => break all.extend_from_slice(&ids[..encoded.len]),
///         Err(error) if error.cause == EncodeCause::OutputFull => {
///             all.extend_from_slice(&ids[..error.written]);
///             text = &text[error.read..];
///         }
///         Err(error) => return Err(error),
///     }
/// }
/// assert_eq!(all.len(), encoder.count("Set a timer for ten minutes.")?.len);
/// # Ok(())
/// ```
pub struct Encoder<'t, 'a, F: Family<'a>, S, const SPANS: bool = false> {
    core: Core<'t, 'a, F>,
    scratch: S,
}

type Outcome = Result<Encoded, EncodeError>;

/// The encoder without its scratch space, so that its code does not depend on that type.
struct Core<'t, 'a, F: Family<'a>> {
    parts: &'t Parts<'a, F>,
    state: State,
    front: FrontState<'a, F>,
    settings: Settings,
    #[cfg(host)]
    lent: Option<Lent<'t>>,
}

impl<'t, 'a, F: Family<'a>> Core<'t, 'a, F> {
    /// The state at the start of a text. The template's first item is the separator, if there is one.
    #[inline(always)]
    const fn fresh(parts: &Parts<'a, F>, settings: Settings, separates: bool) -> (State, FrontState<'a, F>) {
        let state = State {
            step: (!separates && parts.info.roles & 1 != 0) as u8,
            ..State::new(if F::Front::NORMALIZES { HEADROOM } else { 0 })
        };
        #[cfg(host)]
        if settings.continues() {
            return (state, F::Front::CONTINUING);
        }
        let _ = settings;
        (state, F::Front::START)
    }

    #[inline(always)]
    fn parts(&self) -> &'t Parts<'a, F> {
        F::only_parts().unwrap_or(self.parts)
    }

    fn start(&mut self, separates: bool) {
        (self.state, self.front) = Self::fresh(self.parts(), self.settings, separates);
    }

    /// Drops an unfinished text.
    #[inline(always)]
    fn abandon(&mut self) {
        if self.state.in_text {
            self.start(true);
        }
    }

    /// The engine for plain words is small enough to be compiled into a sole caller, for its options alone.
    #[inline(always)]
    fn run<I: Item>(&mut self, scratch: &mut [u32], bytes: &[u8], last: bool, items: &mut [I]) -> Outcome {
        match F::Front::NORMALIZES {
            true => self.advance_apart(scratch, bytes, last, items),
            false => self.advance(scratch, bytes, last, items),
        }
    }

    #[inline(never)]
    fn advance_apart<I: Item>(&mut self, scratch: &mut [u32], bytes: &[u8], last: bool, items: &mut [I]) -> Outcome {
        self.advance(scratch, bytes, last, items)
    }

    fn advance<I: Item>(&mut self, scratch: &mut [u32], bytes: &[u8], last: bool, items: &mut [I]) -> Outcome {
        let (parts, settings) = (self.parts(), self.settings);
        let info = &parts.info;
        let refuse = |cause| Err(EncodeError { cause, read: 0, written: 0 });
        if info.id_count.saturating_sub(1) > I::MAX_ID {
            return refuse(EncodeCause::IdTooNarrow);
        } else if settings.roles() & !info.roles != 0 {
            return refuse(EncodeCause::NoSuchToken);
        } else if settings.unknown() != Unknown::Replace && !info.is_word_level() {
            return refuse(EncodeCause::UnknownPolicy);
        }
        let Some([carry, window, cells, origins]) = info.layout.divide(scratch, settings.tracks()) else {
            return refuse(EncodeCause::NeedsScratch);
        };
        let was_closed = self.state.closed;
        self.state.in_text = true;
        let origins = origins.as_chunks_mut().0;
        #[cfg(host)]
        let (cache, lengths) = self.lent.as_mut().map(|lent| (&mut lent.cache, lent.lengths.as_deref_mut())).unzip();
        let mut work = Work {
            state: &mut self.state,
            settings,
            bytes: as_bytes(window),
            origins,
            cells,
            #[cfg(host)]
            lengths: Lengths::new(lengths.flatten()),
        };
        let mut input = Input {
            bytes,
            read: 0,
            last,
            carry: as_bytes(carry),
            #[cfg(host)]
            cache: cache.filter(|_| !settings.tracks()),
            #[cfg(not(host))]
            cache: core::marker::PhantomData,
        };
        let mut output = Output { items, written: 0 };
        if held::restore(info, &work, &mut output).is_err() {
            return refuse(EncodeCause::OutputFull);
        }
        let result = parts.run(&mut self.front, &mut work, &mut input, &mut output);
        held::hold(info, &mut work, &mut output, result);
        let cause = match result {
            Ok(complete) => {
                let encoded = Encoded { len: output.written, left_out: self.state.left_out };
                let read = input.read;
                if complete {
                    self.start(true);
                }
                // Input is left only if it is a new text, given while ids of the last were still due.
                let unread = EncodeError { cause: EncodeCause::OutputFull, read, written: encoded.len };
                return if was_closed && read < bytes.len() { Err(unread) } else { Ok(encoded) };
            }
            Err(Stop::OutputFull) => EncodeCause::OutputFull,
            Err(Stop::InvalidUtf8) => EncodeCause::InvalidUtf8 { offset: work.state.offset },
            Err(Stop::Unknown) => {
                EncodeCause::Unknown { start: work.state.origin, end: work.source_end(work.state.start) }
            }
            Err(Stop::NeedsScratch) => EncodeCause::NeedsScratch,
            Err(Stop::NeedsRestart) => EncodeCause::NeedsRestart,
        };
        Err(EncodeError { cause, read: input.read, written: output.written })
    }
}

#[inline(always)]
fn as_bytes(words: &mut [u32]) -> &mut [u8] {
    bytemuck::must_cast_slice_mut(words)
}

impl<'t, 'a, F: Family<'a>, S: AsMut<[u32]>, const SPANS: bool> Encoder<'t, 'a, F, S, SPANS> {
    #[inline(always)]
    pub(crate) const fn new(parts: &'t Parts<'a, F>, options: Options, scratch: S) -> Self {
        let settings = options.settle(&parts.info, SPANS, F::Front::NORMALIZES);
        let (state, front) = Core::fresh(parts, settings, false);
        let core = Core {
            parts,
            state,
            front,
            settings,
            #[cfg(host)]
            lent: None,
        };
        Self { core, scratch }
    }

    /// Encodes a whole text, dropping any unfinished one.
    ///
    /// If `ids` fills up, go on with [`finish`](Self::finish).
    #[inline(always)]
    pub fn encode<I: Id<SPANS>>(&mut self, text: &str, ids: &mut [I]) -> Result<Encoded, EncodeError> {
        self.core.abandon();
        self.finish(text.as_bytes(), ids)
    }

    /// Takes the next bytes of a text, and writes the ids that later bytes cannot change.
    #[inline(always)]
    pub fn feed<I: Id<SPANS>>(&mut self, chunk: &[u8], ids: &mut [I]) -> Result<Encoded, EncodeError> {
        self.core.run(self.scratch.as_mut(), chunk, false, ids)
    }

    /// Takes the last bytes of a text, which may be none, and writes the rest of its ids. The next
    /// call after it succeeds starts a new text.
    #[inline(always)]
    pub fn finish<I: Id<SPANS>>(&mut self, chunk: &[u8], ids: &mut [I]) -> Result<Encoded, EncodeError> {
        self.core.run(self.scratch.as_mut(), chunk, true, ids)
    }

    /// Drops any unfinished text, and forgets earlier ones, so that no separator comes next.
    pub fn reset(&mut self) {
        self.core.start(false);
    }

    /// [`encode`](Self::encode) onto the end of a `heapless::Vec`.
    ///
    /// ```
    /// let mut ids = heapless::Vec::<u16, 16>::new();
    /// flashtok::builtin::words::TOKENIZER.encoder().encode_to_vec("Open the door.", &mut ids)?;
    /// assert_eq!(ids.len(), 4);
    /// # Ok::<(), flashtok::EncodeError>(())
    /// ```
    pub fn encode_to_vec<I: Id<SPANS>>(
        &mut self,
        text: &str,
        ids: &mut heapless::VecView<I>,
    ) -> Result<Encoded, EncodeError> {
        let before = ids.len();
        while ids.push(I::default()).is_ok() {}
        let result = self.encode(text, ids.get_mut(before..).unwrap_or_default());
        ids.truncate(before + result.map_or_else(|error| error.written, |encoded| encoded.len));
        result
    }

    /// Moves the encoder, in the middle of a text or not, to larger scratch space. It is the cure
    /// for [`EncodeCause::NeedsScratch`]; only a doubling makes a difference.
    ///
    /// Returns the encoder unchanged as the error if `scratch` is smaller than its own.
    #[allow(clippy::result_large_err)]
    pub fn move_to<T: AsMut<[u32]>>(mut self, mut scratch: T) -> Result<Encoder<'t, 'a, F, T, SPANS>, Self> {
        if scratch.as_mut().len() < self.scratch.as_mut().len() {
            return Err(self);
        }
        let divide = |scratch| self.core.parts.info.layout.divide(scratch, self.core.settings.tracks());
        if let (Some(old), Some(new)) = (divide(self.scratch.as_mut()), divide(scratch.as_mut())) {
            for (old, new) in old.into_iter().zip(new) {
                new.iter_mut().zip(old).for_each(|(new, old)| *new = *old);
            }
        }
        Ok(Encoder { core: self.core, scratch })
    }

    /// Runs the whole of `text` through `buffer`, which is left with no ids in particular.
    fn count_in<I: Id<SPANS>>(&mut self, text: &str, buffer: &mut [I]) -> Result<Encoded, EncodeError> {
        self.core.abandon();
        let (mut read, mut written) = (0, 0);
        loop {
            match self.finish(from(text.as_bytes(), read), buffer) {
                Ok(encoded) => return Ok(Encoded { len: written + encoded.len, ..encoded }),
                Err(error) => {
                    (read, written) = (read + error.read, written + error.written);
                    if error.cause != EncodeCause::OutputFull || buffer.is_empty() {
                        return Err(EncodeError { read, written, ..error });
                    }
                }
            }
        }
    }
}

impl<'t, 'a, F: Family<'a>, S: AsMut<[u32]>> Encoder<'t, 'a, F, S> {
    /// Remembers the ids of words in `memory`, which makes long texts several times faster and
    /// never changes an id. Any size will do, but it is fastest from 2 MB up. It is cleared here, so
    /// keep the encoder to keep what it has learned. A call passes it over if it has room for fewer
    /// than 64 ids, or feeds fewer than 48 bytes of an unfinished text.
    ///
    /// With a cache, ids after those that a call reports may be overwritten. Only 64-bit and
    /// WebAssembly targets have this, and [`Words`](crate::family::Words) makes no use of it.
    ///
    /// ```
    /// use flashtok::{Options, builtin::bpe::TOKENIZER};
    ///
    /// let mut cache = vec![0; 1 << 18];
    /// let mut encoder = TOKENIZER.encoder_in(Options::new(), vec![0; 1 << 14]).with_cache(&mut cache);
    /// assert_eq!(encoder.count("on and on and on")?, TOKENIZER.encoder().count("on and on and on")?);
    /// # Ok::<(), flashtok::EncodeError>(())
    /// ```
    #[cfg(host)]
    #[must_use]
    pub fn with_cache(mut self, memory: &'t mut [u64]) -> Self {
        self.core.lent = self.core.parts.model.cuts().and_then(|cuts| Lent::new(memory, &cuts));
        self
    }

    /// Counts the ids of a whole text without keeping them.
    pub fn count(&mut self, text: &str) -> Result<Encoded, EncodeError> {
        self.count_in(text, &mut [0u32; if cfg!(target_pointer_width = "64") { 1024 } else { 16 }])
    }

    /// The ids of a whole text, one by one. An error is the last item.
    ///
    /// ```
    /// let mut encoder = flashtok::builtin::words::TOKENIZER.encoder();
    /// assert_eq!(encoder.ids("Good morning!").collect::<Result<Vec<u32>, _>>()?.len(), 3);
    /// # Ok::<(), flashtok::EncodeError>(())
    /// ```
    pub fn ids<'e>(&'e mut self, text: &'e str) -> Ids<'e, 't, 'a, F> {
        self.core.abandon();
        Ids::new(&mut self.core, self.scratch.as_mut(), text)
    }
}

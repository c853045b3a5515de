//! The kinds of tokenizer. Naming one lets the linker leave out the others.

mod embedded;

pub use embedded::{Embedded, Module};

use crate::encode::engine::{FrontState, Input};
use crate::encode::output::{Item, Output, Stop};
use crate::encode::window::{Segments, Stages};
use crate::encode::work::Work;
use crate::encode::{pieces, words};
use crate::format::cursor::Cursor;
use crate::format::flags::stage;
use crate::format::kind;
use crate::front::{Front, Full, Verbatim};
#[cfg(host)]
use crate::host::cuts::{Cuts, SureCuts, before_spaces};
#[cfg(host)]
use crate::host::{batch::Batch, vector::with_vectors};
use crate::info::Info;
use crate::model::bpe::BpeModel;
use crate::model::unigram::UnigramModel;
use crate::model::word::WordModel;
use crate::model::word_piece::WordPieceModel;
#[cfg(host)]
use crate::model::{Forgets, Model};
use crate::split::Classes;
use crate::split::joins::Joins;
use crate::split::pattern::Pattern;
use crate::store::PhfSet;
use crate::store::packed::Packed;
use crate::store::parents::Parents;
#[doc(hidden)]
pub use crate::tokenizer::Parts;
use crate::tokenizer::Tokenizer;

/// The value of `STAGES` with which a family reads every vocabulary of its kind.
pub const ALL_STAGES: u32 = stage::ALL;

/// A splitter and a model. Only this crate's types implement it.
///
/// Each takes the parameter `STAGES`, a bit for each optional part of its code, such as Unicode
/// composition. A generated module sets just the bits that its vocabulary needs, which
/// [`Info::stages`] gives.
pub trait Family<'a>: Sized {
    #[doc(hidden)]
    type Front: Front<'a>;

    #[doc(hidden)]
    const STAGES: u32;

    #[doc(hidden)]
    fn read(kind: u32, cursor: &mut Cursor<'a>) -> Option<Self>;

    /// The tables, if the type has only one set of them.
    #[doc(hidden)]
    #[inline(always)]
    fn only_parts<'t>() -> Option<&'t Parts<'a, Self>> {
        None
    }

    /// Encodes until the input runs out. Says whether the text is complete.
    #[doc(hidden)]
    fn encode_text<I: Item>(
        &self,
        info: &Info<'a>,
        front: &Self::Front,
        state: &mut FrontState<'a, Self>,
        work: &mut Work<'_>,
        input: &mut Input<'_, '_>,
        output: &mut Output<'_, I>,
    ) -> Result<bool, Stop>;

    /// Where text can be cut into chunks that encode alone, if it can.
    #[cfg(host)]
    #[doc(hidden)]
    fn cuts(&self) -> Option<Cuts>;
}

/// The type of the front with this name.
macro_rules! front {
    (Verbatim) => { Verbatim };
    (Full) => { Full<'a, STAGES> };
}

/// The engine that goes with a front.
macro_rules! encode_text {
    (Verbatim) => {
        #[inline(always)]
        fn encode_text<I: Item>(
            &self,
            info: &Info<'a>,
            _: &Verbatim,
            (): &mut (),
            work: &mut Work<'_>,
            input: &mut Input<'_, '_>,
            output: &mut Output<'_, I>,
        ) -> Result<bool, Stop> {
            words::encode(&self.splitter, &self.model, info, work, input, output)
        }
    };
    (Full) => {
        #[inline(always)]
        fn encode_text<I: Item>(
            &self,
            info: &Info<'a>,
            front: &Self::Front,
            state: &mut FrontState<'a, Self>,
            work: &mut Work<'_>,
            input: &mut Input<'_, '_>,
            output: &mut Output<'_, I>,
        ) -> Result<bool, Stop> {
            Stages { info, front, model: self }.encode(state, work, input, output)
        }
    };
}

macro_rules! segments {
    (Verbatim, $name:ident) => {};
    (Full, $name:ident) => {
        impl<const STAGES: u32> Segments for $name<'_, STAGES> {
            #[cfg_attr(host, inline(never))]
            #[cfg_attr(not(host), inline(always))]
            fn encode_segment<I: Item>(
                &self,
                info: &Info<'_>,
                work: &mut Work<'_>,
                stretch: pieces::Stretch,
                output: &mut Output<'_, I>,
            ) -> Result<(), Stop> {
                pieces::encode(&self.splitter, &self.model, info, work, stretch, output)
            }

            #[cfg(host)]
            #[inline(always)]
            fn merge_batch(&self, batch: &mut Batch<'_>, text: &[u8], stretch: pieces::Stretch) {
                if let Some(tables) = self.model.merge_tables() {
                    with_vectors(
                        #[inline(always)]
                        || batch.merge(&self.splitter, tables, text, stretch),
                    );
                }
            }

            #[cfg(host)]
            fn forgets(&self) -> Forgets {
                self.model.forgets()
            }
        }
    };
}

macro_rules! family {
    ($(#[$doc:meta])* $name:ident: $front:ident, $splitter:ty, $model:ty, |$kind:ident, $cursor:ident| $read:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<'a, const STAGES: u32 = ALL_STAGES> {
            pub(crate) splitter: $splitter,
            pub(crate) model: $model,
        }

        impl<'a, const STAGES: u32> Family<'a> for $name<'a, STAGES> {
            type Front = front!($front);
            const STAGES: u32 = STAGES;

            fn read($kind: u32, $cursor: &mut Cursor<'a>) -> Option<Self> {
                $read
            }

            encode_text!($front);

            #[cfg(host)]
            fn cuts(&self) -> Option<Cuts> {
                match self.model.forgets() {
                    Forgets::AtEachPiece => Some(self.splitter.cuts()),
                    Forgets::AtSpaces => Some(before_spaces(self.splitter.cuts())),
                    Forgets::Never => None,
                }
            }
        }

        segments!($front, $name);
    };
}

macro_rules! stored_families {
    ($($(#[$doc:meta])* $name:ident = $kind:pat, $front:ident, $splitter:ty, $model:ty, |$cursor:ident| $read:expr;)*) => {
        $(
            family! {
                $(#[$doc])*
                $name: $front, $splitter, $model, |kind, cursor| matches!(kind, $kind).then(|| Self::read(cursor))
            }

            impl<'a, const STAGES: u32> $name<'a, STAGES> {
                const fn read($cursor: &mut Cursor<'a>) -> Self {
                    Self { splitter: <$splitter>::read($cursor), model: $read }
                }

                /// For generated modules, which pass the encoding part of a file that they made.
                #[doc(hidden)]
                pub const fn embedded<M: Module<Family = Self>, const SCRATCH: usize>(
 bytes: &'a [u8]) -> Tokenizer<'a, Embedded<M>, SCRATCH> where Embedded<M>: Family<'a, Front = front!($front)> {
                    let cursor = &mut Cursor::new(bytes);
                    let (info, front) = (Info::read(cursor), $front::read(cursor));
                    Tokenizer { parts: Parts { info, front, model: Embedded(Self::read(cursor)) } }
                }
            }
        )*
    };
}

stored_families! {
    /// Words, taken from the text as it is.
    Words = kind::WORDS, Verbatim, Classes<'a>, WordModel<Packed<'a>>, |cursor| WordModel(Packed::read(cursor));
    /// Words or characters, with a normalizer such as lowercasing, or with added tokens.
    NormalizedWords = kind::WORDS | kind::NORMALIZED_WORDS, Full, Classes<'a>, WordModel<Packed<'a>>,
        |cursor| WordModel(Packed::read(cursor));
    /// Byte-level BPE, as in GPT-2, Llama 3 and Qwen.
    ByteBpe = kind::BYTE_BPE, Full, Pattern<'a, STAGES>, BpeModel<'a, Packed<'a>, false, STAGES>,
        |cursor| BpeModel::read(Packed::read(cursor), cursor);
    /// Byte-level BPE, optimized for size.
    SmallByteBpe = kind::SMALL_BYTE_BPE, Full, Pattern<'a, STAGES>, BpeModel<'a, Parents<'a>, false, STAGES>,
        |cursor| BpeModel::read(Parents::read(cursor), cursor);
    /// BPE over characters, as in SentencePiece and Llama 2.
    CharBpe = kind::CHAR_BPE, Full, Joins<'a>, BpeModel<'a, Packed<'a>, true, STAGES>,
        |cursor| BpeModel::read(Packed::read(cursor), cursor);
    /// BPE over characters, optimized for size.
    SmallCharBpe = kind::SMALL_CHAR_BPE, Full, Joins<'a>, BpeModel<'a, Parents<'a>, true, STAGES>,
        |cursor| BpeModel::read(Parents::read(cursor), cursor);
    /// WordPiece, as in BERT.
    WordPiece = kind::WORD_PIECE, Full, Classes<'a>, WordPieceModel<'a>, |cursor| WordPieceModel::read(cursor);
    /// Unigram, as in T5.
    Unigram = kind::UNIGRAM, Full, Joins<'a>, UnigramModel<'a, STAGES>, |cursor| UnigramModel::read(cursor);
}

family! {
    /// Words in a `phf::OrderedSet`. See [`Tokenizer::from_phf`].
    PhfWords: Verbatim, Classes<'a>, WordModel<PhfSet<'a>>, |_kind, _cursor| None
}

family! {
    /// Words or characters in a generated `phf::OrderedSet`, with a normalizer or added tokens.
    NormalizedPhfWords: Full, Classes<'a>, WordModel<PhfSet<'a>>, |_kind, _cursor| None
}

macro_rules! any_of {
    ($($name:ident),*) => {
        #[derive(Clone, Copy)]
        enum Choice<'a> {
            $($name($name<'a>),)*
        }

        impl<'a> Family<'a> for Any<'a> {
            type Front = Full<'a>;
            const STAGES: u32 = ALL_STAGES;

            fn read(kind: u32, cursor: &mut Cursor<'a>) -> Option<Self> {
                None$(.or_else(|| <$name<'a> as Family<'a>>::read(kind, cursor).map(Choice::$name)))*.map(Self)
            }

            encode_text!(Full);

            #[cfg(host)]
            fn cuts(&self) -> Option<Cuts> {
                match &self.0 {
                    $(Choice::$name(family) => family.cuts(),)*
                }
            }
        }

        impl Segments for Any<'_> {
            fn encode_segment<I: Item>(
                &self,
                info: &Info<'_>,
                work: &mut Work<'_>,
                stretch: pieces::Stretch,
                output: &mut Output<'_, I>,
            ) -> Result<(), Stop> {
                match &self.0 {
                    $(Choice::$name(family) => family.encode_segment(info, work, stretch, output),)*
                }
            }

            #[cfg(host)]
            fn merge_batch(&self, batch: &mut Batch<'_>, text: &[u8], stretch: pieces::Stretch) {
                match &self.0 {
                    $(Choice::$name(family) => family.merge_batch(batch, text, stretch),)*
                }
            }

            #[cfg(host)]
            fn forgets(&self) -> Forgets {
                match &self.0 {
                    $(Choice::$name(family) => family.forgets(),)*
                }
            }
        }
    };
}

/// Whichever family a file holds, chosen at run time. It links the code of all of them.
#[derive(Clone, Copy)]
pub struct Any<'a>(Choice<'a>);

any_of!(NormalizedWords, ByteBpe, SmallByteBpe, CharBpe, SmallCharBpe, WordPiece, Unigram);

//! The kinds of tokenizer. Naming one lets the linker leave out the others.

#[macro_use]
mod define;
mod any;
mod embedded;

pub use any::Any;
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
use crate::host::cuts::{Cuts, SureCuts};
#[cfg(host)]
use crate::host::merge::Merging;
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

//! The errors of loading, encoding and decoding.

use core::error::Error;
use core::fmt::{self, Display, Formatter};

/// Why a `.ftk` file could not be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum LoadError {
    /// The bytes do not start as a `.ftk` file does.
    NotFtk,
    /// The file has this format version, which this release does not read.
    Version(u32),
    /// There are fewer bytes than the header says.
    Truncated,
    /// The bytes have changed since the file was written.
    Checksum,
    /// The tables do not fit together.
    Malformed,
    /// The file holds another family than the one asked for.
    OtherFamily,
    /// The file was compiled without decoding tables.
    EncodeOnly,
}

impl Display for LoadError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFtk => f.write_str("not a .ftk file"),
            Self::Version(version) => write!(f, ".ftk format version {version} needs a newer flashtok"),
            Self::Truncated => f.write_str("the .ftk file is cut short"),
            Self::Checksum => f.write_str("the .ftk file is damaged: its checksum is wrong"),
            Self::Malformed => f.write_str("the .ftk file is damaged: its tables do not fit together"),
            Self::OtherFamily => f.write_str("the .ftk file holds another family of tokenizer"),
            Self::EncodeOnly => f.write_str("the .ftk file was compiled without decoding tables"),
        }
    }
}

impl Error for LoadError {}

/// Why encoding stopped, and how far it got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct EncodeError {
    /// What went wrong.
    pub cause: EncodeCause,
    /// How many bytes of this call's input the encoder has taken. To go on, give it the rest.
    pub read: usize,
    /// How many ids this call wrote.
    pub written: usize,
}

/// What stopped an encoder. Offsets count bytes from the start of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum EncodeCause {
    /// The output is full. The encoder can go on into another buffer, of one id or more.
    OutputFull,
    /// The text is not UTF-8.
    InvalidUtf8 {
        /// Where the first bad byte is.
        offset: usize,
    },
    /// The vocabulary lacks a word. The encoder can go on after it.
    Unknown {
        /// Where the word starts.
        start: usize,
        /// Where it ends.
        end: usize,
    },
    /// The ids depend on more text than the scratch space holds. The encoder can go on after
    /// [`Encoder::move_to`](crate::Encoder::move_to).
    NeedsScratch,
    /// Text further ahead than the scratch space holds changed a token that was already written.
    /// Discard this text's ids, and encode it again with more scratch space.
    NeedsRestart,
    /// The vocabulary has ids that the id type cannot hold.
    IdTooNarrow,
    /// The options ask for a BOS, EOS, separator or padding token that the vocabulary lacks.
    NoSuchToken,
    /// A subword vocabulary was asked to skip unknown words or to fail on them.
    UnknownPolicy,
    /// The fixed-length buffers differ in length, or cannot hold the template and the text that
    /// may not be cut.
    BadLength,
}

impl Display for EncodeCause {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutputFull => f.write_str("the output buffer is full"),
            Self::InvalidUtf8 { offset } => write!(f, "invalid UTF-8 at byte {offset}"),
            Self::Unknown { start, end } => write!(f, "unknown word at bytes {start}..{end}"),
            Self::NeedsScratch => f.write_str("exact ids for this text need more scratch space"),
            Self::NeedsRestart => f.write_str("exact ids for this text need more scratch space from its start"),
            Self::IdTooNarrow => f.write_str("the vocabulary's ids do not fit in 16 bits"),
            Self::NoSuchToken => f.write_str("the vocabulary lacks the BOS, EOS or padding token that was asked for"),
            Self::UnknownPolicy => f.write_str("only word and character vocabularies can skip or refuse unknown words"),
            Self::BadLength => f.write_str("the fixed-length buffers differ in length or are too short"),
        }
    }
}

impl Display for EncodeError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.cause {
            EncodeCause::OutputFull => write!(f, "{} after {} ids and {} bytes", self.cause, self.written, self.read),
            cause => cause.fmt(f),
        }
    }
}

impl Error for EncodeError {}

/// Why decoding stopped, and how far it got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct DecodeError {
    /// What went wrong.
    pub cause: DecodeCause,
    /// How many of this call's ids are done. To go on, give the decoder the rest.
    pub read: usize,
    /// How many bytes this call wrote. They are whole characters.
    pub written: usize,
}

/// What stopped a decoder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum DecodeCause {
    /// The output is full. The decoder can go on into another buffer, of four bytes or more.
    OutputFull,
    /// The vocabulary has no token with this id.
    UnknownId(u32),
    /// The `core::fmt::Write` failed.
    Writer,
}

impl Display for DecodeError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.cause {
            DecodeCause::OutputFull => write!(f, "the output buffer is full after {} bytes", self.written),
            DecodeCause::UnknownId(id) => write!(f, "id {id} is not in the vocabulary"),
            DecodeCause::Writer => f.write_str("the writer failed"),
        }
    }
}

impl Error for DecodeError {}

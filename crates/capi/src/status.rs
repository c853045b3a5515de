//! What a call returns, and how far it got.

use core::ffi::c_char;

use flashtok::{DecodeCause, DecodeError, EncodeCause, EncodeError, Encoded, LoadError};

pub(crate) type Result<T = ()> = core::result::Result<T, flashtok_status>;

/// What a call returns. Only `FLASHTOK_OK` is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum flashtok_status {
    FLASHTOK_OK = 0,
    /// The output is full. Go on with the rest of the input, into another buffer.
    FLASHTOK_OUTPUT_FULL = 1,
    /// The text is not UTF-8.
    FLASHTOK_INVALID_UTF8 = 2,
    /// The vocabulary lacks a word. The encoder can go on after it.
    FLASHTOK_UNKNOWN_WORD = 3,
    /// The scratch space is below the least, or the ids depend on more text than it holds.
    FLASHTOK_NEEDS_SCRATCH = 4,
    /// As `FLASHTOK_NEEDS_SCRATCH`, and the ids already written for this text must be discarded.
    FLASHTOK_NEEDS_RESTART = 5,
    /// The vocabulary has ids that `uint16_t` cannot hold.
    FLASHTOK_ID_TOO_NARROW = 6,
    /// The vocabulary lacks the BOS, EOS, separator or padding token that was asked for.
    FLASHTOK_NO_SUCH_TOKEN = 7,
    /// A subword vocabulary was asked to skip unknown words or to fail on them.
    FLASHTOK_UNKNOWN_POLICY = 8,
    /// The fixed length cannot hold the template and the text that may not be cut.
    FLASHTOK_BAD_LENGTH = 9,
    /// The vocabulary has no token with the next id.
    FLASHTOK_UNKNOWN_ID = 10,
    /// The bytes do not start as a `.ftk` file does.
    FLASHTOK_NOT_FTK = 11,
    /// The file has a format version that this release does not read.
    FLASHTOK_VERSION = 12,
    /// There are fewer bytes than the file's header says.
    FLASHTOK_TRUNCATED = 13,
    /// The bytes have changed since the file was written.
    FLASHTOK_CHECKSUM = 14,
    /// The file's tables do not fit together.
    FLASHTOK_MALFORMED = 15,
    /// The file holds another family than the one given, or needs more than `FLASHTOK_STAGES`.
    FLASHTOK_OTHER_FAMILY = 16,
    /// The file was compiled without decoding tables.
    FLASHTOK_ENCODE_ONLY = 17,
    /// A pointer is null or misaligned, or a length is impossible.
    FLASHTOK_BAD_POINTER = 18,
    /// The options contradict each other, or belong to another function.
    FLASHTOK_BAD_OPTIONS = 19,
    /// The struct has not been set up, or setting it up failed.
    FLASHTOK_NOT_LOADED = 20,
    /// `flashtok_encode_fixed` needs a family whose name ends in `_with_fixed`.
    FLASHTOK_NEEDS_FIXED_FAMILY = 21,
    /// The Rust library gave an error that this interface has no code for.
    FLASHTOK_OTHER_ERROR = 22,
}

use flashtok_status::*;

/// A sentence that says what `status` means. It is never null.
#[unsafe(no_mangle)]
pub extern "C" fn flashtok_status_text(status: i32) -> *const c_char {
    let text = match status {
        0 => c"no error",
        1 => c"the output buffer is full",
        2 => c"the text is not UTF-8",
        3 => c"the vocabulary lacks a word",
        4 => c"more scratch space is needed",
        5 => c"more scratch space is needed from the start of the text",
        6 => c"the vocabulary's ids do not fit in 16 bits",
        7 => c"the vocabulary lacks the BOS, EOS or padding token that was asked for",
        8 => c"only word and character vocabularies can skip or refuse unknown words",
        9 => c"the fixed length is too short",
        10 => c"an id is not in the vocabulary",
        11 => c"not a .ftk file",
        12 => c"the .ftk format version needs a newer flashtok",
        13 => c"the .ftk file is cut short",
        14 => c"the .ftk file is damaged: its checksum is wrong",
        15 => c"the .ftk file is damaged: its tables do not fit together",
        16 => c"the .ftk file holds another family of tokenizer, or needs more than FLASHTOK_STAGES",
        17 => c"the .ftk file was compiled without decoding tables",
        18 => c"a pointer is null or misaligned, or a length is impossible",
        19 => c"the options contradict each other, or belong to another function",
        20 => c"the struct has not been set up",
        21 => c"fixed-length output needs a family whose name ends in _with_fixed",
        22 => c"an error that the C interface has no code for",
        _ => c"not a flashtok status",
    };
    text.as_ptr()
}

/// Runs `call`, in which `?` can be used.
#[inline(always)]
pub(crate) fn status_of(call: impl FnOnce() -> Result) -> flashtok_status {
    call().err().unwrap_or(FLASHTOK_OK)
}

impl From<LoadError> for flashtok_status {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::NotFtk => FLASHTOK_NOT_FTK,
            LoadError::Version(_) => FLASHTOK_VERSION,
            LoadError::Truncated => FLASHTOK_TRUNCATED,
            LoadError::Checksum => FLASHTOK_CHECKSUM,
            LoadError::Malformed => FLASHTOK_MALFORMED,
            LoadError::OtherFamily => FLASHTOK_OTHER_FAMILY,
            LoadError::EncodeOnly => FLASHTOK_ENCODE_ONLY,
            _ => FLASHTOK_OTHER_ERROR,
        }
    }
}

impl From<EncodeCause> for flashtok_status {
    fn from(cause: EncodeCause) -> Self {
        match cause {
            EncodeCause::OutputFull => FLASHTOK_OUTPUT_FULL,
            EncodeCause::InvalidUtf8 { .. } => FLASHTOK_INVALID_UTF8,
            EncodeCause::Unknown { .. } => FLASHTOK_UNKNOWN_WORD,
            EncodeCause::NeedsScratch => FLASHTOK_NEEDS_SCRATCH,
            EncodeCause::NeedsRestart => FLASHTOK_NEEDS_RESTART,
            EncodeCause::IdTooNarrow => FLASHTOK_ID_TOO_NARROW,
            EncodeCause::NoSuchToken => FLASHTOK_NO_SUCH_TOKEN,
            EncodeCause::UnknownPolicy => FLASHTOK_UNKNOWN_POLICY,
            EncodeCause::BadLength => FLASHTOK_BAD_LENGTH,
            _ => FLASHTOK_OTHER_ERROR,
        }
    }
}

/// How far a call got. Every call fills it in, whatever its status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct flashtok_progress {
    /// How many bytes, or ids when decoding, were taken. To go on, pass the rest.
    pub read: usize,
    /// How many ids, or bytes when decoding, were written.
    pub written: usize,
    /// After encoding with `FLASHTOK_OK`, how many bytes of the text so far have no id.
    pub left_out: usize,
    /// With `FLASHTOK_INVALID_UTF8` or `FLASHTOK_UNKNOWN_WORD`, the offset in the text of the bad bytes.
    pub error_start: usize,
    /// With `FLASHTOK_UNKNOWN_WORD`, the offset after the word.
    pub error_end: usize,
}

impl flashtok_progress {
    /// Adds a call that was given `len` bytes.
    #[inline(always)]
    pub(crate) fn add_encoded(&mut self, len: usize, result: core::result::Result<Encoded, EncodeError>) -> Result {
        let (read, written) = result.map_or_else(|error| (error.read, error.written), |encoded| (len, encoded.len));
        (self.read, self.written) = (self.read + read, self.written + written);
        match result.map_err(|error| error.cause) {
            Ok(encoded) => self.left_out = encoded.left_out,
            Err(EncodeCause::InvalidUtf8 { offset }) => self.error_start = offset,
            Err(EncodeCause::Unknown { start, end }) => (self.error_start, self.error_end) = (start, end),
            Err(_) => {}
        }
        result.map(drop).map_err(|error| error.cause.into())
    }

    /// Notes a call that was given `len` ids.
    pub(crate) fn set_decoded(&mut self, len: usize, result: core::result::Result<&str, DecodeError>) -> Result {
        (self.read, self.written) = result.map_or_else(|error| (error.read, error.written), |text| (len, text.len()));
        result.map(drop).map_err(|error| match error.cause {
            DecodeCause::OutputFull => FLASHTOK_OUTPUT_FULL,
            DecodeCause::UnknownId(_) => FLASHTOK_UNKNOWN_ID,
            _ => FLASHTOK_OTHER_ERROR,
        })
    }
}

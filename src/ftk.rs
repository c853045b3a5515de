//! Opens a `.ftk` file where it lies.

use crate::decode::Detokenizer;
use crate::error::LoadError;
use crate::family::Family;
use crate::format::cursor::{Cursor, from, word_at};
use crate::format::{CHECKED_FROM, HEADER_LEN, MAGIC, VERSION, kind};
use crate::front::Front;
use crate::info::Info;
use crate::tokenizer::{Parts, Tokenizer};

/// A compiled vocabulary in flash or in memory. Nothing is copied, and any alignment will do.
///
/// ```
/// use flashtok::{Ftk, Tokenizer, family::ByteBpe};
///
/// fn count_tokens(partition: &[u8], model_fingerprint: u64) -> Option<usize> {
///     let file = Ftk::load(partition).ok().filter(|file| file.fingerprint() == model_fingerprint)?;
///     let tokenizer: Tokenizer<ByteBpe> = file.tokenizer().ok()?;
///     Some(tokenizer.encoder().count("Hello").ok()?.len)
/// }
/// assert_eq!(count_tokens(b"not a vocabulary", 0), None);
/// ```
#[derive(Clone, Copy)]
pub struct Ftk<'a> {
    header: &'a [u8; HEADER_LEN],
    encoding: &'a [u8],
    decoding: &'a [u8],
}

impl<'a> Ftk<'a> {
    /// Checks the magic number, version, length and checksum. Bytes after the file's end are
    /// ignored, so `bytes` can be a whole flash partition.
    pub fn load(bytes: &'a [u8]) -> Result<Self, LoadError> {
        let file = Self::load_trusted(bytes)?;
        let checked = bytes.get(CHECKED_FROM..file.size()).unwrap_or_default();
        if xxhash_rust::xxh32::xxh32(checked, 0) == word_at(file.header, 12) {
            Ok(file)
        } else {
            Err(LoadError::Checksum)
        }
    }

    /// [`load`](Self::load) without the checksum, for a file that is part of the program. Damage
    /// then gives wrong ids or an error, but still no panic.
    pub fn load_trusted(bytes: &'a [u8]) -> Result<Self, LoadError> {
        if bytes.first_chunk() != Some(&MAGIC) {
            return Err(LoadError::NotFtk);
        }
        let header: &[u8; HEADER_LEN] = bytes.first_chunk().ok_or(LoadError::Truncated)?;
        if word_at(header, 4) != VERSION {
            return Err(LoadError::Version(word_at(header, 4)));
        }
        let body = from(bytes.get(..word_at(header, 8) as usize).ok_or(LoadError::Truncated)?, HEADER_LEN);
        let (encoding, decoding) = body.split_at_checked(word_at(header, 24) as usize).ok_or(LoadError::Malformed)?;
        Ok(Self { header, encoding, decoding })
    }

    /// The length of the file in bytes.
    pub const fn size(&self) -> usize {
        HEADER_LEN + self.encoding.len() + self.decoding.len()
    }

    /// A hash of the tokens and rules, to check that a vocabulary belongs to a model. It is the
    /// same for either optimization, with or without decoding tables.
    pub const fn fingerprint(&self) -> u64 {
        (word_at(self.header, 20) as u64) << 32 | word_at(self.header, 16) as u64
    }

    /// The tokenizer. `F` is the file's [family](crate::family), or [`Any`](crate::family::Any).
    #[inline]
    pub fn tokenizer<F: Family<'a>>(&self) -> Result<Tokenizer<'a, F>, LoadError> {
        let cursor = &mut Cursor::new(self.encoding);
        let (mut info, front) = (Info::read(cursor), F::Front::read(cursor));
        if F::Front::NORMALIZES && u32::from(info.kind) == kind::WORDS {
            info.layout = info.layout.around_word();
        }
        let model = F::read(info.kind.into(), cursor)
            .filter(|_| info.stages() & !F::STAGES == 0)
            .ok_or(LoadError::OtherFamily)?;
        cursor.is_complete().then_some(Tokenizer { parts: Parts { info, front, model } }).ok_or(LoadError::Malformed)
    }

    /// The detokenizer, unless the file was compiled for encoding only.
    pub fn detokenizer(&self) -> Result<Detokenizer<'a>, LoadError> {
        if self.decoding.is_empty() {
            return Err(LoadError::EncodeOnly);
        }
        let cursor = &mut Cursor::new(self.decoding);
        let detokenizer = Detokenizer::read(self.encoding, cursor);
        cursor.is_complete().then_some(detokenizer).ok_or(LoadError::Malformed)
    }
}

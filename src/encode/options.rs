//! The choices that a caller can make for an encoder.

use crate::format::NO_ID;
use crate::format::flags::info::{ADDS_CLOSING, ADDS_OPENING, RECOGNIZES_SPECIALS};
use crate::format::role;
use crate::info::Info;

/// What a word or character vocabulary does with a piece that it lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Unknown {
    /// Gives the unknown token. A vocabulary that has none gives an error.
    #[default]
    Replace,
    /// Gives [`EncodeCause::Unknown`](crate::EncodeCause::Unknown).
    Error,
    /// Leaves the piece out, and counts its bytes in [`Encoded::left_out`](crate::Encoded::left_out).
    Skip,
}

/// How text is encoded. What is not set follows the tool that the vocabulary was made for.
///
/// ```
/// use flashtok::{Options, builtin::bpe};
///
/// let options = Options::new().recognize_specials(true);
/// let mut ids = [0u16; 4];
/// let encoded = bpe::TOKENIZER.encoder_with(options).encode("<|endoftext|>", &mut ids)?;
/// assert_eq!(ids[..encoded.len], [bpe::END_OF_TEXT]);
/// # Ok::<(), flashtok::EncodeError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Options {
    on: u16,
    off: u16,
}

const SEPARATES: u16 = 1 << role::SEPARATOR;
const OPENS: u16 = ADDS_OPENING as u16;
const CLOSES: u16 = ADDS_CLOSING as u16;
const RECOGNIZES: u16 = RECOGNIZES_SPECIALS as u16;
const LOSSY: u16 = 1 << 4;
const STRICT: u16 = 1 << 5;
const SKIPS: u16 = 1 << 6;
const TRACKS: u16 = 1 << 7;
#[cfg(host)]
const CONTINUES: u16 = 1 << 8;

impl Options {
    /// The vocabulary's defaults.
    pub const fn new() -> Self {
        Self { on: 0, off: 0 }
    }

    const fn set(self, bits: u16, on: bool) -> Self {
        let (on, off) = if on { (self.on | bits, self.off & !bits) } else { (self.on & !bits, self.off | bits) };
        Self { on, off }
    }

    /// Whether each text starts with the template's opening tokens, such as `<s>` or `[CLS]`.
    #[must_use]
    pub const fn bos(self, add: bool) -> Self {
        self.set(OPENS, add)
    }

    /// Whether each text ends with the template's closing tokens, such as `</s>` or `[SEP]`.
    #[must_use]
    pub const fn eos(self, add: bool) -> Self {
        self.set(CLOSES, add)
    }

    /// Adds no tokens around the text.
    #[must_use]
    pub const fn no_template(self) -> Self {
        self.set(OPENS | CLOSES, false)
    }

    /// Whether a special token spelled out in the text gives its id. By default it is ordinary
    /// text, except with a word vocabulary. Switch this on only for text that you trust.
    #[must_use]
    pub const fn recognize_specials(self, recognize: bool) -> Self {
        self.set(RECOGNIZES, recognize)
    }

    /// Whether each text but the first that an encoder is given starts with the end-of-text token.
    #[must_use]
    pub const fn separate_documents(self, separate: bool) -> Self {
        self.set(SEPARATES, separate)
    }

    /// Whether invalid UTF-8 reads as U+FFFD. By default it is an error.
    #[must_use]
    pub const fn replace_invalid_utf8(self, replace: bool) -> Self {
        self.set(LOSSY, replace)
    }

    /// Whether each text is the rest of one that was cut at [`Tokenizer::next_cut`](crate::Tokenizer::next_cut),
    /// and so gets no prefix space and keeps its leading spaces.
    #[cfg(host)]
    #[must_use]
    pub const fn continues(self, continues: bool) -> Self {
        self.set(CONTINUES, continues)
    }

    /// What becomes of an unknown word. Subword vocabularies take only [`Unknown::Replace`].
    #[must_use]
    pub const fn unknown(self, unknown: Unknown) -> Self {
        self.set(STRICT, matches!(unknown, Unknown::Error)).set(SKIPS, matches!(unknown, Unknown::Skip))
    }

    #[inline(always)]
    pub(crate) const fn settle(self, info: &Info<'_>, spans: bool, normalizes: bool) -> Settings {
        let mut bits = (self.on | info.flags as u16 & (OPENS | CLOSES | RECOGNIZES)) & !self.off;
        if info.is_word_level() && info.unknown == NO_ID && bits & SKIPS == 0 {
            bits |= STRICT;
        }
        // Ranges are plain arithmetic while the window is the text itself.
        if normalizes && (spans || bits & STRICT != 0 && info.is_word_level()) {
            bits |= TRACKS;
        }
        Settings(bits)
    }
}

/// Options with the vocabulary's defaults filled in.
#[derive(Clone, Copy)]
pub struct Settings(u16);

impl Settings {
    /// A bit for each role of template items that is switched on.
    #[inline(always)]
    pub const fn roles(self) -> u8 {
        (self.0 & (SEPARATES | OPENS | CLOSES)) as u8
    }

    pub const fn without_roles(self) -> Self {
        Self(self.0 & !(SEPARATES | OPENS | CLOSES))
    }

    #[inline(always)]
    pub const fn recognizes_specials(self) -> bool {
        self.0 & RECOGNIZES != 0
    }

    #[inline(always)]
    pub const fn is_lossy(self) -> bool {
        self.0 & LOSSY != 0
    }

    #[cfg(host)]
    pub const fn continues(self) -> bool {
        self.0 & CONTINUES != 0
    }

    #[inline(always)]
    pub const fn tracks(self) -> bool {
        self.0 & TRACKS != 0
    }

    #[inline(always)]
    pub const fn unknown(self) -> Unknown {
        match self.0 & (STRICT | SKIPS) {
            0 => Unknown::Replace,
            SKIPS => Unknown::Skip,
            _ => Unknown::Error,
        }
    }
}

//! Options, as bits. Those of encoding, decoding and fitting differ, so that a mix-up is an error.

use flashtok::{Options, Unknown};

use crate::status::Result;
use crate::status::flashtok_status::FLASHTOK_BAD_OPTIONS;

/// Follows the tool that the vocabulary was made for.
pub const FLASHTOK_DEFAULTS: u32 = 0;
/// Encoding: starts each text with the template's opening tokens, such as `<s>` or `[CLS]`.
pub const FLASHTOK_BOS: u32 = 0x1;
/// Encoding: adds no opening tokens.
pub const FLASHTOK_NO_BOS: u32 = 0x2;
/// Encoding: ends each text with the template's closing tokens, such as `</s>` or `[SEP]`.
pub const FLASHTOK_EOS: u32 = 0x4;
/// Encoding: adds no closing tokens.
pub const FLASHTOK_NO_EOS: u32 = 0x8;
/// Encoding: adds no tokens around the text.
pub const FLASHTOK_NO_TEMPLATE: u32 = FLASHTOK_NO_BOS | FLASHTOK_NO_EOS;
/// Encoding: a special token spelled out in the text gives its id. Use it only for text that you trust.
pub const FLASHTOK_RECOGNIZE_SPECIALS: u32 = 0x10;
/// Encoding: a special token spelled out is ordinary text. That is the default, except with a word vocabulary.
pub const FLASHTOK_SPECIALS_AS_TEXT: u32 = 0x20;
/// Encoding: a word that a word vocabulary lacks is `FLASHTOK_UNKNOWN_WORD`.
pub const FLASHTOK_REFUSE_UNKNOWN: u32 = 0x40;
/// Encoding: a word that a word vocabulary lacks is left out.
pub const FLASHTOK_SKIP_UNKNOWN: u32 = 0x80;
/// Encoding: each text but an encoder's first starts with the end-of-text token.
pub const FLASHTOK_SEPARATE_DOCUMENTS: u32 = 0x100;
/// Encoding: invalid UTF-8 reads as U+FFFD.
pub const FLASHTOK_REPLACE_INVALID_UTF8: u32 = 0x400;
/// Decoding: leaves special tokens out of the text.
pub const FLASHTOK_SKIP_SPECIALS: u32 = 0x1_0000;
/// Decoding: writes special tokens.
pub const FLASHTOK_KEEP_SPECIALS: u32 = 0x2_0000;
/// Fixed length: cuts only the first text of a pair.
pub const FLASHTOK_TRUNCATE_FIRST: u32 = 0x10_0000;
/// Fixed length: cuts only the second text of a pair.
pub const FLASHTOK_TRUNCATE_SECOND: u32 = 0x20_0000;
/// Fixed length: cuts off the start of a long text.
pub const FLASHTOK_TRUNCATE_LEFT: u32 = 0x40_0000;
/// Fixed length: pads at the start.
pub const FLASHTOK_PAD_LEFT: u32 = 0x100_0000;
/// Fixed length: pads with `pad_id`.
pub const FLASHTOK_USE_PAD_ID: u32 = 0x400_0000;

#[derive(Clone, Copy)]
pub(crate) struct Bits(u32);

impl Bits {
    /// Each option has an even bit, and its opposite the next.
    #[inline(always)]
    pub(crate) fn new(bits: u32, allowed: u32) -> Result<Self> {
        let contradictions = bits & bits >> 1 & 0x5555_5555;
        (bits & !allowed | contradictions == 0).then_some(Self(bits)).ok_or(FLASHTOK_BAD_OPTIONS)
    }

    #[inline(always)]
    pub(crate) fn has(self, bit: u32) -> bool {
        self.0 & bit != 0
    }

    /// `value` after `set`, if `bit` or its opposite was given.
    #[inline(always)]
    pub(crate) fn apply<T>(self, bit: u32, value: T, set: impl FnOnce(T, bool) -> T) -> T {
        if self.has(bit | bit << 1) { set(value, self.has(bit)) } else { value }
    }
}

pub(crate) fn for_encoding(bits: u32) -> Result<Options> {
    let bits = Bits::new(bits, FLASHTOK_REPLACE_INVALID_UTF8 | FLASHTOK_SEPARATE_DOCUMENTS | 0xFF)?;
    let unknown = |options: Options, refuse| options.unknown(if refuse { Unknown::Error } else { Unknown::Skip });
    let options = bits.apply(FLASHTOK_BOS, Options::new(), Options::bos);
    let options = bits.apply(FLASHTOK_EOS, options, Options::eos);
    let options = bits.apply(FLASHTOK_RECOGNIZE_SPECIALS, options, Options::recognize_specials);
    let options = bits.apply(FLASHTOK_REFUSE_UNKNOWN, options, unknown);
    let options = bits.apply(FLASHTOK_SEPARATE_DOCUMENTS, options, Options::separate_documents);
    Ok(bits.apply(FLASHTOK_REPLACE_INVALID_UTF8, options, Options::replace_invalid_utf8))
}

//! What is encoded, and with which options.

use flashtok::{EncodeCause, Options, Tokenizer, Unknown};

use super::Growing;
use crate::args::{self, Choices, InvalidUtf8, Records, Specials};
use crate::failure::{Failure, Result};
use crate::input::Input;

/// What a document is.
#[derive(Clone, Copy, PartialEq)]
pub enum Framing {
    Files,
    Lines,
    JsonLines,
}

/// The template is kept apart from the encoders, because a part of a document starts before it is
/// known whether the document ends with it.
pub struct Plan<'t, 'a> {
    pub framing: Framing,
    pub(super) tokenizer: &'t Tokenizer<'a>,
    pub(super) inputs: &'t [Input],
    /// Without the template.
    pub(super) options: Options,
    pub(super) separator: Option<u32>,
    pub(super) opening: Vec<u32>,
    pub(super) closing: Vec<u32>,
}

impl Records {
    pub fn framing(&self) -> Framing {
        match (self.lines, self.jsonl) {
            (true, _) => Framing::Lines,
            (_, true) => Framing::JsonLines,
            _ => Framing::Files,
        }
    }
}

impl Choices {
    pub fn options(&self) -> Options {
        let mut options = if self.no_template { Options::new().no_template() } else { Options::new() };
        options = self.bos.into_iter().fold(options, Options::bos);
        options = self.eos.into_iter().fold(options, Options::eos);
        let recognizes = self.specials.map(|specials| specials == Specials::Recognize);
        options = recognizes.into_iter().fold(options, Options::recognize_specials);
        options.replace_invalid_utf8(self.invalid_utf8 == InvalidUtf8::Replace).unknown(match self.unknown {
            args::Unknown::Replace => Unknown::Replace,
            args::Unknown::Error => Unknown::Error,
            args::Unknown::Skip => Unknown::Skip,
        })
    }
}

/// The ids of an empty text that follows another.
fn around_nothing(tokenizer: &Tokenizer<'_>, options: Options) -> std::result::Result<Vec<u32>, EncodeCause> {
    let (mut encoder, mut ids) = (Growing::new(tokenizer, options), Vec::new());
    for _ in 0..2 {
        ids.clear();
        encoder.encode(b"", true, &mut ids).map_err(|stop| stop.cause())?;
    }
    Ok(ids)
}

impl<'t, 'a> Plan<'t, 'a> {
    /// Refuses `options` that the vocabulary cannot follow.
    pub fn new(tokenizer: &'t Tokenizer<'a>, options: Options, framing: Framing, inputs: &'t [Input]) -> Result<Self> {
        let template = |options, option: &str, token: &str| {
            around_nothing(tokenizer, options).map_err(|cause| match cause {
                EncodeCause::NoSuchToken => {
                    Failure::usage(format_args!("{option}: the vocabulary has no {token} token"))
                }
                EncodeCause::UnknownPolicy => Failure::usage(format_args!("--unknown: {cause}")),
                _ => Failure::Vocab(cause.to_string()),
            })
        };
        let opening = template(options.eos(false), "--bos", "BOS")?;
        let closing = template(options.bos(false), "--eos", "EOS")?;
        Ok(Self { framing, tokenizer, inputs, options: options.no_template(), separator: None, opening, closing })
    }

    /// Puts the end-of-text token between documents if that is `asked`, or is the vocabulary's custom.
    pub fn separating(self, asked: Option<bool>) -> Result<Self> {
        let is_custom = self.framing == Framing::Files && self.tokenizer.info().is_word_level();
        if !asked.unwrap_or(is_custom) {
            return Ok(self);
        }
        let separator = around_nothing(self.tokenizer, self.options.separate_documents(true));
        match separator.ok().and_then(|ids| ids.first().copied()) {
            None if asked.is_some() => Err(Failure::usage("--separate: the vocabulary has no end-of-text token")),
            separator => Ok(Self { separator, ..self }),
        }
    }
}

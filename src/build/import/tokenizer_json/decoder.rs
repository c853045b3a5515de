//! Folds a file's decoders into a text and a shape for each token, and a style for the whole.

use std::prelude::v1::*;

use serde::Deserialize;

use super::Sought;
use super::pre_tokenizer::{ByteLevel, Metaspace};
use crate::build::definition::Token;
use crate::build::error::{Result, bail, ensure};
use crate::build::import::{tokens, vocab_txt};
use crate::format::MARKER;
use crate::format::flags::{shape, style};

#[derive(Deserialize)]
#[serde(tag = "type", deny_unknown_fields)]
pub enum Stage {
    Sequence {
        decoders: Vec<Stage>,
    },
    ByteLevel(#[expect(dead_code, reason = "its settings have no bearing on decoding")] ByteLevel),
    WordPiece {
        prefix: String,
        cleanup: bool,
    },
    Metaspace(Metaspace),
    Replace {
        pattern: Sought,
        content: String,
    },
    ByteFallback {},
    Fuse {},
    Strip {
        content: char,
        start: usize,
        stop: usize,
    },
    #[serde(rename = "CTC")]
    Ctc {
        pad_token: String,
        word_delimiter_token: String,
        cleanup: bool,
    },
}

#[derive(Default)]
pub struct Decoder {
    pub style: u32,
    /// The stages that work on each token, in order.
    stages: Vec<Stage>,
    is_fused: bool,
    joins_with_spaces: bool,
    is_byte_level: bool,
}

impl Decoder {
    fn add(&mut self, stage: Stage) -> Result<()> {
        // After these, later stages would see several tokens as one, or miss the first.
        let is_first = self.stages.is_empty() && !self.is_fused;
        let is_open = !self.is_fused && self.stages.iter().all(|stage| matches!(stage, Stage::Replace { .. }));
        match &stage {
            Stage::Sequence { .. } | Stage::Fuse {} => {}
            Stage::ByteLevel(_) => bail!("the decoder `ByteLevel` is supported only with byte-level BPE"),
            Stage::WordPiece { .. } => ensure!(is_first, "the decoder `WordPiece` is supported only as the first"),
            Stage::Ctc { .. } => {
                ensure!(is_first, "the decoder `CTC` is supported only as the first");
                self.style |= style::COLLAPSE_REPEATS;
            }
            Stage::Metaspace(metaspace) => {
                ensure!(is_open, "the decoder `Metaspace` is supported only after `Replace`");
                self.style |= if metaspace.prefix()? != 0 { style::STRIP_FIRST_TOKEN } else { 0 };
            }
            Stage::Replace { pattern, .. } => {
                ensure!(
                    is_open && pattern.text().is_some_and(|text| !text.is_empty()),
                    "the decoder `Replace` is not supported here for {}",
                    pattern.quoted()
                );
            }
            Stage::ByteFallback {} => {
                ensure!(is_open, "the decoder `ByteFallback` is supported only after `Replace`");
                self.style |= style::REPLACES_EACH_BYTE;
            }
            &Stage::Strip { content, start, stop } => {
                let is_supported =
                    self.is_fused && content == ' ' && start <= 1 && stop == 0 && self.style & style::STRIP_SPACE == 0;
                ensure!(is_supported, "the decoder `Strip` is supported only for one leading space, after `Fuse`");
                self.style |= if start == 1 { style::STRIP_SPACE } else { 0 };
            }
        }
        match stage {
            Stage::Sequence { decoders } => decoders.into_iter().try_for_each(|stage| self.add(stage))?,
            Stage::Fuse {} => self.is_fused = true,
            stage => self.stages.push(stage),
        }
        Ok(())
    }

    pub fn prefix(&self) -> &str {
        if let Some(Stage::WordPiece { prefix, .. }) = self.stages.first() { prefix } else { "" }
    }

    /// The token that decodes as `name` does. It has no key.
    pub fn token(&self, name: &str) -> Token {
        if self.is_byte_level {
            return Token { key: None, text: tokens::byte_level(name).unwrap_or_else(|| name.into()), shape: 0 };
        }
        let (mut text, mut shape) = (name.to_owned(), if self.joins_with_spaces { shape::SPACED } else { 0 });
        for stage in &self.stages {
            match stage {
                Stage::WordPiece { prefix, cleanup } => {
                    return Token { key: None, ..vocab_txt::token(name, prefix, *cleanup) };
                }
                Stage::Replace { pattern, content } => text = text.replace(pattern.text().unwrap_or_default(), content),
                Stage::Metaspace(_) => {
                    shape |= if text.contains(' ') { shape::LITERAL } else { 0 };
                    text = text.replace(MARKER, " ");
                }
                Stage::ByteFallback {} => {
                    if let Some(byte) = tokens::fallback_byte(&text) {
                        return Token { key: None, text: vec![byte], shape: shape::BYTE };
                    }
                }
                Stage::Ctc { pad_token, word_delimiter_token, cleanup } => {
                    text = text.replace(pad_token, "");
                    if *cleanup {
                        text = vocab_txt::clean_up(&text).replace(word_delimiter_token, " ");
                    }
                }
                _ => {}
            }
        }
        Token { key: None, text: text.into(), shape }
    }
}

/// tokenizers decodes byte-level BPE to its bytes, whatever decoder the file names.
pub fn read(stage: Option<Stage>, is_byte_level: bool) -> Result<Decoder> {
    let mut decoder = Decoder { joins_with_spaces: stage.is_none(), is_byte_level, ..Decoder::default() };
    stage.into_iter().filter(|_| !is_byte_level).try_for_each(|stage| decoder.add(stage))?;
    Ok(decoder)
}

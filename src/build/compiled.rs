//! A compiled vocabulary on the host.

use std::path::Path;
use std::prelude::v1::*;

use super::compile::{self, Summary, Tables};
use super::error::{Error, Result};
use super::files::replace_file;
use super::{check_identifier, describe, emit};
use crate::format::cursor::word_at;
use crate::format::{HEADER_LEN, role};
use crate::{Ftk, Tokenizer};

/// The bytes of a `.ftk` file.
#[derive(Clone)]
pub struct Compiled {
    pub(super) tables: Tables,
    bytes: Vec<u8>,
}

impl Compiled {
    pub(super) fn new(tables: Tables) -> Self {
        Self { bytes: tables.file(), tables }
    }

    pub(super) fn read(mut bytes: Vec<u8>) -> Result<Self> {
        let file = Ftk::load(&bytes).map_err(Error::new)?;
        let tokenizer: Tokenizer = file.tokenizer().map_err(Error::new)?;
        let info = tokenizer.info();
        let separator = info.single.items().find(|item| item.role == role::SEPARATOR).map(|item| item.id);
        let summary = Summary {
            kind: info.kind.into(),
            stages: info.stages.into(),
            size: info.size(),
            fingerprint: file.fingerprint(),
            scratch_words: compile::scratch_words(
                info.kind.into(),
                [info.layout.carry, info.layout.window, info.layout.cells],
            ),
            named_ids: compile::named_ids([separator, info.eos_id(), info.bos_id(), info.pad_id(), info.unknown_id()]),
            specials: file
                .detokenizer()
                .map_or(Vec::new(), |detokenizer| describe::specials(&detokenizer, info.size())),
        };
        bytes.truncate(file.size());
        let (encoding, decoding) = bytes[HEADER_LEN..].split_at(word_at(&bytes, 24) as usize);
        Ok(Self { tables: Tables { encoding: encoding.into(), decoding: decoding.into(), summary }, bytes })
    }

    /// The whole file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The file, opened.
    pub fn ftk(&self) -> Ftk<'_> {
        Ftk::load_trusted(&self.bytes).expect("the file was compiled or checked here")
    }

    /// The file's tokenizer.
    pub fn tokenizer(&self) -> Tokenizer<'_> {
        self.ftk().tokenizer().expect("the file was compiled or checked here")
    }

    /// Writes the file. If that fails, an older file at `path` stays as it was.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        replace_file(path, |file| Ok(file.write_all(&self.bytes)?))
    }

    /// A C header that defines the file as the `const` array `name`, with macros for its family
    /// and special ids.
    pub fn to_c(&self, name: &str) -> Result<String> {
        check_identifier(name)?;
        Ok(emit::c::header(&self.bytes, &self.tables.summary, name))
    }

    /// The name of the file's type in [`family`](crate::family).
    pub fn family(&self) -> &'static str {
        emit::rust::FAMILIES[self.tables.summary.kind as usize]
    }

    /// The text and id of each special token.
    pub fn specials(&self) -> &[(String, u32)] {
        &self.tables.summary.specials
    }

    /// Each stage of encoding, and what it does in this vocabulary.
    pub fn pipeline(&self) -> Vec<(&'static str, String)> {
        describe::describe(&self.tables).stages
    }

    /// The bytes that each table takes. They add up to the size of the file.
    pub fn table_sizes(&self) -> Vec<(&'static str, usize)> {
        describe::describe(&self.tables).sizes
    }
}

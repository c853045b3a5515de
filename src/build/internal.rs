//! What the command line shares with the library. It is not part of the API, and any release may change it.

use std::path::PathBuf;
use std::prelude::v1::*;

use super::error::Result;
pub use super::files::{replace_file, text_reader};
pub use super::import::folder::{has_ending, tokenizer_files};
use super::train::builtin;
use super::{Source, Vocab};

/// The files that `vocab` was made from.
pub fn inputs(vocab: &Vocab) -> &[PathBuf] {
    &vocab.inputs
}

/// The source of a module in [`builtin`](crate::builtin), whose statics cannot be compiled for another layout.
pub fn builtin(name: &str) -> Option<Result<Vocab>> {
    let definition = match name {
        "words" => builtin::words(),
        "bpe" => builtin::bpe(),
        _ => return None,
    };
    Some(definition.map(|definition| Vocab::new(Source::Definition(definition.into()), Vec::new())))
}

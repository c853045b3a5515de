//! Finds the vocabulary that a VOCAB argument names.

use std::fmt::Display;

use flashtok::build::{Compiled, Import, Optimize, Vocab, internal};

use crate::args::{self, Tables, VocabArgs};
use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::progress::Progress;

#[cfg(not(feature = "hub"))]
fn download(model: &str) -> Result<std::path::PathBuf> {
    Err(Failure::Vocab(format!("hf:{model}: this program was built without the feature `hub`; download the files")))
}

#[cfg(feature = "hub")]
use crate::hub::download;

impl VocabArgs {
    fn after(&self, prefix: &str) -> Option<&str> {
        self.name.to_str()?.strip_prefix(prefix)
    }

    pub fn open(&self) -> Result<Vocab> {
        if let Some(name) = self.after("builtin:") {
            if self.lowercase.is_some() || self.pattern.is_some() || !self.special.is_empty() {
                return Err(Failure::usage(
                    "--lowercase, --pattern and --special do not apply to a built-in vocabulary",
                ));
            }
            let unknown =
                || Failure::usage(format_args!("there is no builtin:{name}; try builtin:words or builtin:bpe"));
            return Ok(internal::builtin(name).ok_or_else(unknown)??);
        }
        let mut import = self.lowercase.into_iter().fold(Import::new(), Import::lowercase);
        import = self.pattern.as_deref().into_iter().fold(import, Import::pattern);
        import = self.special.iter().fold(import, |import, (token, id)| import.special(token, *id));
        let path = self.after("hf:").map_or_else(|| Ok(self.name.clone()), download)?;
        let _progress = Progress::spinner("reading the vocabulary");
        Ok(import.open(path)?)
    }

    pub fn load(&self) -> Result<Compiled> {
        Tables::DEFAULT.compile(self.open()?)
    }

    pub fn failure(&self, cause: impl Display) -> Failure {
        Failure::Vocab(format!("{}: {cause}", self.name.display()))
    }
}

/// The files that `vocab` was read from.
pub fn inputs(vocab: &Vocab) -> Vec<Input> {
    internal::inputs(vocab).iter().cloned().map(Input::File).collect()
}

impl Tables {
    pub const DEFAULT: Self = Self { optimize: None, encode_only: false };

    pub fn compile(&self, mut vocab: Vocab) -> Result<Compiled> {
        match self.optimize {
            Some(args::Optimize::Speed) => vocab = vocab.optimize(Optimize::Speed),
            Some(args::Optimize::Size) => vocab = vocab.optimize(Optimize::Size),
            None => {}
        }
        let _progress = Progress::spinner("compiling the vocabulary");
        Ok(if self.encode_only { vocab.encode_only() } else { vocab }.compile()?)
    }
}

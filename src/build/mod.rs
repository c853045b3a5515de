//! Imports, trains and compiles vocabularies, in a build script or a host tool.
//!
//! ```no_run
//! // build.rs
//! fn main() -> Result<(), flashtok::build::Error> {
//!     flashtok::build::Vocab::open("tokenizer.json")?.embed("vocab")
//! }
//! ```
//!
//! The program then declares the module with [`include_vocab!`](crate::include_vocab).

mod compile;
mod compiled;
mod corpus;
mod definition;
mod describe;
mod emit {
    pub mod c;
    pub mod json;
    pub mod rust;
}
mod error;
mod files;
mod import;
#[doc(hidden)]
pub mod internal;
mod patterns;
mod train;
mod unicode;

use std::path::{Path, PathBuf};
use std::prelude::v1::*;

pub use compiled::Compiled;
pub use error::Error;
pub use import::Import;
pub use train::bpe::BpeTrainer;
pub use train::words::WordTrainer;

use self::definition::Definition;
use self::error::{Result, bail, ensure, quoted};
use self::files::replace_file;

/// What the tables are laid out for. Both give the same ids, and both decode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Optimize {
    /// The fewest instructions.
    #[default]
    Speed,
    /// The least flash. BPE then keeps each token as its two parents; other models have one layout.
    Size,
}

/// A vocabulary and its rules, from a file or a trainer, ready to be compiled.
#[derive(Clone)]
pub struct Vocab {
    source: Source,
    /// The files that it was made from, the main one first.
    inputs: Vec<PathBuf>,
    optimize: Option<Optimize>,
    decodes: bool,
}

#[derive(Clone)]
enum Source {
    Definition(Box<Definition>),
    Compiled(Compiled),
}

impl Vocab {
    fn new(source: Source, inputs: Vec<PathBuf>) -> Self {
        Self { source, inputs, optimize: None, decodes: true }
    }

    /// Reads a tokenizer file, a model's folder or a `.ftk` file. [`Import`] settles what a file leaves open.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Import::new().open(path)
    }

    /// Chooses between speed and size.
    #[must_use]
    pub fn optimize(self, optimize: Optimize) -> Self {
        Self { optimize: Some(optimize), ..self }
    }

    /// Leaves out the tables that only decoding needs. The linker does that by itself for an
    /// embedded vocabulary, so this is for `.ftk` files and C arrays.
    #[must_use]
    pub fn encode_only(self) -> Self {
        Self { decodes: false, ..self }
    }

    fn in_main_file(&self, error: Error) -> Error {
        self.inputs.first().into_iter().fold(error, |error, path| error.in_file(path))
    }

    fn definition(&self, purpose: &str) -> Result<&Definition> {
        match &self.source {
            Source::Definition(definition) => Ok(definition),
            Source::Compiled(_) => {
                Err(self.in_main_file(Error::new(format!("{purpose} needs the source file, not a .ftk"))))
            }
        }
    }

    /// Compiles the tables. The same input gives the same bytes on every host.
    pub fn compile(&self) -> Result<Compiled> {
        let mut tables = match &self.source {
            Source::Compiled(compiled) if self.optimize.is_none() => compiled.tables.clone(),
            _ => compile::compile(self.definition("`optimize`")?, self.optimize == Some(Optimize::Size))
                .map_err(|error| self.in_main_file(error))?,
        };
        if !self.decodes {
            tables.decoding.clear();
        }
        Ok(Compiled::new(tables))
    }

    /// In a build script, compiles the vocabulary into the module `name`, and has Cargo run the
    /// script again when its files change.
    pub fn embed(&self, name: &str) -> Result<()> {
        self.write_module(name, emit::rust::packed(self.compile()?.tables, name))
    }

    /// [`embed`](Self::embed) for a [`WordTrainer`]'s vocabulary, as a `phf::OrderedSet` in readable
    /// source. That is about four times slower than the packed table, and twice as large.
    pub fn embed_phf(&self, name: &str) -> Result<()> {
        let files = emit::rust::phf(self.definition("a `phf` set")?, name);
        self.write_module(name, files.map_err(|error| self.in_main_file(error))?)
    }

    /// A vocabulary from [`BpeTrainer`] as a `tokenizer.json`, to train a model with.
    pub fn to_tokenizer_json(&self) -> Result<String> {
        emit::json::trained_bpe(self.definition("a tokenizer.json")?)
    }

    fn write_module(&self, name: &str, files: emit::rust::Files) -> Result<()> {
        check_identifier(name)?;
        let Some(folder) = std::env::var_os("OUT_DIR") else { bail!("OUT_DIR is not set: embed from a build script") };
        for path in &self.inputs {
            let path = path.to_str().filter(|path| !path.contains(['\n', '\r']));
            let Some(path) = path else { bail!("Cargo cannot watch a path that has a line end or is not UTF-8") };
            println!("cargo::rerun-if-changed={path}");
        }
        // Without one such line, Cargo would run the script after every edit in the package.
        println!("cargo::rerun-if-env-changed=OUT_DIR");
        for (ending, bytes) in files {
            replace_file(Path::new(&folder).join(name).with_extension(ending), |file| {
                Ok::<_, Error>(file.write_all(&bytes)?)
            })?;
        }
        Ok(())
    }
}

fn check_identifier(name: &str) -> Result<()> {
    let is_valid = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|char| char.is_ascii_alphanumeric() || char == '_');
    ensure!(is_valid, "the name {} must be an ASCII letter, then letters, digits and underscores", quoted(name));
    Ok(())
}

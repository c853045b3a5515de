//! Reads the files that people have into a definition.

mod config;
pub mod folder;
mod gguf;
mod json;
mod llama2c;
mod merges_txt;
mod pieces;
mod regexes;
mod sentencepiece;
mod tiktoken;
mod tokenizer_json;
mod tokens;
mod vocab_txt;
mod wav2vec2;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::prelude::v1::*;

pub use tokens::token_list;

use self::folder::{has_ending, main_file};
use super::definition::Definition;
use super::error::{Error, Result, bail, ensure};
use super::{Compiled, Source, Vocab, files};
use crate::format::MAGIC;

/// Settles the choices that some files leave open. A choice that a file has no use for is an error.
///
/// ```no_run
/// flashtok::build::Import::new().lowercase(true).open("vocab.txt")?.embed("vocab")?;
/// # Ok::<(), flashtok::build::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Import {
    lowercase: Option<bool>,
    pattern: Option<String>,
    specials: Vec<(String, u32)>,
}

/// The files of one import, and the choices that no importer has taken yet.
struct Sources {
    choices: Import,
    folder: PathBuf,
    inputs: Vec<PathBuf>,
}

impl Import {
    /// No choices made.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether the model of a BERT `vocab.txt` is uncased.
    #[must_use]
    pub fn lowercase(self, lowercase: bool) -> Self {
        Self { lowercase: Some(lowercase), ..self }
    }

    /// The split pattern of a `.tiktoken` file or a `merges.txt`: `gpt2`, `cl100k`, `llama3`, `qwen2`,
    /// `qwen3.5`, `o200k`, `tekken` or `digits`, or the regular expression of one of them.
    #[must_use]
    pub fn pattern(self, pattern: &str) -> Self {
        Self { pattern: Some(pattern.into()), ..self }
    }

    /// A special token of a `.tiktoken` file, which lists none itself.
    #[must_use]
    pub fn special(mut self, token: &str, id: u32) -> Self {
        self.specials.push((token.into(), id));
        self
    }

    /// Reads a tokenizer file, a model's folder or a `.ftk` file.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Vocab> {
        let given = path.as_ref();
        let path = if given.is_dir() { main_file(given).map_err(|error| error.in_file(given))? } else { given.into() };
        let folder = path.parent().unwrap_or(Path::new("")).into();
        let mut sources = Sources { choices: self.clone(), folder, inputs: vec![path.clone()] };
        let source = sources.read(&path, given.is_dir()).and_then(|source| {
            let Import { lowercase, pattern, specials } = &sources.choices;
            for (name, is_left) in
                [("lowercase", lowercase.is_some()), ("pattern", pattern.is_some()), ("special", !specials.is_empty())]
            {
                ensure!(!is_left, "the option `{name}` does not apply to this file, which settles that itself");
            }
            Ok(source)
        });
        Ok(Vocab::new(source.map_err(|error| error.in_file(&path))?, sources.inputs))
    }
}

impl Sources {
    /// Parses the file `name` beside the main one, if it is there.
    fn beside<T>(&mut self, name: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
        let path = self.folder.join(name);
        if !path.exists() {
            return Ok(None);
        }
        let parsed =
            files::read(&path).and_then(|bytes| parse(&files::text(&bytes)?)).map_err(|error| error.in_file(&path));
        self.inputs.push(path);
        parsed.map(Some)
    }

    fn read(&mut self, path: &Path, from_folder: bool) -> Result<Source> {
        // A GGUF file holds the model too, so it is never read whole.
        let mut magic = Vec::new();
        if path.is_file() && File::open(path)?.take(4).read_to_end(&mut magic).is_ok() && magic == gguf::MAGIC {
            return Ok(Source::Definition(gguf::read(File::open(path)?)?.into()));
        }
        let bytes = files::read(path)?;
        if bytes.starts_with(&MAGIC) || has_ending(path, "ftk") {
            return Ok(Source::Compiled(Compiled::read(bytes)?));
        }
        let definition = match files::text(&bytes) {
            _ if has_ending(path, "gguf") => bail!("this is not a GGUF file: it does not start with `GGUF`"),
            _ if has_ending(path, "bin") => llama2c::read(&bytes)?,
            // Llama 3's tokenizer.model is a tiktoken file.
            Ok(text) if has_ending(path, "tiktoken") || tiktoken::starts(&text) => {
                tiktoken::read(&text, &mut self.choices)?
            }
            _ if has_ending(path, "model") || has_ending(path, "spm") => {
                let mut definition = sentencepiece::read(&bytes)?;
                if from_folder {
                    config::Config::read(self)?.extend_pieces(&mut definition)?;
                }
                definition
            }
            text => self.read_text(path, &text?)?,
        };
        Ok(Source::Definition(definition.into()))
    }

    fn read_text(&mut self, path: &Path, text: &str) -> Result<Definition> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if has_ending(path, "json") || text.trim_start().starts_with("{\"") {
            if tokenizer_json::has_model(text)? {
                return tokenizer_json::read(text, &config::Config::read(self)?);
            }
            let tokens = tokens::from_json_map(text)?;
            let prefix = name.strip_suffix("vocab.json").unwrap_or_default();
            match self.beside(&format!("{prefix}merges.txt"), merges_txt::parse)? {
                Some(merges) => merges_txt::read(tokens, &merges, self),
                None => wav2vec2::read(tokens, &config::Config::read(self)?),
            }
        } else if let Some(prefix) = name.strip_suffix("merges.txt").or(text.starts_with("#version").then_some("")) {
            let merges = merges_txt::parse(text)?;
            let tokens = self.beside(&format!("{prefix}vocab.json"), tokens::from_json_map)?;
            merges_txt::read(
                tokens.ok_or_else(|| Error::new(format!("merges need their {prefix}vocab.json beside them")))?,
                &merges,
                self,
            )
        } else if has_ending(path, "txt") {
            vocab_txt::read(tokens::from_lines(text)?, self)
        } else {
            bail!(
                "this is not a tokenizer file that flashtok reads: .json, .txt, .model, .tiktoken, .bin, .gguf or .ftk"
            )
        }
    }
}

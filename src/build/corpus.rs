//! Gives the trainers their text: from strings, files or readers.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::prelude::v1::*;

use super::definition::Definition;
use super::error::{Error, Result};
use super::train::counts::Counts;
use super::unicode::{Normalizer, Step};
use super::{BpeTrainer, Source, Vocab, WordTrainer, files, import};
use crate::split::Splitter;

/// Counts each text in turn, and notes its name.
fn count<R: Read>(
    texts: impl IntoIterator<Item = (impl AsRef<Path>, std::io::Result<R>)>,
    splitter: &impl Splitter,
    counts: &mut Counts,
    names: &mut Vec<PathBuf>,
) -> Result<()> {
    for (name, reader) in texts {
        names.push(name.as_ref().to_owned());
        let add = || {
            let mut reader = BufReader::new(reader?);
            files::refuse_lfs_pointer(reader.fill_buf()?)?;
            counts.add_text(splitter, files::text_reader(reader))
        };
        add().map_err(|error| error.in_file(name.as_ref()))?;
    }
    Ok(())
}

fn vocab(definition: Result<Definition>, inputs: Vec<PathBuf>) -> Result<Vocab> {
    match definition {
        Ok(definition) => Ok(Vocab::new(Source::Definition(definition.into()), inputs)),
        Err(error) => Err(inputs.iter().fold(error, |error: Error, path| error.in_file(path))),
    }
}

macro_rules! train_from {
    ($trainer:ty) => {
        impl $trainer {
            /// Trains on `text`.
            pub fn train_text(&self, text: &str) -> Result<Vocab> {
                vocab(
                    self.train(|splitter, counts| counts.add_text(splitter, text.as_bytes()))
                        .and_then(|made| self.finish(made)),
                    Vec::new(),
                )
            }

            /// Trains on text files. A BOM, CR LF line ends and UTF-16 make no difference.
            pub fn train_files(&self, paths: &[impl AsRef<Path>]) -> Result<Vocab> {
                self.train_readers(paths.iter().map(|path| (path, File::open(path))))
            }

            /// [`train_files`](Self::train_files) for files that the caller opens, each with its path.
            pub fn train_readers<R: Read>(
                &self,
                files: impl IntoIterator<Item = (impl AsRef<Path>, std::io::Result<R>)>,
            ) -> Result<Vocab> {
                let mut names = Vec::new();
                let definition = self.train(|splitter, counts| count(files, splitter, counts, &mut names));
                vocab(definition.and_then(|made| self.finish(made)), names)
            }
        }
    };
}

train_from!(BpeTrainer);
train_from!(WordTrainer);

impl BpeTrainer {
    fn finish(&self, definition: Definition) -> Result<Definition> {
        Ok(definition)
    }
}

impl WordTrainer {
    /// Takes the tokens of a file instead of training: one a line, or, if the name ends in `.json`,
    /// a map from token to id. They keep their ids, and none is added.
    pub fn from_tokens(&self, path: impl AsRef<Path>) -> Result<Vocab> {
        let path = path.as_ref();
        let definition = import::token_list(path).and_then(|tokens| self.finish(self.adopt(tokens)?));
        vocab(definition, vec![path.to_owned()])
    }

    fn finish(&self, mut definition: Definition) -> Result<Definition> {
        if self.lowercase {
            definition.chars = Normalizer::Steps(vec![Step::Lowercase]).rules();
        }
        Ok(definition)
    }
}

//! Finds the vocabulary that a VOCAB argument names.

use std::fmt::Display;
use std::path::Path;

use flashtok::build::{BpeTrainer, Compiled, Import, Optimize, Vocab, WordTrainer};
use flashtok::builtin;

use crate::args::{self, Tables, VocabArgs};
use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::progress::Progress;

/// What a model's tokenizer can be stored as, best first. Each set of files is complete.
pub const TOKENIZER_FILES: [&[&str]; 7] = [
    &["tokenizer.json"],
    &["tokenizer.model"],
    &["spiece.model"],
    &["sentencepiece.bpe.model"],
    &["merges.txt", "vocab.json"],
    &["vocab.txt"],
    &["vocab.json"],
];
pub const CONFIG_FILES: [&str; 3] = ["tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"];
const TOKENIZER_ENDINGS: [&str; 4] = [".model", ".tiktoken", ".gguf", "tokenizer.bin"];

/// The library's corpus. Its own built-in vocabularies are Rust statics, which cannot be written out again.
const BUILTIN_CORPUS: &str = include_str!("../corpus.txt");

fn train_builtin(name: &str) -> Result<Vocab> {
    let (vocab, fingerprint) = match name {
        "words" => (WordTrainer::words().train_text(BUILTIN_CORPUS)?, builtin::words::FINGERPRINT),
        "bpe" => (BpeTrainer::new(builtin::bpe::SIZE).train_text(BUILTIN_CORPUS)?, builtin::bpe::FINGERPRINT),
        _ => return Err(Failure::usage(format_args!("there is no builtin:{name}; try builtin:words or builtin:bpe"))),
    };
    if vocab.compile()?.ftk().fingerprint() != fingerprint {
        let cause = "this program was built from a checkout without symbolic links, so it lacks its corpus";
        return Err(Failure::Vocab(format!("builtin:{name}: {cause}")));
    }
    Ok(vocab)
}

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
            return train_builtin(name);
        }
        let mut import = self.lowercase.into_iter().fold(Import::new(), Import::lowercase);
        import = self.pattern.as_deref().into_iter().fold(import, Import::pattern);
        import = self.special.iter().fold(import, |import, (token, id)| import.special(token, *id));
        let path = self.after("hf:").map_or_else(|| Ok(self.name.clone()), download)?;
        let _progress = Progress::spinner("reading the vocabulary");
        Ok(import.open(path)?)
    }

    pub fn load(&self) -> Result<Compiled> {
        Tables { optimize: None, encode_only: false }.compile(self.open()?)
    }

    pub fn failure(&self, cause: impl Display) -> Failure {
        Failure::Vocab(format!("{}: {cause}", self.name.display()))
    }

    /// The file that is named, and the files of the same tokenizer that an import may read with it.
    pub fn inputs(&self) -> Vec<Input> {
        let is_folder = self.name.is_dir();
        let folder = if is_folder { self.name.clone() } else { Path::new(".").join(&self.name).with_file_name("") };
        let mut endings = [&TOKENIZER_FILES.concat()[..], &CONFIG_FILES].concat();
        endings.extend(TOKENIZER_ENDINGS.iter().filter(|_| is_folder));
        let beside = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let beside = beside.filter(|path| endings.iter().any(|ending| path.to_string_lossy().ends_with(ending)));
        std::iter::once(self.name.clone()).chain(beside).map(Input::File).collect()
    }
}

impl Tables {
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

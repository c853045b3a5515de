//! The vocabularies, and their files.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;

use crate::{Work, name_of, work_folder};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Name {
    Bert,
    T5,
    Llama2,
    Gpt2,
    Cl100k,
    O200k,
}

impl Name {
    /// What encoding documents with this vocabulary is called.
    pub fn work(self) -> Work {
        match self {
            Self::Bert => Work::Wordpiece,
            Self::T5 => Work::Unigram,
            Self::Llama2 => Work::Spbpe,
            Self::Gpt2 | Self::Cl100k | Self::O200k => Work::Bpe,
        }
    }

    fn file(self) -> &'static str {
        match self {
            Self::Bert => "bert-uncased/tokenizer.json",
            Self::T5 => "t5/tokenizer.json",
            Self::Llama2 => "llama2-prepend/tokenizer.json",
            Self::Gpt2 => "gpt2/tokenizer.json",
            Self::Cl100k => "tiktoken/cl100k_base.tiktoken",
            Self::O200k => "tiktoken/o200k_base.tiktoken",
        }
    }

    /// The split pattern, for a `.tiktoken` file, which does not hold its own.
    pub fn tiktoken_pattern(self) -> Option<&'static str> {
        match self {
            Self::Cl100k => Some(fastokens::tiktoken::CL100K_BASE_PATTERN),
            Self::O200k => Some(fastokens::tiktoken::O200K_BASE_PATTERN),
            _ => None,
        }
    }
}

pub struct Vocab {
    pub name: Name,
    pub source: PathBuf,
    /// Named by the fingerprint, so that the peers' files beside it never go stale.
    pub ftk: PathBuf,
    specials: Vec<(String, u32)>,
}

impl Vocab {
    pub fn compile(name: Name, data: &Path) -> Result<Self> {
        let source = data.join("vocab").join(name.file());
        let compiled = flashtok::build::Vocab::open(&source)?.compile()?;
        let ftk = work_folder()?.join(format!("{}-{:016x}.ftk", name_of(name), compiled.ftk().fingerprint()));
        compiled.write(&ftk)?;
        Ok(Self { name, source, ftk, specials: compiled.specials().into() })
    }

    /// `text` without the lines that spell a special token, which some peers cannot read as text.
    pub fn without_specials(&self, text: &str) -> String {
        let spelled: Vec<&str> = self.specials.iter().map(|(token, _)| &**token).filter(|t| text.contains(t)).collect();
        text.split_inclusive('\n').filter(|line| !spelled.iter().any(|token| line.contains(token))).collect()
    }
}

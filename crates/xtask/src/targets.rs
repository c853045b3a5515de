//! The vocabularies and the text that the project's figures are for.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cost::measure::Subject;
use crate::host::{Goal, Source};

pub const TEXT: &str = "text/the-verdict.txt";

#[derive(clap::Args)]
pub struct Data {
    /// The folder of published vocabularies and texts
    #[arg(long = "data", env = "FLASHTOK_DATA")]
    pub folder: PathBuf,
}

pub struct Target {
    pub name: &'static str,
    file: &'static str,
    optimize: Option<Goal>,
}

pub const WORD: Target = Target { name: "word", file: TEXT, optimize: None };
pub const GPT2: Target = Target { name: "GPT-2", file: "vocab/gpt2/tokenizer.json", optimize: None };
pub const LLAMA2: Target = Target { name: "Llama 2", file: "vocab/llama2/tokenizer.model", optimize: None };

pub const ALL: [Target; 7] = [
    WORD,
    GPT2,
    LLAMA2,
    Target { name: "tok512", file: "vocab/stories260K/tok512.model", optimize: None },
    Target { name: "BERT", file: "vocab/bert-uncased/tokenizer.json", optimize: None },
    Target { name: "T5", file: "vocab/t5/spiece.model", optimize: None },
    Target { name: "GPT-2, size", optimize: Some(Goal::Size), ..GPT2 },
];

impl Target {
    pub fn source(&self, data: &Path) -> Source {
        Source { train_words: self.file == TEXT, optimize: self.optimize, ..Source::file(data.join(self.file)) }
    }

    pub fn subject(&self, data: &Path) -> Result<Subject> {
        Subject::new(&self.source(data), &self.name.replace([',', ' '], ""))
    }
}

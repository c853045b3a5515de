//! A vocabulary on the host: compiled for firmware, and the source of the answers that firmware must give.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use clap::ValueEnum;
use flashtok::build::{Optimize, Vocab, WordTrainer};
use flashtok::{Ftk, Options, Tokenizer};

use crate::{cargo, paths};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Goal {
    Speed,
    Size,
}

/// A vocabulary and the tables that firmware embeds for it.
#[derive(Clone, clap::Args)]
pub struct Source {
    /// A .ftk file, or any tokenizer file or model folder
    pub vocab: PathBuf,
    /// Train a word vocabulary on the text in VOCAB
    #[arg(long)]
    pub train_words: bool,
    /// What the tables are compiled for [default: speed, or as a .ftk file was compiled]
    #[arg(long)]
    pub optimize: Option<Goal>,
    /// Keep a word vocabulary in a phf::OrderedSet
    #[arg(long, conflicts_with = "optimize")]
    pub phf: bool,
}

impl Source {
    pub fn file(vocab: PathBuf) -> Self {
        Self { vocab, train_words: false, optimize: None, phf: false }
    }

    pub fn words_of(corpus: PathBuf) -> Self {
        Self { train_words: true, ..Self::file(corpus) }
    }

    fn open(&self) -> Result<Vocab> {
        let path = &self.vocab;
        let vocab = if self.train_words { WordTrainer::words().train_files(&[path])? } else { Vocab::open(path)? };
        Ok(match self.optimize {
            Some(Goal::Speed) => vocab.optimize(Optimize::Speed),
            Some(Goal::Size) => vocab.optimize(Optimize::Size),
            None => vocab,
        })
    }

    pub fn compile(&self) -> Result<Compiled> {
        Ok(Compiled(self.open()?.compile()?.bytes().into()))
    }

    /// Compiles the vocabulary, and generates the module `vocab` in a folder that can serve as `OUT_DIR`.
    pub fn embed(&self, name: &str) -> Result<(Compiled, PathBuf)> {
        cargo::lock_firmware_target()?;
        let out_dir = paths::firmware_target().join("vocab").join(name);
        fs::create_dir_all(&out_dir)?;
        let flags = [
            (self.train_words, "--train-words"),
            (self.phf, "--phf"),
            (self.optimize == Some(Goal::Speed), "--optimize=speed"),
            (self.optimize == Some(Goal::Size), "--optimize=size"),
        ];
        let flags = flags.into_iter().filter_map(|(is_on, flag)| is_on.then_some(flag));
        let args = ["embed"].into_iter().chain(flags).chain(["--"]).map(Path::new).chain([&*self.vocab]);
        // A process of its own stands in for a build script, so that no firmware has to build the compiler again.
        let script = duct::cmd(env::current_exe()?, args).env("OUT_DIR", &out_dir).stdout_null().stderr_capture();
        let script = script.start()?;
        let compiled = self.compile();
        let embedded = script.wait();
        let compiled = compiled?;
        embedded.context("cannot embed the vocabulary")?;
        Ok((compiled, out_dir))
    }
}

/// What a build script does.
pub fn embed(source: &Source) -> Result<()> {
    let vocab = source.open()?;
    if source.phf {
        vocab.embed_phf("vocab")?
    } else {
        vocab.embed("vocab")?
    };
    Ok(())
}

/// The bytes of a `.ftk` file.
pub struct Compiled(pub Vec<u8>);

impl Compiled {
    pub fn file(&self) -> Result<Ftk<'_>> {
        Ok(Ftk::load_trusted(&self.0)?)
    }

    pub fn tokenizer(&self) -> Result<Tokenizer<'_>> {
        Ok(self.file()?.tokenizer()?)
    }

    /// The ids of each of `texts`, with scratch space enough for any of them.
    pub fn encode(&self, texts: &[&str], options: Options) -> Result<Vec<Vec<u32>>> {
        let tokenizer = self.tokenizer()?;
        let longest = texts.iter().map(|text| text.len()).max().unwrap_or_default();
        let mut encoder = tokenizer.encoder_in(options, vec![0; tokenizer.scratch_words(options) + 32 * longest]);
        Ok(texts.iter().map(|text| encoder.ids(text).collect()).collect::<Result<_, _>>()?)
    }

    /// The ids of `text` with the vocabulary's defaults.
    pub fn ids(&self, text: &str) -> Result<Vec<u32>> {
        Ok(self.encode(&[text], Options::new())?.concat())
    }

    pub fn decode(&self, ids: &[u32]) -> Result<String> {
        let mut text = String::new();
        self.file()?.detokenizer()?.decoder().decode_to_writer(ids, &mut text)?;
        Ok(text)
    }
}

pub fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

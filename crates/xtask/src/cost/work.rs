//! The kinds of work that can be measured, and the host's answers for them.

use anyhow::{Result, ensure};
use clap::ValueEnum;
use flashtok::Options;

use super::job::{Case, Delivery};
use crate::host::Compiled;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Work {
    /// One encode call for each line
    Encode,
    /// One decode call for the ids of each line, for each byte of the line
    Decode,
    /// Encoding, a byte at a time
    Stream1,
    /// Encoding, 64 bytes at a time
    Stream64,
    /// Ftk::load at an odd address, for each byte of the .ftk file
    Load,
}

/// The lines that are measured.
pub fn lines(text: &str) -> Vec<&str> {
    text.lines().filter(|line| !line.is_empty()).collect()
}

impl Work {
    /// The harness program that does it.
    pub fn program(self) -> &'static str {
        match self {
            Self::Encode => "encode",
            Self::Decode => "decode",
            Self::Stream1 | Self::Stream64 => "stream",
            Self::Load => "load",
        }
    }

    pub fn delivery(self) -> Delivery {
        Delivery { chunk_len: if self == Self::Stream1 { 1 } else { 64 }, at_odd_address: self == Self::Load }
    }

    pub fn cases(self, vocab: &Compiled, text: &str) -> Result<Vec<Case>> {
        if self == Self::Load {
            let expected = vocab.file()?.fingerprint().to_le_bytes().into();
            return Ok(vec![Case { input: vocab.0.clone(), expected, weight: vocab.0.len() }]);
        }
        let id_bytes = if vocab.tokenizer()?.info().size() <= 1 << 16 { 2 } else { 4 };
        self.cases_of_width(vocab, text, id_bytes)
    }

    pub fn cases_of_width(self, vocab: &Compiled, text: &str, id_bytes: usize) -> Result<Vec<Case>> {
        let lines = lines(text);
        ensure!(!lines.is_empty(), "the text is empty");
        let case = |(line, ids): (&&str, Vec<u32>)| {
            let packed = ids.iter().flat_map(|id| id.to_le_bytes().into_iter().take(id_bytes)).collect();
            let (input, expected) = match self {
                Self::Decode => (packed, vocab.decode(&ids)?.into_bytes()),
                _ => (line.as_bytes().into(), packed),
            };
            Ok(Case { input, expected, weight: line.len() })
        };
        lines.iter().zip(vocab.encode(&lines, Options::new().no_template())?).map(case).collect()
    }
}

//! The built-in vocabularies.

use super::bpe::BpeTrainer;
use super::words::WordTrainer;
use crate::build::definition::Definition;
use crate::build::error::Result;

const CORPUS: &[u8] = include_bytes!("../../../vocab/corpus.txt");
const BPE_SIZE: usize = 1000;

pub fn words() -> Result<Definition> {
    WordTrainer::words().train(|splitter, counts| counts.add_text(splitter, CORPUS))
}

pub fn bpe() -> Result<Definition> {
    BpeTrainer::new(BPE_SIZE).train(|splitter, counts| counts.add_text(splitter, CORPUS))
}

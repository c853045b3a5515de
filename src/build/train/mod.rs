//! Makes vocabularies from a corpus.

pub mod bpe;
pub mod counts;
pub mod words;

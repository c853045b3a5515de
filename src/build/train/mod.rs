//! Makes vocabularies from a corpus.

pub mod bpe;
pub mod builtin;
pub mod counts;
pub mod lowercase;
mod pairs;
pub mod words;

//! The library's tests, as one program so that it is linked once.
//!
//! Those that need real vocabularies and books are ignored. To run them too:
//! `FLASHTOK_DATA=folder cargo test -- --include-ignored`.

mod support;

mod bad_files;
mod book;
mod buffers;
mod crates;
mod damage;
mod decoding;
mod fixed;
mod format;
mod fuzz_findings;
mod generated;
#[cfg(target_pointer_width = "64")]
mod host;
mod io;
mod large;
mod oracles;
mod recorded;
mod refusals;
mod spans;
mod streaming;
mod training;
mod unicode;
mod word_engines;
mod words;

//! Puts a fuzzer's bytes into files, imports them, and uses whatever compiles.

use std::fs;
use std::path::Path;

use flashtok::build::{Error, Optimize, Vocab};
use flashtok::{Ftk, Options};

use crate::exercise::{SAMPLE, SMALL, exercise};
use crate::stream::{self, Sizes};

/// `data` has the files `names`, with a NUL between two of them. `open` is given the first.
pub fn import(data: &[u8], names: &[&str], open: impl FnOnce(&Path) -> Result<Vocab, Error>) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    for (name, bytes) in names.iter().zip(data.splitn(names.len(), |&byte| byte == 0)) {
        fs::write(folder.path().join(name), bytes).expect("a temporary file");
    }
    let optimize = if data.len().is_multiple_of(2) { Optimize::Speed } else { Optimize::Size };
    let Ok(compiled) = open(&folder.path().join(names[0])).and_then(|vocab| vocab.optimize(optimize).compile()) else {
        return;
    };
    exercise(Ftk::load(compiled.bytes()).expect("what compiles must load"));
    assert_eq!(compiled.table_sizes().iter().map(|(_, size)| size).sum::<usize>(), compiled.bytes().len());
    let (tokenizer, options) = (compiled.tokenizer(), Options::new().recognize_specials(true));
    let encode = |words, sizes| {
        stream::encode::<u32, _>(tokenizer.encoder_in(options, vec![0; words]), words, SAMPLE.as_bytes(), sizes)
    };
    let words = tokenizer.scratch_words(options);
    assert_eq!(encode(words, SMALL), encode(16 * words, Sizes::WHOLE));
}

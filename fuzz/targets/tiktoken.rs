#![no_main]

use flashtok::build::Import;
use flashtok_fuzz::import::import;

libfuzzer_sys::fuzz_target!(|data: &[u8]| import(data, &["vocab.tiktoken"], |path| Import::new()
    .pattern("cl100k")
    .open(path)));

#![no_main]

use flashtok::build::Vocab;
use flashtok_fuzz::import::import;

libfuzzer_sys::fuzz_target!(|data: &[u8]| import(data, &["vocab.txt", "tokenizer_config.json"], |path| Vocab::open(
    path
)));

#![no_main]

use flashtok::build::WordTrainer;
use flashtok_fuzz::import::import;

libfuzzer_sys::fuzz_target!(|data: &[u8]| import(data, &["words.txt"], |path| WordTrainer::words().from_tokens(path)));

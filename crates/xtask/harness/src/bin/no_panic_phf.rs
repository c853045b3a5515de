//! Links every way to encode and decode with a `phf` set.

#![no_std]
#![no_main]

use flashtok::family::{NormalizedPhfWords, PhfWords};
use flashtok::{Detokenizer, Tokenizer, builtin};
use harness::entry_points::{any, decoding, encoding};

#[board::entry]
fn main() -> ! {
    encoding(&builtin::words::TOKENIZER);
    encoding(&Tokenizer::<PhfWords, 16>::from_phf(any(), any()));
    encoding::<NormalizedPhfWords, 16>(any());
    decoding::<u16>(Detokenizer::from_phf(any(), any(), any()).decoder());
    board::exit(0)
}

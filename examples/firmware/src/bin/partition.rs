//! Opens a `.ftk` file of any family where it lies in flash, and streams a text of any length through it.
//!
//! The text is in the data partition, and ends at a zero byte.

#![no_std]
#![no_main]

use core::ffi::CStr;

use defmt::{info, unwrap};
use flashtok::{EncodeCause, Ftk, Tokenizer};

#[board::entry]
fn main() -> ! {
    let file = unwrap!(Ftk::load(&board::VOCAB_PARTITION));
    info!("fingerprint: {=u64}", file.fingerprint());
    let tokenizer: Tokenizer = unwrap!(file.tokenizer());
    let detokenizer = unwrap!(file.detokenizer());

    let mut rest = unwrap!(CStr::from_bytes_until_nul(&board::DATA_PARTITION).ok()).to_bytes();
    let (mut encoder, mut decoder) = (tokenizer.encoder(), detokenizer.decoder());
    let (mut ids, mut text) = ([0u32; 32], [0; 2048]);
    let len = loop {
        match encoder.finish(rest, &mut ids) {
            Ok(encoded) => break encoded.len,
            Err(full) if full.cause == EncodeCause::OutputFull => {
                log(&ids[..full.written], unwrap!(decoder.feed(&ids[..full.written], &mut text)));
                rest = &rest[full.read..];
            }
            Err(error) => defmt::panic!("{}", error),
        }
    };
    log(&ids[..len], unwrap!(decoder.finish(&ids[..len], &mut text)));
    board::exit(0)
}

fn log(ids: &[u32], text: &str) {
    info!("ids: {}", ids);
    info!("text: {=str}", text);
}

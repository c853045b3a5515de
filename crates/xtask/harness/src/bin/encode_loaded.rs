//! `encode`, with a byte-level BPE vocabulary loaded from a `.ftk` file that is part of the program.

#![no_std]
#![no_main]

use core::hint::black_box;

use flashtok::family::ByteBpe;
use flashtok::{Ftk, Options};

// Only for the vocabulary's constants.
flashtok::include_vocab!(mod vocab);

const FILE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/vocab.ftk"));
const STAGES: u32 = vocab::TOKENIZER.info().stages();

type Tokenizer = flashtok::Tokenizer<'static, ByteBpe<'static, STAGES>>;

#[inline(never)]
fn encode(tokenizer: &Tokenizer, line: &str, ids: &mut [vocab::Id]) -> Option<usize> {
    Some(tokenizer.encoder_in(Options::new().no_template(), [0; vocab::SCRATCH_WORDS]).encode(line, ids).ok()?.len)
}

#[board::entry]
fn main() -> ! {
    let loaded = Ftk::load_trusted(black_box(FILE)).and_then(|file| file.tokenizer());
    let Ok(tokenizer) = &loaded else { board::exit(1) };
    harness::measure(|line, ids| encode(tokenizer, line, ids))
}

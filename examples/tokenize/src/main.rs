//! Tokenizes a sentence with the built-in vocabularies, in buffers on the stack as firmware would.
//!
//! `cargo run -p tokenize -- "Turn on the kitchen light."`

use std::error::Error;
use std::process::ExitCode;

use flashtok::builtin::{bpe, words};
use flashtok::family::Family;
use flashtok::{Detokenizer, Tokenizer};

const MAX_IDS: usize = 4096;

fn show<'a, F: Family<'a>, const SCRATCH: usize>(
    name: &str,
    tokenizer: &Tokenizer<'a, F, SCRATCH>,
    detokenizer: &Detokenizer<'a>,
    text: &str,
) -> Result<(), Box<dyn Error>> {
    let mut ids = heapless::Vec::<u16, MAX_IDS>::new();
    tokenizer.encoder().encode_to_vec(text, &mut ids)?;
    let mut decoded = heapless::String::<{ 16 * MAX_IDS }>::new();
    detokenizer.decoder().decode_to_string(&ids, &mut decoded)?;
    println!("{name} ids:     {ids:?}\n{name} decoded: {decoded:?}");
    Ok(())
}

fn run() -> Result<(), Box<dyn Error>> {
    let arguments = std::env::args_os().skip(1).map(|argument| argument.into_string());
    let text = arguments.collect::<Result<Vec<_>, _>>().map_err(|_| "the sentence is not UTF-8")?.join(" ");
    if text.is_empty() {
        return Err("usage: cargo run -p tokenize -- \"a sentence\"".into());
    }
    show("word", &words::TOKENIZER, &words::DETOKENIZER, &text)?;
    show("BPE ", &bpe::TOKENIZER, &bpe::DETOKENIZER, &text)
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

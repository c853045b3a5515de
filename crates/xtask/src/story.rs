//! `cargo xtask story`: a language model tells the same story on a Cortex-M4F as on the host.

#[path = "../../../examples/firmware/src/bin/story/model.rs"]
mod model;
#[path = "../../../examples/firmware/src/bin/story/teller.rs"]
mod teller;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use self::teller::{MEMORY_FLOATS, PROMPT_BYTES};
use crate::compare;
use crate::cpu::Cpu;
use crate::example::{self, Example};
use crate::host::Source;

#[derive(clap::Args)]
pub struct Args {
    /// A checkpoint in llama2.c's format, such as stories260K.bin
    checkpoint: PathBuf,
    /// Its tokenizer, such as tok512.model or tok512.bin
    vocab: PathBuf,
    /// How the story starts
    #[arg(long, default_value = "Once upon a time")]
    prompt: String,
}

pub fn run(Args { checkpoint, vocab, prompt }: &Args) -> Result<()> {
    ensure!(
        prompt.len() <= PROMPT_BYTES && !prompt.contains('\n'),
        "a prompt is one line of up to {PROMPT_BYTES} bytes"
    );
    let vocab = Source::file(vocab.clone()).compile()?;
    let checkpoint = fs::read(checkpoint).with_context(|| format!("cannot read {}", checkpoint.display()))?;
    let floats: Vec<_> = checkpoint.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    let mut expected = String::new();
    teller::tell(&vocab.0, &floats, prompt, &mut vec![0.0; MEMORY_FLOATS], |text| expected += text)?;

    let emulator = Example::build("story", Cpu::M4f)?.emulator_with(&vocab.0, &checkpoint)?;
    let story = example::converse(emulator, format!("{prompt}\n").as_bytes())?;
    println!("{story}");
    compare::text(&story, &expected)?;
    eprintln!("\nThe {} and the host agree.", Cpu::M4f);
    Ok(())
}

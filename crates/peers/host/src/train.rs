//! Trains BPE with flashtok and with rustbpe, whose trainer can only be called from Python.

use std::path::PathBuf;

use anyhow::Result;
use cpu_time::ProcessTime;
use duct::cmd;
use flashtok::Options;
use flashtok::build::BpeTrainer;

use crate::measure::Timing;
use crate::work_folder;

pub const SIZE: usize = 8000;
const RUSTBPE: &str = "rustbpe==0.1.0";

/// The trainers break ties differently, so their vocabularies are compared by how many ids they
/// give the text. They may differ by this share.
const TOLERANCE: f64 = 0.02;

fn python() -> Result<PathBuf> {
    let folder = work_folder()?.join("python");
    let python = folder.join("bin/python");
    if !python.exists() {
        cmd!("python3", "-m", "venv", &folder).run()?;
    }
    cmd!(&python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", RUSTBPE).run()?;
    Ok(python)
}

pub fn race(text: &str, rounds: u32) -> Result<(Timing, Vec<Timing>)> {
    let python = python()?;
    let [mut ours, mut peer] = ["-", "rustbpe"].map(|name| Timing { name: name.into(), cold: f64::MAX, warm: None });
    for _ in 0..rounds {
        let start = ProcessTime::now();
        let vocab = BpeTrainer::new(SIZE).train_text(text)?;
        ours.cold = ours.cold.min(start.elapsed().as_secs_f64());
        let compiled = vocab.compile()?;
        let tokenizer = compiled.tokenizer();
        let our_ids = tokenizer.encoder_in(Options::new(), vec![0; 1 << 16]).count(text)?.len as f64;

        // flashtok stops early when no pair occurs twice, and the peer is asked for no more.
        let size = tokenizer.info().size().to_string();
        let output = cmd!(&python, "-c", include_str!("train.py"), size).stdin_bytes(text).read()?;
        let (seconds, peer_ids): (f64, f64) = serde_json::from_str(&output)?;
        if (our_ids / peer_ids - 1.0).abs() > TOLERANCE {
            eprintln!("train: rustbpe left out: its vocabulary gives {peer_ids} ids, and flashtok's {our_ids}");
            return Ok((ours, Vec::new()));
        }
        peer.cold = peer.cold.min(seconds);
    }
    Ok((ours, vec![peer]))
}

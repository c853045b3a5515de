//! Where things are in the checkout.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub const CORPUS: &str = "vocab/corpus.txt";

/// `relative` in the checkout.
pub fn root(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask is in crates/").join(relative)
}

/// The target folder that all firmware builds share.
pub fn firmware_target() -> PathBuf {
    root("target/firmware")
}

/// The name and the path of the stored `.ftk` file of each family.
pub fn stored_vocabs() -> Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    for entry in root("tests/fixtures").read_dir().context("cannot list tests/fixtures")? {
        let entry = entry?;
        files.push((entry.file_name().display().to_string(), entry.path()));
    }
    files.retain(|(name, _)| name.ends_with(".ftk"));
    files.sort();
    ensure!(!files.is_empty(), "tests/fixtures has no .ftk file");
    Ok(files)
}

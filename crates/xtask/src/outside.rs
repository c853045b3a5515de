//! A copy of the checkout in another folder, where a user's project would be.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::paths;

pub struct Outside(TempDir);

impl Outside {
    /// Copies each file that git does not ignore, committed or not, to the folder `flashtok`.
    pub fn copy_checkout() -> Result<Self> {
        let outside = Self(TempDir::new()?);
        let files = duct::cmd!("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
        let files = files.dir(paths::root("")).read().context("cannot list the checkout's files")?;
        for file in files.split_terminator('\0').filter(|file| paths::root(file).exists()) {
            let copy = outside.checkout(file);
            fs::create_dir_all(copy.parent().context("a file has no folder")?)?;
            fs::copy(paths::root(file), copy).with_context(|| format!("cannot copy {file}"))?;
        }
        Ok(outside)
    }

    /// `relative` in the copy.
    pub fn checkout(&self, relative: &str) -> PathBuf {
        self.beside("flashtok").join(relative)
    }

    /// `relative` beside the copy.
    pub fn beside(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }
}

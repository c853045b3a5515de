//! Where things are in the checkout.

use std::path::{Path, PathBuf};

/// `relative` in the checkout.
pub fn root(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask is in crates/").join(relative)
}

/// The target folder that all firmware builds share.
pub fn firmware_target() -> PathBuf {
    root("target/firmware")
}

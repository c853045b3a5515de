//! Compiles the built-in vocabularies, with the same modules that the `build` feature offers.

// Only part of each module is needed here.
#![allow(dead_code)]

#[path = "src/format/mod.rs"]
mod format;
#[path = "src/rolled.rs"]
mod rolled;
#[path = "src/split/mod.rs"]
mod split;
#[path = "src/utf8.rs"]
mod utf8;

#[path = "src/build"]
mod build {
    pub mod compile;
    pub mod definition;
    pub mod emit {
        pub mod rust;
    }
    pub mod error;
    pub mod patterns;
    pub mod train;
}

use std::path::PathBuf;

use build::emit::rust;
use build::error::Result;
use build::train::builtin;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=vocab/corpus.txt");
    // Hosts get a cache and vector code, which would only take up a microcontroller's flash.
    println!("cargo::rustc-check-cfg=cfg(host)");
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("POINTER_WIDTH") == "64" && target("OS") != "none" || target("ARCH") == "wasm32" {
        println!("cargo::rustc-cfg=host");
    }
    let (words, bpe) = (builtin::words()?, builtin::bpe()?);
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    for (name, files) in
        [("words", rust::phf(&words, "words")?), ("bpe", rust::packed(build::compile::compile(&bpe, false)?, "bpe"))]
    {
        for (ending, bytes) in files {
            std::fs::write(folder.join(name).with_extension(ending), bytes)?;
        }
    }
    Ok(())
}

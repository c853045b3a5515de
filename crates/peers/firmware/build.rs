//! Converts the file that PEER_VOCAB names to the form that the chosen peer starts from most cheaply.

use std::collections::BTreeSet;
use std::{env, error::Error, fs, path::Path};

use kitoken::Definition;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let source = env::var("PEER_VOCAB").map_err(|_| "PEER_VOCAB is not set: run `cargo xtask peers`")?;
    println!("cargo::rerun-if-env-changed=PEER_VOCAB");
    println!("cargo::rerun-if-changed={source}");
    let converted = if cfg!(feature = "phf") {
        ordered_set(&fs::read_to_string(source)?).into_bytes()
    } else if cfg!(feature = "wordchipper") {
        token_list(&Definition::from_file(source)?)?
    } else {
        Definition::from_file(source)?.to_vec()
    };
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("vocab"), converted)?)
}

/// The word vocabulary of `corpus`, as Rust source.
fn ordered_set(corpus: &str) -> String {
    let words: BTreeSet<_> = flashtok::WordSplitter::DEFAULT.split(corpus).collect();
    let mut set = phf_codegen::OrderedSet::new();
    for word in words.into_iter().chain(["<|endoftext|>", "<|unk|>"]) {
        set.entry(word);
    }
    set.build().to_string()
}

/// Each token's length and bytes, in order of id.
fn token_list(definition: &Definition) -> Result<Vec<u8>> {
    let mut tokens: Vec<_> = definition.model.vocab().iter().collect();
    tokens.sort_by_key(|token| token.id);
    let mut list = Vec::new();
    for token in tokens {
        list.push(token.bytes.len().try_into()?);
        list.extend(&token.bytes);
    }
    Ok(list)
}

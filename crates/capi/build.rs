//! Compiles the vocabulary that `FLASHTOK_VOCAB` names, if any, into the library.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-env-changed=FLASHTOK_VOCAB");
    println!("cargo::rustc-check-cfg=cfg(embedded)");
    std::env::var_os("FLASHTOK_VOCAB").filter(|path| !path.is_empty()).map_or(Ok(()), |path| embed(path.as_ref()))
}

#[cfg(feature = "embed")]
fn embed(path: &std::path::Path) -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rustc-cfg=embedded");
    Ok(flashtok::build::Vocab::open(path)?.embed("vocab")?)
}

#[cfg(not(feature = "embed"))]
fn embed(_: &std::path::Path) -> Result<(), Box<dyn std::error::Error>> {
    Err("FLASHTOK_VOCAB needs the feature `embed`".into())
}

//! Loading `.ftk` files, and what makes them the same everywhere.

use std::collections::HashSet;

use flashtok::family::{ByteBpe, Unigram, WordPiece};
use flashtok::{Ftk, LoadError};

use crate::support::*;

#[test]
fn a_file_loads_at_any_alignment_and_from_a_larger_partition() {
    let compiled = sample("t5.json");
    for offset in 0..8 {
        let partition = [&[0; 8][..offset], compiled.bytes(), &[0xFF; 100]].concat();
        let file = Ftk::load(&partition[offset..]).unwrap();
        assert_eq!(file.size(), compiled.bytes().len());
        let text = TEXTS.concat();
        assert_eq!(encode_with(&file.tokenizer::<Unigram>().unwrap(), PLAIN, &text), encode(compiled, PLAIN, &text));
    }
}

#[test]
fn each_fault_of_a_file_has_its_error() {
    let bytes = sample("gpt2.json").bytes();
    let with_byte_changed = |at: usize| {
        let mut bytes = bytes.to_vec();
        bytes[at] ^= 0x10;
        Ftk::load(&bytes).err()
    };
    assert_eq!(with_byte_changed(0), Some(LoadError::NotFtk));
    assert_eq!(with_byte_changed(4), Some(LoadError::Version(17)));
    assert_eq!(with_byte_changed(bytes.len() / 2), Some(LoadError::Checksum));
    assert!((0..bytes.len()).all(|at| with_byte_changed(at).is_some()));
    assert!((4..bytes.len()).all(|len| Ftk::load(&bytes[..len]).err() == Some(LoadError::Truncated)));
    let file = Ftk::load(bytes).unwrap();
    assert_eq!(file.tokenizer::<WordPiece>().err(), Some(LoadError::OtherFamily));
    assert!(file.tokenizer::<ByteBpe>().is_ok());
}

#[test]
fn compiling_again_gives_the_same_bytes() {
    for name in source_names() {
        let again = layouts(open_source(name));
        assert!(again.iter().zip(sample_layouts(name)).all(|(a, b)| a.bytes() == b.bytes()), "{name}");
    }
}

#[test]
fn a_fingerprint_follows_the_vocabulary_and_not_its_layout() {
    let names = ["gpt2.json", "qwen2.json", "nfkc.json", "char-prepend.json", "char-metaspace.json", "bpe.model"];
    let fingerprints = |name| sample_layouts(name).iter().map(|compiled| compiled.ftk().fingerprint());
    assert!(names.iter().all(|name| fingerprints(name).count() == 2));
    assert_eq!(names.into_iter().flat_map(fingerprints).collect::<HashSet<_>>().len(), names.len());
}

//! Tokens stay data in generated source.

use std::path::Path;
use std::process::Command;

use flashtok::build::{Vocab, WordTrainer};

use crate::support::*;

const HOSTILE: [&str; 9] =
    ["\"", "\\", "\0", "*/", "/*", "\u{202E}x\u{2066}", "\"];panic!();//", "{}#\"#", "\r\n#error\u{2028}"];

const PROGRAM: &str = r#"
#![deny(warnings)]
flashtok::include_vocab!(mod packed);
flashtok::include_vocab!(mod set);

fn main() {
    assert_eq!(packed::SPECIALS, set::SPECIALS);
    assert!(set::TOKENS.iter().eq(packed::SPECIALS.iter().map(|(text, _)| text)));
    assert!(packed::TOKENIZER.encoder().ids("*/ \\").map(Result::unwrap).eq([3, 1]));
    assert!(set::TOKENIZER.encoder().ids("*/ \\").map(Result::unwrap).eq([3, 1]));
    packed::SPECIALS.iter().for_each(|(text, _)| print!("{text}"));
}
"#;

/// Special tokens, since only those are spelled out beside a packed table.
fn hostile_vocab() -> Vocab {
    let ids: std::collections::BTreeMap<&str, u32> = HOSTILE.into_iter().zip(0..).collect();
    let folder = folder_with(&[("ids.json", serde_json::to_string(&ids).unwrap())]);
    HOSTILE
        .into_iter()
        .fold(WordTrainer::words(), WordTrainer::special)
        .from_tokens(folder.path().join("ids.json"))
        .unwrap()
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}{}", output.stdout.escape_ascii(), String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn newest_library(folder: &Path) -> std::path::PathBuf {
    let is_library = |name: &str| name.starts_with("libflashtok-") && name.ends_with(".rlib");
    let libraries = entries(folder).into_iter().filter(|path| is_library(&path.file_name().unwrap().to_string_lossy()));
    libraries.max_by_key(|path| path.metadata().unwrap().modified().unwrap()).expect("Cargo built the library")
}

#[test]
fn hostile_tokens_survive_the_rust_compiler() {
    // The test runs itself again as the build script, which needs an environment of its own.
    if std::env::var_os("FLASHTOK_AS_BUILD_SCRIPT").is_some() {
        hostile_vocab().embed("packed").unwrap();
        hostile_vocab().embed_phf("set").unwrap();
        return;
    }
    let (folder, suite) = (folder_with(&[("main.rs", PROGRAM)]), std::env::current_exe().unwrap());
    let mut script = Command::new(&suite);
    script.args(["--nocapture", "hostile_tokens_survive_the_rust_compiler"]).env("FLASHTOK_AS_BUILD_SCRIPT", "1");
    let instructions = output_of(script.env("OUT_DIR", folder.path()));
    assert!(instructions.lines().any(|line| line.contains("cargo::rerun-if-changed=") && line.ends_with("ids.json")));

    let (libraries, program) = (suite.parent().unwrap(), folder.path().join("main"));
    let mut compiler = Command::new("rustc");
    compiler.args(["--edition=2024", "-L"]).arg(libraries).arg(folder.path().join("main.rs")).arg("-o").arg(&program);
    output_of(
        compiler
            .arg(format!("--extern=flashtok={}", newest_library(libraries).display()))
            .env("OUT_DIR", folder.path()),
    );
    assert_eq!(output_of(&mut Command::new(program)), HOSTILE.concat());
}

#[test]
fn a_c_header_holds_no_token_text() {
    let header = hostile_vocab().compile().unwrap().to_c("vocab").unwrap();
    assert!(header.bytes().all(|byte| byte == b'\n' || (b' '..=b'~').contains(&byte) && !b"\"\\".contains(&byte)));
    assert_eq!((header.matches("*/").count(), header.matches("#error").count()), (1, 0));
}

#[test]
fn a_name_must_be_an_identifier() {
    assert_refused(hostile_vocab().embed("../vocab"), &["../vocab", "ASCII letter"]);
    assert_refused(hostile_vocab().compile().unwrap().to_c("a[]; int b"), &["ASCII letter"]);
}

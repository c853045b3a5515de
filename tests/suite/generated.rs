//! Generated source compiles, gives the right ids, and keeps tokens as data.

use std::path::Path;
use std::process::Command;

use flashtok::Options;
use flashtok::build::{Optimize, Vocab, WordTrainer};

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

const SHOW: &str = r#"
macro_rules! show {
    ($name:ident) => {
        flashtok::include_vocab!(mod $name);
        for (text, recognize) in TEXTS.iter().flat_map(|text| [(text, false), (text, true)]) {
            let (mut ids, mut bytes) = ([0u32; 256], [0; 1024]);
            let options = flashtok::Options::new().recognize_specials(recognize);
            let len = $name::TOKENIZER.encoder_with(options).encode(text, &mut ids).unwrap().len;
            let decoded = $name::DETOKENIZER.decoder().skip_specials(false).decode(&ids[..len], &mut bytes).unwrap();
            println!("{:?} {decoded:?}", &ids[..len]);
        }
    };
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

/// Runs the calling test again as a build script, which needs an environment of its own, then
/// compiles and runs `program`. Returns what each printed, or `None` within the script.
fn build_and_run(script: impl FnOnce(), program: &str) -> Option<(String, String)> {
    if std::env::var_os("FLASHTOK_AS_BUILD_SCRIPT").is_some() {
        script();
        return None;
    }
    let (folder, suite) = (folder_with(&[("main.rs", program)]), std::env::current_exe().unwrap());
    let mut script = Command::new(&suite);
    script.args(["--nocapture", "--exact", std::thread::current().name().expect("the test's name")]);
    let instructions = output_of(script.env("FLASHTOK_AS_BUILD_SCRIPT", "1").env("OUT_DIR", folder.path()));

    let (libraries, program) = (suite.parent().unwrap(), folder.path().join("main"));
    let mut compiler = Command::new("rustc");
    compiler.args(["--edition=2024", "-L"]).arg(libraries).arg(folder.path().join("main.rs")).arg("-o").arg(&program);
    compiler.arg(format!("--extern=flashtok={}", newest_library(libraries).display()));
    output_of(compiler.env("OUT_DIR", folder.path()));
    Some((instructions, output_of(&mut Command::new(program))))
}

#[test]
fn hostile_tokens_survive_the_rust_compiler() {
    let script = || {
        hostile_vocab().embed("packed").unwrap();
        hostile_vocab().embed_phf("set").unwrap();
    };
    let Some((instructions, printed)) = build_and_run(script, PROGRAM) else { return };
    assert!(instructions.lines().any(|line| line.contains("cargo::rerun-if-changed=") && line.ends_with("ids.json")));
    assert_eq!(printed, HOSTILE.concat());
}

/// A module names only the stages that its vocabulary needs, so it runs other code than a loaded file.
#[test]
fn every_embedded_vocabulary_equals_the_loaded_one() {
    let script = || {
        for (index, name) in source_names().enumerate() {
            let optimize = if index % 3 == 0 { Optimize::Size } else { Optimize::Speed };
            open_source(name).optimize(optimize).embed(&format!("vocab{index}")).unwrap();
        }
    };
    let calls: String = (0..source_names().count()).map(|index| format!("show!(vocab{index});")).collect();
    let program = format!("const TEXTS: &[&str] = &{:?};\n{SHOW}\nfn main() {{ {calls} }}", *TEXTS);
    let Some((_, printed)) = build_and_run(script, &program) else { return };
    let mut lines = printed.lines();
    for name in source_names() {
        for (text, recognize) in TEXTS.iter().flat_map(|text| [(text, false), (text, true)]) {
            let ids = encode(sample(name), Options::new().recognize_specials(recognize), text);
            assert_eq!(lines.next(), Some(&*format!("{ids:?} {:?}", decode(sample(name), &ids))), "{name} on {text:?}");
        }
    }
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

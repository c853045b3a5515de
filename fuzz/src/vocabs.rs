//! The sound vocabularies that `run` compiles from the test fixtures.

use std::fs;
use std::sync::LazyLock;

use flashtok::Ftk;

static FILES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/vocabs")).expect("fuzz/run makes this folder");
    let mut paths: Vec<_> = folder.map(|entry| entry.expect("a readable folder").path()).collect();
    paths.sort();
    paths.iter().map(|path| fs::read(path).expect("a readable file")).collect()
});

pub fn choose(index: u8) -> Ftk<'static> {
    Ftk::load_trusted(&FILES[usize::from(index) % FILES.len()]).expect("a .ftk file")
}

//! The vocabulary that is built into the library gives the host's fixed-length output and text.

use std::fs;

use anyhow::Result;
use flashtok::Fixed;

use super::{FIRMWARE_FLAGS, cmake, gcc_flags, link};
use crate::compare;
use crate::cpu::Cpu;
use crate::emulator::Emulator;
use crate::host::Compiled;
use crate::outside::Outside;

const SENTENCE: &str = "Dim the lights to 22 %, 小明";
/// As in embedded.c.
const LEN: usize = 48;

pub fn check(outside: &Outside, vocab: &Compiled) -> Result<()> {
    let file = outside.beside("vocab.ftk");
    fs::write(&file, &vocab.0)?;
    // Linking the example, which loads its vocabulary, needs the second setting.
    let settings = [format!("-DFLASHTOK_VOCAB={}", file.display()), "-DFLASHTOK_ALSO_LOAD=ON".into()];
    let folder = cmake(outside, "example", Some(Cpu::M3), &settings)?;
    let define = format!("-DSENTENCE={SENTENCE:?}");
    let own = ["--specs=rdimon.specs", "mps2/startup.c", &define];
    let flags = Vec::from_iter(gcc_flags(Cpu::M3)?.split(' ').chain(FIRMWARE_FLAGS).chain(own));
    let program = link(outside, "arm-none-eabi-gcc", "embedded.c", &flags, &folder, "embedded")?;
    let output = Emulator::new(Cpu::M3, &program).output()?;

    let (mut ids, mut mask) = ([0u32; LEN], [0; LEN]);
    vocab.tokenizer()?.encoder().encode_fixed(SENTENCE, None, Fixed::new(&mut ids, &mut mask))?;
    let list = String::from_iter(ids.iter().zip(mask).map(|(id, mask)| format!(" {id}/{mask}")));
    let expected =
        format!("fingerprint: {:016x}\nids and mask:{list}\ntext: {SENTENCE}\n", vocab.file()?.fingerprint());
    compare::text(&String::from_utf8(output)?, &expected)
}

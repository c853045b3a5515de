//! Writes a compiled vocabulary as a C header. It holds only numbers, and no token's text.

use std::fmt::Write;
use std::prelude::v1::*;

use super::rust::FAMILIES;
use crate::build::compile::Summary;

/// `ByteBpe` as `byte_bpe`.
fn snake_case(name: &str) -> String {
    let parts =
        name.chars().flat_map(|char| [char.is_ascii_uppercase().then_some('_'), Some(char.to_ascii_lowercase())]);
    parts.flatten().skip(1).collect()
}

pub fn header(file: &[u8], summary: &Summary, name: &str) -> String {
    let (upper, len) = (name.to_ascii_uppercase(), file.len());
    let family = snake_case(FAMILIES[summary.kind as usize]);
    let mut macros = vec![
        ("FAMILY".into(), format!("(&flashtok_family_{family})")),
        ("FAMILY_WITH_FIXED".into(), format!("(&flashtok_family_{family}_with_fixed)")),
        ("STAGES".into(), format!("{}u", summary.stages)),
        ("SIZE".into(), format!("{}u", summary.size)),
        ("FINGERPRINT".into(), format!("{:#018x}ull", summary.fingerprint)),
        ("SCRATCH_WORDS".into(), format!("{}u", summary.scratch_words)),
    ];
    macros.extend(summary.named_ids.iter().map(|(role, id)| (format!("{role}_ID"), format!("{id}u"))));
    let mut source = format!(
        "/* A vocabulary for flashtok. Include it in one source file. */\n\
         #ifndef FLASHTOK_VOCAB_{upper}_H\n#define FLASHTOK_VOCAB_{upper}_H\n\n#include <stdint.h>\n\n"
    );
    source.extend(macros.iter().map(|(suffix, value)| format!("#define {upper}_{suffix} {value}\n")));
    source += &format!("\nstatic const uint8_t {name}[{len}] = {{");
    for (at, byte) in file.iter().enumerate() {
        write!(source, "{}{byte},", if at % 32 == 0 { "\n" } else { "" }).expect("writing to a String");
    }
    source + "\n};\n\n#endif\n"
}

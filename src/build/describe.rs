//! Says what compiled tables hold, for people.

use std::prelude::v1::*;

use super::compile::Tables;
use crate::format::cursor::Cursor;
use crate::format::flags::{pattern, spaces};
use crate::format::{HEADER_LEN, MAX_TOKEN_BYTES, MAX_TOKENS, kind, role};
use crate::front::Full;
use crate::split::{Classes, joins::Joins, pattern::Pattern};
use crate::store::{packed::Packed, parents::Parents};
use crate::{Detokenizer, Info};

pub struct Description {
    pub stages: Vec<(&'static str, String)>,
    pub sizes: Vec<(&'static str, usize)>,
}

pub fn specials(detokenizer: &Detokenizer<'_>, size: u32) -> Vec<(String, u32)> {
    let mut buffer = vec![0; 4 * MAX_TOKEN_BYTES];
    let ids = (0..size.min(MAX_TOKENS as u32)).filter(|&id| detokenizer.is_special(id));
    let texts = ids.filter_map(|id| {
        Some((detokenizer.decoder().skip_specials(false).decode(&[id], &mut buffer).ok()?.to_owned(), id))
    });
    texts.filter(|(text, _)| !text.is_empty()).collect()
}

fn list(flags: u32, names: &[(u32, &str)]) -> String {
    let set: Vec<&str> = names.iter().filter(|(flag, _)| flags & flag != 0).map(|(_, name)| *name).collect();
    if set.is_empty() { "as they are".into() } else { set.join(", ") }
}

fn template(info: &Info<'_>) -> String {
    let items = info.single.items().filter_map(|item| match item.role {
        role::FIRST_TEXT => Some("text".into()),
        _ => item.is_on(info.flags as u8 & (1 << role::OPENING | 1 << role::CLOSING)).then(|| item.id.to_string()),
    });
    items.collect::<Vec<_>>().join(" ")
}

pub fn describe(tables: &Tables) -> Description {
    let cursor = &mut Cursor::new(&tables.encoding);
    let (mut sizes, mut left) = (Vec::new(), tables.encoding.len() + HEADER_LEN);
    let mut measure = |name, now: usize| sizes.push((name, std::mem::replace(&mut left, now) - now));
    let info = Info::read(cursor);
    measure("header and templates", cursor.len());
    let (added, mode, space_flags) = <Full>::read(cursor).outline();
    measure("added tokens and normalizer", cursor.len());
    let splitter = match info.kind.into() {
        kind::BYTE_BPE | kind::SMALL_BYTE_BPE => {
            let names = [
                (pattern::CONTRACTIONS, "contractions apart"),
                (pattern::SUFFIXES, "contractions with their word"),
                (pattern::CASED, "words by case"),
                (pattern::LINES, "line ends apart"),
                (pattern::DIGITS_FIRST, "digits apart"),
            ];
            format!("byte-level pattern: {}", list(<Pattern>::read(cursor).flags, &names))
        }
        kind::CHAR_BPE | kind::SMALL_CHAR_BPE | kind::UNIGRAM => {
            Joins::read(cursor);
            "wherever no token crosses".into()
        }
        _ => {
            Classes::read(cursor);
            "by character class".into()
        }
    };
    measure("splitter", cursor.len());
    if matches!(info.kind.into(), kind::SMALL_BYTE_BPE | kind::SMALL_CHAR_BPE) {
        Parents::read(cursor);
    } else {
        Packed::read(cursor);
    }
    measure("tokens", cursor.len());
    measure("ranks and scores", 0);
    sizes.push(("decoding", tables.decoding.len()));

    let normalizers = ["none", "by character", "Unicode composition", "character map", "character map, by grapheme"];
    let space_names = [
        (spaces::ALWAYS_PREFIX | spaces::PREFIX_FIRST, "one before the text"),
        (spaces::COLLAPSE, "collapsed"),
        (spaces::TRIM_START | spaces::TRIM_END, "trimmed"),
        (spaces::MARKER_IS_SPACE, "marked with U+2581"),
    ];
    let model = match info.kind.into() {
        kind::BYTE_BPE | kind::SMALL_BYTE_BPE => "BPE over bytes",
        kind::CHAR_BPE | kind::SMALL_CHAR_BPE => "BPE over characters",
        kind::WORD_PIECE => "WordPiece",
        kind::UNIGRAM => "Unigram",
        _ => "one id a piece",
    };
    let stages = vec![
        ("added tokens", added.to_string()),
        ("normalizer", normalizers.get(mode as usize).copied().unwrap_or_default().into()),
        ("spaces", list(space_flags, &space_names)),
        ("splitter", splitter),
        ("model", format!("{model}, {} ids", info.size())),
        ("template", template(&info)),
    ];
    Description { stages, sizes }
}

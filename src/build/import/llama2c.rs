//! llama2.c's `tokenizer.bin`: the longest length, then a score, a length and bytes for each token.

use std::prelude::v1::*;

use super::pieces::{self, Kind, Piece};
use super::tokens::fallback_byte;
use crate::build::definition::{AddedToken, Definition};
use crate::build::error::{Error, Result, ensure};
use crate::format::flags::{info, spaces, style};
use crate::format::{MAX_TOKEN_BYTES, MAX_TOKENS};

const SPECIALS: [&str; 3] = ["<unk>", "<s>", "</s>"];

pub fn read(bytes: &[u8]) -> Result<Definition> {
    let cut_short = || Error::new("the file is cut short, or is not llama2.c's tokenizer.bin");
    let (longest, mut rest) = bytes.split_first_chunk().ok_or_else(cut_short)?;
    let longest = (u32::from_le_bytes(*longest) as usize).min(MAX_TOKEN_BYTES);
    let mut pieces = Vec::new();
    while !rest.is_empty() {
        let (id, (&[a, b, c, d, len @ ..], body)) =
            (pieces.len(), rest.split_first_chunk::<8>().ok_or_else(cut_short)?);
        let len = u32::from_le_bytes(len) as usize;
        ensure!(id < MAX_TOKENS, "the file has more than the limit of {MAX_TOKENS} tokens");
        ensure!(
            len <= longest,
            "token {id} claims {len} bytes, above the limit of {longest}: this is not llama2.c's tokenizer.bin, or it is damaged"
        );
        let text;
        (text, rest) = body.split_at_checked(len).ok_or_else(cut_short)?;
        let text = str::from_utf8(text)
            .map_err(|_| Error::new(format!("token {id} is not UTF-8: this is not llama2.c's tokenizer.bin")))?;
        // The layout is fixed: three special tokens, 256 bytes, then the rest.
        let (kind, text) = match id {
            0 => (Kind::Unknown, SPECIALS[0]),
            1 | 2 => (Kind::Control, SPECIALS[id]),
            3..259 => (Kind::Byte, text),
            _ => (Kind::Normal, text),
        };
        ensure!(
            kind != Kind::Byte || fallback_byte(text) == Some((id - 3) as u8),
            "token {id} is not <0x{:02X}>, as llama2.c needs",
            id - 3
        );
        pieces.push(Piece { text: text.into(), score: f32::from_le_bytes([a, b, c, d]), kind });
    }
    if pieces.len() < 259 {
        return Err(cut_short());
    }
    let (mut definition, byte_ids) = pieces::define(&pieces, false)?;
    pieces::silence_controls(&mut definition, " \u{2047} ");
    let added = (0..).zip(SPECIALS).map(|(id, text)| AddedToken::special(id, text));
    Ok(Definition {
        model: pieces::bpe(&pieces, byte_ids, Vec::new()),
        spaces: spaces::ALWAYS_PREFIX,
        added: added.collect(),
        flags: info::ADDS_OPENING,
        bos: Some(1),
        eos: Some(2),
        style: definition.style | style::STRIP_MARKER,
        ..definition
    })
}

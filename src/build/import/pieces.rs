//! Scored pieces, as SentencePiece keeps them and as GGUF and llama2.c copy them.

use std::prelude::v1::*;

use super::tokens::{self, Ids};
use crate::build::definition::{Bpe, Definition, Merges, Model, Token, Unigram, Units};
use crate::build::error::{Result, bail, ensure, quoted};
use crate::format::MARKER;
use crate::format::flags::{info, shape, spaces, style};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Normal,
    Unknown,
    Control,
    UserDefined,
    Unused,
    Byte,
}

impl Kind {
    pub fn from_number(number: i32) -> Result<Self> {
        let kinds = [Self::Normal, Self::Unknown, Self::Control, Self::UserDefined, Self::Unused, Self::Byte];
        let Some((_, kind)) = (1..).zip(kinds).find(|(known, _)| *known == number) else {
            bail!("token type {number} is not supported")
        };
        Ok(kind)
    }
}

pub struct Piece {
    pub text: String,
    pub score: f32,
    pub kind: Kind,
}

/// The key of a piece whose spaces are markers. One with a real space can never match.
pub fn unmarked(text: &str) -> Option<Vec<u8>> {
    (!text.contains(' ')).then(|| text.replace(MARKER, " ").into())
}

/// The tokens, the unknown id and the ids of byte fallback. Control pieces decode to their text.
pub fn define(pieces: &[Piece], is_marked: bool) -> Result<(Definition, Vec<u32>)> {
    let names = tokens::from_entries(pieces.iter().map(|piece| piece.text.clone()).zip(0..))?;
    let ids = Ids::new(&names)?;
    let mut definition =
        Definition { flags: info::FUSES_UNKNOWN, style: style::REPLACES_EACH_BYTE, ..Definition::default() };
    for (id, Piece { text, score, kind }) in (0..).zip(pieces) {
        ensure!(score.is_finite(), "the score of {} is not a number", quoted(text));
        definition.tokens.push(Some(match kind {
            Kind::Control | Kind::Unknown => Token::special(text.as_str()),
            Kind::Byte => {
                let Some(byte) = tokens::fallback_byte(text) else { bail!("{} is not a byte piece", quoted(text)) };
                Token { key: None, text: vec![byte], shape: shape::BYTE }
            }
            _ if is_marked => Token { key: unmarked(text), text: text.replace(MARKER, " ").into(), shape: 0 },
            _ => Token::ordinary(text.as_str()),
        }));
        if *kind == Kind::Unknown {
            definition.unknown.get_or_insert(id);
        }
    }
    if is_marked {
        ids.need(&MARKER.to_string(), "the space marker")?;
        definition.spaces = spaces::MARKER_IS_SPACE;
    }
    let has_bytes = pieces.iter().any(|piece| piece.kind == Kind::Byte);
    Ok((definition, if has_bytes { ids.fallback_bytes()? } else { Vec::new() }))
}

/// BPE in which the piece with the highest score merges first.
pub fn bpe(pieces: &[Piece], byte_ids: Vec<u32>, unused: Vec<u32>) -> Model {
    let mut scores: Vec<f32> = pieces.iter().map(|piece| piece.score).collect();
    scores.sort_by(|a, b| b.total_cmp(a));
    let ranks = pieces.iter().map(|piece| scores.partition_point(|&score| score > piece.score) as u32).collect();
    Model::Bpe(Bpe {
        units: Units::Chars { splits_at_spaces: false, byte_ids },
        merges: Merges::Ranked(ranks),
        ignore_merges: false,
        unused,
    })
}

/// `user_defined` gives the score of such a piece from its length.
pub fn unigram(pieces: &[Piece], byte_ids: Vec<u32>, sums_wide: bool, user_defined: fn(usize) -> f32) -> Model {
    let lowest =
        pieces.iter().filter(|piece| piece.kind == Kind::Normal).map(|piece| piece.score).fold(f32::MAX, f32::min);
    let score =
        |piece: &Piece| if piece.kind == Kind::UserDefined { user_defined(piece.text.len()) } else { piece.score };
    let scores = pieces.iter().map(|piece| score(piece).into()).collect();
    Model::Unigram(Unigram {
        scores,
        unknown_score: (lowest - 10.0).into(),
        sums_wide,
        splits_at_spaces: false,
        byte_ids,
    })
}

/// Decodes control pieces to nothing and the unknown piece to `unknown`, as SentencePiece does.
pub fn silence_controls(definition: &mut Definition, unknown: &str) {
    for (id, token) in (0..).zip(&mut definition.tokens).filter_map(|(id, token)| Some((id, token.as_mut()?))) {
        if token.is_special() {
            token.text = if Some(id) == definition.unknown { unknown.into() } else { Vec::new() };
        }
    }
}

//! SentencePiece's `.model` files.

use std::prelude::v1::*;

use prost::Message;

use super::pieces::{self, Kind, Piece};
use crate::build::definition::{AddedToken, Definition, Target};
use crate::build::error::{Error, Result, bail, ensure, quoted};
use crate::build::unicode::CharsMap;
use crate::format::MAX_TOKENS;
use crate::format::flags::{spaces, style};

/// The fields of `sentencepiece_model.proto` that bear on encoding and decoding.
#[derive(Message)]
struct ModelProto {
    #[prost(message, repeated, tag = "1")]
    pieces: Vec<PieceProto>,
    #[prost(message, optional, tag = "2")]
    trainer: Option<TrainerSpec>,
    #[prost(message, optional, tag = "3")]
    normalizer: Option<NormalizerSpec>,
    #[prost(message, optional, tag = "5")]
    denormalizer: Option<NormalizerSpec>,
}

/// Counts the pieces without keeping them: a list of nothing takes no memory.
#[derive(Message)]
struct PieceCount {
    #[prost(message, repeated, tag = "1")]
    pieces: Vec<()>,
}

#[derive(Message)]
struct PieceProto {
    #[prost(string, optional, tag = "1")]
    piece: Option<String>,
    #[prost(float, optional, tag = "2")]
    score: Option<f32>,
    #[prost(int32, optional, tag = "3", default = "1")]
    kind: Option<i32>,
}

#[derive(Message)]
struct TrainerSpec {
    #[prost(int32, optional, tag = "3", default = "1")]
    model_type: Option<i32>,
    #[prost(bool, optional, tag = "24")]
    treat_whitespace_as_suffix: Option<bool>,
    #[prost(string, optional, tag = "44", default = " \u{2047} ")]
    unk_surface: Option<String>,
    #[prost(string, optional, tag = "46", default = "<s>")]
    bos_piece: Option<String>,
    #[prost(string, optional, tag = "47", default = "</s>")]
    eos_piece: Option<String>,
    #[prost(string, optional, tag = "48", default = "<pad>")]
    pad_piece: Option<String>,
}

#[derive(Message)]
struct NormalizerSpec {
    #[prost(bytes = "vec", optional, tag = "2")]
    precompiled_charsmap: Option<Vec<u8>>,
    #[prost(bool, optional, tag = "3", default = "true")]
    add_dummy_prefix: Option<bool>,
    #[prost(bool, optional, tag = "4", default = "true")]
    remove_extra_whitespaces: Option<bool>,
    #[prost(bool, optional, tag = "5", default = "true")]
    escape_whitespaces: Option<bool>,
}

fn parse(bytes: &[u8]) -> Result<(Vec<Piece>, TrainerSpec, NormalizerSpec)> {
    let unreadable = |error| Error::new(format!("this is not a SentencePiece model, or it is cut short ({error})"));
    let count = PieceCount::decode(bytes).map_err(unreadable)?.pieces.len();
    ensure!(count <= MAX_TOKENS, "the model has more than the limit of {MAX_TOKENS} tokens");
    let model = ModelProto::decode(bytes).map_err(unreadable)?;
    let (Some(trainer), Some(normalizer)) = (model.trainer, model.normalizer) else {
        bail!("the SentencePiece model is cut short: its settings are missing");
    };
    ensure!(!trainer.treat_whitespace_as_suffix(), "`treat_whitespace_as_suffix` is not supported");
    ensure!(normalizer.escape_whitespaces(), "`escape_whitespaces = false` is not supported");
    ensure!(
        model.denormalizer.is_none_or(|spec| spec.precompiled_charsmap().is_empty()),
        "a denormalizer is not supported"
    );
    let pieces = model.pieces.into_iter().map(|piece| {
        Ok(Piece {
            score: piece.score(),
            kind: Kind::from_number(piece.kind())?,
            text: piece.piece.unwrap_or_default(),
        })
    });
    Ok((pieces.collect::<Result<_>>()?, trainer, normalizer))
}

/// Applies `charsmap` to all but the user-defined pieces.
pub fn normalize(definition: &mut Definition, charsmap: &[u8], pieces: &[Piece]) -> Result<()> {
    let symbols: Vec<&str> =
        pieces.iter().filter(|piece| piece.kind == Kind::UserDefined).map(|piece| piece.text.as_str()).collect();
    let mut whole = symbols.clone();
    let map = (!charsmap.is_empty()).then(|| CharsMap::read(charsmap)).transpose()?;
    for node in map.iter().flat_map(|map| map.nodes.iter().chain([&map.root])) {
        let targets = node.edges.values().chain([&node.rule]);
        whole.extend(
            targets.filter_map(|target| if let Target::Text(text) = target { Some(text.as_str()) } else { None }),
        );
    }
    // SentencePiece collapses spaces between replacements, but not inside one.
    if let Some(text) = whole.iter().find(|text| text.trim_start_matches(' ').contains("  ")) {
        ensure!(
            definition.spaces & spaces::COLLAPSE == 0,
            "`remove_extra_whitespaces` is not supported with {}",
            quoted(text)
        );
    }
    if let Some(mut map) = map {
        map.protect(symbols)?;
        definition.chars = map.rules();
    }
    Ok(())
}

pub fn read(bytes: &[u8]) -> Result<Definition> {
    let (pieces, trainer, normalizer) = parse(bytes)?;
    let (mut definition, byte_ids) = pieces::define(&pieces, true)?;
    ensure!(definition.unknown.is_some() || !byte_ids.is_empty(), "the model has no unknown piece");
    let of_kind = |kind: Kind| (0u32..).zip(&pieces).filter(move |(_, piece)| piece.kind == kind);
    let control = |name: &str| of_kind(Kind::Control).find(|(_, piece)| piece.text == name).map(|(id, _)| id);
    [definition.bos, definition.eos, definition.pad] =
        [trainer.bos_piece(), trainer.eos_piece(), trainer.pad_piece()].map(control);
    for (id, piece) in of_kind(Kind::Control).chain(of_kind(Kind::Unknown)) {
        definition.added.push(AddedToken::special(id, piece.text.clone()));
    }
    pieces::silence_controls(&mut definition, trainer.unk_surface());

    let mut take_key = |id: u32| definition.tokens[id as usize].as_mut().and_then(|token| token.key.take());
    definition.model = match trainer.model_type() {
        1 => {
            of_kind(Kind::Unused).for_each(|(id, _)| drop(take_key(id)));
            pieces::unigram(&pieces, byte_ids, false, |len| (0.1 * (len as f64 - 1.0)) as f32)
        }
        2 => {
            // A user-defined piece is matched whole, and never merged.
            for (id, _) in of_kind(Kind::UserDefined) {
                definition.added.extend(take_key(id).map(|text| AddedToken { id, text, flags: 0, normalized: true }));
            }
            pieces::bpe(&pieces, byte_ids, of_kind(Kind::Unused).map(|(id, _)| id).collect())
        }
        other => bail!("the SentencePiece model type `{}` is not supported", if other == 3 { "word" } else { "char" }),
    };
    if normalizer.add_dummy_prefix() {
        definition.spaces |= spaces::ALWAYS_PREFIX;
        definition.style |= style::STRIP_MARKER;
    }
    if normalizer.remove_extra_whitespaces() {
        definition.spaces |= spaces::STATEFUL | spaces::TRIM_MARKER;
        definition.style |= style::STRIP_MARKER | style::STRIP_MARKERS;
    }
    normalize(&mut definition, normalizer.precompiled_charsmap(), &pieces)?;
    Ok(definition)
}

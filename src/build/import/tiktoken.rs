//! tiktoken's files: a token in base64 and its rank on each line.

use std::prelude::v1::*;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use xxhash_rust::xxh64::Xxh64;

use super::{Import, regexes, tokens};
use crate::build::definition::{AddedToken, Bpe, Definition, Merges, Model, Token, Units};
use crate::build::error::{Result, bail, ensure, quoted};
use crate::build::patterns::{CL100K, GPT2, O200K, Recipe, unicode_16};

const END_OF_TEXT: &str = "<|endoftext|>";

type Specials = &'static [(&'static str, u32)];

/// OpenAI's r50k, p50k, cl100k and o200k: a hash of the tokens, the pattern and the special tokens.
const KNOWN: [(u64, Recipe, Specials); 4] = [
    (0xAD6C_2937_689E_E69F, GPT2, &[(END_OF_TEXT, 50256)]),
    (0x02BF_5764_3855_6CC9, GPT2, &[(END_OF_TEXT, 50256)]),
    (
        0x3DA5_8749_D18D_4F09,
        CL100K,
        &[
            (END_OF_TEXT, 100_257),
            ("<|fim_prefix|>", 100_258),
            ("<|fim_middle|>", 100_259),
            ("<|fim_suffix|>", 100_260),
            ("<|endofprompt|>", 100_276),
        ],
    ),
    (0x4123_2EB1_0AFC_5399, O200K, &[(END_OF_TEXT, 199_999), ("<|endofprompt|>", 200_018)]),
];

fn entry(line: &str) -> Option<(Vec<u8>, u32)> {
    let (token, rank) = line.trim().split_once([' ', '\t'])?;
    // Whisper's files spell their empty token this way.
    let bytes = if token == "=" { Vec::new() } else { BASE64_STANDARD.decode(token).ok()? };
    Some((bytes, rank.trim().parse().ok()?))
}

pub fn starts(text: &str) -> bool {
    text.lines().next().and_then(entry).is_some_and(|(bytes, rank)| bytes.len() == 1 && rank == 0)
}

pub fn read(text: &str, choices: &mut Import) -> Result<Definition> {
    let (mut definition, mut hash) = (Definition::default(), Xxh64::new(0));
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        // A rank that lost its last digits looks like an earlier one.
        let is_cut = |rank: u32| matches!(definition.tokens.get(rank as usize), Some(Some(_))) && text.ends_with(line);
        let Some((bytes, rank)) = entry(line).filter(|&(_, rank)| !is_cut(rank)) else {
            bail!("line {number}, {}, is not a token in base64 and its rank; the file may be cut short", quoted(line));
        };
        hash.update(&bytes);
        hash.update(&rank.to_le_bytes());
        tokens::place(&mut definition.tokens, rank, Token::ordinary(&bytes[..]), &bytes)?;
    }
    let known = KNOWN.iter().find(|(known, ..)| *known == hash.digest());
    let recipe = match (choices.pattern.take(), known) {
        (Some(pattern), _) => regexes::chosen(&pattern)?,
        (None, Some((_, recipe, _))) => *recipe,
        (None, None) => bail!(
            "this is none of OpenAI's files, or one cut short, so its split pattern is unknown; give the option `pattern` \
             (--pattern): one of {}",
            regexes::names()
        ),
    };
    let bytes = definition.keys().filter(|(_, key)| key.len() == 1).count();
    ensure!(bytes >= 256, "the file has tokens for only {bytes} of the 256 bytes");
    let chosen = std::mem::take(&mut choices.specials);
    let standard =
        known.iter().flat_map(|(_, _, specials)| *specials).filter(|(_, id)| chosen.iter().all(|(_, own)| own != id));
    for (text, id) in standard.copied().chain(chosen.iter().map(|(text, id)| (text.as_str(), *id))) {
        tokens::place(&mut definition.tokens, id, Token::special(text), text)?;
        definition.added.push(AddedToken::special(id, text));
        match text {
            END_OF_TEXT => (definition.bos, definition.eos) = (definition.bos.or(Some(id)), Some(id)),
            "<|begin_of_text|>" | "<s>" => definition.bos = Some(id),
            "<|end_of_text|>" | "</s>" => definition.eos = Some(id),
            _ => {}
        }
    }
    let merges = Merges::Ranked((0..definition.tokens.len() as u32).collect());
    definition.model = Model::Bpe(Bpe {
        units: Units::Bytes(recipe.pattern(unicode_16)),
        merges,
        ignore_merges: true,
        unused: Vec::new(),
    });
    Ok(definition)
}

//! Writes added tokens, the rules for spaces and the normalizer.

use std::prelude::v1::*;

use rustc_hash::FxHashMap;

use super::writer::{Interner, Writer, spread};
use crate::build::definition::{AddedToken, CharRules, CharValues, Definition, Target};
use crate::build::error::{Result, ensure, quoted};
use crate::format::flags::traits::JOINS;
use crate::format::flags::{added, mode, spaces, target};

pub fn is_empty(definition: &Definition) -> bool {
    definition.added.is_empty() && definition.spaces == 0 && definition.chars.mode == mode::UNCHANGED
}

pub fn write(definition: &Definition, writer: &mut Writer) -> Result<()> {
    writer.number((!is_empty(definition)).into());
    if is_empty(definition) {
        return Ok(());
    }
    writer.number(definition.spaces);
    writer.blob(&ascii_map(&definition.chars, definition.spaces));
    for normalized in [false, true] {
        write_added(super::stages::added_tokens(definition, normalized).collect(), writer);
    }
    writer.code_map(&spread(&definition.word_chars));
    write_normalizer(&definition.chars, writer)
}

/// What each ASCII byte becomes where that is one byte whatever ASCII follows. Empty if nothing changes.
fn ascii_map(chars: &CharRules, flags: u32) -> Vec<u8> {
    const SLOW: u8 = 0x80;
    let mut map: Vec<u8> = (0..=u8::MAX).collect();
    for (char, action) in
        chars.actions.iter().map(|(run, action)| (run.start(), action)).take_while(|(char, _)| char.is_ascii())
    {
        let target = match &action.target {
            Target::Node(node) if !chars.nodes[*node as usize].edges.keys().any(char::is_ascii) => {
                &chars.nodes[*node as usize].rule
            }
            target => target,
        };
        map[*char as usize] = match target {
            // CR LF is the one grapheme of two ASCII characters.
            _ if action.traits & JOINS != 0 || chars.mode == mode::GRAPHEME_RULE && *char == '\r' => SLOW,
            Target::Keep => *char as u8,
            Target::Text(text) if text.len() == 1 => text.as_bytes()[0],
            _ => SLOW,
        };
    }
    for byte in map.iter_mut().filter(|byte| matches!(byte, 0x09..=0x0D)) {
        if flags & spaces::ANY_IS_SPACE != 0 {
            *byte = b' ';
        } else if flags & spaces::TRIM_ANY != 0 {
            *byte = SLOW;
        }
    }
    if flags & spaces::STATEFUL == 0 && map.iter().copied().eq(0..=u8::MAX) { Vec::new() } else { map }
}

fn write_added(mut tokens: Vec<&AddedToken>, writer: &mut Writer) {
    const ANY: u32 = 1 << added::BITS;
    tokens.retain(|token| !token.text.is_empty());
    // Of two that normalize to the same text, the later id wins.
    tokens.sort_by_key(|token| (&token.text, std::cmp::Reverse(token.id)));
    tokens.dedup_by_key(|token| &token.text);
    let summary = |specials: bool| {
        let wanted = tokens.iter().filter(|token| specials || token.flags & added::SPECIAL == 0);
        wanted.fold(0, |all, token| all | ANY | token.flags)
    };
    writer.numbers([tokens.len() as u32, summary(false), summary(true)]);
    let (mut first_bytes, mut text, mut starts) = (Vec::new(), Vec::new(), vec![0]);
    for token in &tokens {
        let index = usize::from(token.text[0] / 8);
        first_bytes.resize(first_bytes.len().max(index + 1), 0);
        first_bytes[index] |= 1 << (token.text[0] % 8);
        text.extend_from_slice(&token.text);
        starts.push(text.len() as u32);
    }
    writer.blob(&first_bytes);
    writer.blob(&text);
    writer.bits(&starts);
    writer.bits(&tokens.iter().map(|token| token.id << added::BITS | token.flags).collect::<Vec<_>>());
}

#[derive(Default)]
struct Texts<'t> {
    bytes: Vec<u8>,
    offsets: FxHashMap<&'t str, u32>,
}

impl<'t> Texts<'t> {
    /// A single character is stored as its difference from `base`.
    fn encode(&mut self, target: &'t Target, base: char) -> Result<u32> {
        let (tag, value) = match target {
            Target::Keep => return Ok(target::KEEP),
            Target::Hangul => return Ok(target::HANGUL),
            Target::BetweenSpaces => return Ok(target::BETWEEN_SPACES),
            Target::Node(node) => (target::NODE, *node),
            Target::Text(text) => match text.parse::<char>() {
                Ok(char) => (target::CHAR, char as u32 ^ base as u32),
                Err(_) => {
                    ensure!(text.len() < 256, "the normalizer's replacement {} is longer than 255 bytes", quoted(text));
                    let offset = self.offsets.entry(text).or_insert_with(|| {
                        self.bytes.push(text.len() as u8);
                        self.bytes.extend_from_slice(text.as_bytes());
                        (self.bytes.len() - text.len() - 1) as u32
                    });
                    (target::TEXT, *offset)
                }
            },
        };
        Ok(value << target::TAG_BITS | tag)
    }
}

fn write_normalizer(chars: &CharRules, writer: &mut Writer) -> Result<()> {
    let (mut texts, mut actions) = (Texts::default(), Interner::default());
    actions.index((0, target::KEEP));
    let mut by_char = CharValues::new();
    for (run, action) in &chars.actions {
        let index = actions.index((action.traits, texts.encode(&action.target, *run.start())?));
        by_char.push((*run.start() as u32..=*run.end() as u32, index));
    }
    let (mut nodes, mut labels, mut targets) = (Vec::new(), Vec::new(), Vec::new());
    for node in &chars.nodes {
        nodes.extend([labels.len() as u32, texts.encode(&node.rule, '\0')?]);
        for (label, target) in &node.edges {
            labels.push(*label as u32);
            targets.push(texts.encode(target, '\0')?);
        }
    }
    nodes.push(labels.len() as u32);
    let (traits, first_targets): (Vec<u32>, Vec<u32>) = actions.values.into_iter().unzip();

    writer.number(chars.mode);
    writer.code_map(&spread(&by_char));
    writer.bits(&traits);
    writer.bits(&first_targets);
    writer.blob(&texts.bytes);
    writer.number(chars.compositions.len() as u32);
    writer.bits(&chars.compositions.as_flattened().iter().map(|&char| char as u32).collect::<Vec<_>>());
    for array in [nodes, labels, targets] {
        writer.bits(&array);
    }
    writer.blob(&chars.graphemes);
    Ok(())
}

//! Normalizers that work a character at a time, or by Unicode's normal forms.

use std::prelude::v1::*;
use std::sync::LazyLock;

use icu_normalizer::properties::{
    CanonicalCombiningClassMapBorrowed, CanonicalCompositionBorrowed, CanonicalDecompositionBorrowed, Decomposed,
};
use icu_normalizer::{ComposingNormalizerBorrowed as Composer, DecomposingNormalizerBorrowed as Decomposer};
use icu_properties::props::GeneralCategoryGroup as Group;
use unicode_categories::UnicodeCategories;

use super::classes::{self, CHINESE, unicode_17};
use crate::build::definition::{Action, CharRules, Target};
use crate::build::patterns::Ranges;
use crate::build::train::lowercase::{NEWER_CAPITALS, lowercase_char};
use crate::format::flags::mode;
use crate::format::flags::traits::{JOINS, OPENS, STABLE};

#[derive(Clone, PartialEq)]
pub enum Step {
    /// BERT's: drops control characters, and makes all white space a space.
    Clean,
    SpaceAroundChinese,
    Lowercase,
    Uppercase,
    Decompose {
        compatibly: bool,
    },
    /// Must be the last step.
    Compose {
        compatibly: bool,
    },
    /// BERT's accent stripping.
    DropNonspacing,
    DropMarks,
    /// SentencePiece's clean-up for translation.
    Nmt,
    Replace(char, String),
    /// llama.cpp's for BERT: drops control characters, and may keep only base letters or lowercase them.
    LlamaCpp {
        strips_accents: bool,
        lowercases: bool,
    },
}

const HANGUL: std::ops::RangeInclusive<char> = '\u{AC00}'..='\u{D7A3}';

fn sorted(mut ranges: Ranges) -> Ranges {
    ranges.sort_by_key(|range| *range.start());
    ranges
}

fn contains(ranges: &[std::ops::RangeInclusive<u32>], char: char) -> bool {
    ranges
        .get(ranges.partition_point(|range| *range.end() < char as u32))
        .is_some_and(|range| range.contains(&char.into()))
}

fn decomposer(compatibly: bool) -> Decomposer<'static> {
    if compatibly { Decomposer::new_nfkd() } else { Decomposer::new_nfd() }
}

impl Step {
    pub fn reorders(&self) -> bool {
        matches!(self, Self::Decompose { .. } | Self::Compose { .. })
    }

    fn apply(&self, text: &str) -> String {
        match *self {
            Self::Decompose { compatibly } => decomposer(compatibly).normalize(text).into(),
            Self::Compose { compatibly: true } => Composer::new_nfkc().normalize(text).into(),
            Self::Compose { compatibly: false } => Composer::new_nfc().normalize(text).into(),
            _ => text.chars().fold(String::new(), |mut out, char| {
                self.push(char, &mut out);
                out
            }),
        }
    }

    fn push(&self, char: char, out: &mut String) {
        static OLD_MARKS: LazyLock<Ranges> = LazyLock::new(|| sorted(classes::unicode_9_marks()));
        static LLAMA_MARKS: LazyLock<Ranges> = LazyLock::new(|| classes::unicode_15(r"\p{M}"));
        static LLAMA_CONTROLS: LazyLock<Ranges> = LazyLock::new(|| classes::unicode_15(r"[\p{Cc}\p{Cf}\p{Co}]"));
        match (self, char) {
            (Self::Clean, '\t' | '\n' | '\r') => out.push(' '),
            (Self::Clean, _) if char == '\u{FFFD}' || char.is_other() => {}
            (Self::Clean | Self::LlamaCpp { .. }, _) if char.is_whitespace() => out.push(' '),
            (Self::SpaceAroundChinese, _) if contains(&CHINESE, char) => out.extend([' ', char, ' ']),
            (Self::Lowercase, _) => out.extend(lowercase_char(char)),
            (Self::Uppercase, _) => out.extend(char.to_uppercase()),
            (Self::DropNonspacing, _) if char.is_mark_nonspacing() => {}
            (Self::DropMarks, _) if contains(&OLD_MARKS, char) => {}
            (Self::Nmt, '\x01'..='\x08' | '\x0B' | '\x0E'..='\x1F' | '\x7F' | '\u{8F}' | '\u{9F}') => {}
            (Self::Nmt, '\t' | '\n' | '\x0C' | '\r' | '\u{1680}' | '\u{200B}'..='\u{200F}') => out.push(' '),
            (Self::Nmt, '\u{2028}' | '\u{2029}' | '\u{2581}' | '\u{FEFF}' | '\u{FFFD}') => out.push(' '),
            (Self::Replace(from, to), _) if *from == char => out.push_str(to),
            (&Self::LlamaCpp { strips_accents, lowercases }, _) => {
                let base = decomposer(false)
                    .normalize_iter([char].into_iter())
                    .next()
                    .filter(|_| strips_accents)
                    .unwrap_or(char);
                if !(base == '\u{FFFD}'
                    || contains(&LLAMA_CONTROLS, base)
                    || strips_accents && contains(&LLAMA_MARKS, base))
                {
                    out.push(base.to_lowercase().next().filter(|_| lowercases).unwrap_or(base));
                }
            }
            _ => out.push(char),
        }
    }
}

pub fn apply(steps: &[Step], text: &str) -> String {
    steps.iter().fold(text.into(), |text, step| step.apply(&text))
}

fn class(char: char) -> u32 {
    CanonicalCombiningClassMapBorrowed::new().get_u8(char).into()
}

/// The pairs that compose, Hangul aside.
fn compositions(chars: impl Iterator<Item = char>) -> Vec<[char; 3]> {
    let pairs =
        chars.filter(|char| !HANGUL.contains(char)).filter_map(|char| {
            match CanonicalDecompositionBorrowed::new().decompose(char) {
                Decomposed::Expansion(first, second)
                    if CanonicalCompositionBorrowed::new().compose(first, second) == Some(char) =>
                {
                    Some([first, second, char])
                }
                _ => None,
            }
        });
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_unstable();
    pairs
}

/// Runs of characters, each with whether one of them can stand for all: no step tells apart the
/// ideographs of a block, or code points that are private or unassigned.
fn runs(steps: &[Step]) -> Vec<(std::ops::RangeInclusive<char>, bool)> {
    let alike = [
        unicode_17(Group::Unassigned),
        unicode_17(Group::PrivateUse),
        vec![0x3400..=0x4DBF, 0x4E00..=0x9FFF, 0x2_0000..=0x2_A6DF],
    ];
    let alike = sorted(alike.concat());
    let replaced = steps
        .iter()
        .filter_map(|step| if let Step::Replace(from, _) = step { Some(*from as u32..=*from as u32) } else { None });
    let capitals = NEWER_CAPITALS.into_iter().flat_map(|(run, _)| run).map(|code| code..=code);
    let ranges = alike
        .iter()
        .cloned()
        .chain(CHINESE)
        .chain(replaced)
        .chain(capitals)
        .chain([0..=0xD7FF, 0xE000..=char::MAX.into()]);
    let mut edges: Vec<u32> = ranges.flat_map(|range| [*range.start(), *range.end() + 1]).collect();
    edges.sort_unstable();
    edges.dedup();
    let runs = edges.windows(2).filter_map(|edge| Some(char::from_u32(edge[0])?..=char::from_u32(edge[1] - 1)?));
    runs.map(|run| (run.clone(), contains(&alike, *run.start()))).collect()
}

pub fn rules(steps: &[Step]) -> CharRules {
    if steps.is_empty() {
        return CharRules::default();
    }
    // The runtime orders and composes. The tables hold each character fully decomposed.
    let composes = matches!(steps.last(), Some(Step::Compose { .. }));
    let decomposing: Vec<Step> = steps
        .iter()
        .map(
            |step| if let &Step::Compose { compatibly } = step { Step::Decompose { compatibly } } else { step.clone() },
        )
        .collect();
    let ordered_after = steps.iter().position(Step::reorders).map(|at| at + 1);
    let runs = runs(steps);
    let distinct = runs.iter().filter(|(_, is_alike)| composes && !is_alike).flat_map(|(run, _)| run.clone());
    let compositions = compositions(distinct);
    let mut seconds: Vec<char> = compositions.iter().map(|&[_, second, _]| second).collect();
    seconds.extend(('\u{1161}'..='\u{1175}').chain('\u{11A8}'..='\u{11C2}').filter(|_| composes));
    seconds.sort_unstable();

    let action = |char: char| {
        let alone = String::from(char);
        let (before, after) = decomposing.split_at(ordered_after.unwrap_or(0));
        let ordered = apply(before, &alone);
        let result = apply(after, &ordered);
        let mut traits = 0;
        if ordered_after.is_some() {
            let joins =
                ordered.chars().next().is_none_or(|first| class(first) != 0 || seconds.binary_search(&first).is_ok());
            let opens = !composes && result.chars().next_back().is_some_and(|last| class(last) != 0);
            let is_stable = composes && result != alone && apply(steps, &alone) == alone;
            traits = class(char) * u32::from(result == alone);
            traits |= (JOINS * u32::from(joins)) | (OPENS * u32::from(opens)) | (STABLE * u32::from(is_stable));
        }
        let target = match result.strip_prefix(' ').and_then(|rest| rest.strip_suffix(' ')) {
            _ if result == alone => Target::Keep,
            Some(inner) if inner == alone => Target::BetweenSpaces,
            _ if HANGUL.contains(&char) && result == decomposer(false).normalize(&alone) => Target::Hangul,
            _ => Target::Text(result),
        };
        Some(Action { traits, target }).filter(|action| *action != Action::default())
    };
    let mut actions = Vec::new();
    for (run, is_alike) in runs {
        if is_alike {
            actions.extend(action(*run.start()).map(|action| (run, action)));
        } else {
            actions.extend(run.filter_map(|char| Some((char..=char, action(char)?))));
        }
    }
    CharRules {
        mode: if composes { mode::COMPOSE } else { mode::DECOMPOSE },
        actions,
        compositions,
        ..CharRules::default()
    }
}

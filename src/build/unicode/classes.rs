//! Sets of characters, in the Unicode version of the tool that is being matched.

use std::ops::RangeInclusive;
use std::prelude::v1::*;

use icu_properties::props::{Alphabetic, GeneralCategoryGroup as Group};
use icu_properties::{CodePointSetData, PropertyParser};
use regex_syntax::hir::{Class, HirKind};

use crate::build::definition::CharValues;
use crate::build::patterns::{unicode_17, white_space};
use crate::format::flags::word::{ALONE, BLANK, LETTER, SYMBOL};

pub type Ranges = Vec<RangeInclusive<u32>>;

fn of_age(group: Group, age: &str) -> Ranges {
    let names = ["Lu", "Lt", "Ll", "Lm", "Lo", "N", "M", "P", "Cc", "Cf", "Co"];
    let name = names.iter().find(|name| PropertyParser::<Group>::new().get_strict(name) == Some(group));
    let class = format!(r"[\p{{{}}}&&\p{{Age={age}}}]", name.expect("a category that a splitter uses"));
    match regex_syntax::parse(&class).expect("a valid class").into_kind() {
        HirKind::Class(Class::Unicode(class)) => {
            class.iter().map(|range| range.start().into()..=range.end().into()).collect()
        }
        _ => Vec::new(),
    }
}

/// tiktoken's version.
pub fn unicode_16(group: Group) -> Ranges {
    of_age(group, "16.0")
}

/// llama.cpp's version.
pub fn unicode_15(group: Group) -> Ranges {
    of_age(group, "15.1")
}

/// What tokenizers' `StripAccents` removes: the marks of Unicode 9, where two letters of today were marks.
pub fn unicode_9_marks() -> Ranges {
    of_age(Group::Mark, "9.0")
        .into_iter()
        .filter_map(|range| match range {
            _ if range.contains(&0x111C9) => Some(0x111CA..=*range.end()),
            _ => Some(range),
        })
        .chain([0x1CF2..=0x1CF3])
        .collect()
}

pub fn valued(
    ranges: impl IntoIterator<Item = RangeInclusive<u32>>,
    value: u8,
) -> impl Iterator<Item = (RangeInclusive<u32>, u32)> {
    ranges.into_iter().map(move |range| (range, value.into()))
}

/// A regular expression's `\w`.
pub fn word_chars() -> Ranges {
    let groups = [Group::Mark, Group::DecimalNumber, Group::ConnectorPunctuation].into_iter().flat_map(unicode_17);
    CodePointSetData::new::<Alphabetic>().iter_ranges().chain(groups).chain([0x200C..=0x200D]).collect()
}

pub fn ascii_punctuation() -> Ranges {
    vec![0x21..=0x2F, 0x3A..=0x40, 0x5B..=0x60, 0x7B..=0x7E]
}

/// The punctuation of tokenizers' BERT splitter.
pub fn punctuation() -> Ranges {
    [ascii_punctuation(), unicode_17(Group::Punctuation)].concat()
}

pub const CHINESE: [RangeInclusive<u32>; 7] = [
    0x3400..=0x4DBF,
    0x4E00..=0x9FFF,
    0xF900..=0xFAFF,
    0x2_0000..=0x2_A6DF,
    0x2_A700..=0x2_B81F,
    0x2_B920..=0x2_CEAF,
    0x2_F800..=0x2_FA1F,
];

/// The classes of the word splitter that cuts at white space if `blanks`, around each of `alone`,
/// and with `symbols` also between word characters and others.
pub fn word_splitter(blanks: bool, symbols: bool, alone: Ranges) -> CharValues {
    let mut classes = vec![(0..=0x7F, LETTER.into())];
    if symbols {
        classes.extend(valued([0..=char::MAX.into()], SYMBOL).chain(valued(word_chars(), LETTER)));
    }
    classes.extend(valued(white_space(), LETTER).chain(valued(alone, ALONE)));
    classes.extend(valued(white_space(), BLANK).filter(|_| blanks));
    classes
}

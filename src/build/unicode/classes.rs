//! Sets of characters, in the Unicode version of the tool that is being matched.

use std::ops::RangeInclusive;
use std::prelude::v1::*;

use icu_properties::props::{Alphabetic, GeneralCategory, GeneralCategoryGroup as Group};
use icu_properties::{CodePointMapData, CodePointSetData};
use unicode_categories::UnicodeCategories;

use crate::build::definition::CharValues;
use crate::build::patterns::{Ranges, of_age, unicode_16, white_space};
use crate::format::flags::word::{ALONE, BLANK, LETTER, SYMBOL};

/// The version of tokenizers' normal forms.
pub fn unicode_17(group: Group) -> Ranges {
    CodePointMapData::<GeneralCategory>::new().iter_ranges_for_group(group).collect()
}

/// llama.cpp's version.
pub fn unicode_15(class: &str) -> Ranges {
    of_age(class, "15.1")
}

/// What tokenizers' `StripAccents` removes: the marks of Unicode 9, where two letters of today were marks.
pub fn unicode_9_marks() -> Ranges {
    of_age(r"[\p{M}--\x{111C9}]", "9.0").into_iter().chain([0x1CF2..=0x1CF3]).collect()
}

pub fn valued(
    ranges: impl IntoIterator<Item = RangeInclusive<u32>>,
    value: u8,
) -> impl Iterator<Item = (RangeInclusive<u32>, u32)> {
    ranges.into_iter().map(move |range| (range, value.into()))
}

/// What tokenizers keeps a `single_word` token apart from: `\w`, but with the marks and digits of Unicode 8.
pub fn word_chars() -> Ranges {
    let is_other = |char: &char| char.is_number_decimal_digit() || char.is_punctuation_connector() || char.is_mark();
    let others =
        ('0'..'\u{20000}').chain('\u{E0100}'..='\u{E01EF}').filter(is_other).map(|char| char as u32..=char as u32);
    CodePointSetData::new::<Alphabetic>().iter_ranges().chain(others).chain([0x200C..=0x200D]).collect()
}

pub fn ascii_punctuation() -> Ranges {
    vec![0x21..=0x2F, 0x3A..=0x40, 0x5B..=0x60, 0x7B..=0x7E]
}

/// The punctuation of tokenizers' BERT splitter.
pub fn punctuation() -> Ranges {
    [ascii_punctuation(), unicode_16(r"\p{P}")].concat()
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
        classes.extend(valued([0..=char::MAX.into()], SYMBOL).chain(valued(unicode_16(r"\w"), LETTER)));
    }
    classes.extend(valued(white_space(), LETTER).chain(valued(alone, ALONE)));
    classes.extend(valued(white_space(), BLANK).filter(|_| blanks));
    classes
}

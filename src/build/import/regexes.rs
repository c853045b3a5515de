//! Recognizes the regular expressions that the pattern splitter equals.

use std::prelude::v1::*;

use crate::build::error::{Result, bail};
use crate::build::patterns::{CL100K, GPT2, LLAMA3, O200K, QWEN2, QWEN35, Recipe, SINGLE_DIGITS, TEKKEN};

const NAMED: [(&str, Recipe); 8] = [
    ("gpt2", GPT2),
    ("cl100k", CL100K),
    ("llama3", LLAMA3),
    ("qwen2", QWEN2),
    ("qwen3.5", QWEN35),
    ("o200k", O200K),
    ("tekken", TEKKEN),
    ("digits", SINGLE_DIGITS),
];

/// Spellings that change nothing, and the one that they are compared in.
const SYNONYMS: [(&str, &str); 13] = [
    (r"'(?:[sdmt]|ll|ve|re)", "'s|'t|'re|'ve|'m|'ll|'d"),
    (r"'(?i:[sdmt]|ll|ve|re)", "(?i:'s|'t|'re|'ve|'m|'ll|'d)"),
    (r"[\p{L}]", r"\p{L}"),
    (r"[\p{N}]", r"\p{N}"),
    ("\r", r"\r"),
    ("\n", r"\n"),
    ("++", "+"),
    ("?+", "?"),
    ("*+", "*"),
    ("{1,3}+", "{1,3}"),
    ("{N}{1}", "{N}"),
    (r"\s*[\r\n]|", r"\s*[\r\n]+|"),
    (r"(?!\S)|\s+", r"(?!\S)|\s"),
];

fn spellings() -> Vec<(String, Recipe)> {
    const CONTRACTION: &str = "'s|'t|'re|'ve|'m|'ll|'d";
    const SIGN: &str = r"[^\r\n\p{L}\p{N}]?";
    const UPPER: &str = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]";
    const LOWER: &str = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]";
    const LINES: &str = r"\s*[\r\n]+|\s+(?!\S)|\s";
    let gpt2 = |end| format!(r"{CONTRACTION}| ?\p{{L}}+| ?\p{{N}}+| ?[^\s\p{{L}}\p{{N}}]+|{end}\s+(?!\S)|\s");
    let cl100k = |digits, end| {
        format!(r"(?i:{CONTRACTION})|{SIGN}\p{{L}}+|\p{{N}}{digits}| ?[^\s\p{{L}}\p{{N}}]+[\r\n]*|{end}{LINES}")
    };
    let o200k = |suffix: &str, digits| {
        format!(
            r"{SIGN}{UPPER}*{LOWER}+{suffix}|{SIGN}{UPPER}+{LOWER}*{suffix}|\p{{N}}{digits}| ?[^\s\p{{L}}\p{{N}}]+[\r\n/]*|{LINES}"
        )
    };
    vec![
        (gpt2(""), GPT2),
        (gpt2(r"\s+$|"), GPT2),
        (cl100k("{1,3}", r"\s+$|"), CL100K),
        (cl100k("{1,3}", ""), LLAMA3),
        (cl100k("", ""), QWEN2),
        (cl100k("", "").replace(r"?\p{L}+", r"?[\p{L}\p{M}]+").replace(r"[^\s\p{L}", r"[^\s\p{L}\p{M}"), QWEN35),
        (o200k(&format!("(?i:{CONTRACTION})?"), "{1,3}"), O200K),
        (o200k("", ""), TEKKEN),
    ]
}

/// In Oniguruma's syntax `$` ends a line and `{1,3}+` repeats, so those mean another pattern there.
pub fn recognize(regex: &str, is_oniguruma: bool) -> Result<Recipe> {
    let plain = SYNONYMS.iter().fold(regex.to_owned(), |regex, (from, to)| regex.replace(from, to));
    let found = spellings().into_iter().find(|(spelling, _)| *spelling == plain);
    match found.filter(|_| !is_oniguruma || !(regex.contains('$') || regex.contains("{1,3}+"))) {
        Some((_, recipe)) => Ok(recipe),
        None => bail!("the split pattern `{regex}` is not supported; these are: {}", names()),
    }
}

pub fn names() -> String {
    NAMED.map(|(name, _)| name).join(", ")
}

/// A pattern that the user gave, by name or written out.
pub fn chosen(pattern: &str) -> Result<Recipe> {
    NAMED.iter().find(|(name, _)| *name == pattern).map_or_else(|| recognize(pattern, false), |(_, recipe)| Ok(*recipe))
}

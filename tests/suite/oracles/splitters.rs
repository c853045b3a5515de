use std::collections::BTreeSet;

use fancy_regex::Regex;
use flashtok::WordSplitter;

use super::*;

fn matches<'t>(regex: &Regex, text: &'t str) -> Vec<&'t str> {
    regex.find_iter(text).map(|found| found.unwrap().as_str()).collect()
}

#[test]
fn the_word_splitter_equals_its_regular_expression() {
    for punctuation in [",.:;?_!\"()'", "*…。", ""] {
        // Python counts the four information separators as white space.
        let (blank, alone) = (r"\s\x1C-\x1F", fancy_regex::escape(punctuation));
        let regex = Regex::new(&format!(r"(?:(?!--)[^{blank}{alone}])+|--|[^{blank}]")).unwrap();
        for mut rng in trials(2000) {
            let text = tricky_text(&mut rng, 16);
            assert_eq!(WordSplitter::new(punctuation).split(&text).collect::<Vec<_>>(), matches(&regex, &text));
        }
    }
}

/// Each pattern as its tool writes it.
fn patterns() -> [(&'static str, String); 7] {
    const CONTRACTION: &str = "(?i:'s|'t|'re|'ve|'m|'ll|'d)";
    const SIGN: &str = r"[^\r\n\p{L}\p{N}]?";
    const SPACES: &str = r"\s*[\r\n]+|\s+(?!\S)|\s+";
    let llama3 = format!(r"{CONTRACTION}|{SIGN}\p{{L}}+|\p{{N}}{{1,3}}| ?[^\s\p{{L}}\p{{N}}]+[\r\n]*|{SPACES}");
    let o200k = tiktoken_rs::O200K_BASE_PAT_STR;
    [
        ("gpt2", r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+".into()),
        ("cl100k", llama3.replace(SPACES, &format!(r"\s++$|{SPACES}"))),
        ("qwen2", llama3.replace("{1,3}", "")),
        (
            "qwen3.5",
            format!(r"{CONTRACTION}|{SIGN}[\p{{L}}\p{{M}}]+|\p{{N}}| ?[^\s\p{{L}}\p{{M}}\p{{N}}]+[\r\n]*|{SPACES}"),
        ),
        ("llama3", llama3),
        ("o200k", o200k.into()),
        ("tekken", o200k.replace(&format!("{CONTRACTION}?"), "").replace("{1,3}", "")),
    ]
}

/// With a token for each piece and each two neighbours, the ids show exactly where the cuts are.
#[test]
fn the_pattern_splitters_equal_their_regular_expressions() {
    let texts: Vec<String> = trials(1500).map(|mut rng| tricky_text(&mut rng, 10)).collect();
    check_each(patterns(), |name, pattern| {
        let regex = Regex::new(&pattern).unwrap();
        let pieces: Vec<Vec<&str>> = texts.iter().map(|text| matches(&regex, text)).collect();
        let tokens = pieces.iter().flat_map(|pieces| pieces.chunks(1).chain(pieces.windows(2)).map(<[_]>::concat));
        let tokens: Vec<String> = tokens.filter(|token| token.len() > 1).collect::<BTreeSet<_>>().into_iter().collect();
        let (compiled, mut rng) = (open_tiktoken(name, &tokens).compile().unwrap(), Rng::with_seed(0));
        for (text, wanted) in texts.iter().zip(pieces) {
            let ids = stream(&compiled.tokenizer(), PLAIN, text, Pace::random(&mut rng)).unwrap();
            assert_eq!(ids.into_iter().map(|id| decode(&compiled, &[id])).collect::<Vec<_>>(), wanted, "{name}");
        }
    });
}

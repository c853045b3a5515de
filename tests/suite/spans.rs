//! Each token's byte range in the original text.

use flashtok::build::Compiled;
use flashtok::{Options, Token};

use crate::support::*;

fn tokens(compiled: &Compiled, options: Options, text: &str) -> Vec<Token> {
    let (tokenizer, mut tokens) = (compiled.tokenizer(), vec![Token::default(); 12 * text.len() + 8]);
    let scratch = vec![0; tokenizer.span_scratch_words() * (2 + text.len() / 8)];
    let len = tokenizer.span_encoder_in(options, scratch).encode(text, &mut tokens).unwrap().len;
    tokens.truncate(len);
    tokens
}

fn slices<'t>(name: &str, text: &'t str) -> Vec<&'t str> {
    let tokens = tokens(sample(name), Options::new().recognize_specials(true), text);
    tokens.iter().map(|token| &text[token.start..token.end]).collect()
}

#[test]
fn ranges_are_whole_characters_in_order_however_the_text_comes() {
    check_each(samples(), |name, compiled| {
        for mut rng in trials(150) {
            let text = tricky_or_long_text(&mut rng, 12, 10);
            let options = Options::new().recognize_specials(rng.bool());
            let (whole, context) = (tokens(compiled, options, &text), format!("{name} on {text:?}"));
            let ids: Vec<u32> = whole.iter().map(|token| token.id).collect();
            assert_same(&ids, &encode(compiled, options, &text), &context);
            assert!(whole.iter().all(|token| text.get(token.start..token.end).is_some()), "{context}: {whole:?}");
            assert!(whole.is_sorted_by(|a, b| a.start <= b.start && a.end <= b.end), "{context}: {whole:?}");
            assert_same(&stream_tokens(&compiled.tokenizer(), options, &text, Pace::random(&mut rng)), &whole, context);
        }
    });
}

#[test]
fn ranges_equal_those_of_tokenizers() {
    #[derive(serde::Deserialize)]
    struct Case {
        text: usize,
        spans: Vec<(usize, usize)>,
    }
    let files = entries(fixture("spans"));
    let cases = files.iter().flat_map(|path| {
        let name = format!("{}.json", path.file_stem().unwrap().display());
        read_json_lines(path).into_iter().map(move |case: Case| ((name.clone(), &TEXTS[case.text]), case.spans))
    });
    check_each(cases, |(name, text), wanted| {
        let tokens = tokens(sample(name), PLAIN.recognize_specials(true), text);
        let got: Vec<_> = tokens.iter().map(|token| (token.start, token.end)).collect();
        assert_same(&got, &wanted, format_args!("{name} on {text:?}"));
    });
}

#[test]
fn ranges_go_through_normalization() {
    assert_eq!(slices("bert-uncased.json", "  THÉ\u{200B} 灯[MASK]"), ["", "THÉ", "灯", "[MASK]", ""]);
    assert_eq!(slices("nfkc.json", "ｔｈｅ  ｌｉｇｈｔ").last(), Some(&" ｌｉｇｈｔ"));
    assert_eq!(slices("t5.json", "the  the ☃☃</s>"), ["the", "  the", " ", "☃☃", "</s>", ""]);
    assert_eq!(slices("gpt2.json", "☃"), ["☃"; 3]);
    assert_eq!(slices("added-tokens.json", "a  [left][right]  a"), ["a", "  [left]", "[right]", "a"]);
}

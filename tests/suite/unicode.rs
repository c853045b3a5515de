//! Each stage goes by the Unicode version that it has in tokenizers 1.0.1.

use serde_json::{Value, json};

use crate::support::*;

/// Whether `pre_tokenizer` and an added token `solo` leave `text` in one piece.
fn is_one_piece(pre_tokenizer: Value, text: &str) -> bool {
    let solo = json!({"id": 1, "content": "solo", "single_word": true});
    let model = json!({"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"});
    let file = json!({"pre_tokenizer": pre_tokenizer, "added_tokens": [solo], "model": model});
    encode(&open_json(&file).unwrap().compile().unwrap(), PLAIN, text).len() == 1
}

#[test]
fn word_splitters() {
    let (bert, words) = (json!({"type": "BertPreTokenizer"}), json!({"type": "Whitespace"}));
    // Punctuation since Unicode 14, until 11, and since 17.
    assert_eq!(
        ["a\u{61D}", "a\u{166D}", "a\u{10ED0}"].map(|text| is_one_piece(bert.clone(), text)),
        [false, true, true]
    );
    // Letters since Unicode 16 and 17.
    assert_eq!(["a\u{A7CB}", "a\u{88F}"].map(|text| is_one_piece(words.clone(), text)), [true, false]);
    assert!(!is_one_piece(json!({"type": "Digits", "individual_digits": true}), "a\u{12550}"));
    // Marks since Unicode 1 and 11.
    assert_eq!(["solo\u{301}", "solo\u{7FD}"].map(|text| is_one_piece(Value::Null, text)), [true, false]);
}

#[test]
fn byte_level_splitters() {
    // The one merge joins `a` to the first byte of the next character, unless they are split.
    let model = json!({"vocab": {"a": 0, "ê": 1, "aê": 2}, "merges": ["a ê"]});
    let file = json!({"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false}, "model": model});
    let compiled = open_json(&file).unwrap().compile().unwrap();
    assert_eq!(["a\u{A7CB}", "a\u{A7CE}"].map(|text| encode(&compiled, PLAIN, text)), [vec![2], vec![0, 1]]);
}

#[test]
fn lowercasing() {
    let compiled = sample("added-tokens.json");
    let ids = encode(compiled, PLAIN, "\u{A7CB}\u{16EA1}\u{A7DD}\u{AB6D}\u{1DF40}\u{1DF42}");
    assert_eq!(decode(compiled, &ids), "\u{264}\u{16EBC}\u{277}\u{AB4C}\u{1DF41}\u{1DF42}");
}

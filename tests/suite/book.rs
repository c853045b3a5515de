//! The figures of chapter 2 of "Build a Large Language Model (From Scratch)".

use flashtok::build::WordTrainer;
use flashtok::{EncodeCause, Unknown, WordSplitter};

use crate::support::*;

const TEA: &str = "Hello, do you like tea? <|endoftext|> In the sunlit terraces of the palace.";

#[test]
#[ignore = "needs FLASHTOK_DATA"]
fn the_verdict() {
    let path = data("text/the-verdict.txt");
    assert_eq!(WordSplitter::DEFAULT.split(&read(&path)).count(), 4690);
    let compiled = WordTrainer::words().train_files(&[path]).unwrap().compile().unwrap();
    assert_eq!(compiled.tokenizer().info().size(), 1130 + 2);

    let text = r#""It's the last he painted, you know," Mrs. Gisburn said with pardonable pride."#;
    let ids = encode(&compiled, PLAIN, text);
    assert_eq!(ids, [1, 56, 2, 850, 988, 602, 533, 746, 5, 1126, 596, 5, 1, 67, 7, 38, 851, 1108, 754, 793, 7]);
    assert_eq!(
        decode(&compiled, &ids),
        r#"" It' s the last he painted, you know," Mrs. Gisburn said with pardonable pride."#
    );
    assert_eq!(
        encode(&compiled, PLAIN, TEA),
        [1131, 5, 355, 1126, 628, 975, 10, 1130, 55, 988, 956, 984, 722, 988, 1131, 7]
    );
    let strict = compiled.tokenizer().encoder_with(PLAIN.unknown(Unknown::Error)).count("Mayonesa");
    assert_eq!(strict.unwrap_err().cause, EncodeCause::Unknown { start: 0, end: 8 });
}

#[test]
#[ignore = "needs FLASHTOK_DATA"]
fn the_queen_of_spades() {
    const PUNCTUATION: &str = ",.:;?_!\"()'*";
    let path = data("text/the-queen-of-spades.txt");
    assert_eq!(WordSplitter::new(PUNCTUATION).split(&read(&path)).count(), 11_884);
    let compiled = WordTrainer::words().punctuation(PUNCTUATION).train_files(&[path]).unwrap().compile().unwrap();
    assert_eq!(compiled.tokenizer().info().size(), 2194);

    assert_eq!(
        encode(&compiled, PLAIN, TEA),
        [2193, 4, 713, 2186, 1214, 1938, 10, 2192, 104, 1958, 2193, 2193, 1383, 1958, 2193, 6]
    );
    let text = "It's the last he painted, you know, Mrs. Gisburn said with pardonable pride.";
    let known = encode(&compiled, PLAIN.unknown(Unknown::Skip), text);
    assert_eq!(known, [107, 2, 1699, 1958, 1190, 1036, 1424, 4, 2186, 1176, 4, 6, 1703, 2155, 6]);
}

#[test]
#[ignore = "needs FLASHTOK_DATA"]
fn shakespeare_by_character() {
    let text = read(data("text/tinyshakespeare.txt"));
    let compiled = WordTrainer::chars().train_text(&text).unwrap().compile().unwrap();
    assert_eq!(compiled.tokenizer().info().size(), 65 + 2);
    let ids = stream(&compiled.tokenizer(), PLAIN, &text, Pace::bulk()).unwrap();
    assert!(ids.len() == text.len() && decode(&compiled, &ids) == text);
}

//! BPE training, and its export for the tokenizers library.

use std::collections::{BTreeMap, BTreeSet};

use flashtok::Options;
use flashtok::build::{BpeTrainer, Vocab, WordTrainer};

use crate::support::*;

#[test]
#[ignore = "needs FLASHTOK_DATA"]
fn a_thousand_tokens_of_shakespeare_are_those_of_tokenizers() {
    let path = data("text/tinyshakespeare.txt");
    let compiled = BpeTrainer::new(1000).train_files(&[&path]).unwrap().compile().unwrap();
    let ids = [0, 26, 33, 257, 258, 259, 260, 268, 457, 462, 924, 930];
    let tokens = ["<|endoftext|>", ":", "A", " t", "he", " a", "ou", " the", "one", "What", " grace", " mother"];
    assert_eq!(ids.map(|id| decode(&compiled, &[id])), tokens);
    assert_eq!(stream(&compiled.tokenizer(), PLAIN, read(path), Pace::bulk()).unwrap().len(), 462_884);
}

#[test]
fn the_exported_file_loads_in_tokenizers_and_agrees() {
    let corpus = include_str!("../../vocab/corpus.txt").to_owned() + &TEXTS.join("\n").replace('\0', "").repeat(2);
    let vocab = BpeTrainer::new(900).specials(["<|endoftext|>", "<pad>"]).train_text(&corpus).unwrap();
    let folder = folder_with(&[("tokenizer.json", vocab.to_tokenizer_json().unwrap())]);
    let reference = tokenizers::from_file(folder.path().join("tokenizer.json")).unwrap();
    let (trained, imported) = (vocab.compile().unwrap(), Vocab::open(folder.path()).unwrap().compile().unwrap());
    assert_eq!((trained.tokenizer().info().size(), reference.get_vocab_size(true)), (900, 900));
    assert_eq!(trained.ftk().fingerprint(), imported.ftk().fingerprint());
    for mut rng in trials(1000) {
        let (text, recognize) = (tricky_text(&mut rng, 16), rng.bool());
        let ids = encode(&trained, Options::new().recognize_specials(recognize), &text);
        assert_same(&ids, &reference_ids(&reference, &text, recognize), format_args!("{text:?}"));
        assert_eq!(decode(&trained, &ids), text);
    }
}

fn merged_tokens(corpus: &str) -> Vec<String> {
    let compiled = BpeTrainer::new(1000).specials(["aba"]).train_text(corpus).unwrap().compile().unwrap();
    (257..compiled.tokenizer().info().size()).map(|id| decode(&compiled, &[id])).collect()
}

/// Counts every pair again for each merge. Each line is one word of the letters `abc`.
fn merge_slowly(corpus: &str) -> Vec<String> {
    let mut tokens = Vec::from(["a", "b", "c"].map(String::from));
    let mut words: Vec<Vec<usize>> =
        corpus.lines().map(|line| line.bytes().map(|byte| usize::from(byte - b'a')).collect()).collect();
    loop {
        let mut counts = BTreeMap::new();
        words.iter().flat_map(|word| word.windows(2)).for_each(|two| *counts.entry([two[0], two[1]]).or_insert(0) += 1);
        let text = |[left, right]: [usize; 2]| tokens[left].clone() + &tokens[right];
        counts.retain(|&pair, count| *count >= 2 && text(pair) != "aba");
        let Some((pair, _)) = counts.into_iter().min_by_key(|&(_, count)| -count) else { return tokens.split_off(3) };
        for word in &mut words {
            while let Some(at) = word.windows(2).position(|two| two == pair) {
                word.splice(at..at + 2, [tokens.len()]);
            }
        }
        tokens.push(text(pair));
    }
}

#[test]
fn the_most_frequent_pair_merges_first_until_none_repeats() {
    assert_eq!(merged_tokens("ab\nab\nabc\nabc\nxy"), ["ab", "abc"]);
    for mut rng in trials(60) {
        let alphabet = *pick(&mut rng, &["aaab", "ab", "abc"]);
        let lines = (0..30).map(|_| format!("a{}\n", text_of(&mut rng, alphabet, 20)).repeat(rng.usize(1..3)));
        let corpus: String = lines.collect();
        let tokens = merged_tokens(&corpus);
        assert_eq!(tokens, merge_slowly(&corpus), "{corpus:?}");
        assert_eq!(BTreeSet::from_iter(&tokens).len(), tokens.len(), "{corpus:?}");
    }
}

#[test]
fn settings_that_cannot_work_are_refused() {
    assert_refused(BpeTrainer::new(100).train_text("on"), &["too small", "257"]);
    assert_refused(BpeTrainer::new(2_000_001).train_text("on"), &["limit of 2000000"]);
    assert_refused(BpeTrainer::new(300).specials(["<s>", "<s>"]).train_text("on"), &["<s>", "twice"]);
    assert_refused(WordTrainer::words().max_size(2).train_text("on"), &["no room"]);
    assert_refused(WordTrainer::chars().punctuation(".").train_text("on"), &["`punctuation`"]);
    assert_refused(open_source("t5.json").to_tokenizer_json(), &["BPE training"]);
}

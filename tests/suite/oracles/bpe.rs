use std::collections::{HashMap, HashSet};

use serde_json::json;

use super::*;

/// Merges the best pair, and of those the leftmost, until none is left.
fn merge_all(mut symbols: Vec<String>, rank: impl Fn(&str, &str) -> Option<usize>) -> Vec<String> {
    let mut ranks: Vec<_> = symbols.windows(2).map(|pair| rank(&pair[0], &pair[1])).collect();
    while let Some((_, at)) = ranks.iter().enumerate().filter_map(|(at, &rank)| Some((rank?, at))).min() {
        let right = symbols.remove(at + 1);
        symbols[at] += &right;
        ranks.remove(at);
        for at in at.saturating_sub(1)..ranks.len().min(at + 1) {
            ranks[at] = rank(&symbols[at], &symbols[at + 1]);
        }
    }
    symbols
}

/// Tokens with ids in or out of merge order, and merges that may come before those of their parts.
fn random_merges(rng: &mut Rng, alphabet: &str) -> (Vec<String>, Vec<(String, String)>) {
    let (mut tokens, mut merges): (Vec<String>, Vec<_>) = (alphabet.chars().map(String::from).collect(), Vec::new());
    for _ in 0..rng.usize(..150) {
        let early = rng.usize(1..=tokens.len());
        let merge = (pick(rng, &tokens[..early]).clone(), pick(rng, &tokens[..early]).clone());
        let joined = merge.0.clone() + &merge.1;
        if joined.len() < 40 && !merges.contains(&merge) {
            tokens.extend(Some(joined).filter(|joined| !tokens.contains(joined)));
            merges.push(merge);
        }
    }
    if rng.bool() {
        rng.shuffle(&mut merges);
    }
    if rng.bool() {
        rng.shuffle(&mut tokens);
    }
    (tokens, merges)
}

#[test]
fn listed_merges() {
    for mut rng in trials(150) {
        let (is_bytes, has_unknown, fuses) = (rng.bool(), rng.bool(), rng.bool());
        let (has_unknown, alphabet) = (has_unknown && !is_bytes, if is_bytes { "abc" } else { "aé灯" });
        let (mut tokens, merges) = random_merges(&mut rng, alphabet);
        let unknown = tokens.len() as u32;
        tokens.push("<unk>".into());
        let file = json!({
            "pre_tokenizer": is_bytes.then(|| json!({"type": "ByteLevel", "add_prefix_space": false})),
            "model": {"vocab": id_map(&tokens), "merges": merges, "unk_token": has_unknown.then_some("<unk>"), "fuse_unk": fuses},
        });
        let ranks: HashMap<(&str, &str), usize> =
            merges.iter().map(|(left, right)| (&**left, &**right)).zip(0..).collect();
        let letters = alphabet.repeat(5) + if rng.bool() { "x" } else { "" };
        compare(open_json(&file).unwrap(), &mut rng, &letters, |text| {
            let symbols = text.chars().filter(|&char| has_unknown || char != 'x').map(String::from).collect();
            let symbols = merge_all(symbols, |left, right| ranks.get(&(left, right)).copied());
            let mut ids: Vec<u32> = symbols.iter().map(|symbol| id_of(&tokens, symbol).unwrap_or(unknown)).collect();
            ids.dedup_by(|a, b| fuses && [*a, *b] == [unknown; 2]);
            ids
        });
    }
}

#[test]
fn ranked_tokens() {
    for mut rng in trials(30) {
        let mut tokens = if rng.bool() { random_merges(&mut rng, "abc").0 } else { random_tokens(&mut rng, "abc") };
        tokens.retain(|token| token.len() > 1);
        compare(open_tiktoken("gpt2", &tokens), &mut rng, "abc", |text| {
            let id = |token: &str| id_of(&tokens, token).map(|id| 256 + id);
            let rank = |left: &str, right: &str| id(&[left, right].concat()).map(|id| id as usize);
            // tiktoken takes a piece that is a token whole.
            let symbols = if id(text).is_some() { vec![text.into()] } else { text.chars().map(String::from).collect() };
            merge_all(symbols, rank).iter().map(|symbol| id(symbol).unwrap_or(symbol.as_bytes()[0].into())).collect()
        });
    }
}

/// Tokens of 64 bytes and more are merged in half cells.
#[test]
fn runs_of_long_tokens() {
    for mut rng in trials(20) {
        let (mut tokens, mut merges) = random_merges(&mut rng, "abc");
        let mut run = String::from(*pick(&mut rng, &["a", "b"]));
        while run.len() < 64 {
            merges.push((run.clone(), run.clone()));
            run = run.repeat(2);
            tokens.extend(Some(run.clone()).filter(|run| !tokens.contains(run)));
        }
        let mut seen = HashSet::new();
        merges.retain(|merge| seen.insert(merge.clone()));
        let model = json!({"vocab": id_map(&tokens), "merges": merges});
        let file = json!({"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false}, "model": model});
        let rank = |left: &str, right: &str| merges.iter().position(|merge| merge.0 == left && merge.1 == right);
        compare(open_json(&file).unwrap(), &mut rng, "aabbc", |text| {
            let symbols = merge_all(text.chars().map(String::from).collect(), rank);
            symbols.iter().map(|symbol| id_of(&tokens, symbol).unwrap()).collect()
        });
    }
}

#[test]
fn an_unknown_byte_among_long_tokens() {
    let mut tokens: Vec<String> = (0..=6).map(|doublings| "a".repeat(1 << doublings)).collect();
    let merges: Vec<_> = tokens[..6].iter().map(|run| (run.clone(), run.clone())).collect();
    tokens.push("<unk>".into());
    let model = json!({"vocab": id_map(&tokens), "merges": merges, "unk_token": "<unk>"});
    let file = json!({"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false}, "model": model});
    let text = "a".repeat(32) + "x" + &"a".repeat(192);
    for compiled in layouts(open_json(&file).unwrap()) {
        assert_eq!(stream(&compiled.tokenizer(), PLAIN, &text, Pace::bulk()).unwrap(), [5, 7, 6, 6, 6]);
    }
}

use serde_json::json;

use super::*;

/// Of paths with equal scores, the one whose last token starts first wins. Id 0 is unknown.
fn best_path(tokens: &[String], scores: &[f64], text: &str) -> Vec<u32> {
    let unknown_score = scores.iter().copied().fold(0.0, f64::min) - 10.0;
    let mut best: Vec<Option<(f64, usize, u32)>> = vec![None; text.len() + 1];
    for (start, char) in text.char_indices() {
        let here = best[start].map_or(0.0, |(score, ..)| score);
        let found = (0..).zip(tokens).filter(|(_, token)| text[start..].starts_with(*token));
        let found = found.map(|(id, token)| (id, token.len(), scores[id as usize]));
        let unknown = id_of(tokens, char.to_string()).is_none().then_some((0, char.len_utf8(), unknown_score));
        for (id, len, score) in found.chain(unknown) {
            if best[start + len].is_none_or(|(other, ..)| here + score > other) {
                best[start + len] = Some((here + score, start, id));
            }
        }
    }
    let path = std::iter::successors(best[text.len()], |&(_, start, _)| best[start]);
    let mut ids: Vec<u32> = path.map(|(.., id)| id).collect();
    ids.reverse();
    ids.dedup_by(|a, b| [*a, *b] == [0; 2]);
    ids
}

#[test]
fn the_best_path_with_ties_and_unknown_characters() {
    for mut rng in trials(100) {
        let mut tokens = [vec!["<unk>".into()], random_tokens(&mut rng, "aé灯")].concat();
        tokens.remove(rng.usize(1..tokens.len()));
        // Tenths round, so ties depend on the order of additions.
        let steps = *pick(&mut rng, &[1.0, 10.0, 1000.0]);
        let scores: Vec<f64> = tokens.iter().map(|_| (rng.f64() * -8.0 * steps).floor() / steps).collect();
        let vocab: Vec<_> = tokens.iter().zip(&scores).collect();
        let file = json!({"model": {"type": "Unigram", "vocab": vocab, "unk_id": 0}});
        compare(open_json(&file).unwrap(), &mut rng, "aaaééé灯灯灯x", |text| best_path(&tokens, &scores, text));
    }
}

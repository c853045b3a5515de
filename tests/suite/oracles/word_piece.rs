use serde_json::json;

use super::*;

fn longest_matches(tokens: &[String], word: &str) -> Option<Vec<u32>> {
    let (mut ids, mut rest) = (Vec::new(), word);
    while !rest.is_empty() {
        let prefix = if ids.is_empty() { "" } else { "##" };
        let mut lengths = (1..=rest.len().min(24)).rev();
        let (id, len) = lengths.find_map(|len| Some((id_of(tokens, prefix.to_owned() + rest.get(..len)?)?, len)))?;
        ids.push(id);
        rest = &rest[len..];
    }
    Some(ids)
}

#[test]
fn longest_match_or_one_unknown_token() {
    for mut rng in trials(40) {
        let continuations = random_tokens(&mut rng, "aé𝒳").into_iter().map(|token| format!("##{token}"));
        let mut tokens: Vec<String> = ["[UNK]".into()].into_iter().chain(continuations).collect();
        tokens.extend(random_tokens(&mut rng, "aé𝒳"));
        tokens.remove(rng.usize(1..tokens.len()));
        let max_chars = *pick(&mut rng, &[4, 11, 100, 1000]);
        let file = json!({
            "pre_tokenizer": {"type": "BertPreTokenizer"},
            "model": {"type": "WordPiece", "vocab": id_map(&tokens), "unk_token": "[UNK]", "max_input_chars_per_word": max_chars},
        });
        let alphabet = "aé𝒳".repeat(*pick(&mut rng, &[2, 50])) + " x";
        compare(open_json(&file).unwrap(), &mut rng, &alphabet, |text| {
            let encode = |word: &str| longest_matches(&tokens, word).filter(|_| word.chars().count() <= max_chars);
            text.split_whitespace().flat_map(|word| encode(word).unwrap_or(vec![0])).collect()
        });
    }
}

//! Slow, obvious encoders, and random vocabularies to compare the library with them on.

mod bpe;
mod splitters;
mod unigram;
mod word_piece;

use fastrand::Rng;
use flashtok::build::Vocab;

use crate::support::*;

/// Short texts, and long ones that are random or repeat themselves.
fn compare(vocab: Vocab, rng: &mut Rng, alphabet: &str, oracle: impl Fn(&str) -> Vec<u32>) {
    let layouts = layouts(vocab);
    for _ in 0..12 {
        let (len, times) = *pick(rng, &[(3, 1), (9, 1), (30, 1), (400, 1), (1, 300), (2, 200), (5, 80)]);
        let text = text_of(rng, alphabet, len).repeat(times) + &text_of(rng, alphabet, 2);
        let wanted = oracle(&text);
        for compiled in &layouts {
            let got = stream(&compiled.tokenizer(), PLAIN, &text, Pace::random(rng)).unwrap();
            assert_same(&got, &wanted, format_args!("{} on {text:?}", compiled.family()));
            #[cfg(target_pointer_width = "64")]
            {
                let (tokenizer, mut memory) = (compiled.tokenizer(), vec![0; 1 << 18]);
                let mut encoder = tokenizer.encoder_in(PLAIN, vec![0; 1 << 17]).with_cache(&mut memory);
                let got = encode_in_steps(&mut encoder, &text, [usize::MAX, 4096]);
                assert_same(&got, &wanted, format_args!("{} with a cache on {text:?}", compiled.family()));
            }
        }
    }
}

/// The letters of `alphabet` and some distinct strings of them, in any order.
fn random_tokens(rng: &mut Rng, alphabet: &str) -> Vec<String> {
    let mut tokens: Vec<String> = alphabet.chars().map(String::from).collect();
    for len in (0..rng.usize(..60)).map(|index| 2 + index % 5) {
        tokens.push(text_of(rng, alphabet, len));
    }
    tokens.sort();
    tokens.dedup();
    rng.shuffle(&mut tokens);
    tokens
}

fn id_of<T: AsRef<[u8]>>(tokens: &[T], text: impl AsRef<[u8]>) -> Option<u32> {
    tokens.iter().position(|token| token.as_ref() == text.as_ref()).map(|id| id as u32)
}

fn id_map(tokens: &[String]) -> serde_json::Value {
    tokens.iter().cloned().zip(0..).collect()
}

//! Output of a fixed length: template, truncation, padding, mask and type ids.

use flashtok::{EncodeCause, Fixed, Options, Side, Token, Truncate};
use tokenizers::{EncodeOptions, Inputs, PaddingDirection, PaddingParams, PaddingStrategy};
use tokenizers::{TruncationDirection, TruncationParams, TruncationStrategy};

use crate::support::*;

const PAD_ID: u32 = 1;
const PAD_SIDES: [(Side, PaddingDirection); 2] =
    [(Side::Left, PaddingDirection::Left), (Side::Right, PaddingDirection::Right)];
const CUT_SIDES: [(Side, TruncationDirection); 2] =
    [(Side::Left, TruncationDirection::Left), (Side::Right, TruncationDirection::Right)];
const STRATEGIES: [(Truncate, TruncationStrategy); 3] = [
    (Truncate::Longest, TruncationStrategy::LongestFirst),
    (Truncate::First, TruncationStrategy::OnlyFirst),
    (Truncate::Second, TruncationStrategy::OnlySecond),
];

#[test]
fn texts_and_pairs_are_fitted_as_by_tokenizers() {
    let names = ["bert-uncased.json", "prefix-space.json", "llama3.json", "t5-v2.json", "gpt2.json", "word-level.json"];
    check_each(names.map(|name| (name, sample(name))), |name, compiled| {
        let (tokenizer, reference) = (compiled.tokenizer(), tokenizers::from_file(source(name)).unwrap());
        let mut encoder = tokenizer.encoder_in(Options::new().recognize_specials(true), vec![0; 4096]);
        for mut rng in trials(1000) {
            let (first, second, len) = (tricky_text(&mut rng, 8), tricky_text(&mut rng, 8), rng.usize(5..30));
            let second = rng.bool().then_some(second.as_str());
            let (pad_side, cut_side) = (*pick(&mut rng, &PAD_SIDES), *pick(&mut rng, &CUT_SIDES));
            let strategy = *pick(&mut rng, &STRATEGIES[..if second.is_some() { 3 } else { 2 }]);
            let input = || second.map_or(Inputs::from(&first), |second| (first.as_str(), second).into());

            let (mut padding, mut truncation) = (PaddingParams::default(), TruncationParams::default());
            (padding.strategy, padding.direction, padding.pad_id) = (PaddingStrategy::Fixed(len), pad_side.1, PAD_ID);
            (truncation.max_length, truncation.direction, truncation.strategy) = (len, cut_side.1, strategy.1);
            let options = EncodeOptions::default().with_padding(padding).with_truncation(truncation);
            let wanted = reference_encoding(&reference, input(), &options);
            let uncut =
                reference_encoding(&reference, input(), &options.without_padding().without_truncation()).unwrap();

            let (mut ids, mut mask, mut types) = (vec![9u32; len], vec![9; len], vec![9; len]);
            let fixed = Fixed::new(&mut ids, &mut mask).type_ids(&mut types).pad_id(PAD_ID).pad_side(pad_side.0);
            let fitted = encoder.encode_fixed(&first, second, fixed.truncate_side(cut_side.0).truncate(strategy.0));
            let context = format!("{name} on {first:?}, {second:?} in {len}: {pad_side:?} {cut_side:?} {strategy:?}");
            let Some(wanted) = wanted else {
                assert_eq!(fitted.map_err(|error| error.cause), Err(EncodeCause::BadLength), "{context}");
                continue;
            };
            let fitted = fitted.unwrap_or_else(|error| panic!("{context}: {error}"));
            assert_eq!(ids, wanted.ids(), "{context}");
            assert_eq!(mask, wanted.attention_mask().unwrap_or(&vec![1; len]), "{context}");
            assert_eq!(types, wanted.type_ids().unwrap_or(&vec![0; len]), "{context}");
            assert_eq!((fitted.len, fitted.truncated), (uncut.len().min(len), uncut.len() > len), "{context}");
        }
    });
}

#[test]
fn lengths_that_cannot_work_are_errors() {
    let tokenizer = sample("bert-uncased.json").tokenizer();
    for (ids, mask) in [(8, 7), (1, 1), (0, 0)] {
        let (mut ids, mut mask) = (vec![0u16; ids], vec![0; mask]);
        let error = tokenizer.encoder().encode_fixed("on", None, Fixed::new(&mut ids, &mut mask)).unwrap_err();
        assert_eq!(error.cause, EncodeCause::BadLength);
    }
}

#[test]
fn stored_lengths_are_reported_and_not_applied() {
    for compiled in ["bert-uncased.json", "bert-uncased-v2.json"].map(sample) {
        let tokenizer = compiled.tokenizer();
        assert_eq!(tokenizer.info().truncation(), Some((24, Side::Left, Truncate::Second)));
        assert_eq!((tokenizer.info().padding(), tokenizer.info().pad_id()), (Some((32, Side::Right)), Some(0)));
        assert_eq!(encode(compiled, Options::new(), &"on ".repeat(50)).len(), 52);
    }
}

#[test]
fn fitted_tokens_keep_their_ranges() {
    let tokenizer = sample("bert-uncased.json").tokenizer();
    let mut encoder = tokenizer.span_encoder_in(Options::new(), vec![0; tokenizer.span_scratch_words()]);
    let (mut tokens, mut mask) = ([Token::default(); 4], [0; 4]);
    encoder
        .encode_fixed("turn on the light", None, Fixed::new(&mut tokens, &mut mask).truncate_side(Side::Left))
        .unwrap();
    assert_eq!(tokens.map(|token| token.start..token.end), [0..0, 8..11, 12..17, 0..0]);
}

//! The engine for plain words does just what the general one does with the same file.

use fastrand::Rng;
use flashtok::build::WordTrainer;
use flashtok::family::{Family, NormalizedWords, Words};
use flashtok::{EncodeCause, Encoder, Id, Options, Token, Tokenizer, Unknown};

use crate::support::*;

/// The ids with the unknown words that came between them, and how the text ended.
type Account<I> = (Vec<Result<I, EncodeCause>>, Result<usize, EncodeCause>);

fn account<'a, F: Family<'a>, I: Id<SPANS>, const SPANS: bool>(
    mut encoder: Encoder<'_, 'a, F, Vec<u32>, SPANS>,
    mut text: &[u8],
    mut pace: Pace,
) -> Account<I> {
    let (mut events, mut is_last) = (Vec::new(), false);
    loop {
        let chunk @ (_, now_last) = pace.next_chunk(text.len(), is_last);
        is_last = now_last;
        let ids = &mut vec![I::default(); pace.rng.usize(..=pace.most_ids)];
        let (result, written) = step(&mut encoder, &mut text, chunk, ids);
        events.extend(ids[..written].iter().copied().map(Ok));
        match result.map_err(|error| error.cause) {
            Ok(encoded) if is_last => return (events, Ok(encoded.left_out)),
            Ok(_) | Err(EncodeCause::OutputFull) => {}
            Err(cause @ EncodeCause::Unknown { .. }) => events.push(Err(cause)),
            Err(cause) => return (events, Err(cause)),
        }
    }
}

fn accounts<'a, F: Family<'a>>(
    tokenizer: &Tokenizer<'a, F>,
    options: Options,
    text: &[u8],
    rng: &mut Rng,
) -> (Account<u32>, Account<Token>) {
    let plain = tokenizer.encoder_in(options, vec![0; tokenizer.scratch_words(options)]);
    let spans = tokenizer.span_encoder_in(options, vec![0; tokenizer.span_scratch_words()]);
    (account(plain, text, Pace::random(rng)), account(spans, text, Pace::random(rng)))
}

#[test]
fn any_bytes_in_any_chunks_give_the_same_ids_ranges_and_errors() {
    let corpus = TEXTS.join(" ").replace('\0', "") + " \u{FFFD} a\u{FFFD} - -a a-";
    for trainer in [WordTrainer::words(), WordTrainer::words().punctuation(".é\u{FFFD}").bos("<s>")] {
        let compiled = trainer.train_text(&corpus).unwrap().compile().unwrap();
        let plain = compiled.ftk().tokenizer::<Words>().unwrap();
        let general = compiled.ftk().tokenizer::<NormalizedWords>().unwrap();
        for mut rng in trials(1500) {
            let text = [pick(&mut rng, &TEXTS).clone(), tricky_text(&mut rng, 8), text_of(&mut rng, "a-. é", 6)];
            let mut text = if rng.u8(..8) == 0 { long_text(&mut rng) } else { text.concat() }.into_bytes();
            for _ in 0..rng.usize(..3) {
                text.insert(rng.usize(..=text.len()), *pick(&mut rng, b"\x80\xC3\xE2\xF0\xFF"));
            }
            let options = Options::new().replace_invalid_utf8(rng.bool()).recognize_specials(rng.bool());
            let options = options.unknown(*pick(&mut rng, &[Unknown::Replace, Unknown::Skip, Unknown::Error]));
            let options = options.eos(rng.bool());
            let wanted = accounts(&general, options, &text, &mut rng);
            assert_eq!(accounts(&plain, options, &text, &mut rng), wanted, "{:?}", text.escape_ascii().to_string());
        }
    }
}

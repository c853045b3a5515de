//! No bytes, even with a correct checksum, make the library panic or hang.

use fastrand::Rng;
use flashtok::family::{Family, Words};
use flashtok::{Fixed, Ftk, LoadError, Options, Side, Token, Tokenizer, Unknown};

use crate::support::*;

const HEADER_LEN: usize = 28;

fn damage(file: &mut [u8], rng: &mut Rng) {
    let decoding = HEADER_LEN + u32::from_le_bytes(file[24..28].try_into().unwrap()) as usize;
    for _ in 0..*pick(rng, &[1, 1, 3, 50]) {
        // Sizes and flags gather at the ends of the two parts.
        let places = [24..100, decoding - 40..decoding + 20, file.len() - 12..file.len(), HEADER_LEN..file.len()];
        let place = places[rng.usize(..6).min(3)].clone();
        let at = rng.usize(place);
        // Keeping the top bit keeps the length of a number, so that the file still loads.
        let values = [0, 0x7F, file[at] ^ 1 << rng.u8(..7), rng.u8(..0x80)].map(|low| low & 0x7F | file[at] & 0x80);
        file[at] = if rng.u8(..5) == 0 { rng.u8(..) } else { *pick(rng, &values) };
    }
    let checksum = xxhash_rust::xxh32::xxh32(&file[16..], 0);
    file[12..16].copy_from_slice(&checksum.to_le_bytes());
}

fn encode_every_way<'a, F: Family<'a>>(tokenizer: &Tokenizer<'a, F>, text: &str, rng: &mut Rng) {
    let unknown = if tokenizer.info().is_word_level() && rng.bool() { Unknown::Error } else { Unknown::Replace };
    let options = Options::new().recognize_specials(rng.bool()).replace_invalid_utf8(rng.bool()).unknown(unknown);
    let mut encoder = tokenizer.encoder_in(options, vec![0; tokenizer.scratch_words(options)]);
    let mut ids = [0u32; 16];
    let _ = encoder.count(text);
    text.as_bytes().chunks(7).for_each(|chunk| _ = encoder.feed(chunk, &mut ids));
    let _ = encoder.encode_fixed(text, Some("on"), Fixed::new(&mut ids, &mut [0; 16]).truncate_side(Side::Left));
    let mut encoder = tokenizer.span_encoder_in(options, vec![0; tokenizer.span_scratch_words()]);
    let _ = encoder.encode(text, &mut [Token::default(); 256]);
    #[cfg(target_pointer_width = "64")]
    {
        let _ = tokenizer
            .encoder_in(options, vec![0; 4096])
            .with_cache(&mut vec![0; *pick(rng, &[512, 1 << 18])])
            .count(text);
        tokenizer.next_cut(text.as_bytes(), 0);
    }
}

#[test]
fn damaged_tables_cause_no_panic() {
    check_each(samples(), |_, compiled| {
        let mut loaded = 0;
        for mut rng in trials(300) {
            let mut bytes = compiled.bytes().to_vec();
            damage(&mut bytes, &mut rng);
            let text = tricky_text(&mut rng, 20) + " Turn on" + &tricky_text(&mut rng, 1).repeat(rng.usize(..60));
            let file = match Ftk::load(&bytes) {
                Ok(file) => file,
                Err(error) => {
                    assert_eq!(error, LoadError::Malformed, "the checksum is right");
                    continue;
                }
            };
            if let Ok(tokenizer) = file.tokenizer::<flashtok::family::Any>() {
                encode_every_way(&tokenizer, &text, &mut rng);
                loaded += 1;
            }
            if let Ok(tokenizer) = file.tokenizer::<Words>() {
                encode_every_way(&tokenizer, &text, &mut rng);
            }
            if let Ok(detokenizer) = file.detokenizer() {
                let ids: Vec<u32> = (0..40).map(|_| rng.u32(..compiled.tokenizer().info().size())).collect();
                let _ = detokenizer.decoder().decode_to_writer(&ids, &mut String::new());
                let _ = detokenizer.decoder().decode(&ids, &mut [0; 30]);
            }
        }
        assert!(loaded > 100, "only {loaded} damaged files got as far as encoding");
    });
}

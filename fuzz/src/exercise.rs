//! Calls each way of encoding and decoding with tables that may be nonsense. Any answer will do, but not a panic or a hang.

use flashtok::{Fixed, Ftk, Options, Token, Tokenizer};

use crate::stream::{self, BATCH_CACHE_WORDS, Sizes};

pub const SAMPLE: &str = "  Turn on the KITCHEN light, it's 22.5 °C!\r\n\t<s> [CLS]<|endoftext|></s> cafe\u{301}\u{323} \
    打开灯 свет 한국어 ﬁ 👩‍💻\0 \u{2581}1234567 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa ";
pub const SMALL: Sizes = Sizes { chunk: 3, output: 2 };

pub fn exercise(file: Ftk<'_>) {
    let mut ids: Vec<u32> = (0..600).step_by(7).collect();
    if let Ok::<Tokenizer, _>(tokenizer) = file.tokenizer() {
        let (text, lenient) = (SAMPLE.as_bytes(), Options::new().recognize_specials(true).replace_invalid_utf8(true));
        let (words, span_words) = (tokenizer.scratch_words(lenient), tokenizer.span_scratch_words());
        let encoder = || tokenizer.encoder_in(lenient, vec![0; words]);
        ids.extend(stream::encode::<u32, _>(encoder(), words, text, SMALL).unwrap_or_default().0);
        let _ =
            stream::encode::<u16, _>(encoder().with_cache(&mut vec![0; BATCH_CACHE_WORDS]), words, text, Sizes::WHOLE);
        let _ = stream::encode::<u32, _>(encoder(), words, b"a\xFF\xE2\x82 b\xF0", SMALL);
        let spans = tokenizer.span_encoder_in(lenient, vec![0; span_words]);
        let _ = stream::encode::<Token, _>(spans, span_words, text, Sizes::WHOLE);
        let _ = tokenizer.encoder().count(SAMPLE);
        let _ = encoder().encode_fixed(SAMPLE, Some("on"), Fixed::new(&mut [0u32; 16], &mut [0; 16]).pad_id(0));
        let _ = tokenizer.next_cut(text, 40);
    }
    if let Ok(detokenizer) = file.detokenizer() {
        ids.retain(|&id| detokenizer.decoder().decode_to_writer(&[id], &mut String::new()).is_ok());
        let _ = stream::decode(detokenizer.decoder().skip_specials(false), &ids, Sizes::WHOLE);
        let _ = stream::decode(detokenizer.decoder().skip_specials(true), &ids, SMALL);
    }
}

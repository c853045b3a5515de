//! wordchipper with GPT-2's split pattern, and its TailSweep encoder.

#![no_std]
#![no_main]

extern crate alloc;

use alloc::{sync::Arc, vec::Vec};

use peers_firmware::{VOCAB, copy_out, measure};
use wordchipper::TokenEncoderOptions;
use wordchipper::encoders::token_span_encoder::SpanEncoderSelector;
use wordchipper::pretrained::openai::OA_GPT2_PATTERN;
use wordchipper::spanners::TextSpanningConfig;
use wordchipper::vocab::{SpanMapVocab, UnifiedTokenVocab};

/// wordchipper registers its fast splitters in constructors, which cortex-m-rt does not run.
fn run_constructors() {
    unsafe extern "C" {
        static __init_array_start: extern "C" fn();
        static __init_array_end: extern "C" fn();
    }
    let (start, end) = (&raw const __init_array_start, &raw const __init_array_end);
    for index in 0..(end.addr() - start.addr()) / size_of::<usize>() {
        // SAFETY: constructors.x puts an array of such functions between the two symbols.
        unsafe { start.wrapping_add(index).read_volatile()() };
    }
}

fn tokens() -> impl Iterator<Item = Vec<u8>> {
    let mut list: &[u8] = core::hint::black_box(&VOCAB);
    core::iter::from_fn(move || {
        let len = usize::from(*list.split_off_first()?);
        Some(list.split_off(..len)?.into())
    })
}

#[board::entry]
fn main() -> ! {
    measure(|| {
        run_constructors();
        let spans = SpanMapVocab::<u32>::from_span_map(tokens().zip(0..).collect());
        let vocab = UnifiedTokenVocab::from_span_vocab(TextSpanningConfig::from_pattern(OA_GPT2_PATTERN), spans);
        let options = TokenEncoderOptions::default().with_span_encoder(SpanEncoderSelector::TailSweep);
        let (encoder, mut buffer) = (options.build(Arc::new(vocab.unwrap())), Vec::new());
        move |line, ids| {
            buffer.clear();
            encoder.try_encode_append(line, &mut buffer, None).ok()?;
            copy_out(&buffer, ids)
        }
    })
}

//! kitoken, from its own serialized form.

#![no_std]
#![no_main]

use peers_firmware::{VOCAB, copy_out, measure};

#[board::entry]
fn main() -> ! {
    measure(|| {
        let tokenizer = kitoken::Kitoken::from_slice(core::hint::black_box(&VOCAB)).unwrap();
        move |line, ids| copy_out(&tokenizer.encode(line, false).ok()?, ids)
    })
}

//! Turns a sentence into ids and back, with the vocabulary that build.rs compiled into flash.

#![no_std]
#![no_main]

use defmt::{info, unwrap};

flashtok::include_vocab!(mod vocab);

#[board::entry]
fn main() -> ! {
    let sentence = "Turn on the kitchen light, please.";
    info!("sentence: {=str}", sentence);

    let mut ids: [vocab::Id; 32] = [0; 32];
    let len = unwrap!(vocab::TOKENIZER.encoder().encode(sentence, &mut ids)).len;
    info!("ids: {}", ids[..len]);

    let mut text = [0; 128];
    info!("text: {=str}", unwrap!(vocab::DETOKENIZER.decoder().decode(&ids[..len], &mut text)));
    board::exit(0)
}

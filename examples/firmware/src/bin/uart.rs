//! Answers each line from the UART with its tokens, as `id=text`. Ctrl-D ends it.
//!
//! Bytes go to the encoder as they arrive, so there is no line buffer and no longest line.

#![no_std]
#![no_main]

use board::Uart;
use defmt::unwrap;
use embedded_io::{Read, Write};
use flashtok::{EncodeCause, Options};

flashtok::include_vocab!(mod vocab);

const CTRL_D: u8 = 4;

#[board::entry]
fn main() -> ! {
    let mut uart = Uart::enable();
    // Noise on the wire must not stop the device.
    let mut encoder = vocab::TOKENIZER.encoder_with(Options::new().replace_invalid_utf8(true));
    let mut previous = 0;
    loop {
        let mut byte = [0];
        let Ok(_) = uart.read(&mut byte);
        let ends_line = match (core::mem::replace(&mut previous, byte[0]), byte[0]) {
            (_, CTRL_D) => board::exit(0),
            (b'\r', b'\n') => continue,
            (_, byte) => matches!(byte, b'\r' | b'\n'),
        };
        let (mut rest, mut ids) = (if ends_line { &[][..] } else { &byte }, [0; 4]);
        loop {
            match if ends_line { encoder.finish(rest, &mut ids) } else { encoder.feed(rest, &mut ids) } {
                Ok(encoded) => break answer(&mut uart, &ids[..encoded.len]),
                Err(full) if full.cause == EncodeCause::OutputFull => {
                    answer(&mut uart, &ids[..full.written]);
                    rest = &rest[full.read..];
                }
                Err(error) => defmt::panic!("{}", error),
            }
        }
        if ends_line {
            let Ok(()) = uart.write_all(b"\r\n");
        }
    }
}

fn answer(uart: &mut Uart, ids: &[vocab::Id]) {
    for &id in ids {
        let mut text = [0; 64];
        let text = unwrap!(vocab::DETOKENIZER.decoder().decode(&[id], &mut text));
        unwrap!(write!(uart, "{id}={text} ").ok());
    }
}

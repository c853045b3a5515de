//! Reads a prompt from the UART, and answers with a story from a language model in flash.
//!
//! It needs the Cortex-M4F board. `cargo xtask story` fills the two partitions and runs it.

#![no_std]
#![no_main]

mod model;
mod teller;

use board::Uart;
use defmt::{Display2Format, unwrap};
use embedded_io::{Read, Write};

#[board::entry]
fn main() -> ! {
    let mut uart = Uart::enable();
    let (mut prompt, mut len) = ([0; teller::PROMPT_BYTES + 1], 0);
    while uart.read(&mut prompt[len..]) == Ok(1) && prompt[len] != b'\n' {
        len += 1;
    }
    let prompt = unwrap!(str::from_utf8(&prompt[..len]).ok());
    let checkpoint = bytemuck::cast_slice(&board::DATA_PARTITION);
    let mut memory = [0.0; teller::MEMORY_FLOATS];
    let told = teller::tell(&board::VOCAB_PARTITION, checkpoint, prompt, &mut memory, |text| {
        let Ok(()) = uart.write_all(text.as_bytes());
    });
    unwrap!(told.as_ref().map_err(Display2Format));
    board::exit(0)
}

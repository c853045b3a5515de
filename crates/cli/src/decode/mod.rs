//! `decode`.

mod numbers;
mod printer;

use std::io::{BufRead, ErrorKind};

use indicatif::ProgressBar;

use self::numbers::{Item, Numbers};
use self::printer::Printer;
use crate::args::{Decode, IdFormat};
use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::output::Output;

pub fn run(args: &Decode) -> Result<()> {
    if args.jsonl && args.format != IdFormat::Text {
        return Err(Failure::usage("--jsonl reads ids as text, so it does not go with a binary --format"));
    }
    let (inputs, output) = (Input::of_paths(args.file.as_slice())?, Output::STDOUT);
    output.refuse_inputs(&inputs)?;
    let compiled = args.vocab.load()?;
    let detokenizer = compiled.ftk().detokenizer().map_err(|error| args.vocab.failure(error))?;
    let mut decoder = detokenizer.decoder();
    if args.keep_specials || args.skip_specials {
        decoder = decoder.skip_specials(args.skip_specials);
    }
    let progress = Input::progress("decoding", &inputs, output.is_terminal());
    let (input, bar) = (&inputs[0], &progress.0);
    output.write(|sink| {
        let mut printer = Printer::new(decoder, sink, output.is_terminal());
        let result = match args.format {
            IdFormat::Text if args.jsonl => json_lines(input, bar, &mut printer),
            IdFormat::Text => text(input, bar, &mut printer),
            IdFormat::U16 => binary(input, bar, &mut printer, |bytes| u16::from_le_bytes(bytes).into()),
            IdFormat::U32 => binary(input, bar, &mut printer, u32::from_le_bytes),
        };
        printer.flush().and(result)
    })
}

/// Calls `each` on whatever has arrived, and at the end on no bytes. Text is printed before each wait.
fn for_blocks(
    input: &Input,
    mut reader: impl BufRead,
    printer: &mut Printer<'_, '_, '_, '_>,
    mut each: impl FnMut(&[u8], &mut Printer<'_, '_, '_, '_>) -> Result<()>,
) -> Result<()> {
    loop {
        let bytes = match reader.fill_buf() {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            bytes => bytes.map_err(|error| input.failure(&error))?,
        };
        let len = bytes.len();
        each(bytes, printer)?;
        printer.flush()?;
        if len == 0 {
            return Ok(());
        }
        reader.consume(len);
    }
}

fn json_lines(input: &Input, bar: &ProgressBar, printer: &mut Printer<'_, '_, '_, '_>) -> Result<()> {
    input.for_lines(bar, |line, json| {
        if json.trim_ascii().is_empty() {
            return Ok(());
        }
        let ids: Vec<u32> =
            serde_json::from_slice(json).map_err(|error| Failure::in_json(input, line, &error, "an array of ids"))?;
        printer.json_line(&ids).map_err(|error| Failure::at_line(input, line, error))?;
        printer.flush()
    })
}

fn text(input: &Input, bar: &ProgressBar, printer: &mut Printer<'_, '_, '_, '_>) -> Result<()> {
    let (mut numbers, mut texts, mut is_in_text) = (Numbers::default(), 0u64, false);
    for_blocks(input, input.text(bar)?, printer, |bytes, printer| {
        let read = numbers.read(bytes, |item| {
            // One text comes back as it was, with no line end. Only a second shows that they are lines.
            if !is_in_text && texts == 1 && !printer.is_terminal {
                printer.end_line();
            }
            let (Item::Ids(ids) | Item::LastIds(ids)) = item;
            is_in_text = matches!(item, Item::Ids(_));
            printer.ids(ids, !is_in_text).map_err(|error| error.to_string())?;
            if !is_in_text {
                texts += 1;
                if texts > 1 || printer.is_terminal {
                    printer.end_line();
                }
            }
            Ok(())
        });
        read.map_err(|cause| Failure::at_line(input, numbers.line(), cause))
    })
}

fn binary<const WIDTH: usize>(
    input: &Input,
    bar: &ProgressBar,
    printer: &mut Printer<'_, '_, '_, '_>,
    to_id: impl Fn([u8; WIDTH]) -> u32,
) -> Result<()> {
    let (mut pending, mut done) = (Vec::new(), 0u64);
    let at = |ids: u64, cause: String| Failure::Input(format!("{input}: byte {}: {cause}", ids * WIDTH as u64));
    for_blocks(input, input.bytes(bar).map_err(|error| input.failure(&error))?, printer, |bytes, printer| {
        pending.extend_from_slice(bytes);
        let ids: Vec<u32> = pending.as_chunks().0.iter().map(|&id| to_id(id)).collect();
        pending.drain(..ids.len() * WIDTH);
        printer.ids(&ids, bytes.is_empty()).map_err(|error| at(done + error.read as u64, error.to_string()))?;
        done += ids.len() as u64;
        if bytes.is_empty() && printer.is_terminal {
            printer.end_line();
        }
        if bytes.is_empty() && !pending.is_empty() {
            return Err(at(done, "the last id is cut short; check --format".into()));
        }
        Ok(())
    })
}

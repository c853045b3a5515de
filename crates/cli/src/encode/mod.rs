//! `encode`, and the machinery that it shares with `count`, `inspect` and `show`.
//!
//! A reader thread cuts the inputs into blocks. Whichever blocks have arrived are divided into jobs
//! at places where encoding can start afresh, workers encode the jobs, and their chunks go out in order.

mod blocks;
mod chunk;
mod growing;
mod host;
mod jobs;
mod numerals;
mod place;
mod plan;
mod worker;

pub use growing::Growing;
pub use place::Place;
pub use plan::{Framing, Plan};

use self::chunk::Spelling;
use crate::args::{Encode, IdFormat, Tables};
use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::output::Output;
use crate::{terminal, vocab};

pub fn run(args: &Encode) -> Result<()> {
    let (common, output) = (&args.common, Output::new(args.output.as_deref()));
    let inputs = Input::of_texts(&common.texts)?;
    if args.format != IdFormat::Text {
        output.refuse_terminal()?;
    }
    let vocab = common.vocab.open()?;
    output.refuse_inputs(inputs.iter().chain(&vocab::inputs(&vocab)))?;
    let compiled = Tables::DEFAULT.compile(vocab)?;
    let tokenizer = compiled.tokenizer();
    let size = tokenizer.info().size();
    let spelling = match args.format {
        IdFormat::Text if common.records.jsonl => Spelling::Json,
        IdFormat::Text => Spelling::Decimal,
        IdFormat::U16 if size > 1 << 16 => {
            return Err(Failure::usage(format_args!("this vocabulary's {size} ids do not fit u16; use --format u32")));
        }
        IdFormat::U16 => Spelling::U16,
        IdFormat::U32 => Spelling::U32,
    };
    let plan = Plan::new(&tokenizer, common.choices.options(), common.records.framing(), &inputs)?;
    let plan = plan.separating(args.separate)?;
    let progress = Input::progress("encoding", &inputs, output.is_terminal());
    output.write(|sink| {
        let mut is_in_line = false;
        let result = plan.run(common.threads, &progress.0, Some(spelling), |chunk| {
            let mut bytes = &chunk.bytes[..];
            if spelling == Spelling::Decimal {
                // A chunk cannot know whether its first id is the first of a line.
                bytes = bytes.strip_prefix(b" ").filter(|_| !is_in_line).unwrap_or(bytes);
                is_in_line = bytes.last().map_or(is_in_line, |&last| last != b'\n');
            }
            sink.write(bytes)
        });
        let ended = if is_in_line { sink.write(b"\n") } else { Ok(()) };
        result.and(ended)
    })
}

pub fn warn_of_left_out(bytes: u64) {
    match bytes {
        0 => {}
        1 => terminal::tell("warning", "1 byte has no token and was left out"),
        _ => terminal::tell("warning", &format!("{bytes} bytes have no token and were left out")),
    }
}

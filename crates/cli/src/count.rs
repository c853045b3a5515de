//! `count`.

use std::fmt::Write;

use crate::args::Count;
use crate::encode::{Framing, Plan};
use crate::failure::Result;
use crate::input::Input;
use crate::output::Output;
use crate::terminal;

pub fn run(args: &Count) -> Result<()> {
    let (inputs, output) = (Input::of_texts(&args.texts)?, Output::STDOUT);
    output.refuse_inputs(&inputs)?;
    let compiled = args.vocab.load()?;
    let tokenizer = compiled.tokenizer();
    let plan = Plan::new(&tokenizer, args.choices.options(), args.records.framing(), &inputs)?;
    let names_files = plan.framing == Framing::Files && inputs.len() > 1;
    let prints_early = plan.framing != Framing::Files || names_files;
    let progress = Input::progress("counting", &inputs, output.is_terminal() && prints_early);
    let (mut count, mut total, mut names) = (0, 0, inputs.iter());
    output.write(|sink| {
        plan.run(args.threads, &progress.0, None, |chunk| {
            let mut lines = String::new();
            for (ids, ends) in chunk.documents() {
                count += ids.len() as u64;
                if ends {
                    let name = names.next().filter(|_| names_files).map(|name| format!(" {name}"));
                    let _ = writeln!(lines, "{count}{}", terminal::escape(&name.unwrap_or_default(), &[]));
                    total += std::mem::take(&mut count);
                }
            }
            progress.0.suspend(|| sink.write(lines.as_bytes()))
        })?;
        if names_files { sink.write(format!("{total} total\n").as_bytes()) } else { Ok(()) }
    })
}

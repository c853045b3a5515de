//! `show`.

use std::fmt::Write;
use std::io;

use anstream::{AutoStream, ColorChoice};
use anstyle::{Ansi256Color, Style};
use flashtok::{Detokenizer, Token};
use indicatif::ProgressBar;

use crate::args::Show;
use crate::encode::{Framing, Growing, Place, Plan, warn_of_left_out};
use crate::failure::Result;
use crate::input::Input;
use crate::output::Output;
use crate::terminal;

/// Pale backgrounds under black text, which read the same on dark and light terminals.
const BACKGROUNDS: [u8; 5] = [153, 194, 223, 218, 189];
const BLACK: u8 = 16;

struct Painter<'a> {
    detokenizer: Option<Detokenizer<'a>>,
    has_colour: bool,
}

fn printable(text: &[u8], kept: &[char]) -> String {
    terminal::escape(&String::from_utf8_lossy(text), kept)
}

impl Painter<'_> {
    /// The spelling of a token that the template added.
    fn spell(&self, id: u32) -> String {
        let mut text = String::new();
        let special = self.detokenizer.as_ref().filter(|detokenizer| detokenizer.is_special(id));
        let decoded = special.map(|tables| tables.decoder().skip_specials(false).decode_to_writer(&[id], &mut text));
        if decoded == Some(Ok(())) { text } else { String::new() }
    }

    /// `text`, with each token's id after it. What belongs to no token stays plain.
    fn paint(&self, text: &[u8], tokens: &[Token]) -> String {
        let (mut painted, mut done) = (String::new(), 0);
        for (token, background) in tokens.iter().zip(BACKGROUNDS.into_iter().cycle()) {
            let start = token.start.clamp(done, text.len());
            let end = token.end.clamp(start, text.len());
            let spelled = (token.start == token.end).then(|| self.spell(token.id));
            let own = printable(spelled.as_ref().map_or(&text[start..end], String::as_bytes), &[]);
            let styles = [Ansi256Color(BLACK).on(Ansi256Color(background)), Style::new().dimmed()];
            let [colour, dim] = if self.has_colour { styles } else { [Style::new(); 2] };
            painted += &printable(&text[done..start], &['\n']);
            let _ = write!(painted, "{colour}{own}{colour:#}{dim}[{}]{dim:#}", token.id);
            if text[start..end].contains(&b'\n') {
                painted.push('\n');
            }
            done = end;
        }
        painted += &printable(&text[done..], &['\n']);
        if painted.ends_with('\n') { painted } else { painted + "\n" }
    }
}

pub fn run(args: &Show) -> Result<()> {
    let inputs = Input::of_texts(&args.texts)?;
    Output::STDOUT.refuse_inputs(&inputs)?;
    let compiled = args.vocab.load()?;
    let (tokenizer, options) = (compiled.tokenizer(), args.choices.options());
    // A plan refuses the options that the vocabulary cannot follow.
    Plan::new(&tokenizer, options, Framing::Files, &inputs)?;
    let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    let painter = Painter { detokenizer: compiled.ftk().detokenizer().ok(), has_colour };
    let (mut encoder, mut left_out) = (Growing::with_spans(&tokenizer, options), 0);
    Output::STDOUT.write(|sink| {
        for input in &inputs {
            let mut show = |line, text: &[u8]| {
                let mut tokens = Vec::new();
                let encoded = encoder.encode(text, true, &mut tokens);
                left_out += encoded.map_err(|stop| stop.failure(input, Place { line, column: 0 }, text))? as u64;
                sink.write(painter.paint(text, &tokens).as_bytes())
            };
            if args.lines {
                input.for_lines(&ProgressBar::hidden(), show)?;
            } else {
                let mut text = Vec::new();
                input.text(&ProgressBar::hidden())?.read_to_end(&mut text).map_err(|error| input.failure(&error))?;
                show(1, &text)?;
            }
        }
        Ok(())
    })?;
    warn_of_left_out(left_out);
    Ok(())
}

//! Finds the documents in a stretch of input, and encodes them.

use super::chunk::{Chunk, Spelling};
use super::growing::Stop;
use super::numerals::Numerals;
use super::{Framing, Growing, Place, Plan, host};
use crate::failure::{Failure, Result};

/// What comes next in the input.
#[derive(Clone, Copy)]
pub enum Step<'b> {
    Text {
        bytes: &'b [u8],
        input: usize,
        place: Place,
    },
    EndOfInput {
        input: usize,
        place: Place,
    },
    /// The document goes on in another job.
    BeforeCut {
        input: usize,
        place: Place,
    },
    /// The document began in another job.
    AfterCut,
}

pub struct Worker<'p, 't, 'a> {
    plan: &'p Plan<'t, 'a>,
    /// For the start of a document, and for what comes after a cut. Each is made when it is first needed.
    encoders: [Option<Growing<'t, 'a, u32, false>>; 2],
    is_after_cut: bool,
    /// Whether any document of the whole run has started.
    pub has_documents: bool,
    is_in_document: bool,
    /// The start of a JSON line, or a CR that may turn out to end its line.
    held: Vec<u8>,
    input: usize,
    numerals: Numerals,
    /// Lent to each chunk that is spelled, so that its ids stay in the processor's cache.
    ids: Vec<u32>,
}

impl<'p, 't, 'a> Worker<'p, 't, 'a> {
    pub fn new(plan: &'p Plan<'t, 'a>, has_documents: bool) -> Self {
        Self {
            plan,
            encoders: [None, None],
            is_after_cut: false,
            has_documents,
            is_in_document: false,
            held: Vec::new(),
            input: 0,
            numerals: Numerals::default(),
            ids: Vec::new(),
        }
    }

    /// After a failure, `chunk` has the ids of the lines before it.
    pub fn run(&mut self, steps: &[Step<'_>], chunk: &mut Chunk) -> Result<()> {
        chunk.clear();
        let result = steps.iter().try_for_each(|&step| self.take(step, chunk));
        if result.is_err() && self.plan.framing != Framing::Files {
            chunk.ids.truncate(chunk.ends.last().copied().unwrap_or(0));
        }
        result
    }

    /// The same, but leaves `chunk` with their bytes in place of the ids.
    pub fn run_and_spell(&mut self, steps: &[Step<'_>], spelling: Spelling, chunk: &mut Chunk) -> Result<()> {
        chunk.ids = std::mem::take(&mut self.ids);
        let result = self.run(steps, chunk);
        chunk.spell(spelling, &mut self.numerals);
        self.ids = std::mem::take(&mut chunk.ids);
        result
    }

    fn take(&mut self, step: Step<'_>, chunk: &mut Chunk) -> Result<()> {
        match step {
            Step::Text { bytes, input, place } => {
                (self.input, chunk.text_bytes) = (input, chunk.text_bytes + bytes.len());
                match self.plan.framing {
                    Framing::Files => self.text(bytes, false, place, chunk),
                    Framing::Lines | Framing::JsonLines => self.lines(bytes, place, chunk),
                }
            }
            Step::BeforeCut { input, place } => {
                let finished = self.encoder().encode(b"", true, &mut chunk.ids);
                chunk.left_out += finished.map_err(|stop| stop.failure(&self.plan.inputs[input], place, b""))?;
                (self.is_in_document, self.is_after_cut) = (false, false);
                Ok(())
            }
            Step::AfterCut => {
                (self.is_in_document, self.is_after_cut) = (true, true);
                Ok(())
            }
            Step::EndOfInput { input, place } => {
                self.input = input;
                match self.plan.framing {
                    Framing::Files => self.text(b"", true, place, chunk),
                    _ if place.column == 0 => Ok(()),
                    Framing::Lines => self.held_text(true, place, chunk),
                    Framing::JsonLines => self.json_line(b"", place.line, chunk),
                }
            }
        }
    }

    fn lines(&mut self, bytes: &[u8], mut place: Place, chunk: &mut Chunk) -> Result<()> {
        let (is_json, mut start) = (self.plan.framing == Framing::JsonLines, 0);
        for end in memchr::memchr_iter(b'\n', bytes) {
            let line = &bytes[start..end];
            if is_json {
                self.json_line(line, place.line, chunk)?;
            } else {
                self.plain_line(line, true, place, chunk)?;
            }
            (start, place) = (end + 1, Place { line: place.line + 1, column: 0 });
        }
        match &bytes[start..] {
            [] => Ok(()),
            rest if is_json => {
                self.held.extend_from_slice(rest);
                Ok(())
            }
            rest => self.plain_line(rest, false, place, chunk),
        }
    }

    /// Takes a line up to its LF if it `ends`, or else as far as it has arrived.
    fn plain_line(&mut self, line: &[u8], ends: bool, place: Place, chunk: &mut Chunk) -> Result<()> {
        if line.is_empty() {
            self.held.clear();
        } else if !self.held.is_empty() {
            self.held_text(false, place, chunk)?;
        }
        let without_cr = line.strip_suffix(b"\r");
        self.held.extend((without_cr.is_some() && !ends).then_some(b'\r'));
        self.text(without_cr.unwrap_or(line), ends, place, chunk)
    }

    /// Encodes what was held back from before `place`.
    fn held_text(&mut self, last: bool, place: Place, chunk: &mut Chunk) -> Result<()> {
        let held = std::mem::take(&mut self.held);
        self.text(&held, last, Place { column: place.column - held.len() as u64, ..place }, chunk)
    }

    fn json_line(&mut self, end: &[u8], line: u64, chunk: &mut Chunk) -> Result<()> {
        let (input, mut whole) = (&self.plan.inputs[self.input], std::mem::take(&mut self.held));
        let json = if whole.is_empty() {
            end
        } else {
            whole.extend_from_slice(end);
            &whole
        };
        if json.trim_ascii().is_empty() {
            return Ok(());
        }
        let text: String = if self.plan.options == self.plan.options.replace_invalid_utf8(true) {
            serde_json::from_str(&String::from_utf8_lossy(json))
        } else {
            serde_json::from_slice(json)
        }
        .map_err(|error| Failure::in_json(input, line, &error, "a JSON string in UTF-8"))?;
        self.encode(text.as_bytes(), true, chunk).map_err(|stop| {
            let (place, cause) = stop.explain(Place::START, text.as_bytes());
            Failure::at_line(input, line, format_args!("line {} of the string: {cause}", place.line))
        })
    }

    fn text(&mut self, bytes: &[u8], last: bool, place: Place, chunk: &mut Chunk) -> Result<()> {
        self.encode(bytes, last, chunk).map_err(|stop| stop.failure(&self.plan.inputs[self.input], place, bytes))
    }

    fn encoder(&mut self) -> &mut Growing<'t, 'a, u32, false> {
        let Plan { tokenizer, options, .. } = *self.plan;
        let options = if self.is_after_cut { host::after_cut(options) } else { options };
        self.encoders[usize::from(self.is_after_cut)]
            .get_or_insert_with(|| Growing::new(tokenizer, options).with_cache())
    }

    fn encode(&mut self, bytes: &[u8], last: bool, chunk: &mut Chunk) -> std::result::Result<(), Stop> {
        if !self.is_in_document {
            chunk.ids.extend(self.plan.separator.filter(|_| self.has_documents));
            chunk.ids.extend_from_slice(&self.plan.opening);
        }
        (self.has_documents, self.is_in_document) = (true, !last);
        chunk.left_out += self.encoder().encode(bytes, last, &mut chunk.ids)?;
        if last {
            chunk.ids.extend_from_slice(&self.plan.closing);
            chunk.ends.push(chunk.ids.len());
            self.is_after_cut = false;
        }
        Ok(())
    }
}

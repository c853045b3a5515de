//! `compile`, and the writing of compiled vocabularies.

use flashtok::build::{Compiled, Vocab};

use crate::args::{Compile, Emit, Product};
use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::output::Output;

pub fn run(args: &Compile) -> Result<()> {
    args.product.check(&args.vocab.inputs())?;
    args.product.write(args.vocab.open()?)
}

impl Product {
    pub fn destination(&self) -> Output<'_> {
        Output::new(Some(&self.output))
    }

    pub fn has_ending(&self, ending: &str) -> bool {
        self.output.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending))
    }

    fn kind(&self) -> Emit {
        self.emit.unwrap_or(if self.has_ending("h") || self.has_ending("c") { Emit::C } else { Emit::Ftk })
    }

    /// Refuses what cannot be written, before any long work.
    pub fn check(&self, inputs: &[Input]) -> Result<()> {
        self.destination().refuse_inputs(inputs)?;
        match self.kind() {
            _ if self.has_ending("json") => Err(Failure::usage("only `train bpe` writes .json; name a .ftk file")),
            Emit::Ftk if self.array_name.is_some() => Err(Failure::usage("--name applies only with --emit c")),
            Emit::Ftk => self.destination().refuse_terminal(),
            Emit::C => Ok(()),
        }
    }

    pub fn write(&self, vocab: Vocab) -> Result<()> {
        self.write_compiled(&self.tables.compile(vocab)?)
    }

    pub fn write_compiled(&self, compiled: &Compiled) -> Result<()> {
        let header = (self.kind() == Emit::C).then(|| compiled.to_c(self.array_name.as_deref().unwrap_or("vocab")));
        let header = header.transpose().map_err(Failure::usage)?;
        self.destination().write(|sink| sink.write(header.as_ref().map_or(compiled.bytes(), String::as_bytes)))
    }
}

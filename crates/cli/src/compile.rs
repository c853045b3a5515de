//! `compile`, and the writing of compiled vocabularies.

use flashtok::build::internal::has_ending;
use flashtok::build::{Compiled, Vocab};

use crate::args::{Compile, Emit, Product};
use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::output::Output;
use crate::vocab;

pub fn run(args: &Compile) -> Result<()> {
    let vocab = args.vocab.open()?;
    args.product.check(&vocab::inputs(&vocab))?;
    args.product.write(vocab)
}

impl Product {
    pub fn destination(&self) -> Output<'_> {
        Output::new(Some(&self.output))
    }

    fn kind(&self) -> Emit {
        let is_c = has_ending(&self.output, "h") || has_ending(&self.output, "c");
        self.emit.unwrap_or(if is_c { Emit::C } else { Emit::Ftk })
    }

    /// Refuses what cannot be written, before any long work.
    pub fn check(&self, inputs: &[Input]) -> Result<()> {
        self.destination().refuse_inputs(inputs)?;
        match self.kind() {
            _ if has_ending(&self.output, "json") => {
                Err(Failure::usage("only `train bpe` writes .json; name a .ftk file"))
            }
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

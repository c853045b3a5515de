//! `train`.

use std::io::{self, BufRead};

use flashtok::build::internal::has_ending;
use flashtok::build::{BpeTrainer, Vocab, WordTrainer};

use crate::args::{Train, TrainBpe, TrainWords};
use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::terminal;

type Readers<'r> = &'r mut dyn Iterator<Item = (String, io::Result<Box<dyn BufRead>>)>;

pub fn run(args: &Train) -> Result<()> {
    match args {
        Train::Word { common, punctuation } => {
            train_words(punctuation.as_deref().into_iter().fold(WordTrainer::words(), WordTrainer::punctuation), common)
        }
        Train::Char(args) => train_words(WordTrainer::chars(), args),
        Train::Bpe(args) => train_bpe(args),
    }
}

fn on_corpus(
    corpus: &[Input],
    train: impl FnOnce(Readers<'_>) -> std::result::Result<Vocab, flashtok::build::Error>,
) -> Result<Vocab> {
    let progress = Input::progress("training", corpus, false);
    Ok(train(&mut corpus.iter().map(|input| (input.to_string(), input.bytes(&progress.0))))?)
}

fn train_words(trainer: WordTrainer, args: &TrainWords) -> Result<()> {
    let mut trainer = trainer.lowercase(args.lowercase.unwrap_or(false));
    trainer = args.max_size.into_iter().fold(trainer, WordTrainer::max_size);
    trainer = args.end_of_text.as_deref().into_iter().fold(trainer, WordTrainer::end_of_text);
    trainer = args.unknown.as_deref().into_iter().fold(trainer, WordTrainer::unknown);
    trainer = args.bos.as_deref().into_iter().fold(trainer, WordTrainer::bos);
    trainer = args.eos.as_deref().into_iter().fold(trainer, WordTrainer::eos);
    trainer = args.pad.as_deref().into_iter().fold(trainer, WordTrainer::pad);
    trainer = args.special.iter().map(String::as_str).fold(trainer, WordTrainer::special);
    let inputs =
        args.tokens.clone().map_or_else(|| Input::of_paths(&args.corpus), |path| Ok(vec![Input::File(path)]))?;
    args.product.check(&inputs)?;
    args.product.write(match &args.tokens {
        Some(path) => trainer.from_tokens(path)?,
        None => on_corpus(&inputs, |readers| trainer.train_readers(readers))?,
    })
}

fn train_bpe(args: &TrainBpe) -> Result<()> {
    let (corpus, product) = (Input::of_paths(&args.corpus)?, &args.product);
    let is_json = has_ending(&product.output, "json");
    let shapes_tables = product.tables.optimize.is_some() || product.tables.encode_only;
    if !is_json {
        product.check(&corpus)?;
    } else if shapes_tables || product.emit.is_some() || product.array_name.is_some() {
        return Err(Failure::usage("--optimize, --encode-only, --emit and --name do not apply to a .json file"));
    } else {
        product.destination().refuse_inputs(&corpus)?;
    }
    let trainer = BpeTrainer::new(args.size);
    let trainer = if args.special.is_empty() { trainer } else { trainer.specials(&args.special) };
    let vocab = on_corpus(&corpus, |readers| trainer.train_readers(readers))?;
    let json = is_json.then(|| vocab.to_tokenizer_json()).transpose()?;
    let compiled = product.tables.compile(vocab)?;
    let size = compiled.tokenizer().info().size();
    if (size as usize) < args.size {
        terminal::tell(
            "warning",
            &format!("the corpus gives only {size} of the {} ids that were asked for", args.size),
        );
    }
    match json {
        Some(json) => product.destination().write(|sink| sink.write(json.as_bytes())),
        None => product.write_compiled(&compiled),
    }
}

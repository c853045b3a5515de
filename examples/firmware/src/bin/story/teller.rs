//! From a prompt to a story: encode, generate greedily, and decode each id as it comes. The host runs this too.

use core::fmt::{self, Display, Formatter};

use flashtok::family::CharBpe;
use flashtok::{DecodeError, EncodeError, Ftk, LoadError, Options, Tokenizer};

use super::model::Model;

pub const PROMPT_BYTES: usize = 256;
/// 256 KB, in which stories260K remembers about 200 tokens.
pub const MEMORY_FLOATS: usize = 64 << 10;

#[derive(Debug)]
pub enum Error {
    Load(LoadError),
    Encode(EncodeError),
    Decode(DecodeError),
    Checkpoint,
    OtherVocabulary,
    LongPrompt,
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Load(error) => error.fmt(f),
            Self::Encode(error) => error.fmt(f),
            Self::Decode(error) => error.fmt(f),
            Self::Checkpoint => f.write_str("not a whole llama2.c checkpoint, or one too large for this example"),
            Self::OtherVocabulary => f.write_str("the vocabulary and the checkpoint differ in size"),
            Self::LongPrompt => f.write_str("the prompt has more tokens than the model's memory holds"),
        }
    }
}

impl core::error::Error for Error {}

/// Calls `emit` with the prompt and what follows it, until the story ends or `memory` is full.
pub fn tell(
    ftk: &[u8],
    checkpoint: &[f32],
    prompt: &str,
    memory: &mut [f32],
    mut emit: impl FnMut(&str),
) -> Result<(), Error> {
    let file = Ftk::load(ftk).map_err(Error::Load)?;
    let tokenizer: Tokenizer<CharBpe> = file.tokenizer().map_err(Error::Load)?;
    let detokenizer = file.detokenizer().map_err(Error::Load)?;
    let mut model = Model::new(checkpoint, memory).ok_or(Error::Checkpoint)?;
    if model.vocab_size() != tokenizer.info().size() as usize {
        return Err(Error::OtherVocabulary);
    }

    let (mut decoder, mut text) = (detokenizer.decoder(), [0; 128]);
    let mut encoder = tokenizer.encoder_with(Options::new().bos(true).eos(false));
    let mut next = None;
    for id in encoder.ids(prompt) {
        let id = id.map_err(Error::Encode)?;
        emit(decoder.feed(&[id], &mut text).map_err(Error::Decode)?);
        next = Some(model.predict(id).ok_or(Error::LongPrompt)?);
    }
    // The model ends a story by beginning the next.
    while let Some(id) = next.filter(|&id| !detokenizer.is_special(id)) {
        emit(decoder.feed(&[id], &mut text).map_err(Error::Decode)?);
        next = model.predict(id);
    }
    emit(decoder.finish::<u32>(&[], &mut text).map_err(Error::Decode)?);
    Ok(())
}

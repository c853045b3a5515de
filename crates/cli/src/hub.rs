//! Fetches a model's tokenizer files, and nothing else, from Hugging Face.

use std::path::PathBuf;

use flashtok::build::internal::tokenizer_files;
use hf_hub::{HFClientSync, HFError};

use crate::failure::{Failure, Result};
use crate::progress::Progress;

fn is_model_name(model: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '_')
            && part.chars().all(|char| char.is_ascii_alphanumeric() || "-_.".contains(char))
    };
    model.splitn(2, '/').all(is_part)
}

/// The folder in Hugging Face's cache that holds the tokenizer of `model`.
pub fn download(model: &str) -> Result<PathBuf> {
    if !is_model_name(model) {
        return Err(Failure::usage(format_args!("hf:{model} is not a model's name, such as hf:openai-community/gpt2")));
    }
    let failure = |error: HFError| {
        Failure::Vocab(match error {
            HFError::RepoNotFound { .. } | HFError::AuthRequired { .. } | HFError::Forbidden { .. } => {
                format!("hf:{model}: there is no such model, or it needs a login (HF_TOKEN)")
            }
            _ => format!("hf:{model}: {error}"),
        })
    };
    let _progress = Progress::spinner("fetching the tokenizer");
    let (owner, name) = hf_hub::split_id(model);
    let repo = HFClientSync::new().map_err(failure)?.model(owner, name);
    let get = |name: &str, is_offline| repo.download_file().filename(name).local_files_only(is_offline).send();
    let (names, is_offline) = match repo.info().send() {
        Ok(info) => (tokenizer_files(|name| info.siblings.iter().flatten().any(|file| file.rfilename == name)), false),
        // Without a connection, the files of an earlier run will do.
        Err(error @ HFError::Request { .. }) => match tokenizer_files(|name| get(name, true).is_ok()) {
            cached if cached.is_empty() => return Err(failure(error)),
            cached => (cached, true),
        },
        Err(error) => return Err(failure(error)),
    };
    let mut folder = None;
    // The main file comes last, so that a cache that has it has the others too.
    for name in names {
        folder = Some(get(name, is_offline).map_err(failure)?.with_file_name(""));
    }
    folder.ok_or_else(|| Failure::Vocab(format!("hf:{model}: the model has no tokenizer file that flashtok reads")))
}

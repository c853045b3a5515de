//! Fetches a model's tokenizer files, and nothing else, from Hugging Face.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use flashtok::build::internal::tokenizer_files;
use hf_hub::Cache;
use hf_hub::api::sync::{ApiBuilder, ApiError};

use crate::failure::{Failure, Result};

fn status(error: &ApiError) -> Option<u16> {
    match error {
        ApiError::RequestError(error) => match **error {
            ureq::Error::Status(status, _) => Some(status),
            ureq::Error::Transport(_) => None,
        },
        _ => None,
    }
}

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
    let failure = |error: ApiError| {
        Failure::Vocab(match status(&error) {
            Some(401 | 403 | 404) => format!("hf:{model}: there is no such model, or it needs a login (HF_TOKEN)"),
            _ if matches!(error, ApiError::MissingHeader(_)) => {
                format!("hf:{model}: {error}, as happens with some mirrors; fetch the files with `hf download` first")
            }
            _ => format!("hf:{model}: {error}"),
        })
    };
    let mut builder = ApiBuilder::from_env().with_progress(io::stderr().is_terminal());
    if let Ok(token) = std::env::var("HF_TOKEN") {
        builder = builder.with_token(Some(token));
    }
    let repo = builder.build().map_err(failure)?.model(model.into());
    let listed: Vec<String> = match repo.info() {
        Ok(info) => info.siblings.into_iter().map(|file| file.rfilename).collect(),
        // Without a connection, the files of an earlier run will do.
        Err(error) if status(&error).is_none() => {
            let cache = Cache::from_env().model(model.into());
            let main = tokenizer_files(|name| cache.get(name).is_some()).pop().and_then(|name| cache.get(name));
            return main.map(|path| folder_of(&path)).ok_or_else(|| failure(error));
        }
        Err(error) => return Err(failure(error)),
    };
    let mut folder = None;
    // The main file comes last, so that a cache that has it has the others too.
    for name in tokenizer_files(|name| listed.iter().any(|listed| listed == name)) {
        folder = Some(folder_of(&repo.get(name).map_err(failure)?));
    }
    folder.ok_or_else(|| Failure::Vocab(format!("hf:{model}: the model has no tokenizer file that flashtok reads")))
}

fn folder_of(file: &Path) -> PathBuf {
    file.with_file_name("")
}

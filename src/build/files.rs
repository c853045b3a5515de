//! Reads and writes users' files.

use std::fs::{self, File};
use std::io::{BufWriter, Read, Write};
use std::path::Path;
use std::prelude::v1::*;

use super::error::{Error, Result, bail, ensure};

pub const MAX_DATA_BYTES: u64 = 256_000_000;

/// Gives the text of `reader` as UTF-8: a BOM is dropped, and UTF-16 with a BOM is converted.
/// Other bytes pass as they are, valid or not.
pub fn text_reader(reader: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

/// Replaces the file at `path` with what `write` writes, all at once and only if it succeeds.
pub fn replace_file<E: From<Error>>(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> std::result::Result<(), E>,
) -> std::result::Result<(), E> {
    let named = |error: std::io::Error| Error::from(error).in_file(path.as_ref());
    // Through a link, it is the target that is replaced.
    let target = fs::canonicalize(&path).unwrap_or_else(|_| path.as_ref().to_owned());
    let existing = fs::metadata(&target).ok();
    let write_to = |file: &File| {
        let mut writer = BufWriter::new(file);
        write(&mut writer)?;
        Ok::<_, E>(writer.flush().map_err(named)?)
    };
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A device or a pipe cannot be replaced, only written to.
        return write_to(&File::create(&target).map_err(named)?);
    }
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path)).map_err(named)?;
    if let Some(metadata) = existing {
        file.as_file().set_permissions(metadata.permissions()).map_err(named)?;
    }
    write_to(file.as_file())?;
    file.as_file().sync_all().map_err(named)?;
    file.persist(&target).map_err(|error| named(error.error))?;
    Ok(())
}

/// The whole of a file of tokenizer data.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    let is_small = file.metadata()?.len() <= MAX_DATA_BYTES;
    let is_small = is_small && file.take(MAX_DATA_BYTES + 1).read_to_end(&mut bytes)? as u64 <= MAX_DATA_BYTES;
    ensure!(is_small, "the file is larger than the limit of 256 MB of tokenizer data");
    ensure!(!bytes.is_empty(), "the file is empty");
    refuse_lfs_pointer(&bytes)?;
    let mut start = Vec::new();
    text_reader(&bytes[..]).take(64).read_to_end(&mut start)?;
    let start = start.trim_ascii_start().to_ascii_lowercase();
    let is_html = start.starts_with(b"<!doctype html") || start.starts_with(b"<html");
    ensure!(!is_html, "this is an HTML page, not a tokenizer file; download the raw file");
    Ok(bytes)
}

pub fn refuse_lfs_pointer(start: &[u8]) -> Result<()> {
    ensure!(
        !start.starts_with(b"version https://git-lfs"),
        "this is a Git LFS pointer, not the file; run `git lfs pull`"
    );
    Ok(())
}

pub fn text(bytes: &[u8]) -> Result<String> {
    let mut converted = Vec::with_capacity(bytes.len());
    text_reader(bytes).read_to_end(&mut converted)?;
    ensure!(
        !converted.contains(&0),
        "the file has NUL bytes, so it is binary or UTF-16 without a BOM; save it as UTF-8"
    );
    match String::from_utf8(converted) {
        Ok(text) => Ok(text),
        Err(error) if error.utf8_error().error_len().is_none() => {
            bail!("the file is cut short inside a character; download it again")
        }
        Err(error) => bail!("the file is not UTF-8 at byte {}; save it as UTF-8", error.utf8_error().valid_up_to()),
    }
}

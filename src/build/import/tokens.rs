//! Lists of tokens by id, and the checks that every format needs.

use std::path::Path;
use std::prelude::v1::*;

use rustc_hash::FxHashMap;

use super::json::{self, Entries};
use crate::build::error::{Result, bail, ensure, quoted};
use crate::build::files;
use crate::build::patterns::byte_char;
use crate::format::{MAX_TOKEN_BYTES, MAX_TOKENS};

/// Real vocabularies have one or two merges for each token.
const MAX_MERGES: usize = 4 * MAX_TOKENS;

/// Refuses a list of merges before it takes up memory.
pub fn check_merge_count(count: usize) -> Result<()> {
    ensure!(count <= MAX_MERGES, "there are more than the limit of {MAX_MERGES} merges");
    Ok(())
}

/// The name of each id, as its file spells it.
pub type Names = Vec<Option<String>>;

/// Puts `value` at `id`, which must be free.
pub fn place<T>(list: &mut Vec<Option<T>>, id: u32, value: T, name: impl AsRef<[u8]>) -> Result<()> {
    let (id, name) = (id as usize, name.as_ref());
    ensure!(id < MAX_TOKENS, "the token {} has id {id}, past the limit of {MAX_TOKENS} tokens", quoted(name));
    // A byte can be spelled with six. The exact limit is checked on the bytes themselves.
    ensure!(
        name.len() <= 6 * MAX_TOKEN_BYTES,
        "the token {} is longer than the limit of {MAX_TOKEN_BYTES} bytes",
        quoted(name)
    );
    list.resize_with(list.len().max(id + 1), || None);
    ensure!(
        list[id].replace(value).is_none(),
        "id {id} is a duplicate: it is given to {} and to another token",
        quoted(name)
    );
    Ok(())
}

pub fn from_entries(entries: impl IntoIterator<Item = (String, u32)>) -> Result<Names> {
    let mut names = Names::new();
    for (name, id) in entries {
        place(&mut names, id, name.clone(), name)?;
    }
    Ok(names)
}

pub fn from_json_map(text: &str) -> Result<Names> {
    from_entries(json::parse::<Entries<u32>>(text, "map of tokens to ids")?.0)
}

/// A line's number is its id. Blank lines take an id too, except at the end.
pub fn from_lines(text: &str) -> Result<Names> {
    let lines = text.trim_end_matches(['\r', '\n']).lines().zip(0..);
    from_entries(lines.filter(|(line, _)| !line.is_empty()).map(|(line, id)| (line.into(), id)))
}

pub fn token_list(path: &Path) -> Result<Names> {
    let text = files::text(&files::read(path)?)?;
    if super::has_ending(path, "json") {
        return from_json_map(&text);
    }
    // One white space character can be a token. Among others, it would make a token that never matches.
    let is_spaced = |line: &str| line.contains(char::is_whitespace) && line.parse::<char>().is_err();
    if let Some((number, line)) = (1..).zip(text.lines()).find(|(_, line)| is_spaced(line)) {
        bail!("line {number}, {}, has white space in it; each line must be one token, and nothing else", quoted(line));
    }
    from_lines(&text)
}

/// The id of each name.
pub struct Ids<'n>(FxHashMap<&'n str, u32>);

impl<'n> Ids<'n> {
    pub fn new(names: &'n Names) -> Result<Self> {
        let mut ids = FxHashMap::with_capacity_and_hasher(names.len(), Default::default());
        for (id, name) in (0..).zip(names).filter_map(|(id, name)| Some((id, name.as_deref()?))) {
            if let Some(first) = ids.insert(name, id) {
                bail!("ids {first} and {id} are duplicates: both are the token {}", quoted(name));
            }
        }
        Ok(Self(ids))
    }

    pub fn get(&self, name: &str) -> Option<u32> {
        self.0.get(name).copied()
    }

    /// `role` says what the token is needed as.
    pub fn need(&self, name: &str, role: &str) -> Result<u32> {
        let Some(id) = self.get(name) else { bail!("{role} {} is missing from the vocabulary", quoted(name)) };
        Ok(id)
    }

    /// The first of `names` that is a token.
    pub fn any_of(&self, names: &[&str]) -> Option<u32> {
        names.iter().find_map(|name| self.get(name))
    }

    pub fn merge(&self, left: &str, right: &str) -> Result<[u32; 3]> {
        let joined = [left, right].concat();
        let id = |name: &str| match self.get(name) {
            Some(id) => Ok(id),
            None => bail!(
                "the merge of {} and {} names the token {}, which is missing from the vocabulary",
                quoted(left),
                quoted(right),
                quoted(name)
            ),
        };
        Ok([id(left)?, id(right)?, id(&joined)?])
    }

    /// A merge written as two tokens with a space between.
    pub fn merge_line(&self, line: &str) -> Result<[u32; 3]> {
        match line.split_once(' ') {
            Some((left, right)) if !right.contains(' ') => self.merge(left, right),
            _ => bail!("the merge {} is not two tokens with a space between", quoted(line)),
        }
    }

    /// The ids of `<0x00>` to `<0xFF>`. A byte that is never needed may be missing.
    pub fn fallback_bytes(&self) -> Result<Vec<u32>> {
        let ids = (0..=u8::MAX).map(|byte| {
            let name = format!("<0x{byte:02X}>");
            let is_unneeded = matches!(byte, 0xC0 | 0xC1 | 0xF5..)
                || byte.is_ascii() && self.get(&char::from(byte).to_string()).is_some();
            if is_unneeded { Ok(self.get(&name).unwrap_or(0)) } else { self.need(&name, "byte fallback's token") }
        });
        ids.collect()
    }
}

/// The byte of a name such as `<0x0A>`.
pub fn fallback_byte(name: &str) -> Option<u8> {
    let digits = name.strip_prefix("<0x")?.strip_suffix('>').filter(|digits| digits.len() == 2)?;
    u8::from_str_radix(digits, 16).ok()
}

/// The bytes of a token of byte-level BPE, if it is spelled as one.
pub fn byte_level(name: &str) -> Option<Vec<u8>> {
    static BYTES: std::sync::LazyLock<Vec<Option<u8>>> = std::sync::LazyLock::new(|| {
        let mut bytes = vec![None; 0x144];
        (0..=u8::MAX).for_each(|byte| bytes[byte_char(byte) as usize] = Some(byte));
        bytes
    });
    let bytes = &BYTES[..];
    name.chars().map(|char| *bytes.get(char as usize)?).collect()
}

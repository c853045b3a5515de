//! Word and character vocabularies.

use std::collections::BTreeMap;
use std::prelude::v1::*;

use super::counts::Counts;
use super::lowercase::lowercase;
use crate::build::compile::splitter::write_classes;
use crate::build::compile::writer::Writer;
use crate::build::definition::{AddedToken, CharValues, Definition, Model, Token};
use crate::build::error::{Result, bail, ensure, quoted};
use crate::format::cursor::Cursor;
use crate::format::flags::word::ALONE;
use crate::format::flags::{info, shape};
use crate::split::words::{CLINGING, PUNCTUATION, ascii_classes};
use crate::split::{Classes, Cut};

/// Makes a vocabulary with one id for each word, or for each character.
///
/// The vocabulary is the sorted pieces of the corpus, then `<|endoftext|>` and `<|unk|>`, then any
/// other special tokens.
///
/// ```
/// let vocab = flashtok::build::WordTrainer::words().lowercase(true).train_text("Lights on. Lights off.")?;
/// assert_eq!(vocab.compile()?.tokenizer().info().size(), 6);
/// # Ok::<(), flashtok::build::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct WordTrainer {
    by_char: bool,
    punctuation: Option<String>,
    pub(crate) lowercase: bool,
    max_size: Option<usize>,
    names: BTreeMap<Role, String>,
    extras: Vec<String>,
}

/// What a special token is for, in the order of their ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    EndOfText,
    Unknown,
    Bos,
    Eos,
    Pad,
}

const DEFAULT_NAMES: [(Role, &str); 2] = [(Role::EndOfText, "<|endoftext|>"), (Role::Unknown, "<|unk|>")];

pub fn every_char() -> CharValues {
    vec![(0..=char::MAX as u32, ALONE.into())]
}

impl WordTrainer {
    /// One id for each piece that [`WordSplitter`](crate::WordSplitter) gives.
    pub fn words() -> Self {
        Self {
            by_char: false,
            punctuation: None,
            lowercase: false,
            max_size: None,
            names: BTreeMap::new(),
            extras: Vec::new(),
        }
    }

    /// One id for each character, white space included.
    pub fn chars() -> Self {
        Self { by_char: true, ..Self::words() }
    }

    /// The characters that are pieces by themselves, in place of `,.:;?_!"()'`.
    #[must_use]
    pub fn punctuation(self, characters: &str) -> Self {
        Self { punctuation: Some(characters.into()), ..self }
    }

    /// Lowercases each character of the corpus, and of the texts to be encoded.
    #[must_use]
    pub fn lowercase(self, lowercase: bool) -> Self {
        Self { lowercase, ..self }
    }

    /// Keeps only the most frequent pieces, so that there are at most `size` ids, specials included.
    #[must_use]
    pub fn max_size(self, size: usize) -> Self {
        Self { max_size: Some(size), ..self }
    }

    fn name(mut self, role: Role, token: &str) -> Self {
        self.names.insert(role, token.into());
        self
    }

    /// Renames `<|endoftext|>`.
    #[must_use]
    pub fn end_of_text(self, token: &str) -> Self {
        self.name(Role::EndOfText, token)
    }

    /// Renames `<|unk|>`.
    #[must_use]
    pub fn unknown(self, token: &str) -> Self {
        self.name(Role::Unknown, token)
    }

    /// Adds the token that [`Options::bos`](crate::Options::bos) starts a text with.
    #[must_use]
    pub fn bos(self, token: &str) -> Self {
        self.name(Role::Bos, token)
    }

    /// Adds the token that [`Options::eos`](crate::Options::eos) ends a text with, in place of the
    /// end-of-text token.
    #[must_use]
    pub fn eos(self, token: &str) -> Self {
        self.name(Role::Eos, token)
    }

    /// Adds a padding token.
    #[must_use]
    pub fn pad(self, token: &str) -> Self {
        self.name(Role::Pad, token)
    }

    /// Adds a special token with no particular role.
    #[must_use]
    pub fn special(mut self, token: &str) -> Self {
        self.extras.push(token.into());
        self
    }

    fn classes(&self) -> CharValues {
        if self.by_char {
            return every_char();
        }
        let punctuation = self.punctuation.as_deref().unwrap_or(PUNCTUATION);
        let ascii = (0..128).zip(ascii_classes(punctuation));
        let wide = punctuation
            .chars()
            .filter(|char| !char.is_ascii() && !char.is_whitespace())
            .map(|char| (char as u32, ALONE));
        ascii.chain(wide).map(|(code, class)| (code..=code, class.into())).collect()
    }

    fn role_names(&self) -> BTreeMap<Role, &str> {
        DEFAULT_NAMES.into_iter().chain(self.names.iter().map(|(&role, name)| (role, name.as_str()))).collect()
    }

    fn specials(&self) -> Vec<&str> {
        let mut specials = Vec::new();
        for token in self.role_names().into_values().chain(self.extras.iter().map(String::as_str)) {
            if !specials.contains(&token) {
                specials.push(token);
            }
        }
        specials
    }

    /// What the encoder sees of `token`.
    fn key(&self, token: &str) -> String {
        if self.lowercase && !self.by_char { lowercase(token) } else { token.into() }
    }

    /// `count` is given the splitter, and counts the corpus with it.
    pub(crate) fn train(&self, count: impl FnOnce(&Classes<'_>, &mut Counts) -> Result<()>) -> Result<Definition> {
        let mut tables = Writer::default();
        write_classes(&self.classes(), &mut tables);
        let (splitter, mut counts) = (Classes::read(&mut Cursor::new(&tables.bytes)), Counts::default());
        count(&splitter, &mut counts)?;
        if self.lowercase {
            for (piece, count) in std::mem::take(&mut counts.0) {
                counts.add_pieces(
                    &splitter,
                    lowercase(&String::from_utf8_lossy(&piece)).as_bytes(),
                    Cut::fresh(0),
                    true,
                    count,
                );
            }
        }
        let specials = self.specials();
        for token in &specials {
            counts.0.remove(self.key(token).as_bytes());
        }
        ensure!(!counts.0.is_empty(), "the corpus is empty");
        let mut pieces: Vec<_> = counts.0.into_iter().map(|(piece, count)| (std::cmp::Reverse(count), piece)).collect();
        if let Some(size) = self.max_size {
            ensure!(
                size > specials.len(),
                "a size of {size} leaves no room beside the {} special tokens",
                specials.len()
            );
            pieces.sort_unstable();
            pieces.truncate(size - specials.len());
        }
        pieces.sort_unstable_by(|a, b| a.1.cmp(&b.1));
        let pieces = pieces.iter().map(|(_, piece)| String::from_utf8_lossy(piece).into_owned());
        self.define(pieces.chain(specials.into_iter().map(String::from)).map(Some).collect())
    }

    /// Takes `tokens` with the ids that they have. A model knows no others, so none is added.
    pub(crate) fn adopt(&self, tokens: Vec<Option<String>>) -> Result<Definition> {
        ensure!(self.max_size.is_none(), "a size limit needs a corpus to count in, not a list of tokens");
        for name in self.names.values().chain(&self.extras) {
            ensure!(
                tokens.iter().flatten().any(|token| token == name),
                "the special token {} is not in the list",
                quoted(name)
            );
        }
        self.define(tokens)
    }

    fn define(&self, tokens: Vec<Option<String>>) -> Result<Definition> {
        ensure!(!self.by_char || self.punctuation.is_none(), "a character vocabulary has no use for `punctuation`");
        let (specials, names) = (self.specials(), self.role_names());
        let id_of = |role| {
            let name = *names.get(&role)?;
            tokens.iter().position(|token| token.as_deref() == Some(name)).map(|id| id as u32)
        };
        let mut definition = Definition {
            model: Model::Words { classes: self.classes() },
            flags: if self.by_char { 0 } else { info::RECOGNIZES_SPECIALS },
            separator: id_of(Role::EndOfText),
            unknown: id_of(Role::Unknown),
            bos: id_of(Role::Bos),
            eos: id_of(Role::Eos).or_else(|| id_of(Role::EndOfText)),
            pad: id_of(Role::Pad),
            ..Definition::default()
        };
        for (id, text) in (0..).zip(&tokens) {
            let Some(text) = text else {
                definition.tokens.push(None);
                continue;
            };
            ensure!(!text.is_empty(), "the token with id {id} is empty");
            let is_special = specials.contains(&text.as_str());
            let mut token = Token::ordinary(text.as_str());
            if is_special && self.by_char {
                token = Token::special(text.as_str());
                definition.added.push(AddedToken::special(id, token.text.clone()));
            } else if is_special {
                (token.key, token.shape) = (Some(self.key(text).into()), shape::SPECIAL);
            } else if self.by_char && text.parse::<char>().is_err() {
                bail!("{} is not one character; name it as a special token if it is one", quoted(text));
            }
            if !self.by_char && !text.starts_with(|first| CLINGING.contains(first)) {
                token.shape |= shape::SPACED;
            }
            definition.tokens.push(Some(token));
        }
        Ok(definition)
    }
}

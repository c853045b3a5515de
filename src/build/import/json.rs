//! Parses JSON, with messages for people.

use std::fmt::{self, Formatter};
use std::prelude::v1::*;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::build::error::{Error, Result};
use crate::format::MAX_TOKENS;

/// `what` names the part of the file that `text` is.
pub fn parse<'t, T: Deserialize<'t>>(text: &'t str, what: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        Error::new(match error.classify() {
            serde_json::error::Category::Eof => {
                format!("the JSON is cut short at line {}; download the file again", error.line())
            }
            serde_json::error::Category::Data => {
                // Lines are counted within the part, which would mislead.
                let message = error.to_string();
                format!(
                    "unsupported {what}: {}",
                    message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause)
                )
            }
            _ => format!("the file is not valid JSON: {error}"),
        })
    })
}

/// The entries of an object or the pairs of an array, duplicates included, up to the limit on tokens.
pub struct Entries<V>(pub Vec<(String, V)>);

impl<'de, V: Deserialize<'de>> Deserialize<'de> for Entries<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

impl<V> Entries<V> {
    fn collect<E: serde::de::Error>(
        mut self,
        mut next: impl FnMut() -> std::result::Result<Option<(String, V)>, E>,
    ) -> std::result::Result<Self, E> {
        while let Some(entry) = next()? {
            if self.0.len() == MAX_TOKENS {
                return Err(E::custom(format!("it has more than the limit of {MAX_TOKENS} tokens")));
            }
            self.0.push(entry);
        }
        Ok(self)
    }
}

impl<'de, V: Deserialize<'de>> Visitor<'de> for Entries<V> {
    type Value = Self;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("tokens with their ids or scores")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<Self, A::Error> {
        self.collect(|| map.next_entry())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut pairs: A) -> std::result::Result<Self, A::Error> {
        self.collect(|| pairs.next_element())
    }
}

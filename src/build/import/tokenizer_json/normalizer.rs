//! Folds a file's normalizers into steps for characters and flags for spaces.

use std::prelude::v1::*;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;

use super::{Sought, is_marker};
use crate::build::error::{Error, Result, bail, ensure, quoted};
use crate::build::import::vocab_txt::bert_steps;
use crate::build::unicode::{CharsMap, Normalizer, Step};
use crate::format::MARKER;
use crate::format::flags::spaces::{ALWAYS_PREFIX, COLLAPSE, MARKER_IS_SPACE, TRIM_ANY, TRIM_END, TRIM_START};

#[derive(Deserialize)]
#[serde(tag = "type", deny_unknown_fields)]
pub enum Stage {
    Sequence {
        normalizers: Vec<Stage>,
    },
    BertNormalizer {
        clean_text: bool,
        handle_chinese_chars: bool,
        strip_accents: Option<bool>,
        lowercase: bool,
    },
    Lowercase {},
    StripAccents {},
    Nmt {},
    #[serde(rename = "NFC")]
    Nfc {},
    #[serde(rename = "NFD")]
    Nfd {},
    #[serde(rename = "NFKC")]
    Nfkc {},
    #[serde(rename = "NFKD")]
    Nfkd {},
    Precompiled {
        precompiled_charsmap: Option<String>,
    },
    Replace {
        pattern: Sought,
        content: String,
    },
    Prepend {
        prepend: String,
    },
    Strip {
        strip_left: bool,
        strip_right: bool,
    },
}

pub struct Normalized {
    pub chars: Normalizer,
    pub spaces: u32,
    /// Every space becomes a marker.
    pub marks_spaces: bool,
    /// Some markers are made, so a pre-tokenizer or a later step must make the rest.
    pub makes_markers: bool,
    prefix: String,
    /// A character may have been dropped or changed to white space.
    may_empty: bool,
}

impl Normalized {
    /// What `text` becomes, with markers as the file spells them, if that can be told.
    pub fn apply(&self, text: &str) -> Option<String> {
        let text = self.chars.apply(text)?;
        let is_untouched = (self.spaces & TRIM_ANY == 0 || text.trim() == text)
            && (self.spaces & COLLAPSE == 0 || !text.contains("  "));
        let text = is_untouched.then(|| self.prefix.clone() + &text)?;
        Some(if self.marks_spaces { text.replace(' ', &MARKER.to_string()) } else { text })
    }

    /// The runtime replaces characters first, so `name` must give the same result there.
    fn steps(&mut self, name: &str, more: Vec<Step>) -> Result<()> {
        let Normalizer::Steps(steps) = &mut self.chars else {
            bail!("the normalizer `{name}` is not supported after `Precompiled`")
        };
        let keeps_spaces = more.iter().all(|step| matches!(step, Step::Lowercase));
        ensure!(
            self.spaces == 0 || keeps_spaces,
            "the normalizer `{name}` is not supported after a step that changes spaces"
        );
        self.may_empty |= !more.iter().all(|step| step.reorders() || *step == Step::Lowercase);
        for step in more {
            let is_after_composing = matches!(steps.last(), Some(Step::Compose { .. }));
            // Decomposing undoes composing, and ordering marks twice in a row changes nothing.
            if let (Some(Step::Compose { compatibly } | Step::Decompose { compatibly }), true) =
                (steps.last(), step.reorders())
            {
                let was = *compatibly;
                *steps.last_mut().expect("just read") = match step {
                    Step::Compose { compatibly } => Step::Compose { compatibly: compatibly || was },
                    Step::Decompose { compatibly } => Step::Decompose { compatibly: compatibly || was },
                    other => other,
                };
                continue;
            }
            ensure!(!is_after_composing, "the normalizer `{name}` is not supported after `NFC` or `NFKC`");
            ensure!(
                !step.reorders() || !steps.iter().any(Step::reorders),
                "the normalizer `{name}` is not supported after another normal form"
            );
            steps.push(step);
        }
        Ok(())
    }

    fn add(&mut self, stage: Stage) -> Result<()> {
        match stage {
            Stage::Sequence { normalizers } => normalizers.into_iter().try_for_each(|stage| self.add(stage))?,
            Stage::BertNormalizer { clean_text, handle_chinese_chars, strip_accents, lowercase } => {
                self.steps("BertNormalizer", bert_steps(clean_text, handle_chinese_chars, strip_accents, lowercase))?;
            }
            Stage::Lowercase {} => self.steps("Lowercase", vec![Step::Lowercase])?,
            Stage::StripAccents {} => self.steps("StripAccents", vec![Step::DropMarks])?,
            Stage::Nmt {} => self.steps("Nmt", vec![Step::Nmt])?,
            Stage::Nfc {} => self.steps("NFC", vec![Step::Compose { compatibly: false }])?,
            Stage::Nfkc {} => self.steps("NFKC", vec![Step::Compose { compatibly: true }])?,
            Stage::Nfd {} => self.steps("NFD", vec![Step::Decompose { compatibly: false }])?,
            Stage::Nfkd {} => self.steps("NFKD", vec![Step::Decompose { compatibly: true }])?,
            Stage::Precompiled { precompiled_charsmap } => {
                let bytes = BASE64_STANDARD.decode(precompiled_charsmap.unwrap_or_default());
                let bytes =
                    bytes.map_err(|error| Error::new(format!("`precompiled_charsmap` is not base64: {error}")))?;
                if !bytes.is_empty() {
                    let is_first =
                        matches!(&self.chars, Normalizer::Steps(steps) if steps.is_empty()) && self.spaces == 0;
                    ensure!(is_first, "the normalizer `Precompiled` is supported only as the first step");
                    (self.chars, self.may_empty) = (Normalizer::ByGrapheme(CharsMap::read(&bytes)?), true);
                }
            }
            Stage::Replace { pattern, content } => self.replace(&pattern, content)?,
            Stage::Prepend { prepend } => {
                ensure!(
                    is_marker(&prepend) || prepend == " ",
                    "the normalizer `Prepend` is not supported with {}",
                    quoted(&prepend)
                );
                let is_early = !self.may_empty
                    && self.spaces & !MARKER_IS_SPACE == 0
                    && (is_marker(&prepend) || !self.marks_spaces);
                ensure!(
                    is_early,
                    "the normalizer `Prepend` is not supported after a step that drops characters or changes spaces"
                );
                self.makes_markers |= is_marker(&prepend);
                self.spaces |= ALWAYS_PREFIX;
                self.prefix = prepend;
            }
            Stage::Strip { strip_left, strip_right } => {
                let is_early = !self.marks_spaces && !self.makes_markers && self.spaces & ALWAYS_PREFIX == 0;
                ensure!(is_early, "the normalizer `Strip` is not supported after a step that adds or marks spaces");
                self.spaces |=
                    TRIM_ANY | if strip_left { TRIM_START } else { 0 } | if strip_right { TRIM_END } else { 0 };
            }
        }
        Ok(())
    }

    fn replace(&mut self, pattern: &Sought, content: String) -> Result<()> {
        let collapses = matches!(pattern.regex(), Some((" {2,}", _))) && (content == " " || is_marker(&content));
        match pattern.text().and_then(|text| text.parse::<char>().ok()) {
            Some(' ') if is_marker(&content) => {
                self.marks_spaces = true;
                self.spaces |= MARKER_IS_SPACE;
            }
            // After a normal form, the runtime would put marks in order across the replacement.
            Some(char) if !self.has_normal_form() => {
                self.steps("Replace", vec![Step::Replace(char, content)])?;
            }
            _ if collapses && !self.marks_spaces && self.prefix != " " => {
                self.makes_markers |= is_marker(&content);
                self.spaces |= COLLAPSE;
            }
            _ => {
                bail!("the normalizer `Replace` is not supported here for {} to {}", pattern.quoted(), quoted(&content))
            }
        }
        Ok(())
    }

    fn has_normal_form(&self) -> bool {
        matches!(&self.chars, Normalizer::Steps(steps) if steps.iter().any(Step::reorders))
    }
}

pub fn read(stage: Option<Stage>) -> Result<Normalized> {
    let chars = Normalizer::Steps(Vec::new());
    let mut normalized = Normalized {
        chars,
        spaces: 0,
        marks_spaces: false,
        makes_markers: false,
        prefix: String::new(),
        may_empty: false,
    };
    stage.into_iter().try_for_each(|stage| normalized.add(stage))?;
    Ok(normalized)
}

//! Counts the pieces of a corpus, in memory that follows the distinct pieces and not the corpus.

use std::io::Read;
use std::prelude::v1::*;

use rustc_hash::FxHashMap;

use crate::build::error::{Result, bail, ensure};
use crate::split::{Cut, ENDED, Splitter};

const BLOCK: u64 = 1 << 16;

#[derive(Default)]
pub struct Counts(pub FxHashMap<Box<[u8]>, u64>);

impl Counts {
    pub fn add(&mut self, piece: &[u8], count: u64) {
        match self.0.get_mut(piece) {
            Some(total) => *total += count,
            None => drop(self.0.insert(piece.into(), count)),
        }
    }

    /// Counts the pieces of `text` from `cut` on, and returns the unfinished one.
    pub fn add_pieces(&mut self, splitter: &impl Splitter, text: &[u8], mut cut: Cut, closed: bool, count: u64) -> Cut {
        loop {
            cut = splitter.extend(text, cut, closed);
            if cut.mode != ENDED {
                return cut;
            }
            self.add(&text[cut.start..cut.end], count);
            cut = Cut::fresh(cut.end);
        }
    }

    /// Counts UTF-8 text a line at a time, as tokenizers' trainers do. CR LF reads as LF.
    pub fn add_text(&mut self, splitter: &impl Splitter, mut reader: impl Read) -> Result<()> {
        let (mut raw, mut text, mut cut, mut offset) = (Vec::new(), Vec::new(), Cut::fresh(0), 0);
        loop {
            let is_last = reader.by_ref().take(BLOCK).read_to_end(&mut raw)? == 0;
            let block = match str::from_utf8(&raw) {
                Ok(block) => block,
                Err(error) if error.error_len().is_none() && !is_last => {
                    raw.utf8_chunks().next().map_or("", |chunk| chunk.valid())
                }
                Err(error) => {
                    bail!("the corpus is not UTF-8 at byte {}; save it as UTF-8", offset + error.valid_up_to())
                }
            };
            ensure!(
                !block.contains('\0'),
                "the corpus has NUL bytes, so it is binary or UTF-16 without a BOM; save it as UTF-8"
            );
            let block = block.strip_suffix('\r').filter(|_| !is_last).unwrap_or(block);
            for line in block.split_inclusive('\n') {
                let content = line.strip_suffix("\r\n").or(line.strip_suffix('\n'));
                text.extend_from_slice(content.unwrap_or(line).as_bytes());
                text.extend(content.map(|_| b'\n'));
                cut = self.add_pieces(splitter, &text, cut, content.is_some(), 1);
                text.drain(..cut.start);
                cut = Cut { start: 0, end: cut.end - cut.start, mode: cut.mode };
            }
            if is_last {
                self.add_pieces(splitter, &text, cut, true, 1);
                return Ok(());
            }
            let used = block.len();
            offset += used;
            raw.drain(..used);
        }
    }
}

//! Writes a BPE model, with either store.

use std::prelude::v1::*;

use super::decoding::Leaves;
use super::merges::Origin;
use super::packed::{self, Entry, Placed};
use super::perfect_hash::PerfectHash;
use super::writer::Writer;
use crate::build::definition::{Bpe, Definition, Units};
use crate::build::error::{Result, ensure};
use crate::format::flags::shape;
use crate::format::{MAX_PARENT_DEPTH, NO_ID, NO_MERGE, hash};

pub struct Tables<'d> {
    definition: &'d Definition,
    origins: &'d [Origin],
    byte_fallback: &'d [u32],
    is_chars: bool,
    drops: bool,
    /// Each token that the runtime can find. An unused piece has an id past the vocabulary there.
    entries: Vec<(Entry<'d>, Origin)>,
    /// That id, for each of the vocabulary's.
    stored_ids: Vec<u32>,
    /// For each id past the vocabulary: the first token, its length, and the rest.
    parts: Vec<u32>,
    ids_below: u32,
    rank_base: u32,
    rank_offsets: Vec<u32>,
}

impl<'d> Tables<'d> {
    pub fn new(definition: &'d Definition, bpe: &'d Bpe, origins: &'d [Origin]) -> Result<Self> {
        let mut tables = Self {
            definition,
            origins,
            byte_fallback: if let Units::Chars { byte_ids, .. } = &bpe.units { byte_ids } else { &[] },
            is_chars: matches!(bpe.units, Units::Chars { .. }),
            drops: super::stages::drops(definition, bpe),
            entries: Vec::new(),
            stored_ids: (0..origins.len() as u32).collect(),
            parts: Vec::new(),
            ids_below: 0,
            rank_base: 0,
            rank_offsets: Vec::new(),
        };
        tables.spell_unused(&bpe.unused);
        ensure!(tables.id_count() < NO_MERGE as usize, "the vocabulary has too many unused pieces");
        for (id, key) in definition.keys() {
            let (origin, id) = (origins[id as usize], tables.stored_ids[id as usize]);
            if id != NO_ID && (origin != Origin::Unreachable || bpe.ignore_merges) {
                ensure!(
                    !tables.is_chars || origin != Origin::Unreachable,
                    "`ignore_merges` is supported only for byte-level BPE"
                );
                tables.entries.push((Entry { key, id, flagged: origin == Origin::Unreachable }, origin));
            }
        }
        tables.rank();
        Ok(tables)
    }

    fn id_count(&self) -> usize {
        self.origins.len() + self.parts.len() / 3
    }

    fn key(&self, id: u32) -> &'d [u8] {
        self.definition.tokens[id as usize].as_ref().and_then(|token| token.key.as_deref()).unwrap_or_default()
    }

    /// Gives each unused piece a chain of ids past the vocabulary that lists the tokens under it.
    fn spell_unused(&mut self, unused: &[u32]) {
        unused.iter().for_each(|&id| self.stored_ids[id as usize] = NO_ID);
        let is_unused: Vec<bool> = self.stored_ids.iter().map(|&id| id == NO_ID).collect();
        for &id in unused.iter().filter(|&&id| matches!(self.origins[id as usize], Origin::Merge { .. })) {
            self.stored_ids[id as usize] = self.id_count() as u32;
            let mut waiting = vec![(id, self.key(id))];
            while let Some((id, text)) = waiting.pop() {
                let tokens = match self.origins.get(id as usize) {
                    Some(_) if !is_unused[id as usize] => vec![(id, text.len())],
                    Some(&Origin::Merge { left, right, left_len, .. }) => {
                        waiting.extend([(right, &text[left_len..]), (left, &text[..left_len])]);
                        continue;
                    }
                    _ if self.byte_fallback.is_empty() => vec![(NO_ID, text.len())],
                    _ => text.iter().map(|&byte| (self.byte_fallback[usize::from(byte)], 1)).collect(),
                };
                for (id, len) in tokens {
                    self.parts.extend([id, len as u32, self.id_count() as u32 + 1]);
                }
            }
        }
    }

    /// Flags the tokens whose rank is not their id: all from the first that breaks the order.
    fn rank(&mut self) {
        let ranked = self.entries.iter().enumerate().filter_map(|(index, (entry, origin))| match origin {
            Origin::Merge { rank, .. } => Some((*rank, entry.id, index)),
            _ => None,
        });
        let mut ranked: Vec<(u32, u32, usize)> = ranked.collect();
        ranked.sort_unstable();
        let breaks = ranked.windows(2).position(|pair| pair[0].0 == pair[1].0 || pair[0].1 > pair[1].1);
        let has_room = 2 * self.id_count() < NO_MERGE as usize;
        let in_order = breaks.map_or(ranked.len(), |at| if has_room { at } else { 0 });
        self.ids_below = if in_order > 0 { self.id_count() as u32 } else { 0 };
        self.rank_base = if in_order < ranked.len() { self.ids_below } else { NO_MERGE };
        self.rank_offsets = vec![0; self.id_count()];
        for (entry, _) in self.entries.iter().filter(|(entry, _)| entry.flagged) {
            self.rank_offsets[entry.id as usize] = NO_MERGE - self.rank_base;
        }
        for (offset, tied) in (0..).zip(ranked[in_order..].chunk_by(|a, b| a.0 == b.0)) {
            for &(_, id, index) in tied {
                self.entries[index].0.flagged = true;
                self.rank_offsets[id as usize] = offset;
            }
        }
    }

    pub fn write_packed(&self, writer: &mut Writer) -> Placed {
        let placed = self.write_table(|_| true, writer);
        self.write_rest(if self.entries.len() < 4096 { 27 } else { 63 }, writer);
        placed
    }

    fn write_table(&self, wanted: impl Fn(&Origin) -> bool, writer: &mut Writer) -> Placed {
        let entries = self.entries.iter().filter(|(_, origin)| wanted(origin)).map(|(entry, _)| Entry { ..*entry });
        packed::write(&entries.collect::<Vec<_>>(), self.id_count(), writer)
    }

    /// Whether every merged token can be decoded by decoding its parents.
    pub fn can_keep_parents(&self) -> bool {
        let is_plain = |id: u32| {
            let token = self.definition.tokens.get(id as usize).and_then(Option::as_ref);
            token.is_some_and(|token| token.key.as_ref() == Some(&token.text) && token.shape & !shape::LITERAL == 0)
        };
        let mut by_len: Vec<_> = self.entries.iter().collect();
        by_len.sort_by_key(|(entry, _)| entry.key.len());
        let mut depths = vec![0; self.id_count()];
        self.parts.is_empty()
            && by_len.iter().all(|(entry, origin)| {
                let &Origin::Merge { left, right, .. } = origin else { return true };
                [entry.id, left, right].into_iter().all(is_plain) && {
                    depths[entry.id as usize] = usize::max(depths[left as usize] + 1, depths[right as usize]);
                    depths[entry.id as usize] <= MAX_PARENT_DEPTH
                }
            })
    }

    pub fn write_parents(&self, writer: &mut Writer) -> Result<(Placed, Leaves)> {
        let placed = self.write_table(|origin| !matches!(origin, Origin::Merge { .. }), writer);
        let (flag, mark) = (packed::flag(self.id_count()), self.id_count() as u32);
        let mut parents = vec![[mark, 0]; self.id_count()];
        let (mut hashes, mut values) = (Vec::new(), Vec::new());
        for (entry, origin) in &self.entries {
            if let &Origin::Merge { left, right, .. } = origin {
                parents[entry.id as usize] = [left, right];
                hashes.push(hash::of_words(left, right));
                values.push(entry.id | if entry.flagged { flag } else { 0 });
            }
        }
        let mut ids = Vec::new();
        for (id, [_, place]) in (0..).zip(&mut parents).filter(|(_, [left, _])| *left == mark) {
            *place = ids.len() as u32;
            ids.push(id);
        }
        let table = PerfectHash::new(&hashes, (2 * hashes.len()).div_ceil(5));
        ensure!(table.spilled() <= u16::MAX.into(), "too many of the vocabulary's merges have the same hash");
        writer.number(self.entries.iter().map(|(entry, _)| entry.key.len() as u32).max().unwrap_or(0));
        writer.blob(&table.pilots);
        writer.numbers([table.slots, table.spilled()]);
        writer.bits(&table.keys.iter().map(|&key| values[key as usize]).collect::<Vec<_>>());
        let parents = writer.bits(parents.as_flattened());
        self.write_rest(if self.entries.len() < 4096 { 0 } else { 47 }, writer);
        Ok((placed, Leaves { ids, parents, mark }))
    }

    /// `grid_bytes` is how many bytes the grid of pairs may cover. It takes twice their square in flash.
    fn write_rest(&self, grid_bytes: usize, writer: &mut Writer) {
        let mut byte_ids = [0; 256];
        for (entry, _) in self.entries.iter().filter(|(entry, _)| entry.key.len() == 1) {
            byte_ids[usize::from(entry.key[0])] = entry.id + 1;
        }
        writer.bits(&byte_ids);
        writer.numbers([self.ids_below, self.rank_base]);
        writer.bits(&self.rank_offsets);
        let merged =
            self.entries.iter().filter(|(_, origin)| matches!(origin, Origin::Merge { .. })).map(|(entry, _)| {
                (
                    entry.key,
                    if entry.flagged { self.rank_base + self.rank_offsets[entry.id as usize] } else { entry.id },
                )
            });
        super::grid::write(&merged.collect::<Vec<_>>(), grid_bytes, self.is_chars, writer);
        writer.bits(self.byte_fallback);
        writer.bits(&self.parts);
        writer.numbers([
            self.origins.len() as u32,
            self.drops.into(),
            super::scratch::halves_cells(self.definition).into(),
        ]);
    }
}

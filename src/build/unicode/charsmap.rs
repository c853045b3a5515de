//! Reads SentencePiece's precompiled character map, a double array over bytes, into a smaller
//! automaton over characters.

use std::collections::BTreeMap;
use std::prelude::v1::*;

use rustc_hash::FxHashMap;

use crate::build::compile::writer::Interner;
use crate::build::definition::{Action, CharRules, Node, Target};
use crate::build::error::{Error, Result, ensure, quoted};
use crate::format::flags::mode;
use crate::format::flags::traits::{JOINS, STABLE};
use crate::utf8::{self, Checked};

const MAX_RULE_CHARS: usize = 64;
const MAX_STEPS: usize = 4_000_000;

#[derive(Clone)]
pub struct CharsMap {
    pub root: Node,
    pub nodes: Vec<Node>,
    longest_rule: usize,
}

struct Reader<'m> {
    units: Vec<u32>,
    replacements: &'m [u8],
    /// The units under each base.
    children: FxHashMap<usize, Vec<usize>>,
    nodes: Interner<Node>,
    /// The target of each base, and the bytes in the longest rule from there.
    read: FxHashMap<(usize, bool), (Target, usize)>,
    steps: usize,
}

fn damaged() -> Error {
    Error::new("the precompiled character map is damaged")
}

impl Reader<'_> {
    fn base(&self, at: usize) -> usize {
        let unit = self.units[at];
        at ^ ((unit >> 10) << ((unit & 0x200) >> 6)) as usize
    }

    /// The node after the unit `at`, and the bytes in its longest rule.
    fn node(&mut self, at: usize, depth: usize) -> Result<(Node, usize)> {
        let (mut node, mut longest) = (Node::default(), 0);
        if self.units[at] & 0x100 != 0 {
            let offset = self.units.get(self.base(at)).ok_or_else(damaged)? & !(1 << 31);
            let text = self
                .replacements
                .get(offset as usize..)
                .and_then(|rest| std::ffi::CStr::from_bytes_until_nul(rest).ok());
            let text = text.and_then(|text| text.to_str().ok()).filter(|text| text.len() < 256);
            node.rule = Target::Text(text.ok_or_else(damaged)?.into());
        }
        let mut waiting = vec![(at, Vec::new())];
        while let Some((parent, bytes)) = waiting.pop() {
            for child in self.children.get(&self.base(parent)).cloned().unwrap_or_default() {
                self.steps += 1;
                ensure!(
                    self.steps < MAX_STEPS && depth < MAX_RULE_CHARS,
                    "the precompiled character map is damaged or too large"
                );
                let bytes = [&bytes[..], &[self.units[child] as u8]].concat();
                match utf8::check(&bytes) {
                    Checked::CutShort => waiting.push((child, bytes)),
                    Checked::Invalid(_) => return Err(damaged()),
                    Checked::Char(code, len) => {
                        let (target, rest) = self.target(child, depth + 1)?;
                        longest = longest.max(len + rest);
                        node.edges.insert(char::from_u32(code).ok_or_else(damaged)?, target);
                    }
                }
            }
        }
        Ok((node, longest))
    }

    fn target(&mut self, at: usize, depth: usize) -> Result<(Target, usize)> {
        let key = (self.base(at), self.units[at] & 0x100 != 0);
        if let Some(known) = self.read.get(&key) {
            return Ok(known.clone());
        }
        let (node, longest) = self.node(at, depth)?;
        let target = if node.edges.is_empty() { node.rule } else { Target::Node(self.nodes.index(node)) };
        self.read.insert(key, (target.clone(), longest));
        Ok((target, longest))
    }
}

impl CharsMap {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let (len, rest) = bytes.split_first_chunk().ok_or_else(damaged)?;
        let (array, replacements) = rest.split_at_checked(u32::from_le_bytes(*len) as usize).ok_or_else(damaged)?;
        let units: Vec<u32> = array.as_chunks().0.iter().map(|unit| u32::from_le_bytes(*unit)).collect();
        if units.is_empty() || units.len() > MAX_STEPS {
            return Err(damaged());
        }
        let mut children = FxHashMap::<usize, Vec<usize>>::default();
        for (at, &unit) in units.iter().enumerate().filter(|(_, unit)| *unit >> 31 == 0 && **unit as u8 != 0) {
            children.entry(at ^ usize::from(unit as u8)).or_default().push(at);
        }
        let mut reader =
            Reader { units, replacements, children, nodes: Interner::default(), read: FxHashMap::default(), steps: 0 };
        let (root, longest_rule) = reader.node(0, 0)?;
        Ok(Self { root, nodes: reader.nodes.values, longest_rule })
    }

    fn node_of(&self, target: &Target) -> Node {
        match target {
            Target::Node(index) => self.nodes[*index as usize].clone(),
            rule => Node { rule: rule.clone(), ..Node::default() },
        }
    }

    /// Whether no rule matches anywhere in `text`.
    pub fn leaves_alone(&self, text: &str) -> bool {
        text.char_indices().all(|(at, first)| {
            let mut node = self.root.edges.get(&first).map(|target| self.node_of(target));
            let mut rest = text[at + first.len_utf8()..].chars();
            while let Some(reached) = node.as_ref().filter(|node| node.rule == Target::Keep) {
                node = rest.next().and_then(|char| reached.edges.get(&char)).map(|target| self.node_of(target));
            }
            node.is_none()
        })
    }

    /// Keeps `symbols` as they are, ahead of any rule, as SentencePiece does its user-defined pieces.
    pub fn protect(&mut self, mut symbols: Vec<&str>) -> Result<()> {
        let first_own = self.nodes.len();
        symbols.sort_by_key(|symbol| symbol.len());
        for symbol in symbols {
            ensure!(symbol.len() < 256, "the user-defined piece {} is longer than 255 bytes", quoted(symbol));
            self.longest_rule = self.longest_rule.max(symbol.len());
            let mut parent: Option<usize> = None;
            for char in symbol.chars() {
                let target =
                    parent.map_or(&self.root, |at| &self.nodes[at]).edges.get(&char).cloned().unwrap_or_default();
                // The map's own nodes are shared between rules, so a symbol gets copies.
                let own = match target {
                    Target::Node(index) if index as usize >= first_own => index as usize,
                    _ => {
                        self.nodes.push(self.node_of(&target));
                        self.nodes.len() - 1
                    }
                };
                parent.map_or(&mut self.root, |at| &mut self.nodes[at]).edges.insert(char, Target::Node(own as u32));
                parent = Some(own);
            }
            if let Some(last) = parent {
                self.nodes[last] = Node { rule: Target::Text(symbol.into()), ..Node::default() };
            }
        }
        Ok(())
    }

    /// The map as SentencePiece applies it.
    pub fn rules(&self) -> CharRules {
        let mut actions = BTreeMap::<char, Action>::new();
        for (&char, target) in &self.root.edges {
            let node = self.node_of(target);
            let is_stable = node.rule == Target::Keep && !node.edges.keys().any(char::is_ascii);
            actions.insert(char, Action { traits: if is_stable { STABLE } else { 0 }, target: target.clone() });
        }
        for &label in self.nodes.iter().flat_map(|node| node.edges.keys()).filter(|label| !label.is_ascii()) {
            actions.entry(label).or_default().traits |= JOINS;
        }
        CharRules {
            mode: mode::LONGEST_RULE,
            actions: actions.into_iter().map(|(char, action)| (char..=char, action)).collect(),
            nodes: self.nodes.clone(),
            longest_rule: self.longest_rule,
            ..CharRules::default()
        }
    }
}

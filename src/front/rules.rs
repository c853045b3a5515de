//! SentencePiece's character map, as an automaton over characters.

use super::normalize::{Char, Normalizer, Replaced};
use super::{Halt, Raw};
use crate::format::bits::{Bits, partition_point};
use crate::format::cursor::Cursor;
use crate::format::flags::traits::{CLASS, GRAPHEME_BREAK, GRAPHEME_CLASSES};
use crate::format::flags::{mode, target};

/// tokenizers looks a grapheme up as a whole only if it is shorter than this.
const LONG_GRAPHEME: usize = 6;

#[derive(Clone, Copy)]
pub struct Rules<'a> {
    /// For each node, its first edge and the target of the rule that ends there.
    nodes: Bits<'a>,
    labels: Bits<'a>,
    targets: Bits<'a>,
    /// The next state for each state and grapheme class.
    graphemes: &'a [u8],
}

impl<'a> Rules<'a> {
    pub const EMPTY: Self = Self { nodes: Bits::EMPTY, labels: Bits::EMPTY, targets: Bits::EMPTY, graphemes: &[] };

    pub const fn read(cursor: &mut Cursor<'a>) -> Self {
        Self { nodes: cursor.bits(), labels: cursor.bits(), targets: cursor.bits(), graphemes: cursor.bytes() }
    }

    fn follow(&self, node: u32, code: u32) -> Option<u32> {
        // The rules never go on with the commonest characters, and those sort first.
        let (low, high) = (self.nodes.at(2 * node), self.nodes.at(2 * node + 2));
        if code < self.labels.at(low) {
            return None;
        }
        let edge = partition_point(low, high, |edge| self.labels.at(edge) < code);
        (edge < high && self.labels.at(edge) == code).then(|| self.targets.at(edge))
    }

    fn step(&self, state: u8, char: Char) -> u8 {
        let at = usize::from(state & !GRAPHEME_BREAK) * GRAPHEME_CLASSES + (char.traits & CLASS) as usize;
        self.graphemes.get(at).copied().unwrap_or(GRAPHEME_BREAK)
    }
}

impl<const STAGES: u32> Normalizer<'_, STAGES> {
    #[inline(never)]
    pub(super) fn replace_by_rule(
        &self,
        raw: &Raw<'_>,
        code: u32,
        len: usize,
        grapheme: &mut u8,
        room: &mut [u8],
    ) -> Result<Replaced, Halt> {
        let (first, by_grapheme) = (self.look_up(code), self.is(mode::GRAPHEME_RULE));
        let mut state = if by_grapheme { self.rules.step(*grapheme, first) } else { 0 };
        let (limit, state_at_limit) = match (by_grapheme, state & GRAPHEME_BREAK != 0) {
            (false, _) => (usize::MAX, state),
            (true, true) if first.target != target::KEEP => self.short_grapheme(raw, len, state)?,
            (true, _) => (len, state),
        };
        let (mut best, mut read) = (target::KEEP, len);
        let (mut reached, mut at) = (first.target, len);
        loop {
            let node = (reached & target::TAG == target::NODE).then_some(reached >> target::TAG_BITS);
            let rule = node.map_or(reached, |node| self.rules.nodes.at(2 * node + 1));
            if rule != target::KEEP {
                (best, read) = (rule, at);
                // The first rule that fits stands for the whole grapheme.
                if by_grapheme {
                    (read, state) = (limit, state_at_limit);
                    break;
                }
            }
            let Some(node) = node.filter(|_| at < limit) else { break };
            let Some((code, len)) = raw.peek(at)? else { break };
            let Some(next) = self.rules.follow(node, code) else { break };
            (reached, at) = (next, at + len);
        }
        let written = self.write(Char { target: best, ..first }, room)?;
        *grapheme = state;
        Ok((read, written))
    }

    /// Where the grapheme ends and the state there, or the same for its first character if it is long.
    fn short_grapheme(&self, raw: &Raw<'_>, first_len: usize, first_state: u8) -> Result<(usize, u8), Halt> {
        let (mut end, mut state) = (first_len, first_state);
        while let Some((code, len)) = raw.peek(end)? {
            let next = self.rules.step(state, self.look_up(code));
            if next & GRAPHEME_BREAK != 0 {
                break;
            }
            (end, state) = (end + len, next);
            if end >= LONG_GRAPHEME {
                return Ok((first_len, first_state));
            }
        }
        Ok((end, state))
    }
}

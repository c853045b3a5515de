//! Builds an automaton for extended grapheme clusters (UAX #29), which tokenizers applies a
//! character map by.

use std::collections::BTreeMap;
use std::prelude::v1::*;

use icu_properties::props::{ExtendedPictographic, GraphemeClusterBreak as Break, IndicConjunctBreak as Conjunct};
use icu_properties::{CodePointMapData, CodePointSetData};

use super::CharsMap;
use crate::build::compile::writer::Interner;
use crate::build::definition::{Action, CharRules};
use crate::format::flags::mode;
use crate::format::flags::traits::{GRAPHEME_BREAK, GRAPHEME_CLASSES};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Class {
    kind: Break,
    conjunct: Conjunct,
    is_picture: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    previous: Break,
    /// A pictograph, then extenders and perhaps one joiner.
    in_emoji: bool,
    /// After a consonant and its extenders, whether one of them was a linker.
    linked: Option<bool>,
}

impl State {
    fn joins(self, next: Class) -> bool {
        match (self.previous, next.kind) {
            (Break::CR, Break::LF) => true,
            (Break::CR | Break::LF | Break::Control, _) | (_, Break::CR | Break::LF | Break::Control) => false,
            (Break::L, Break::L | Break::V | Break::LV | Break::LVT)
            | (Break::LV | Break::V, Break::V | Break::T)
            | (Break::LVT | Break::T, Break::T)
            | (_, Break::Extend | Break::ZWJ | Break::SpacingMark)
            | (Break::Prepend, _)
            | (Break::RegionalIndicator, Break::RegionalIndicator) => true,
            _ if next.conjunct == Conjunct::Consonant => self.linked == Some(true),
            _ => self.previous == Break::ZWJ && self.in_emoji && next.is_picture,
        }
    }

    fn after(self, next: Class) -> Self {
        let ends_flag = self.previous == Break::RegionalIndicator && next.kind == Break::RegionalIndicator;
        let extends_emoji =
            self.in_emoji && self.previous != Break::ZWJ && matches!(next.kind, Break::Extend | Break::ZWJ);
        Self {
            previous: if ends_flag { Break::Other } else { next.kind },
            in_emoji: next.is_picture || extends_emoji,
            linked: match next.conjunct {
                Conjunct::Consonant => Some(false),
                Conjunct::Linker => self.linked.map(|_| true),
                Conjunct::Extend => self.linked,
                _ => None,
            },
        }
    }
}

pub fn rules(map: &CharsMap) -> CharRules {
    let (kinds, conjuncts) = (CodePointMapData::<Break>::new(), CodePointMapData::<Conjunct>::new());
    let pictures = CodePointSetData::new::<ExtendedPictographic>();
    let class_of =
        |char| Class { kind: kinds.get(char), conjunct: conjuncts.get(char), is_picture: pictures.contains(char) };
    let mut classes = Interner::default();
    classes.index(class_of('a'));

    let mut rules = map.rules();
    let mut actions: BTreeMap<char, Action> =
        rules.actions.into_iter().map(|(chars, action)| (*chars.start(), action)).collect();
    let notable = kinds
        .iter_ranges_for_value_complemented(Break::Other)
        .chain(conjuncts.iter_ranges_for_value_complemented(Conjunct::None));
    for char in notable.chain(pictures.iter_ranges()).flatten().filter_map(char::from_u32) {
        actions.entry(char).or_default().traits |= classes.index(class_of(char));
    }
    rules.actions = actions.into_iter().map(|(char, action)| (char..=char, action)).collect();
    assert!(classes.values.len() <= GRAPHEME_CLASSES, "this Unicode version has new grapheme classes");

    let mut states = Interner::default();
    states.index(State { previous: Break::Control, in_emoji: false, linked: None });
    while let Some(&state) = states.values.get(rules.graphemes.len() / GRAPHEME_CLASSES) {
        for &class in classes.values.iter().cycle().take(GRAPHEME_CLASSES) {
            rules
                .graphemes
                .push(states.index(state.after(class)) as u8 | if state.joins(class) { 0 } else { GRAPHEME_BREAK });
        }
    }
    CharRules { mode: mode::GRAPHEME_RULE, ..rules }
}

//! Which numerals are more than names.

use rustc_hash::FxHashMap;

use crate::rules::{GoalValue, Literal, RelationId, Rules, Slot, Symbol, Term, Variable, slots};

/// Where a value can come from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin {
    Constant(Symbol),
    /// A variable of the rule with this index.
    Variable(usize, Variable),
    Slot(Slot),
}

/// The value of each number that may be a score in play.
///
/// It follows values back from `goal`, one argument at a time. It errs towards more constants, which only means that
/// fewer can be renamed.
pub(super) fn possible_scores(rules: &Rules) -> FxHashMap<Symbol, GoalValue> {
    let mut origins: FxHashMap<Origin, Vec<Origin>> = FxHashMap::default();
    let mut flow = |from, to| origins.entry(to).or_default().push(from);
    for (index, rule) in rules.rules.iter().enumerate() {
        for (slot, term) in slots(&rule.head) {
            if slot.as_read() != slot {
                flow(Origin::Slot(slot), Origin::Slot(slot.as_read()));
            }
            match *term {
                Term::Constant(name) => flow(Origin::Constant(name), Origin::Slot(slot)),
                Term::Variable(variable) => flow(Origin::Variable(index, variable), Origin::Slot(slot)),
                Term::Compound(..) => {}
            }
        }
        for (slot, term) in rule.body.iter().filter_map(Literal::positive).flat_map(slots) {
            if let Term::Variable(variable) = *term {
                flow(Origin::Slot(slot), Origin::Variable(index, variable));
            }
        }
    }

    let (mut scores, mut pending) = (FxHashMap::default(), vec![Origin::Slot(Slot::Relation(RelationId::GOAL, 1))]);
    while let Some(origin) = pending.pop() {
        match origin {
            Origin::Constant(name) => match GoalValue::of(&rules.symbols[name]) {
                GoalValue::NoNumber => {}
                value => drop(scores.insert(name, value)),
            },
            _ => pending.extend(origins.remove(&origin).unwrap_or_default()),
        }
    }
    scores
}

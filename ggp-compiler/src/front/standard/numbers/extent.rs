//! The states for which the tables are complete. In any other, a built-in condition would fail for lack of a row.

use ggp_core::Term;
use rustc_hash::{FxHashMap, FxHashSet};

use super::expression::number;
use super::values::{Value, Values};
use crate::front::clause::Program;
use crate::rules::{RelationId, Slot, Span};

/// A function and one of its arguments.
type Place = (String, usize);
/// Names, each with its number of arguments.
type Kinds = FxHashSet<(String, usize)>;

#[derive(Default)]
pub(crate) struct Extent {
    facts: Kinds,
    arguments: FxHashMap<Place, Kinds>,
    cutoffs: Vec<Cutoff>,
}

/// An argument that only `base` bounds. Play may give it other numbers, which the tables lack.
struct Cutoff {
    place: Place,
    listed: FxHashSet<i32>,
    rule: Span,
}

impl Extent {
    pub(super) fn set_values(&mut self, slots: &FxHashMap<Slot, Values>, names: &Program<'_>) {
        let kind = |value| match value {
            Value::Number(number) => (number.to_string(), 0),
            Value::Name(name) => (names.symbols[name.index()].to_string(), 0),
            Value::Function(name, arity) => (names.symbols[name.index()].to_string(), arity),
        };
        for (slot, values) in slots {
            match *slot {
                Slot::Relation(RelationId::TRUE, 0) => self.facts = values.iter().map(kind).collect(),
                Slot::Function(name, place) => {
                    let name = names.symbols[name.index()].to_string();
                    self.arguments.insert((name, place), values.iter().map(kind).collect());
                }
                Slot::Relation(..) => {}
            }
        }
    }

    pub(super) fn cut_off(&mut self, slot: Slot, listed: &Values, rule: &Span, names: &Program<'_>) {
        if let Slot::Function(name, place) = slot {
            let place = (names.symbols[name.index()].to_string(), place);
            let listed = listed.iter().filter_map(Value::number).collect();
            self.cutoffs.push(Cutoff { place, listed, rule: rule.clone() });
        }
    }

    /// Whether the tables were made with each part of `fact` in mind. That is so for every fact that play reaches.
    pub(crate) fn has(&self, fact: &Term) -> bool {
        let is_among = |term: &Term, kinds: &Kinds| kinds.contains(&(term.name().to_owned(), term.args().len()));
        is_among(fact, &self.facts)
            && fact.parts().all(|part| {
                let kinds = |place| self.arguments.get(&(part.name().to_owned(), place));
                part.args().iter().enumerate().all(|(place, arg)| kinds(place).is_some_and(|it| is_among(arg, it)))
            })
    }

    pub(crate) fn has_cutoffs(&self) -> bool {
        !self.cutoffs.is_empty()
    }

    /// If `fact` has a number beyond the `base` that bounds it, a rule that gives such numbers.
    pub(crate) fn beyond_base(&self, fact: &Term) -> Option<&Span> {
        let is_passed = |Cutoff { place: (name, place), listed, .. }: &&Cutoff| {
            let value = fact.args().get(*place).filter(|_| fact.name() == name.as_str());
            value.and_then(|it| number(it.name())).is_some_and(|it| !listed.contains(&it))
        };
        self.cutoffs.iter().find(is_passed).map(|cutoff| &cutoff.rule)
    }
}

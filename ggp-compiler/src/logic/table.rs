//! Values for everything that a literal can be about.

use super::{Def, Lit, Logic, Phased, Subject};

/// Something for each fact, set of moves and definition of one phase.
#[derive(Clone)]
pub(super) struct Table<T> {
    pub facts: Vec<T>,
    pub sets: Vec<T>,
    pub defs: Vec<T>,
}

impl<T: Copy + Default> Table<T> {
    pub(super) fn new(game: &Phased, logic: &Logic) -> Self {
        let [facts, sets, defs] =
            [game.initial.len(), logic.sets.len(), logic.defs.len()].map(|n| vec![T::default(); n]);
        Self { facts, sets, defs }
    }

    /// For what `lit` is about, whether or not it is negated.
    pub(super) fn of(&self, lit: Lit) -> T {
        match lit.subject() {
            Subject::False => T::default(),
            Subject::Fact(fact) => self.facts[fact],
            Subject::Moves(set) => self.sets[set],
            Subject::Def(def) => self.defs[def],
        }
    }
}

/// Each bit of a word belongs to another state.
impl Table<u64> {
    pub(super) fn holding(&self, lit: Lit) -> u64 {
        self.of(lit) ^ u64::from(lit.is_negated()).wrapping_neg()
    }

    /// Where a body of `def` holds.
    pub(super) fn defined(&self, def: &Def) -> u64 {
        let all = |lits: &[Lit]| lits.iter().fold(!0, |all, &lit| all & self.holding(lit));
        def.bodies.iter().fold(0, |any, body| any | all(&body.lits))
    }
}

//! A part of the ground logic as the plain data that a program can evaluate without code.

use ggp_core::program::Definition;

use crate::logic::{Body, FactId, Lit, Logic, Subject};

/// What some literals read, numbered as a [`Definition`] numbers its nodes.
pub(super) struct Definitions<'l> {
    logic: &'l Logic,
    /// In ascending order, as are the definitions.
    pub facts: Vec<FactId>,
    defs: Vec<usize>,
}

impl<'l> Definitions<'l> {
    pub(super) fn of(logic: &'l Logic, roots: impl IntoIterator<Item = Lit>) -> Self {
        let cone = logic.cone(roots);
        Self { logic, defs: (0..logic.defs.len()).filter(|&def| cone.defs[def]).collect(), facts: cone.facts }
    }

    pub(super) fn literal(&self, lit: Lit) -> u32 {
        let node = match lit.subject() {
            Subject::False | Subject::Moves(_) => 0,
            Subject::Fact(fact) => 1 + self.facts.partition_point(|&other| other < fact),
            Subject::Def(def) => 1 + self.facts.len() + self.defs.partition_point(|&other| other < def.index()),
        };
        2 * node as u32 + u32::from(lit.is_negated())
    }

    pub(super) fn literals(&self, body: &Body) -> Vec<u32> {
        body.lits.iter().map(|&lit| self.literal(lit)).collect()
    }

    /// The definitions in order: one at a time, or a whole cycle.
    pub(super) fn groups(&self) -> Vec<Vec<Definition>> {
        let definition = |def: usize| self.logic.defs[def].bodies.iter().map(|body| self.literals(body)).collect();
        let groups = self.logic.steps().filter(|(defs, _)| self.defs.binary_search(&defs.start).is_ok());
        groups.map(|(defs, _)| defs.map(definition).collect()).collect()
    }
}

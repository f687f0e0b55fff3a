//! The ground program as gates, one signal for each atom.

use super::picks::Picks;
use crate::logic::{Def, Lit, Logic, SetId, Subject};
use crate::lower::circuit::{Circuit, Signal, Signals};

pub(super) struct Gates<'a> {
    logic: &'a Logic,
    facts: &'a [Signal],
    picks: &'a [Picks],
    defs: Vec<Signal>,
    sets: Vec<Option<Signal>>,
}

impl<'a> Gates<'a> {
    /// Builds the `needed` definitions, from a signal for each fact, and each role's choice.
    pub(super) fn new(
        circuit: &mut Circuit,
        logic: &'a Logic,
        needed: &[bool],
        facts: &'a [Signal],
        picks: &'a [Picks],
    ) -> Self {
        let mut gates = Self {
            logic,
            facts,
            picks,
            defs: vec![Signal::FALSE; logic.defs.len()],
            sets: vec![None; logic.sets.len()],
        };
        for (range, cyclic) in logic.steps().filter(|(range, _)| needed[range.start]) {
            if cyclic {
                gates.defs[range.clone()].copy_from_slice(&circuit.open_loop(range.clone().map(|_| !0)));
            }
            for def in range.clone() {
                gates.defs[def] = gates.definition(circuit, &logic.defs[def]);
            }
            if cyclic {
                let settled = circuit.close_loop(gates.defs[range.clone()].to_vec());
                gates.defs[range].copy_from_slice(&settled);
            }
        }
        gates
    }

    pub(super) fn signal(&mut self, circuit: &mut Circuit, lit: Lit) -> Signal {
        let signal = match lit.subject() {
            Subject::False => Signal::FALSE,
            Subject::Fact(fact) => self.facts[fact.index()],
            Subject::Def(def) => self.defs[def],
            Subject::Moves(set) => {
                let signal = self.sets[set].unwrap_or_else(|| self.any_played(circuit, set));
                *self.sets[set].insert(signal)
            }
        };
        signal.negated_if(lit.is_negated())
    }

    fn definition(&mut self, circuit: &mut Circuit, def: &Def) -> Signal {
        let products =
            def.bodies.iter().map(|body| body.lits.iter().map(|&lit| self.signal(circuit, lit)).collect()).collect();
        circuit.sum(products)
    }

    fn any_played(&self, circuit: &mut Circuit, set: SetId) -> Signal {
        let by_role = self.logic.sets.by_role(set);
        let by_role: Signals =
            by_role.map(|(role, moves)| self.picks[role.index()].any_played(circuit, moves)).collect();
        circuit.or(by_role)
    }
}

//! From the compiler's own ground program to [`GroundRules`].

use std::sync::Arc;
use std::time::Instant;

use ggp_core::Move;
use ggp_core::program::ADJUSTED_GOAL;

use super::{Goal, GroundFact, GroundMove, GroundRules, Literal, Node};
use crate::cost::budget::Budget;
use crate::ground::{Ground, ground};
use crate::logic::{Body, FactId, Lit, SetId, Subject, without_the_impossible};
use crate::{Allowance, Error, Sheet};

/// Simplifying cannot be interrupted, so grounding gets only one part in so many of the time to a deadline.
const PARTS_OF_TIME: u32 = 4;

impl Sheet {
    /// The ground rules. A sheet that was compiled has them already. A game that is too large for `allowance` gets an
    /// [`ErrorKind::Limit`](crate::ErrorKind::Limit).
    ///
    /// Given a deadline, it gives up early enough to leave time for the work that follows grounding.
    pub fn ground_rules(&self, allowance: &Allowance) -> Result<GroundRules, Error> {
        if let Some(ground) = self.kept_ground() {
            // The answer must not depend on whether someone else has grounded the sheet.
            allowance.admit_work(ground.work).map_err(|exceeded| self.too_large(exceeded))?;
            return Ok(self.lower(ground));
        }
        let mut allowance = allowance.clone();
        if let Some(deadline) = &mut allowance.deadline {
            let now = Instant::now();
            *deadline = now + deadline.saturating_duration_since(now) / PARTS_OF_TIME;
        }
        let ground = ground(self.rules(), Budget::new(&allowance, &mut |_| {}));
        let ground = ground.map_err(|exceeded| self.too_large(exceeded))?;
        Ok(self.lower(self.keep_ground(Arc::new(without_the_impossible(ground)))))
    }

    fn lower(&self, ground: &Arc<Ground>) -> GroundRules {
        let mut ground = Arc::clone(ground);
        if !ground.names.percepts.is_empty() {
            Arc::make_mut(&mut ground).logic.take_percepts();
        }
        let Ground { names, logic, initial, .. } = &*ground;
        let (sets, outputs) = (&logic.sets, &logic.outputs);
        // Merging leaves sets behind that nothing reads.
        let read = logic.defs.iter().flat_map(|def| def.lits()).chain(outputs.next.iter().copied());
        let mut used: Vec<SetId> = read.filter_map(Lit::set).collect();
        used.sort_unstable();
        used.dedup();

        let first_set = 1 + initial.len();
        let first_def = first_set + used.len();
        let literal = |lit: Lit| match lit.subject() {
            Subject::False => Literal::new(0, !lit.is_negated()),
            Subject::Fact(fact) => Literal::new(1 + fact.index(), lit.is_negated()),
            Subject::Moves(set) => Literal::new(first_set + used.partition_point(|&it| it < set), lit.is_negated()),
            Subject::Def(def) => Literal::new(first_def + def.index(), lit.is_negated()),
        };
        let played = |&set: &SetId| Node::Played(sets.members(set).iter().map(|&action| action as usize).collect());
        let body = |body: &Body| body.lits.iter().copied().map(literal).collect();
        let nodes = std::iter::once(Node::True)
            .chain((0..initial.len()).map(Node::Fact))
            .chain(used.iter().map(played))
            .chain(logic.defs.iter().map(|def| Node::Derived(def.bodies.iter().map(body).collect())));

        let spell = |term| names.terms.spelled(term, self.rules());
        let facts = (0..initial.len()).map(FactId::new).map(|fact| GroundFact {
            term: spell(names.facts[fact]),
            initial: initial[fact],
            now: literal(fact.into()),
            next: literal(outputs.next[fact]),
        });
        let numbered = sets.roles().flat_map(|role| sets.range(role).enumerate().map(move |it| (role, it)));
        let moves = numbered.map(|(role, (nth, action))| GroundMove {
            role,
            action: Move::new(nth),
            term: spell(names.moves[action]),
            legal: literal(outputs.legal[action]),
        });
        let possible = names.goals.iter().zip(&outputs.goals).filter(|(_, lit)| **lit != Lit::FALSE);
        let (adjusted, goals): (Vec<Goal>, Vec<Goal>) = possible
            .map(|(&(role, value), &lit)| Goal { role, value, holds: literal(lit) })
            .partition(|goal| goal.value == ADJUSTED_GOAL);
        GroundRules {
            nodes: nodes.collect(),
            cycles: logic.cycles.iter().map(|cycle| first_def + cycle.start..first_def + cycle.end).collect(),
            facts: facts.collect(),
            moves: moves.collect(),
            goals,
            adjusted_goals: adjusted.iter().map(|goal| goal.holds).collect(),
            terminal: literal(outputs.terminal),
            ground: Arc::clone(&ground),
            sheet: self.clone(),
        }
    }
}

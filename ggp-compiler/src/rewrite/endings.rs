//! Keeps a fact that ends the game by itself from leading to further facts.
//!
//! A counter whose successors are listed far past the last step would otherwise be ground for all of them, with every move
//! that depends on it.

use super::draft::Draft;
use crate::rules::{Literal, RelationId, Term, variables};

/// Each costs a test in every rule that it fits.
const MOST_ENDINGS: usize = 8;

/// Says whether it changed a rule. Only what would follow a terminal state is different afterwards.
pub(super) fn stop_at_endings(draft: &mut Draft) -> bool {
    let mut read = draft.clauses.iter().flat_map(|clause| &clause.body).filter_map(Literal::atom);
    if read.any(|atom| atom.relation == RelationId::NEXT) {
        return false;
    }
    let ends =
        draft.clauses.iter().filter(|clause| clause.head.relation == RelationId::TERMINAL && clause.body.len() == 1);
    let ends = ends.filter_map(|clause| fact(&clause.body[0])).filter(|fact| variables([*fact]).next().is_none());
    let (ends, mut is_changed): (Vec<Term>, _) = (ends.take(MOST_ENDINGS).cloned().collect(), false);
    // Only a rule that makes a new fact of an old one can run on.
    for clause in draft.clauses.iter_mut().filter(|clause| clause.head.relation == RelationId::NEXT) {
        let made = &clause.head.args[0];
        let sources = clause.body.iter().filter_map(fact).filter(|old| old.name() == made.name() && *old != made);
        let fitting = |old: &Term| {
            Vec::from_iter(
                ends.iter()
                    .filter(|end| end.name() == old.name())
                    .map(|end| Literal::Distinct(old.clone(), end.clone())),
            )
        };
        let tests: Vec<_> = sources.flat_map(fitting).collect();
        is_changed |= !tests.is_empty();
        clause.body.extend(tests);
    }
    is_changed
}

fn fact(literal: &Literal) -> Option<&Term> {
    literal.positive().filter(|atom| atom.relation == RelationId::TRUE).map(|atom| &atom.args[0])
}

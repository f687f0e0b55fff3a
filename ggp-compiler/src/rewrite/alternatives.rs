//! Joins rules that differ in one condition, as those from an `or` do, so that the rest of them is ground once.

use super::draft::{Clause, Draft};
use crate::rules::{Atom, Literal, RelationId, Term, variables};
use crate::support::{FxIndexMap, FxIndexSet};

/// The rest of a rule is worth sharing if it has this many variables that the condition lacks.
const LEAST_OTHER_VARIABLES: usize = 2;
/// Comparing takes quadratic time in the length of a rule.
const LONGEST_BODY: usize = 24;
/// Stands for the condition that differs.
const GAP: RelationId = RelationId(u32::MAX);

pub(super) fn join_alternatives(draft: &mut Draft) {
    let mut alike = FxIndexMap::<_, Vec<_>>::default();
    for (number, clause) in draft.clauses.iter().enumerate().filter(|(_, clause)| clause.body.len() <= LONGEST_BODY) {
        // A fault in a score is laid to the rule that gave it.
        let sentence = (clause.head.relation == RelationId::GOAL).then_some(clause.origin);
        for place in 0..clause.body.len() {
            if let Some(rest) = with_gap(draft, clause, place).map(|rest| rest.renumbered()) {
                alike.entry((rest.head, rest.body, sentence)).or_default().push((number, place));
            }
        }
    }
    let (mut is_joined, mut new) = (vec![false; draft.clauses.len()], Vec::new());
    for mut members in alike.into_values() {
        members.retain(|&(number, _)| !is_joined[number]);
        let mut relation = None;
        for &(number, place) in members.iter().filter(|_| members.len() > 1) {
            let clause = draft.clauses[number].clone();
            let Some(mut rest) = with_gap(draft, &clause, place) else { continue };
            let Literal::Holds(gap) = &mut rest.body[place] else { continue };
            let is_first = relation.is_none();
            gap.relation = *relation.get_or_insert_with(|| draft.new_relation(gap.args.len()));
            new.push(Clause { head: gap.clone(), body: vec![clause.body[place].clone()], origin: clause.origin });
            new.extend(is_first.then_some(rest));
            is_joined[number] = true;
        }
    }
    let mut is_joined = is_joined.into_iter();
    draft.clauses.retain(|_| is_joined.next() == Some(false));
    draft.clauses.extend(new);
}

/// `clause` with a gap for the condition at `place`, over the variables that this shares with the rest.
fn with_gap(draft: &Draft, clause: &Clause, place: usize) -> Option<Clause> {
    let atom = clause.body[place].positive().filter(|atom| !draft.is_static(atom.relation))?;
    let others =
        clause.body.iter().enumerate().filter(|(nth, _)| *nth != place).flat_map(|(_, literal)| literal.terms());
    let others: FxIndexSet<_> = variables(clause.head.args.iter().chain(others)).collect();
    let shared = others.iter().filter(|&&variable| variables(&atom.args).any(|own| own == variable));
    let gap = Atom { relation: GAP, args: shared.copied().map(Term::Variable).collect() };
    (others.len() - gap.args.len() >= LEAST_OTHER_VARIABLES).then(|| {
        let mut rest = clause.clone();
        rest.body[place] = Literal::Holds(gap);
        rest
    })
}

//! Turns a loop that hands its result back through every round into one that only goes forwards.
//!
//! As written, `(count ?cell ?so-far ?total)` has an atom for every total that any partial count could lead to. If it is
//! only ever started at known values, all that matters is which rounds are reached from those.

use super::draft::{Clause, Draft};
use super::unify::is_flat;
use crate::rules::{Atom, Literal, RelationId, Term, variables};
use crate::support::FxIndexSet;

/// Each start gets a copy of the loop.
const MOST_STARTS: usize = 4;

pub(super) fn count_forwards(draft: &mut Draft) {
    let (definitions, mut loops) = (draft.definitions(), Vec::new());
    let mut calls = vec![Vec::new(); definitions.len()];
    for (place, clause) in draft.clauses.iter().enumerate() {
        for (nth, atom) in clause.body.iter().enumerate().filter_map(|(nth, literal)| Some((nth, literal.atom()?))) {
            calls[atom.relation].extend((atom.relation != clause.head.relation).then_some((place, nth)));
        }
    }
    for (members, is_recursive) in draft.live_components() {
        if let [relation] = members[..]
            && is_recursive
            && !relation.is_keyword()
            && !draft.is_static(relation)
        {
            loops.push(relation);
        }
    }
    // Callers come later, so the copies of their rules have these changes.
    for relation in loops {
        let rules: Vec<Clause> = definitions[relation].iter().map(|&place| draft.clauses[place].clone()).collect();
        results(relation, &rules).and_then(|is_result| turn_round(draft, &rules, &is_result, &calls[relation]));
    }
}

/// The place of the one condition by which a rule reads its own relation. `Err` if it is negated, or there are several.
fn recursion(rule: &Clause) -> Result<Option<usize>, ()> {
    let is_own = |place: &usize| rule.body[*place].atom().is_some_and(|atom| atom.relation == rule.head.relation);
    match Vec::from_iter((0..rule.body.len()).filter(is_own))[..] {
        [] => Ok(None),
        [place] if rule.body[place].positive().is_some() => Ok(Some(place)),
        _ => Err(()),
    }
}

/// Whether each argument is one that every round passes on untouched. `None` if none is.
fn results(relation: RelationId, rules: &[Clause]) -> Option<Vec<bool>> {
    let mut is_result = vec![true; rules[0].head.args.len()];
    for rule in rules {
        let Some(place) = recursion(rule).ok()? else { continue };
        let inner = rule.body[place].atom().filter(|atom| atom.relation == relation)?;
        // Going forwards, a term that is built in every round would grow without end.
        is_flat(inner).then_some(())?;
        for ((is_result, outer), inner) in is_result.iter_mut().zip(&rule.head.args).zip(&inner.args) {
            let is_lone = |variable| variables(rule.terms()).filter(|&other| other == variable).count() == 2;
            *is_result &= outer == inner && matches!(*outer, Term::Variable(variable) if is_lone(variable));
        }
        // Going forwards, the next round's other arguments must follow from this round's.
        let others = rule.body.iter().enumerate().filter(|(nth, _)| *nth != place).map(|(_, literal)| literal);
        let bound: FxIndexSet<_> =
            variables(others.filter_map(Literal::positive).flat_map(|atom| &atom.args).chain(&rule.head.args))
                .collect();
        variables(rule.terms()).all(|variable| bound.contains(&variable)).then_some(())?;
    }
    is_result.contains(&true).then_some(is_result)
}

/// Gives up, and changes nothing, unless every one of `calls` starts at known values.
fn turn_round(draft: &mut Draft, rules: &[Clause], is_result: &[bool], calls: &[(usize, usize)]) -> Option<()> {
    let part = |atom: &Atom, results: bool| -> Vec<Term> {
        atom.args
            .iter()
            .zip(is_result)
            .filter(|(_, is_result)| **is_result == results)
            .map(|(arg, _)| arg.clone())
            .collect()
    };
    let called = |draft: &Draft, &(place, nth): &(usize, usize)| draft.clauses[place].body[nth].atom().cloned();
    let starts: FxIndexSet<_> =
        calls.iter().filter_map(|call| called(draft, call)).map(|atom| part(&atom, false)).collect();
    (starts.len() <= MOST_STARTS && variables(starts.iter().flatten()).next().is_none()).then_some(())?;

    let mut answers = Vec::new();
    for start in &starts {
        let [reached, answer] = [start.len(), is_result.len() - start.len()].map(|arity| draft.new_relation(arity));
        let round = |atom: &Atom| Atom { relation: reached, args: part(atom, false) };
        let head = Atom { relation: reached, args: start.clone() };
        draft.clauses.push(Clause { head, body: Vec::new(), origin: rules[0].origin });
        for rule in rules {
            let mut body = rule.body.clone();
            let next = recursion(rule).ok()?.map(|place| body.remove(place));
            body.insert(0, Literal::Holds(round(&rule.head)));
            let last = || Atom { relation: answer, args: part(&rule.head, true) };
            let head = next.as_ref().and_then(Literal::atom).map_or_else(last, round);
            draft.clauses.push(Clause { head, body, origin: rule.origin });
        }
        answers.push(answer);
    }
    for &(place, nth) in calls {
        if let Literal::Holds(atom) | Literal::Not(atom) = &mut draft.clauses[place].body[nth] {
            *atom = Atom { relation: answers[starts.get_index_of(&part(atom, false))?], args: part(atom, true) };
        }
    }
    Some(())
}

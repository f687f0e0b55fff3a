//! Numbers the facts and moves, and gathers the instances under their heads.

use std::cmp::Ordering;

use ggp_core::Role;
use rustc_hash::FxHashMap;

use super::goals::{InvalidGoal, adjusted_goals};
use super::split::{ClauseId, Instances};
use super::store::{AtomId, Store};
use super::terms::{TermId, Terms};
use super::{Ground, Names};
use crate::logic::{Body, Def, DefId, FactId, Lit, Logic, MoveId, MoveSets, Outputs};
use crate::rules::{Dependence, GoalValue, RelationId, RuleId, Rules};

pub(super) fn collect(
    rules: &Rules,
    mut store: Store,
    mut instances: Instances,
    goal_rules: &FxHashMap<AtomId, RuleId>,
    roles: Vec<TermId>,
) -> Ground {
    let role_of = |atom: AtomId| roles.iter().position(|&role| role == store.args(atom)[0]);
    let last_arg = |atom: AtomId| *store.args(atom).last().expect("these keywords have arguments");
    let twin = |relation: RelationId, atom: AtomId| {
        let tuple: Vec<u32> = std::iter::once(relation.0).chain(store.args(atom).iter().copied()).collect();
        store.atoms.find(&tuple).map(AtomId)
    };
    let in_order = |a: &AtomId, b: &AtomId| compare(&store.terms, &rules.symbols, last_arg(*a), last_arg(*b));
    let mut facts = store.published[RelationId::TRUE].clone();
    facts.sort_by(in_order);
    let [moves, percepts] = [RelationId::DOES, RelationId::SEES].map(|relation| {
        let mut atoms: Vec<(usize, AtomId)> =
            store.published[relation].iter().filter_map(|&atom| Some((role_of(atom)?, atom))).collect();
        atoms.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| in_order(&a.1, &b.1)));
        atoms
    });

    let is_static = |relation: RelationId| {
        rules.relations.get(relation.index()).is_some_and(|relation| relation.dependence == Dependence::Static)
    };
    let atoms = || (0..store.atoms.len()).map(AtomId::new);
    let mut lits: Vec<Lit> =
        atoms().map(|atom| if is_static(store.relation(atom)) { Lit::TRUE } else { DefId(atom.0).into() }).collect();
    let mut sets = MoveSets::new(roles.len(), moves.iter().map(|&(role, _)| Role::new(role)).collect(), |_| true);
    for (fact, &atom) in facts.iter().enumerate() {
        lits[atom] = FactId::new(fact).into();
    }
    for (action, &(_, atom)) in moves.iter().enumerate() {
        lits[atom] = sets.any_of(&[MoveId::new(action).0]);
    }

    let mut defs: Vec<Def> = atoms().map(|atom| Def { atom, bodies: Vec::new() }).collect();
    let mut start = 0;
    for (head, clause, end) in instances.rules {
        let conditions = &instances.conditions[std::mem::replace(&mut start, end as usize)..end as usize];
        let lits = conditions.iter().map(|&(atom, holds)| lits[atom].negated_if(!holds)).collect();
        defs[head].bodies.push(Body { clause, lits });
    }

    let lit = |atom: Option<AtomId>| atom.map_or(Lit::FALSE, |atom| lits[atom]);
    let given = store.published[RelationId::GOAL].iter().filter_map(|&atom| {
        let (role, term) = (Role::new(role_of(atom)?), last_arg(atom));
        let value = match store.terms.args(term) {
            [] => GoalValue::of(&rules.symbols[store.terms.symbol(term).index()]),
            _ => GoalValue::NoNumber,
        };
        Some((role, value, atom))
    });
    let (mut goals, mut invalid_goals) = (Vec::new(), Vec::new());
    for (role, value, atom) in given {
        match value {
            GoalValue::Valid(score) => goals.push(((role, score), lits[atom])),
            _ => invalid_goals.push(InvalidGoal { role, value, atom, rule: goal_rules[&atom] }),
        }
    }
    let adjusted = adjusted_goals(&invalid_goals);
    for (nth, (goal, _)) in adjusted.iter().enumerate() {
        goals.push((*goal, DefId::new(defs.len() + nth).into()));
    }
    goals.sort_unstable();
    let outputs = Outputs {
        next: facts.iter().map(|&fact| lit(twin(RelationId::NEXT, fact))).collect(),
        legal: moves.iter().map(|&(_, action)| lit(twin(RelationId::LEGAL, action))).collect(),
        terminal: lit(store.published[RelationId::TERMINAL].first().copied()),
        goals: goals.iter().map(|&(_, lit)| lit).collect(),
        percepts: percepts.iter().map(|&(_, atom)| lits[atom]).collect(),
    };
    let initial = facts.iter().map(|&fact| twin(RelationId::INIT, fact).is_some()).collect();
    let facts = facts.iter().map(|&atom| last_arg(atom)).collect();
    let moves = moves.iter().map(|&(_, atom)| last_arg(atom)).collect();
    let percepts = percepts.iter().map(|&(role, atom)| (Role::new(role), last_arg(atom))).collect();
    // Each adjusted goal is a relation of its own, like a part of a split rule, so no rule of the sheet reads it.
    for (_, members) in adjusted {
        let clause = ClauseId::new(instances.clauses.len());
        instances.clauses.push(members[0].rule);
        let atom = AtomId(store.atoms.insert(&[rules.relations.len() as u32 + clause.0]).0);
        let body = |member: &InvalidGoal| Body { clause, lits: [lits[member.atom]].into_iter().collect() };
        defs.push(Def { atom, bodies: members.iter().map(body).collect() });
    }
    let published = store.published.into_iter().enumerate();
    let names = Names {
        static_atoms: published
            .filter(|(relation, _)| is_static(RelationId::new(*relation)))
            .map(|(_, all)| all)
            .collect(),
        terms: store.terms,
        atoms: store.atoms,
        roles,
        facts,
        moves,
        goals: goals.into_iter().map(|(goal, _)| goal).collect(),
        invalid_goals,
        percepts,
        clauses: instances.clauses,
    };
    let logic = Logic::new(defs, outputs, sets);
    Ground { names: names.into(), logic, initial, work: store.budget.work(), constants: Vec::new(), premises: None }
}

/// Numerals by value, then other symbols as the sheet first mentions them.
pub(crate) fn compare(terms: &Terms, symbols: &[String], a: TermId, b: TermId) -> Ordering {
    if a == b {
        return Ordering::Equal;
    }
    let key = |term| {
        let symbol = terms.symbol(term);
        (symbols[symbol.index()].parse().unwrap_or(i64::MAX), symbol, terms.args(term).len())
    };
    key(a).cmp(&key(b)).then_with(|| {
        let differing = terms.args(a).iter().zip(terms.args(b)).find(|(a, b)| a != b);
        differing.map_or(Ordering::Equal, |(&a, &b)| compare(terms, symbols, a, b))
    })
}

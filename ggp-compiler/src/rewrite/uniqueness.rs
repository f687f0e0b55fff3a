//! Proves that at most one fact of a kind holds, before the rules that need this can be ground.
//!
//! The proof is on a game that allows more moves, and is cheaper to ground. What holds in all its states holds in all ours.
//! It errs towards silence.

use std::sync::Arc;

use super::draft::Draft;
use crate::cost::budget::{Budget, Exceeded};
use crate::ground::{Names, TermId, ground_draft};
use crate::logic::{FactId, are_exclusive, without_the_impossible};
use crate::rules::{Atom, Literal, RelationId, Symbol, Term, Variable};
use crate::support::FxIndexMap;

/// A negation of a relation with this many arguments is left out of `legal`.
const LEAST_ARITY_DROPPED: usize = 4;
/// What grounding the cheaper game may take.
const MOST_WORK: usize = 30_000_000;

/// Of the facts with this name whose keys are among those given, no two that agree in their keys hold at once.
#[derive(Clone, PartialEq)]
pub(super) struct Claim {
    name: Symbol,
    args: Vec<Column>,
}

/// What the proof of some claims showed by induction. The claims last only from a state that has all of this.
pub(crate) struct Premises {
    /// No other fact holds.
    pub facts: Vec<ggp_core::Term>,
    /// A state is in one of these phases, each with the facts that have one value throughout it.
    pub phases: Vec<Vec<Option<bool>>>,
    /// At most one fact of each group holds.
    pub groups: Vec<Vec<FactId>>,
}

#[derive(Clone, PartialEq)]
enum Column {
    Value,
    /// The constants that it may be, or `None` for any term.
    Key(Option<Vec<Symbol>>),
}

impl Claim {
    /// That the `hidden` arguments of `fact` follow from the others, which have the given `values` where that is known.
    ///
    /// `None` if an argument is a compound term.
    pub(super) fn new(
        fact: &Term,
        hidden: &[Variable],
        values: impl Fn(Variable) -> Option<Vec<Symbol>>,
    ) -> Option<Self> {
        let column = |arg: &Term| match *arg {
            Term::Variable(variable) if hidden.contains(&variable) => Some(Column::Value),
            Term::Variable(variable) => Some(Column::Key(values(variable))),
            Term::Constant(name) => Some(Column::Key(Some(vec![name]))),
            Term::Compound(..) => None,
        };
        Some(Self { name: fact.name()?, args: fact.args().iter().map(column).collect::<Option<_>>()? })
    }

    /// The constants that `variable` can be, as the narrowest of these conditions on tables with such `rows` shows.
    pub(super) fn values<'a, R: Iterator<Item = &'a Atom>>(
        variable: Variable,
        tables: impl Iterator<Item = &'a Atom>,
        rows: impl Fn(RelationId) -> R,
    ) -> Option<Vec<Symbol>> {
        let values = |table: &Atom| {
            let column = table.args.iter().position(|arg| *arg == Term::Variable(variable))?;
            let fits = |row: &&Atom| {
                table.args.iter().zip(&row.args).all(|(arg, value)| !matches!(arg, Term::Constant(_)) || arg == value)
            };
            let constant = |row: &Atom| if let Term::Constant(name) = row.args[column] { Some(name) } else { None };
            rows(table.relation).filter(fits).map(constant).collect::<Option<Vec<_>>>()
        };
        tables.filter_map(values).min_by_key(Vec::len)
    }

    /// The groups of facts that it speaks of.
    fn groups(&self, names: &Names) -> Vec<Vec<FactId>> {
        let (terms, mut groups) = (&names.terms, FxIndexMap::<Vec<TermId>, Vec<FactId>>::default());
        for (&fact, id) in names.facts.iter().zip(0..) {
            let keys =
                || terms.args(fact).iter().copied().zip(&self.args).filter(|(_, column)| **column != Column::Value);
            let is_meant = |(arg, column): (TermId, &Column)| !matches!(column, Column::Key(Some(values)) if !values.contains(&terms.symbol(arg)));
            if terms.symbol(fact) == self.name && terms.args(fact).len() == self.args.len() && keys().all(is_meant) {
                groups.entry(keys().map(|(arg, _)| arg).collect()).or_default().push(FactId(id));
            }
        }
        groups.into_values().collect()
    }
}

/// A game with at least the moves of `draft`, the same next states, and no end.
pub(super) fn relaxed(mut draft: Draft) -> Draft {
    let is_step = |relation| [RelationId::LEGAL, RelationId::NEXT].contains(&relation);
    let bodies = draft.clauses.iter().filter(|clause| is_step(clause.head.relation)).flat_map(|clause| &clause.body);
    let read: Vec<_> = draft
        .components(bodies.filter_map(Literal::atom).map(|atom| atom.relation))
        .into_iter()
        .flat_map(|it| it.0)
        .collect();
    let ends = [RelationId::TERMINAL, RelationId::GOAL, RelationId::SEES];
    draft.clauses.retain(|clause| !ends.contains(&clause.head.relation) || read.contains(&clause.head.relation));
    let is_static: Vec<_> =
        (0..draft.relation_count()).map(|relation| draft.is_static(RelationId::new(relation))).collect();
    if !read.contains(&RelationId::LEGAL) {
        let is_costly = |atom: &Atom| atom.args.len() >= LEAST_ARITY_DROPPED && !is_static[atom.relation];
        for clause in draft.clauses.iter_mut().filter(|clause| clause.head.relation == RelationId::LEGAL) {
            clause.body.retain(|literal| !matches!(literal, Literal::Not(atom) if is_costly(atom)));
        }
    }
    draft.drop_unread();
    draft
}

/// Those of `claims` that hold in every state of the `relaxed` game. None do if that is too large.
pub(super) fn prove(
    relaxed: &Draft,
    claims: Vec<Claim>,
    budget: &mut Budget,
) -> Result<(Vec<Claim>, Option<Arc<Premises>>), Exceeded> {
    let ground = match budget.attempt(Some(MOST_WORK), |budget| ground_draft(relaxed, budget)) {
        Ok(ground) => without_the_impossible(ground),
        Err(exceeded) if exceeded.limit.is_allowance() => return Err(exceeded),
        Err(_) => return Ok((Vec::new(), None)),
    };
    let names = &ground.names;
    let (schemes, phases) = are_exclusive(&ground, claims.iter().map(|claim| claim.groups(names)).collect());
    let proved: Vec<_> = claims.into_iter().zip(&schemes).filter(|it| it.1.is_some()).map(|it| it.0).collect();
    let premises = (!proved.is_empty()).then(|| Premises {
        facts: names.facts.iter().map(|&fact| names.terms.spelled(fact, relaxed.sheet)).collect(),
        phases: phases.iter().filter_map(|phase| phase.premises(&ground)).collect(),
        groups: schemes.into_iter().flatten().flatten().collect(),
    });
    Ok((proved, premises.map(Arc::new)))
}

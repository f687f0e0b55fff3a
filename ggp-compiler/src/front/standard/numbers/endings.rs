//! Values that end the game, and so bound the counter that reaches them.

use rustc_hash::FxHashSet;

use super::expression::number;
use super::goal::{Calculation, Goal, Rule};
use super::values::Value;
use crate::front::clause::Program;
use crate::rules::{RelationId, Slot, Term, variables};

/// `terminal` holds in any state with a fact that has one of certain numbers in `slot`.
pub(super) struct Ending<'r> {
    pub slot: Slot,
    arity: usize,
    /// `None` for any number that passes the comparisons.
    number: Option<i32>,
    comparisons: Vec<&'r Calculation>,
}

impl Ending<'_> {
    pub(super) fn ends_at(&self, arity: usize, value: Value) -> bool {
        let passes = |comparison: &&Calculation| comparison.compares(&|_| value.number()).unwrap_or(false);
        arity == self.arity
            && self.number.is_none_or(|it| value == Value::Number(it))
            && self.comparisons.iter().all(passes)
    }
}

/// Errs towards fewer: it knows only a rule that reads one fact, for `terminal` or for a relation that alone gives it.
pub(super) fn endings<'r>(rules: &'r [Rule<'_>], names: &Program<'_>) -> Vec<Ending<'r>> {
    let mut enders = FxHashSet::from_iter([RelationId::TERMINAL]);
    for rule in rules.iter().filter(|rule| rule.head.relation == RelationId::TERMINAL) {
        let alone = |goals: &[Goal<'_>]| match goals {
            [Goal::Atom(atom, _)] if atom.args.is_empty() => Some(atom.relation),
            _ => None,
        };
        enders.extend(ways(&rule.body).filter_map(alone));
    }
    let bodies = rules.iter().filter(|rule| enders.contains(&rule.head.relation)).flat_map(|rule| ways(&rule.body));
    bodies.filter_map(|goals| ending(goals, names)).collect()
}

/// The branches of a body that is one `or`, or else the body.
fn ways<'r, 'a>(body: &'r [Goal<'a>]) -> impl Iterator<Item = &'r [Goal<'a>]> {
    let branches = if let [Goal::Any(branches, _)] = body { &branches[..] } else { &[] };
    branches.iter().map(Vec::as_slice).chain([body])
}

fn ending<'r>(goals: &'r [Goal<'_>], names: &Program<'_>) -> Option<Ending<'r>> {
    let (mut fact, mut comparisons) = (None, Vec::new());
    for goal in goals {
        match goal {
            Goal::Atom(atom, _) if atom.relation == RelationId::TRUE && fact.is_none() => fact = Some(&atom.args[0]),
            Goal::Calculation(calculation) if calculation.result.is_none() => comparisons.push(calculation),
            _ => return None,
        }
    }
    let Term::Compound(name, args) = fact? else { return None };
    let compared: FxHashSet<_> = comparisons.iter().flat_map(|comparison| &comparison.inputs).collect();
    let is_free = |arg: &Term| matches!(arg, Term::Variable(it) if !compared.contains(it) && variables(args).filter(|other| other == it).count() == 1);
    let [(place, arg)] = args.iter().enumerate().filter(|(_, arg)| !is_free(arg)).collect::<Vec<_>>()[..] else {
        return None;
    };
    let number = match arg {
        Term::Constant(it) if comparisons.is_empty() => Some(number(&names.symbols[it.index()])?),
        Term::Variable(it) if compared.len() == 1 && compared.contains(it) => None,
        _ => return None,
    };
    Some(Ending { slot: Slot::Function(*name, place), arity: args.len(), number, comparisons })
}

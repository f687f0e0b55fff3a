//! What can be seen of the rules without grounding them.

use super::Term;
use crate::cost::budget::Budget;
use crate::ground::static_rows;
use crate::rules::{self, Dependence, Literal, RelationId, Rule, Rules};
use crate::{Allowance, Error, Sheet};

/// A fact of the sheet, or a rule whose body is a plain conjunction. A rule with `or` gives several.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clause {
    /// What it concludes, such as `(next (cell ?x ?y b))`.
    pub head: Term,
    /// What must hold, in the order written.
    pub body: Vec<Condition>,
}

/// One part of a rule's body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    /// An atom, such as `(true (cell ?x ?y b))`.
    Holds(Term),
    /// The negation of an atom.
    Not(Term),
    /// Two terms differ.
    Distinct(Term, Term),
    /// A negated `distinct`.
    Same(Term, Term),
}

impl Condition {
    /// The atom that it reads, negated or not.
    pub fn atom(&self) -> Option<&Term> {
        if let Self::Holds(atom) | Self::Not(atom) = self { Some(atom) } else { None }
    }

    /// The term under `true`, if it reads the state directly.
    pub fn fact(&self) -> Option<&Term> {
        self.atom().filter(|atom| atom.name() == "true")?.args().first()
    }
}

/// A relation that reads neither the state nor the moves. `role` and `init` are two.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StaticRelation {
    /// Its name.
    pub name: String,
    /// The number of its arguments.
    pub arity: usize,
    /// The arguments of each atom that holds. With three or more, rows that no rule can ask for may be missing.
    pub rows: Vec<Vec<Term>>,
}

impl Sheet {
    /// The rules that play depends on, each after those that it reads, unless they read each other.
    pub fn clauses(&self) -> Vec<Clause> {
        let rules = self.rules();
        rules.strata.iter().flat_map(|stratum| &stratum.rules).map(|&rule| clause(rules, &rules.rules[rule])).collect()
    }

    /// Computes the static relations. That seldom costs much, even if the game is too large to ground.
    pub fn static_relations(&self, allowance: &Allowance) -> Result<Vec<StaticRelation>, Error> {
        let rules = self.rules();
        let rows = static_rows(rules, Budget::new(allowance, &mut |_| {}));
        let relations = rules.relations.iter().zip(rows.map_err(|exceeded| self.too_large(exceeded))?);
        let is_in_use = |index| RelationId::new(index) != RelationId::SEES || rules.has_percepts();
        let fixed =
            relations.enumerate().filter(|(index, it)| it.0.dependence == Dependence::Static && is_in_use(*index));
        let named = fixed.map(|(_, (relation, rows))| StaticRelation {
            name: rules.symbols[relation.name].clone(),
            arity: relation.arity,
            rows,
        });
        Ok(named.collect())
    }
}

fn clause(rules: &Rules, rule: &Rule) -> Clause {
    let term = |written: &rules::Term| rules.spelled(written, &rule.variables);
    let atom = |atom| rules.spelled_atom(atom, &rule.variables);
    let body = rule.body.iter().map(|literal| match literal {
        Literal::Holds(holds) => Condition::Holds(atom(holds)),
        Literal::Not(negated) => Condition::Not(atom(negated)),
        Literal::Distinct(left, right) => Condition::Distinct(term(left), term(right)),
        Literal::Same(left, right) => Condition::Same(term(left), term(right)),
    });
    Clause { head: atom(&rule.head), body: body.collect() }
}

//! Which values each argument of a relation is ever asked for.
//!
//! Sheets define helpers for all arguments, such as a count over any three cells, and then ask about
//! a few. Instances that no rule can ask for are not derived. The analysis runs from the keywords
//! down, one argument at a time, and errs towards asking for more.

use rustc_hash::FxHashSet;

use super::Grounder;
use super::join::Test;
use super::store::variables_of;
use super::terms::TermId;
use crate::cost::budget::Exceeded;
use crate::rules::{Literal, RelationId, Rule, Term};

/// Relations with fewer arguments are small enough to derive in full.
const LEAST_ARITY: usize = 3;

/// Some values, or `None` for any.
type Values = Option<FxHashSet<TermId>>;

/// For each relation, the values of each argument.
#[derive(Default)]
pub(super) struct Demand(Vec<Vec<Values>>);

impl<'r> Grounder<'r, '_> {
    /// Works out the demand on the relations that are not yet `complete`, using the tables of those that are.
    pub(super) fn find_demand(&mut self, complete: &[bool]) -> Result<(), Exceeded> {
        let is_open =
            |relation: RelationId| !complete[relation.index()] && self.rules.relations[relation].arity >= LEAST_ARITY;
        let columns = |relation| vec![is_open(relation).then(FxHashSet::default); self.rules.relations[relation].arity];
        let mut demand: Vec<Vec<Values>> = (0..complete.len()).map(RelationId::new).map(columns).collect();
        for stratum in self.rules.strata.iter().rev() {
            let mut grew = true;
            while std::mem::take(&mut grew) {
                for rule in stratum.rules.iter().map(|&rule| &self.rules.rules[rule]) {
                    for atom in rule.body.iter().filter_map(Literal::atom) {
                        for (column, arg) in atom.args.iter().enumerate() {
                            let Some(before) = demand[atom.relation][column].as_ref().map(FxHashSet::len) else {
                                continue;
                            };
                            let asked = self.values_of(arg, rule, &demand[rule.head.relation], complete)?;
                            let values = &mut demand[atom.relation][column];
                            *values = values.take().zip(asked).map(|(mut values, asked)| {
                                values.extend(asked);
                                values
                            });
                            grew |= stratum.recursive && values.as_ref().is_none_or(|values| values.len() > before);
                        }
                    }
                }
            }
        }
        // A complete relation keeps the demand under which it was derived.
        for (relation, old) in
            std::mem::take(&mut self.demand.0).into_iter().enumerate().filter(|(relation, _)| complete[*relation])
        {
            demand[relation] = old;
        }
        self.demand = Demand(demand);
        Ok(())
    }

    /// The values that `term` can have in an instance of `rule` that is asked for.
    fn values_of(&mut self, term: &Term, rule: &Rule, head: &[Values], complete: &[bool]) -> Result<Values, Exceeded> {
        let Term::Variable(variable) = *term else {
            let value =
                variables_of([term]).is_empty().then(|| self.store.terms.build(term, &[], &mut self.store.budget));
            return Ok(value.transpose()?.map(|value| FxHashSet::from_iter([value])));
        };
        let mut values =
            rule.head.args.iter().zip(head).filter(|(arg, _)| *arg == term).find_map(|(_, values)| values.clone());
        for atom in rule.body.iter().filter_map(Literal::positive) {
            if complete[atom.relation.index()] && variables_of(&atom.args).contains(&variable) {
                let (table, _) = self.store.view(atom, |other| other == variable)?;
                let rows = &self.store.tables[table].rows;
                let all = || (0..rows.len() as u32).map(|row| rows.get(row)[0]).collect();
                values.get_or_insert_with(all).retain(|&value| rows.find(&[value]).is_some());
            }
        }
        self.store.budget.step(rule.body.len() + values.as_ref().map_or(0, FxHashSet::len))?;
        Ok(values)
    }

    /// Tests that keep a rule to the instances that are asked for.
    pub(super) fn demand_tests(&mut self, rule: &Rule) -> Result<Vec<Test<'r>>, Exceeded> {
        let mut tests = Vec::new();
        for asked in rule.head.args.iter().zip(&self.demand.0[rule.head.relation]) {
            let (&Term::Variable(variable), Some(values)) = asked else { continue };
            let table = self.store.new_table();
            values.iter().try_for_each(|&value| self.store.add_row(table, &[value], None).map(drop))?;
            tests.push(Test::among(variable, table));
        }
        Ok(tests)
    }
}

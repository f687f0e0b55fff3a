//! The ground instances of a rule, which is first split where that leaves fewer of them.
//!
//! The conditions that mention a variable which the head lacks can be joined on their own, into a
//! new relation without that variable. That turns a product of domains into a sum. All tables are
//! complete by now, so each choice rests on the sizes of the real joins.

use rustc_hash::FxHashMap;

use super::Grounder;
use super::join::{Join, Solution, Source, Test};
use super::store::{AtomId, Store, variables_of};
use super::table::TableId;
use super::terms::Tuple;
use crate::cost::budget::Exceeded;
use crate::rules::{Atom, Literal, Rule, RuleId, Variable};
use crate::support::id;

id! {
    /// A rule, or one of the parts that it was split into.
    ClauseId
}

/// A rule with fewer instances than this is left whole.
const WORTH_SPLITTING: f64 = 24.0;
/// A part is split off if the whole has this many times its instances.
const LEAST_GAIN: f64 = 1.6;
/// How many variables are tried at each turn, which keeps long rules from taking cubic time.
const MOST_CANDIDATES: usize = 24;

/// The instances found so far.
#[derive(Default)]
pub(super) struct Instances {
    /// The head, the clause, and the end of the instance's conditions.
    pub rules: Vec<(AtomId, ClauseId, u32)>,
    /// An atom, and whether it must hold or must not.
    pub conditions: Vec<(AtomId, bool)>,
    pub clauses: Vec<RuleId>,
    projections: FxHashMap<(TableId, Vec<usize>), TableId>,
}

#[derive(Clone)]
enum Part<'r> {
    /// The atom behind the table's row is a condition of the instance.
    Changing(Source),
    /// The row only has to exist.
    Static(Source),
    Test(Test<'r>),
    /// The negation of a changing atom.
    Absent(&'r Atom, Vec<Variable>),
}

impl Part<'_> {
    fn variables(&self) -> &[Variable] {
        match self {
            Self::Changing(source) | Self::Static(source) => &source.variables,
            Self::Test(test) => &test.variables,
            Self::Absent(_, variables) => variables,
        }
    }

    fn source(&self) -> Option<&Source> {
        if let Self::Changing(source) | Self::Static(source) = self { Some(source) } else { None }
    }

    fn changes(&self) -> bool {
        matches!(self, Self::Changing(_) | Self::Absent(..))
    }
}

/// Some conditions of a rule, to be joined on their own.
struct Split<'r> {
    taken: Vec<bool>,
    /// The taken parts, and the others' tables cut down to the shared variables.
    body: Vec<Part<'r>>,
    shared: Vec<Variable>,
}

impl<'r> Grounder<'r, '_> {
    pub(super) fn instantiate(&mut self, id: RuleId) -> Result<(), Exceeded> {
        let rule = &self.rules.rules[id];
        let (head, mut body) = (variables_of(&rule.head.args), self.parts(rule)?);
        while let Some(split) = self.best_split(rule.variables.len(), &head, &body)? {
            let summary = self.summarise(id, &split)?;
            let first = split.taken.iter().take_while(|taken| !**taken).count();
            let mut taken = split.taken.iter();
            body.retain(|_| taken.next() == Some(&false));
            body.insert(first, summary);
        }
        self.record(id, &body, &mut |store, solution| Ok(store.derive(&rule.head, solution.values)?.0))
    }

    /// Fails if those of `rules` that no split would help have too many instances among the atoms so far.
    pub(super) fn foresee_rules(&mut self, rules: impl Iterator<Item = RuleId>) -> Result<(), Exceeded> {
        let mut conditions = 0_usize;
        for id in rules {
            let rule = &self.rules.rules[id];
            let body = self.parts(rule)?;
            if self.best_split(rule.variables.len(), &variables_of(&rule.head.args), &body)?.is_none() {
                conditions = conditions.saturating_add(self.least_conditions(id, &body)?);
                self.foresee(id, conditions)?;
            }
        }
        // Their tables will grow.
        self.instances.projections.clear();
        Ok(())
    }

    fn parts(&mut self, rule: &'r Rule) -> Result<Vec<Part<'r>>, Exceeded> {
        let mut body = Vec::with_capacity(rule.body.len());
        for literal in &rule.body {
            body.push(match literal {
                Literal::Holds(atom) => {
                    let (table, variables) = self.store.view(atom, |_| true)?;
                    let part = if self.atom_changes(atom) { Part::Changing } else { Part::Static };
                    part(Source { table, variables })
                }
                Literal::Not(atom) if self.atom_changes(atom) => Part::Absent(atom, variables_of(&atom.args)),
                _ => Part::Test(Test::new(literal)),
            });
        }
        body.extend(self.demand_tests(rule)?.into_iter().map(Part::Test));
        Ok(body)
    }

    fn best_split(
        &mut self,
        count: usize,
        head: &[Variable],
        body: &[Part<'r>],
    ) -> Result<Option<Split<'r>>, Exceeded> {
        let mut candidates: Vec<Variable> = body.iter().flat_map(Part::variables).copied().collect();
        candidates.sort_unstable();
        candidates.dedup();
        candidates.retain(|variable| !head.contains(variable));
        if candidates.is_empty() {
            return Ok(None);
        }
        let whole = join(count, body).estimate(&mut self.store)?;
        if whole < WORTH_SPLITTING {
            return Ok(None);
        }
        candidates
            .sort_by_cached_key(|variable| body.iter().filter(|part| part.variables().contains(variable)).count());
        let (mut best, mut least, mut tried) = (None, whole / LEAST_GAIN, Vec::new());
        for &variable in candidates.iter().take(MOST_CANDIDATES) {
            let taken = parts_around(variable, body);
            if taken.iter().all(|&taken| taken) || tried.contains(&taken) {
                continue;
            }
            tried.push(taken.clone());
            let split = self.split_off(taken, head, body)?;
            let size = join(count, &split.body).estimate(&mut self.store)?;
            if size < least {
                (best, least) = (Some(split), size);
            }
        }
        Ok(best)
    }

    fn split_off(&mut self, taken: Vec<bool>, head: &[Variable], whole: &[Part<'r>]) -> Result<Split<'r>, Exceeded> {
        let side = |wanted: bool| whole.iter().zip(&taken).filter(move |(_, t)| **t == wanted).map(|(part, _)| part);
        let mut body: Vec<Part> = side(true).cloned().collect();
        let mut shared: Vec<Variable> = body.iter().flat_map(Part::variables).copied().collect();
        shared.sort_unstable();
        shared.dedup();
        shared
            .retain(|variable| head.contains(variable) || side(false).any(|part| part.variables().contains(variable)));
        // These filters bind what the taken parts only test, and drop instances that the rest could never use.
        for source in side(false).filter_map(Part::source) {
            let columns: Vec<usize> =
                (0..source.variables.len()).filter(|&c| shared.contains(&source.variables[c])).collect();
            if !columns.is_empty() {
                let variables = columns.iter().map(|&column| source.variables[column]).collect();
                body.push(Part::Static(Source { table: self.projection(source, columns)?, variables }));
            }
        }
        Ok(Split { taken, body, shared })
    }

    fn projection(&mut self, source: &Source, columns: Vec<usize>) -> Result<TableId, Exceeded> {
        if columns.len() == source.variables.len() {
            return Ok(source.table);
        }
        let key = (source.table, columns);
        if let Some(&table) = self.instances.projections.get(&key) {
            return Ok(table);
        }
        let table = self.store.new_table();
        for row in 0..self.store.tables[source.table].rows.len() as u32 {
            let values = self.store.tables[source.table].rows.get(row);
            let row: Tuple = key.1.iter().map(|&column| values[column]).collect();
            self.store.budget.step(1)?;
            self.store.add_row(table, &row, None)?;
        }
        self.instances.projections.insert(key, table);
        Ok(table)
    }

    /// Grounds the parts that were split off, and returns the one condition that replaces them.
    fn summarise(&mut self, rule: RuleId, split: &Split<'r>) -> Result<Part<'r>, Exceeded> {
        let table = self.store.new_table();
        let source = Source { table, variables: split.shared.clone() };
        let row_of = |solution: &Solution| split.shared.iter().map(|v| solution.values[v.index()]).collect::<Tuple>();
        if !split.body.iter().any(Part::changes) {
            join(self.rules.rules[rule].variables.len(), &split.body).run(
                &mut self.store,
                None,
                &mut |store, solution| store.add_row(table, &row_of(&solution), None).map(|_| true),
            )?;
            return Ok(Part::Static(source));
        }
        let relation = (self.rules.relations.len() + self.instances.clauses.len()) as u32;
        self.record(rule, &split.body, &mut |store, solution| {
            let mut tuple = row_of(solution);
            tuple.insert(0, relation);
            let (atom, new) = store.insert(&tuple)?;
            if new {
                store.add_row(table, &tuple[1..], Some(atom))?;
            }
            Ok(atom)
        })?;
        Ok(Part::Changing(source))
    }

    /// A low estimate of the ground conditions that the instances of `body` have.
    fn least_conditions(&mut self, rule: RuleId, body: &[Part<'r>]) -> Result<usize, Exceeded> {
        join(self.rules.rules[rule].variables.len(), body).low_estimate(&mut self.store, &mut |store, values| {
            let is_condition = |part: &&Part| match part {
                Part::Absent(atom, _) => store.find(atom, values).is_some(),
                _ => part.changes(),
            };
            Ok((1 + body.iter().filter(is_condition).count()) as f64)
        })
    }

    fn foresee(&self, rule: RuleId, conditions: usize) -> Result<(), Exceeded> {
        self.store.budget.foresee(conditions).map_err(|exceeded| Exceeded { rule: Some(rule), ..exceeded })
    }

    /// Records every instance of `body`, as a new clause.
    fn record(
        &mut self,
        rule: RuleId,
        body: &[Part<'r>],
        head: &mut dyn FnMut(&mut Store, &Solution) -> Result<AtomId, Exceeded>,
    ) -> Result<(), Exceeded> {
        let conditions = self.least_conditions(rule, body)?;
        self.foresee(rule, conditions)?;
        let instances = &mut self.instances;
        let clause = ClauseId::new(instances.clauses.len());
        instances.clauses.push(rule);
        join(self.rules.rules[rule].variables.len(), body).run(&mut self.store, None, &mut |store, solution| {
            let (before, mut nth) = (instances.conditions.len(), 0);
            for part in body {
                match part {
                    Part::Changing(source) => {
                        instances.conditions.push((store.row_atoms[source.table][solution.row(nth) as usize], true));
                    }
                    Part::Absent(atom, _) => {
                        instances.conditions.extend(store.find(atom, solution.values).map(|atom| (atom, false)));
                    }
                    _ => {}
                }
                nth += usize::from(part.source().is_some());
            }
            store.budget.conditions(1 + instances.conditions.len() - before)?;
            instances.rules.push((head(store, &solution)?, clause, instances.conditions.len() as u32));
            Ok(true)
        })
    }
}

/// Marks the parts that mention `variable`, and the static ones that need no further variable.
fn parts_around(variable: Variable, body: &[Part]) -> Vec<bool> {
    let mentioning = body.iter().map(Part::variables).filter(|variables| variables.contains(&variable));
    let near: Vec<Variable> = mentioning.flatten().copied().collect();
    let covered = |part: &Part| !part.changes() && part.variables().iter().all(|other| near.contains(other));
    body.iter().map(|part| part.variables().contains(&variable) || covered(part)).collect()
}

fn join<'r>(variables: usize, body: &[Part<'r>]) -> Join<'r> {
    let sources = body.iter().filter_map(Part::source).cloned().collect();
    let tests = body.iter().filter_map(|part| if let Part::Test(test) = part { Some(test.clone()) } else { None });
    Join::new(variables, sources, tests.collect())
}

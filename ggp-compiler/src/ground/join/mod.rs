//! Joins that choose their order as they go.
//!
//! After each binding, every table that it touches is looked up again, and the one with the fewest
//! matching rows is read next. That needs no statistics, which a growing fixed point could not
//! give, and an empty table ends a branch at once.

mod estimate;

use super::store::{Store, variables_of};
use super::table::{Matches, TableId};
use super::terms::{TermId, Tuple, UNBOUND};
use super::tuples::Tuples;
use crate::cost::budget::Exceeded;
use crate::rules::{Atom, Literal, Variable};

/// A table that must have a row for the variables.
#[derive(Clone, PartialEq)]
pub(super) struct Source {
    pub table: TableId,
    pub variables: Vec<Variable>,
}

/// A condition that binds nothing.
#[derive(Clone)]
pub(super) struct Test<'r> {
    check: Check<'r>,
    pub variables: Vec<Variable>,
}

#[derive(Clone)]
enum Check<'r> {
    /// Any literal but one about a changing atom.
    Literal(&'r Literal),
    Among(TableId),
}

impl<'r> Test<'r> {
    pub(super) fn new(literal: &'r Literal) -> Self {
        Self { check: Check::Literal(literal), variables: variables_of(literal.terms()) }
    }

    /// The variable's value must be a row of `table`.
    pub(super) fn among(variable: Variable, table: TableId) -> Self {
        Self { check: Check::Among(table), variables: vec![variable] }
    }

    fn passes(&self, store: &Store, values: &mut [TermId]) -> bool {
        match self.check {
            Check::Literal(Literal::Holds(atom)) => store.find(atom, values).is_some(),
            Check::Literal(Literal::Not(atom)) => store.find(atom, values).is_none(),
            Check::Literal(Literal::Distinct(left, right)) => !store.terms.equal(left, right, values),
            Check::Literal(Literal::Same(left, right)) => store.terms.equal(left, right, values),
            Check::Among(table) => store.tables[table].rows.find(&[values[self.variables[0].index()]]).is_some(),
        }
    }
}

/// One way to satisfy a join.
pub(super) struct Solution<'j> {
    pub values: &'j [TermId],
    matches: &'j [Matches],
}

impl Solution<'_> {
    /// The row that the `nth` source gave.
    pub(super) fn row(&self, nth: usize) -> u32 {
        self.matches[nth].exact_row().expect("a solution binds every column")
    }
}

/// Receives solutions, and says whether to go on.
type Visitor<'v, 'a> = &'v mut dyn FnMut(&mut Store<'a>, Solution) -> Result<bool, Exceeded>;

pub(super) struct Join<'r> {
    sources: Vec<Source>,
    tests: Vec<Test<'r>>,
    /// For each variable, the sources and the tests that mention it.
    mentions: Vec<(Vec<usize>, Vec<usize>)>,
    /// If set, one solution is enough for each instance of this atom, and none for a known one.
    wanted: Option<(&'r Atom, Vec<Variable>)>,
    values: Vec<TermId>,
    matches: Vec<Matches>,
    bound: Vec<Variable>,
    replaced: Vec<(usize, Matches)>,
    /// The binding at which each source was last looked up.
    looked_up: Vec<u64>,
    bindings: u64,
    /// In this run, the values that still mattered at each branch explored, and when it started.
    explored: Tuples,
    run_start: u64,
}

/// A run remembers its branches once it has made this many bindings, and up to this many of them.
const LONG_RUN: u64 = 5_000;
const MOST_REMEMBERED: usize = 1 << 20;
/// After this many it goes for the head's variables first, in a source of up to so many times the fewest rows.
const VERY_LONG_RUN: u64 = 50_000;
const WIDER_FOR_THE_HEAD: u32 = 16;

impl<'r> Join<'r> {
    pub(super) fn new(variables: usize, sources: Vec<Source>, tests: Vec<Test<'r>>) -> Self {
        let mut mentions = vec![(Vec::new(), Vec::new()); variables];
        for (nth, source) in sources.iter().enumerate() {
            source.variables.iter().for_each(|&variable| mentions[variable].0.push(nth));
        }
        for (nth, test) in tests.iter().enumerate() {
            test.variables.iter().for_each(|&variable| mentions[variable].1.push(nth));
        }
        Self {
            matches: vec![Matches::NONE; sources.len()],
            looked_up: vec![0; sources.len()],
            sources,
            tests,
            mentions,
            wanted: None,
            values: vec![UNBOUND; variables],
            bound: Vec::new(),
            replaced: Vec::new(),
            bindings: 0,
            explored: Tuples::default(),
            run_start: 0,
        }
    }

    /// Skips the solutions that would not give a new instance of `head`.
    pub(super) fn wanting(mut self, head: &'r Atom) -> Self {
        self.wanted = Some((head, variables_of(&head.args)));
        self
    }

    pub(super) fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// Visits the solutions; with `through`, only those in which that source gives that row.
    pub(super) fn run<'a>(
        &mut self,
        store: &mut Store<'a>,
        through: Option<(usize, u32)>,
        visit: Visitor<'_, 'a>,
    ) -> Result<(), Exceeded> {
        if self.start(store, through)? {
            self.search(store, self.wanted.is_some(), visit)?;
        }
        Ok(())
    }

    fn start(&mut self, store: &mut Store, through: Option<(usize, u32)>) -> Result<bool, Exceeded> {
        self.values.fill(UNBOUND);
        if let Some((nth, row)) = through {
            let source = &self.sources[nth];
            for (&variable, &value) in source.variables.iter().zip(store.tables[source.table].rows.get(row)) {
                self.values[variable] = value;
            }
        }
        self.start_from_values(store)
    }

    /// Says whether there may be a solution with the values that are bound.
    fn start_from_values(&mut self, store: &mut Store) -> Result<bool, Exceeded> {
        self.bound.clear();
        self.replaced.clear();
        (self.explored, self.run_start) = (Tuples::default(), self.bindings);
        for (source, matches) in self.sources.iter().zip(&mut self.matches) {
            store.budget.step(1)?;
            *matches = store.tables[source.table].matches(&source.variables, &self.values, &mut store.budget)?;
            if matches.count == 0 {
                return Ok(false);
            }
        }
        Ok((0..self.tests.len()).all(|nth| self.may_pass(store, nth)))
    }

    /// Returns whether to go on.
    fn search<'a>(&mut self, store: &mut Store<'a>, wanting: bool, visit: Visitor<'_, 'a>) -> Result<bool, Exceeded> {
        let Some(mut nth) = self.narrowest() else {
            return visit(store, Solution { values: &self.values, matches: &self.matches });
        };
        if wanting
            && let Some((head, variables)) = &self.wanted
            && variables.iter().all(|&variable| self.values[variable] != UNBOUND)
        {
            if store.find(head, &self.values).is_none() {
                self.search(store, false, &mut |store, solution| visit(store, solution).map(|_| false))?;
            }
            return Ok(true);
        }
        if wanting && self.bindings - self.run_start > LONG_RUN && self.is_explored() {
            return Ok(true);
        }
        if wanting && self.bindings - self.run_start > VERY_LONG_RUN {
            nth = self.narrow_for_the_head(nth);
        }
        let (matches, bound, replaced) = (self.matches[nth], self.bound.len(), self.replaced.len());
        for choice in 0..matches.count {
            let row = store.tables[self.sources[nth].table].row(matches, choice);
            let go_on = !self.bind(store, nth, row)? || self.search(store, wanting, visit)?;
            self.undo(bound, replaced);
            if !go_on {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether an earlier branch differed from this one only in variables that no longer matter.
    ///
    /// A chain such as a sum of six numbers then takes the sum of its links' sizes, not their product.
    fn is_explored(&mut self) -> bool {
        const SPENT: TermId = UNBOUND - 1;
        let is_open = |variables: &[Variable]| variables.iter().any(|&variable| self.values[variable] == UNBOUND);
        let matters = |variable: usize| {
            let (sources, tests) = &self.mentions[variable];
            self.wanted.as_ref().is_some_and(|(_, head)| head.contains(&Variable::new(variable)))
                || sources.iter().any(|&source| self.matches[source].exact_row().is_none())
                || tests.iter().any(|&test| is_open(&self.tests[test].variables))
        };
        let value =
            |(variable, &value): (usize, &TermId)| if value == UNBOUND || matters(variable) { value } else { SPENT };
        let key: Tuple = self.values.iter().enumerate().map(value).collect();
        key.contains(&SPENT)
            && if self.explored.len() < MOST_REMEMBERED {
                !self.explored.insert(&key).1
            } else {
                self.explored.find(&key).is_some()
            }
    }

    /// The source with unbound variables that has the fewest matching rows.
    fn narrowest(&self) -> Option<usize> {
        let open = self.matches.iter().enumerate().filter(|(_, matches)| matches.exact_row().is_none());
        open.min_by_key(|(_, matches)| matches.count).map(|(nth, _)| nth)
    }

    /// A source that binds a variable of the wanted atom, if one is nearly as narrow as `narrowest`, and else that one.
    ///
    /// Once the atom is known, one solution is enough.
    fn narrow_for_the_head(&self, narrowest: usize) -> usize {
        let head = self.wanted.iter().flat_map(|(_, head)| head).filter(|&&variable| self.values[variable] == UNBOUND);
        let best =
            head.flat_map(|&variable| &self.mentions[variable].0).copied().min_by_key(|&nth| self.matches[nth].count);
        best.filter(|&nth| self.matches[nth].count / WIDER_FOR_THE_HEAD <= self.matches[narrowest].count)
            .unwrap_or(narrowest)
    }

    /// Takes a row of a source, and says whether everything else can still be satisfied.
    fn bind(&mut self, store: &mut Store, nth: usize, row: u32) -> Result<bool, Exceeded> {
        store.budget.step(1 + self.sources.len() / 16)?;
        let (source, first_new) = (&self.sources[nth], self.bound.len());
        for (&variable, &value) in source.variables.iter().zip(store.tables[source.table].rows.get(row)) {
            if self.values[variable] == UNBOUND {
                self.values[variable] = value;
                self.bound.push(variable);
            } else if self.values[variable] != value {
                return Ok(false);
            }
        }
        self.bindings += 1;
        self.looked_up[nth] = self.bindings;
        self.replaced.push((nth, std::mem::replace(&mut self.matches[nth], Matches::exactly(row))));
        for new in first_new..self.bound.len() {
            let variable = self.bound[new];
            for test in 0..self.mentions[variable].1.len() {
                if !self.may_pass(store, self.mentions[variable].1[test]) {
                    return Ok(false);
                }
            }
            for &other in &self.mentions[variable].0 {
                if std::mem::replace(&mut self.looked_up[other], self.bindings) == self.bindings {
                    continue;
                }
                store.budget.step(1)?;
                let source = &self.sources[other];
                let matches = store.tables[source.table].matches(&source.variables, &self.values, &mut store.budget)?;
                if matches.count == 0 {
                    return Ok(false);
                }
                self.replaced.push((other, std::mem::replace(&mut self.matches[other], matches)));
            }
        }
        Ok(true)
    }

    fn may_pass(&mut self, store: &Store, nth: usize) -> bool {
        let test = &self.tests[nth];
        test.variables.iter().any(|&variable| self.values[variable] == UNBOUND) || test.passes(store, &mut self.values)
    }

    fn undo(&mut self, bound: usize, replaced: usize) {
        for variable in self.bound.drain(bound..) {
            self.values[variable] = UNBOUND;
        }
        for (nth, matches) in self.replaced.drain(replaced..).rev() {
            self.matches[nth] = matches;
        }
    }
}

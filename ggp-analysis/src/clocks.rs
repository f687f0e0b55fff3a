//! Relations that run by themselves, whatever is played: step counters, and cycles such as the turn.

use std::collections::BTreeMap;

use ggp_compiler::view::{Clause, Condition, StaticRelation, Term};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::relation::Relation;
use crate::sample::Sample;
use crate::{Evidence, Facts};

/// Shorter runs are flags or stages.
const SHORTEST_COUNTER: usize = 4;

/// A relation with one fact in each state, which tells the number of steps played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Counter {
    /// Its shape, such as `(step _)`.
    pub relation: String,
    /// The fact that holds after each number of steps. If it is sampled, play may go on past the last.
    pub facts: Vec<String>,
    /// Whether it is proved that `legal`, `goal`, `sees` and the other facts never read it.
    pub only_ends_the_game: bool,
    /// No rule but its own reads it in a state that is fewer steps than this into a match. It is 0 if none is proved.
    ///
    /// So two states that differ only in the counter have the same moves, percepts, endings and scores for `depth` more
    /// steps, provided that `step + depth < horizon` in both. Only then may a search give them one key.
    pub horizon: usize,
    /// Whether the rules for `next` prove it.
    pub evidence: Evidence,
}

impl Counter {
    /// The number of steps played, if `fact` is one of the counter's.
    pub fn step(&self, fact: &str) -> Option<usize> {
        self.facts.iter().position(|own| own == fact)
    }

    /// `relation` as a counter, if it ran alike in each of several matches.
    pub(crate) fn sampled(relation: &Relation, sample: &Sample, facts: &Facts) -> Option<Self> {
        let visits = &sample.visits;
        if relation.sightings.len() != visits.len() || visits.iter().filter(|visit| visit.depth == 1).count() < 2 {
            return None;
        }
        let mut by_depth = Vec::new();
        for (nth, &(visit, row)) in relation.sightings.iter().enumerate() {
            let depth = visits[visit].depth as usize;
            by_depth.extend((depth == by_depth.len()).then_some(row));
            (visit == nth && by_depth[depth] == row).then_some(())?;
        }
        (by_depth.len() == relation.rows.len() && by_depth.len() >= SHORTEST_COUNTER).then(|| Self {
            relation: relation.shape.clone(),
            facts: by_depth.iter().map(|&row| facts.terms()[relation.facts[row]].clone()).collect(),
            only_ends_the_game: false,
            horizon: 0,
            evidence: Evidence::Sampled,
        })
    }
}

/// What the rules prove of the relations of one argument.
#[derive(Default)]
pub(crate) struct Clocks {
    pub counters: Vec<Counter>,
    /// The shapes of the relations that go round for ever.
    pub cycles: Vec<String>,
}

/// The rules with their variables, and the static relations in full.
struct Theory<'a> {
    clauses: &'a [Clause],
    statics: FxHashMap<(&'a str, usize), &'a [Vec<String>]>,
    /// The relations that `legal`, `goal`, `next` or `sees` read, directly or not, and those four.
    beyond_terminal: FxHashSet<&'a str>,
}

impl Clocks {
    pub(crate) fn prove(clauses: &[Clause], statics: &[StaticRelation]) -> Self {
        let theory = Theory::new(clauses, statics);
        let mut starts = BTreeMap::<String, Vec<String>>::new();
        for row in theory.statics.get(&("init", 1)).copied().unwrap_or_default() {
            if let Term::Compound(name, args) = Term::parse(&row[0])
                && let [value] = &args[..]
            {
                starts.entry(name).or_default().push(value.to_string());
            }
        }
        let mut clocks = Self::default();
        for (name, start) in &starts {
            let ([start], relation) = (&start[..], format!("({name} _)")) else { continue };
            match theory.run(name, start) {
                Some((values, true)) if values.len() > 1 => clocks.cycles.push(relation),
                Some((values, false)) if values.len() >= SHORTEST_COUNTER => {
                    let (horizon, only_ends_the_game) = theory.readers(name, &values);
                    let facts = values.iter().map(|value| format!("({name} {value})")).collect();
                    let evidence = Evidence::Proved;
                    clocks.counters.push(Counter { relation, facts, only_ends_the_game, horizon, evidence });
                }
                _ => {}
            }
        }
        clocks
    }
}

impl<'a> Theory<'a> {
    fn new(clauses: &'a [Clause], statics: &'a [StaticRelation]) -> Self {
        let mut reads = FxHashMap::<_, Vec<_>>::default();
        for clause in clauses {
            reads.entry(clause.head.name()).or_default().extend(clause.body.iter().filter_map(Condition::atom));
        }
        let (mut beyond_terminal, mut open) = (FxHashSet::default(), vec!["legal", "goal", "next", "sees"]);
        while let Some(name) = open.pop() {
            beyond_terminal.insert(name);
            open.extend(reads.remove(name).into_iter().flatten().map(Term::name));
        }
        let statics = statics.iter().map(|it| ((it.name.as_str(), it.arity), &it.rows[..])).collect();
        Self { clauses, statics, beyond_terminal }
    }

    fn rows(&self, atom: &Term) -> Option<&'a [Vec<String>]> {
        self.statics.get(&(atom.name(), atom.args().len())).copied()
    }

    /// The values that a relation takes from `start` on, and whether it then starts again.
    fn run(&self, name: &str, start: &str) -> Option<(Vec<String>, bool)> {
        let mut next = FxHashMap::default();
        for clause in self.clauses.iter().filter(|clause| concludes(clause, name)) {
            for (from, to) in self.transitions(clause, name)? {
                next.insert(from, to.clone()).is_none_or(|other| other == to).then_some(())?;
            }
        }
        let mut values: Vec<_> = std::iter::successors(Some(start.to_owned()), |value| next.remove(value)).collect();
        let last = values.pop()?;
        if !values.contains(&last) {
            values.push(last);
            return Some((values, false));
        }
        (last == start).then_some((values, true))
    }

    /// What a rule for `next` turns each value into, if it reads only the old value and at most one static table.
    fn transitions(&self, clause: &Clause, name: &str) -> Option<Vec<(String, String)>> {
        let to = value_in(&clause.head.args()[0], name)?;
        let (state, table) = match &clause.body[..] {
            [state @ Condition::Holds(_)] => (state, None),
            [state @ Condition::Holds(_), Condition::Holds(table)] if state.fact().is_some() => (state, Some(table)),
            [Condition::Holds(table), state @ Condition::Holds(_)] => (state, Some(table)),
            _ => return None,
        };
        let from = value_in(state.fact()?, name)?;
        match (from, to, table) {
            (Term::Constant(from), Term::Constant(to), None) => Some(vec![(from.clone(), to.clone())]),
            (Term::Variable(_), Term::Variable(_), Some(table)) if from != to && table.args().len() == 2 => {
                let column = |variable| table.args().iter().position(|arg| arg == variable);
                let (from, to) = (column(from)?, column(to)?);
                Some(self.rows(table)?.iter().map(|row| (row[from].clone(), row[to].clone())).collect())
            }
            _ => None,
        }
    }

    /// The first step at which another rule may read the counter, and whether only `terminal` does.
    fn readers(&self, name: &str, values: &[String]) -> (usize, bool) {
        let (mut horizon, mut only_ends) = (values.len(), true);
        for clause in self.clauses {
            let own = concludes(clause, name);
            // A rule that reads `next` may see the counter through it.
            if clause.body.iter().filter_map(Condition::atom).any(|atom| atom.name() == "next") {
                return (0, false);
            }
            for fact in clause.body.iter().filter_map(Condition::fact).filter(|fact| !own && may_be(fact, name)) {
                only_ends &= !self.beyond_terminal.contains(clause.head.name());
                horizon = horizon.min(value_in(fact, name).map_or(0, |value| self.first_fit(value, clause, values)));
            }
        }
        (horizon, only_ends)
    }

    /// The first of `values` that `pattern` may stand for, given the static conditions of its rule.
    fn first_fit(&self, pattern: &Term, clause: &Clause, values: &[String]) -> usize {
        let columns = clause.body.iter().filter_map(|condition| {
            let Condition::Holds(atom) = condition else { return None };
            let column = atom.args().iter().position(|arg| arg == pattern && matches!(arg, Term::Variable(_)))?;
            Some(self.rows(atom)?.iter().map(|row| &row[column]).collect::<FxHashSet<_>>())
        });
        let columns: Vec<_> = columns.collect();
        let fits = |value: &String| pattern.matches(&Term::parse(value)) && columns.iter().all(|it| it.contains(value));
        values.iter().position(fits).unwrap_or(values.len())
    }
}

fn value_in<'t>(fact: &'t Term, name: &str) -> Option<&'t Term> {
    if let [value] = fact.args() { (fact.name() == name).then_some(value) } else { None }
}

fn may_be(fact: &Term, name: &str) -> bool {
    matches!(fact, Term::Variable(_)) || value_in(fact, name).is_some()
}

fn concludes(clause: &Clause, name: &str) -> bool {
    clause.head.name() == "next" && clause.head.args().first().is_some_and(|fact| may_be(fact, name))
}

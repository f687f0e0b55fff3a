//! Relations that run by themselves, whatever is played: step counters, and cycles such as the turn.

use std::collections::BTreeMap;

use crate::view::{Clause, Condition, StaticRelation, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Evidence, Work};
use crate::Sheet;

/// Shorter runs are flags or stages.
const SHORTEST_COUNTER: usize = 4;

/// A relation with one fact in each state, which tells the number of steps played.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Counter {
    /// Its shape, such as `(step _)`.
    pub relation: Term,
    /// The fact that holds after each number of steps. If it is sampled, play may go on past the last.
    pub facts: Vec<Term>,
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

    /// A counter that random play suggests, with the fact after each number of steps. `None` if that is too short.
    pub fn sampled(relation: Term, facts: Vec<Term>) -> Option<Self> {
        let evidence = Evidence::Sampled;
        (facts.len() >= SHORTEST_COUNTER).then_some(Self {
            relation,
            facts,
            only_ends_the_game: false,
            horizon: 0,
            evidence,
        })
    }
}

/// What the rules prove of the relations of one argument.
#[derive(Default)]
#[non_exhaustive]
pub struct Clocks {
    /// The step counters.
    pub counters: Vec<Counter>,
    /// The shapes of the relations that go round for ever.
    pub cycles: Vec<Term>,
}

/// The rules with their variables, and the static relations in full.
struct Theory<'a> {
    clauses: &'a [Clause],
    statics: FxHashMap<(&'a str, usize), &'a [Vec<Term>]>,
    /// The relations that `legal`, `goal`, `next` or `sees` read, directly or not, and those four.
    beyond_terminal: FxHashSet<&'a str>,
}

impl Clocks {
    /// The clocks, and the static relations that they were read from. `None` if those are past the limits.
    pub fn of(sheet: &Sheet, work: &Work) -> Option<(Self, Vec<StaticRelation>)> {
        let statics = sheet.static_relations(&work.allowance(0.3)).ok()?;
        Some((Self::prove(&sheet.clauses(), &statics), statics))
    }

    fn prove(clauses: &[Clause], statics: &[StaticRelation]) -> Self {
        let theory = Theory::new(clauses, statics);
        let mut starts = BTreeMap::<&str, Vec<Term>>::new();
        for row in theory.statics.get(&("init", 1)).copied().unwrap_or_default() {
            if let [value] = row[0].args() {
                starts.entry(row[0].name()).or_default().push(value.clone());
            }
        }
        let mut clocks = Self::default();
        for (name, start) in &starts {
            let ([start], relation) = (&start[..], Term::new(name, [&Term::new("_", [])])) else { continue };
            match theory.run(name, start) {
                Some((values, true)) if values.len() > 1 => clocks.cycles.push(relation),
                Some((values, false)) if values.len() >= SHORTEST_COUNTER => {
                    let (horizon, only_ends_the_game) = theory.readers(name, &values);
                    let facts = values.iter().map(|value| Term::new(name, [value])).collect();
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

    fn rows(&self, atom: &Term) -> Option<&'a [Vec<Term>]> {
        self.statics.get(&(atom.name(), atom.args().len())).copied()
    }

    /// The values that a relation takes from `start` on, and whether it then starts again.
    fn run(&self, name: &str, start: &Term) -> Option<(Vec<Term>, bool)> {
        let mut next = FxHashMap::default();
        for clause in self.clauses.iter().filter(|clause| concludes(clause, name)) {
            for (from, to) in self.transitions(clause, name)? {
                next.insert(from, to.clone()).is_none_or(|other| other == to).then_some(())?;
            }
        }
        let mut values: Vec<_> = std::iter::successors(Some(start.clone()), |value| next.remove(value)).collect();
        let last = values.pop()?;
        if !values.contains(&last) {
            values.push(last);
            return Some((values, false));
        }
        (last == *start).then_some((values, true))
    }

    /// What a rule for `next` turns each value into, if it reads only the old value and at most one static table.
    fn transitions(&self, clause: &Clause, name: &str) -> Option<Vec<(Term, Term)>> {
        let to = value_in(&clause.head.args()[0], name)?;
        let (state, table) = match &clause.body[..] {
            [state @ Condition::Holds(_)] => (state, None),
            [state @ Condition::Holds(_), Condition::Holds(table)] if state.fact().is_some() => (state, Some(table)),
            [Condition::Holds(table), state @ Condition::Holds(_)] => (state, Some(table)),
            _ => return None,
        };
        let from = value_in(state.fact()?, name)?;
        let is_constant = |term: &Term| term.args().is_empty() && !term.is_variable();
        match table {
            None if is_constant(from) && is_constant(to) => Some(vec![(from.clone(), to.clone())]),
            Some(table) if from.is_variable() && to.is_variable() && from != to && table.args().len() == 2 => {
                let column = |variable| table.args().iter().position(|arg| arg == variable);
                let (from, to) = (column(from)?, column(to)?);
                Some(self.rows(table)?.iter().map(|row| (row[from].clone(), row[to].clone())).collect())
            }
            _ => None,
        }
    }

    /// The first step at which another rule may read the counter, and whether only `terminal` does.
    fn readers(&self, name: &str, values: &[Term]) -> (usize, bool) {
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
    fn first_fit(&self, pattern: &Term, clause: &Clause, values: &[Term]) -> usize {
        let columns = clause.body.iter().filter_map(|condition| {
            let Condition::Holds(atom) = condition else { return None };
            let column = atom.args().iter().position(|arg| arg == pattern && arg.is_variable())?;
            Some(self.rows(atom)?.iter().map(|row| &row[column]).collect::<FxHashSet<_>>())
        });
        let columns: Vec<_> = columns.collect();
        let fits = |value: &Term| pattern.matches(value) && columns.iter().all(|it| it.contains(value));
        values.iter().position(fits).unwrap_or(values.len())
    }
}

fn value_in<'t>(fact: &'t Term, name: &str) -> Option<&'t Term> {
    if let [value] = fact.args() { (fact.name() == name).then_some(value) } else { None }
}

fn may_be(fact: &Term, name: &str) -> bool {
    fact.is_variable() || value_in(fact, name).is_some()
}

fn concludes(clause: &Clause, name: &str) -> bool {
    clause.head.name() == "next" && clause.head.args().first().is_some_and(|fact| may_be(fact, name))
}

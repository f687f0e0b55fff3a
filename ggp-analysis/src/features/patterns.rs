//! Patterns of facts, such as `(cell ? 8 white)`, and the ways to widen and narrow them.

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};
use std::ops::Deref;

use ggp_runtime::Term;

use super::Facts;

/// The facts that patterns are tried on. Matching is not interrupted within a pattern.
const MOST_FACTS: usize = 20_000;

/// A term with `?` for each gap. Patterns order by structure: a gap, then a constant, then a compound term.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pattern {
    order: Vec<(bool, bool, String)>,
    term: Term,
}

impl Pattern {
    /// `term` with a gap for each variable.
    pub fn of(term: &Term) -> Self {
        let gap_for_variable = |_, name| if str::starts_with(name, Term::GAP) { Term::GAP } else { name };
        Self::new(if term.is_variable() { Term::GAP.into() } else { term.with_constants(gap_for_variable) })
    }

    /// Each way to turn one constant argument of `pattern` into a gap, with the path of arguments that leads to it.
    pub fn widenings(pattern: &Term) -> Vec<(Self, Vec<usize>)> {
        let mut wider = Vec::new();
        for (nth, arg) in pattern.args().iter().enumerate().filter(|(_, arg)| !arg.is_variable()) {
            let inner = if arg.args().is_empty() {
                vec![(Self::new(Term::GAP.into()), Vec::new())]
            } else {
                Self::widenings(arg)
            };
            wider.extend(
                inner.into_iter().map(|(arg, path)| (replaced(pattern, nth, &arg), [vec![nth], path].concat())),
            );
        }
        wider
    }

    fn new(term: Term) -> Self {
        let order = term.symbols().map(|(name, arity)| (arity > 0, name != Term::GAP, name.to_owned())).collect();
        Self { order, term }
    }
}

impl Deref for Pattern {
    type Target = Term;

    fn deref(&self) -> &Term {
        &self.term
    }
}

/// Whether `fact` fits `pattern`. Each gap takes anything, whatever the others take.
fn covers(pattern: &Term, fact: &Term) -> bool {
    pattern.is_variable()
        || pattern.name() == fact.name()
            && pattern.args().len() == fact.args().len()
            && pattern.args().iter().zip(fact.args()).all(|(pattern, fact)| covers(pattern, fact))
}

/// Each way to fill one gap of `pattern` as `fact`, which fits it, does.
fn narrowings(pattern: &Term, fact: &Term) -> Vec<Pattern> {
    if pattern.is_variable() {
        return vec![Pattern::new(fact.clone())];
    }
    let args = pattern.args().iter().zip(fact.args()).enumerate();
    args.flat_map(|(nth, (arg, own))| narrowings(arg, own).into_iter().map(move |arg| replaced(pattern, nth, &arg)))
        .collect()
}

fn replaced(term: &Term, nth: usize, arg: &Term) -> Pattern {
    let args = term.args().iter().enumerate().map(|(place, old)| if place == nth { arg } else { old });
    Pattern::new(Term::new(term.name(), args))
}

/// Finds the facts that fit a pattern.
pub struct PatternMatcher(
    /// The terms of the facts, by number.
    pub Vec<Term>,
);

impl PatternMatcher {
    /// A matcher over the first 20,000 of the known facts.
    pub fn new(facts: &Facts) -> Self {
        Self(facts.terms().iter().take(MOST_FACTS).cloned().collect())
    }

    /// The numbers of the facts that fit `pattern`.
    pub fn matching(&self, pattern: &Term) -> Vec<usize> {
        (0..self.0.len()).filter(|&fact| covers(pattern, &self.0[fact])).collect()
    }

    /// `patterns`, then those that fill one of their gaps, then two, and so on, each with its facts.
    ///
    /// Of patterns with the same facts only the first stays. It stops at `most`, or when the time is up.
    pub fn specialise(
        &self,
        patterns: BTreeSet<Pattern>,
        most: usize,
        has_time: impl Fn() -> bool,
    ) -> Vec<(Term, Vec<usize>)> {
        let given = patterns.into_iter().take_while(|_| has_time());
        let mut queue: VecDeque<_> = given.map(|pattern| (self.matching(&pattern), pattern)).collect();
        queue.make_contiguous().sort_by_key(|(facts, _)| std::cmp::Reverse(facts.len()));
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        while let Some((facts, pattern)) = queue.pop_front().filter(|_| found.len() < most && has_time()) {
            if facts.is_empty() || !seen.insert(facts.clone()) {
                continue;
            }
            // The queue has duplicates, so it must be longer than what is wanted from it.
            if queue.len() < 4 * most {
                let mut narrower = BTreeMap::<_, Vec<_>>::new();
                for &fact in facts.iter().take_while(|_| has_time()) {
                    narrowings(&pattern, &self.0[fact])
                        .into_iter()
                        .for_each(|it| narrower.entry(it).or_default().push(fact));
                }
                let mut narrower: Vec<_> = narrower.into_iter().map(|(pattern, facts)| (facts, pattern)).collect();
                narrower.sort_by_key(|(facts, _)| std::cmp::Reverse(facts.len()));
                queue.extend(narrower);
            }
            found.push((pattern.term, facts));
        }
        found
    }
}

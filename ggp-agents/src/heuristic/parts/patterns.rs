//! Patterns of facts, such as `(cell ? 8 white)`, and the ways to widen and narrow them.

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};

use ggp_compiler::view::{Clause, Condition, Term};

use super::Study;

/// The facts that patterns are tried on. Matching is not interrupted within a pattern.
const MOST_FACTS: usize = 20_000;

fn gap() -> Term {
    Term::Variable("?".to_owned())
}

/// `term` with a gap for each variable.
pub(crate) fn with_gaps(term: &Term) -> Term {
    match term {
        Term::Variable(_) => gap(),
        Term::Constant(_) => term.clone(),
        Term::Compound(name, args) => Term::Compound(name.clone(), args.iter().map(with_gaps).collect()),
    }
}

/// Whether `fact` fits `pattern`. Each gap takes anything, whatever the others take.
fn covers(pattern: &Term, fact: &Term) -> bool {
    matches!(pattern, Term::Variable(_))
        || pattern.name() == fact.name()
            && pattern.args().len() == fact.args().len()
            && pattern.args().iter().zip(fact.args()).all(|(pattern, fact)| covers(pattern, fact))
}

/// Each way to turn one constant argument of `pattern` into a gap, with the path of arguments that leads to it.
pub(crate) fn widenings(pattern: &Term) -> Vec<(Term, Vec<usize>)> {
    let mut wider = Vec::new();
    for (nth, arg) in pattern.args().iter().enumerate() {
        let inner = if let Term::Constant(_) = arg { vec![(gap(), Vec::new())] } else { widenings(arg) };
        wider.extend(inner.into_iter().map(|(arg, path)| (replaced(pattern, nth, arg), [vec![nth], path].concat())));
    }
    wider
}

/// Each way to fill one gap of `pattern` as `fact`, which fits it, does.
fn narrowings(pattern: &Term, fact: &Term) -> Vec<Term> {
    if let Term::Variable(_) = pattern {
        return vec![fact.clone()];
    }
    let args = pattern.args().iter().zip(fact.args()).enumerate();
    args.flat_map(|(nth, (arg, own))| narrowings(arg, own).into_iter().map(move |arg| replaced(pattern, nth, arg)))
        .collect()
}

fn replaced(term: &Term, nth: usize, arg: Term) -> Term {
    let mut args = term.args().to_vec();
    args[nth] = arg;
    Term::Compound(term.name().to_owned(), args)
}

/// The rules for `relations`, and for all that those depend on.
pub(crate) fn read_by<'a>(clauses: &'a [Clause], relations: &[&'a str]) -> Vec<&'a Clause> {
    let mut by_head = BTreeMap::<_, Vec<_>>::new();
    clauses.iter().for_each(|clause| by_head.entry(clause.head.name()).or_default().push(clause));
    let (mut wanted, mut found) = (relations.to_vec(), Vec::new());
    while let Some(relation) = wanted.pop() {
        for clause in by_head.remove(relation).unwrap_or_default() {
            wanted.extend(clause.body.iter().filter_map(Condition::atom).map(Term::name));
            found.push(clause);
        }
    }
    found
}

/// A game's known facts as terms, by number.
pub(crate) struct Patterns(pub Vec<Term>);

impl Patterns {
    /// It has as many as there is time to read.
    pub fn new(study: &Study) -> Self {
        let terms = study.reader.facts().terms().iter().take(MOST_FACTS);
        Self(terms.take_while(|_| study.has_time()).map(|term| Term::parse(term)).collect())
    }

    pub fn matching(&self, pattern: &Term) -> Vec<usize> {
        (0..self.0.len()).filter(|&fact| covers(pattern, &self.0[fact])).collect()
    }

    /// `patterns`, then those that fill one of their gaps, then two, and so on, each with its facts.
    ///
    /// Of patterns with the same facts only the first stays. It stops at `most`, or when the time is up.
    pub fn specialise(&self, patterns: BTreeSet<Term>, most: usize, study: &Study) -> Vec<(Term, Vec<usize>)> {
        let given = patterns.into_iter().take_while(|_| study.has_time());
        let mut queue: VecDeque<_> = given.map(|pattern| (self.matching(&pattern), pattern)).collect();
        queue.make_contiguous().sort_by_key(|(facts, _)| std::cmp::Reverse(facts.len()));
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        while let Some((facts, pattern)) = queue.pop_front().filter(|_| found.len() < most && study.has_time()) {
            if facts.is_empty() || !seen.insert(facts.clone()) {
                continue;
            }
            // The queue has duplicates, so it must be longer than what is wanted from it.
            if queue.len() < 4 * most {
                let mut narrower = BTreeMap::<_, Vec<_>>::new();
                for &fact in facts.iter().take_while(|_| study.has_time()) {
                    narrowings(&pattern, &self.0[fact])
                        .into_iter()
                        .for_each(|it| narrower.entry(it).or_default().push(fact));
                }
                let mut narrower: Vec<_> = narrower.into_iter().map(|(pattern, facts)| (facts, pattern)).collect();
                narrower.sort_by_key(|(facts, _)| std::cmp::Reverse(facts.len()));
                queue.extend(narrower);
            }
            found.push((pattern, facts));
        }
        found
    }
}

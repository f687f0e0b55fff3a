//! The expressions of the rules, and three ways to read each as a number.

use std::collections::BTreeSet;

use ggp_analysis::Successor;
use ggp_analysis::features::{Pattern, PatternMatcher};
use ggp_compiler::view::{Clause, Condition, Term};

use crate::published::heuristic::parts::{Feature, Study, read_by};

/// The most features of each interpretation.
const MOST_COUNTS: usize = 300;
const MOST_OTHERS: usize = 40;

/// Every candidate feature, with its name.
pub(super) fn all(study: &Study) -> Vec<(String, Feature)> {
    let (clauses, patterns) = (study.clauses(), PatternMatcher::new(study.reader.facts()));
    let endings = read_by(&clauses, &["goal", "terminal"]);
    let mut found: Vec<_> = amounts(study).take(MOST_OTHERS).collect();
    let targets = expressions(endings.iter().copied());
    let distances = targets.iter().take_while(|_| study.has_time()).flat_map(|it| distances(it, &patterns, study));
    found.extend(distances.take(MOST_OTHERS));
    found.extend(partial_solutions(&endings, &patterns, study));
    let counts = patterns.specialise(expressions(&clauses), MOST_COUNTS, || study.has_time()).into_iter();
    found.extend(counts.map(|(pattern, facts)| (pattern.to_string(), Feature::Count(study.reader.set(facts)))));
    found
}

fn expressions<'a>(clauses: impl IntoIterator<Item = &'a Clause>) -> BTreeSet<Pattern> {
    clauses.into_iter().flat_map(|clause| &clause.body).filter_map(Condition::fact).map(Pattern::of).collect()
}

/// A quantity's amount is its distance from the start of its order.
fn amounts(study: &Study) -> impl Iterator<Item = (String, Feature)> {
    let quantities = study.analysis.quantities.iter().enumerate().take_while(|_| study.has_time());
    quantities.filter_map(|(nth, quantity)| Some((format!("amount in {}", quantity.pattern), study.amount(nth)?.0)))
}

/// For each ordered symbol in `target`: how far from it the nearest fact is that differs only there.
fn distances(target: &Term, patterns: &PatternMatcher, study: &Study) -> Vec<(String, Feature)> {
    let along = |(wider, path): (Pattern, Vec<usize>)| {
        let symbol = |term: &Term| path.iter().fold(term, |term, &nth| &term.args()[nth]).to_string();
        let (facts, goal) = (patterns.matching(&wider), symbol(target));
        let steps = facts.iter().map(|&fact| steps(&symbol(&patterns.0[fact]), &goal, &study.analysis.successors));
        let steps: Vec<f32> = steps.collect::<Option<_>>()?;
        let farthest = steps.iter().copied().reduce(f32::max)?;
        let feature = Feature::Least(study.reader.map(facts.into_iter().zip(steps)), farthest + 1.0);
        Some((format!("distance from {} to {target}", *wider), feature))
    };
    Pattern::widenings(target).into_iter().filter_map(along).collect()
}

/// The steps between two symbols, as numbers or along a successor relation.
fn steps(from: &str, to: &str, successors: &[Successor]) -> Option<f32> {
    if let (Ok(from), Ok(to)) = (from.parse::<i32>(), to.parse::<i32>()) {
        return Some(from.abs_diff(to) as f32);
    }
    let place = |order: &Successor, symbol| order.values.iter().position(|value| value == symbol);
    successors.iter().find_map(|order| Some(place(order, from)?.abs_diff(place(order, to)?) as f32))
}

/// For each rule that wants several facts: how many of them it has.
fn partial_solutions(clauses: &[&Clause], patterns: &PatternMatcher, study: &Study) -> Vec<(String, Feature)> {
    let wanted = |clause: &&Clause| -> BTreeSet<Pattern> {
        let positive = clause.body.iter().filter(|condition| matches!(condition, Condition::Holds(_)));
        positive.filter_map(Condition::fact).map(Pattern::of).collect()
    };
    let conjunctions: BTreeSet<_> = clauses.iter().map(wanted).filter(|parts| parts.len() > 1).collect();
    let feature = |parts: BTreeSet<Pattern>| {
        let names: Vec<_> = parts.iter().map(|part| part.to_string()).collect();
        let sets = parts.iter().take_while(|_| study.has_time()).map(|part| study.reader.set(patterns.matching(part)));
        (format!("parts of (and {})", names.join(" ")), Feature::Hits(sets.collect()))
    };
    conjunctions.into_iter().take(MOST_OTHERS).map(feature).collect()
}

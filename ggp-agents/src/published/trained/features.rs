//! Choosing what a learner sees of a state: counts of the facts that fit patterns such as `(cell ? 3 white)`.
//!
//! An argument is a *place* if two facts of one state may differ in it alone, as the coordinates of a board do.
//! The other arguments say what is there, and a pattern always keeps them.

use ggp_analysis::features::CountedPattern;
use ggp_core::Moments;
use ggp_runtime::Term;
use rustc_hash::{FxHashMap, FxHashSet};

use super::sample::SampledStates;

/// A fact with more arguments is counted only as itself.
const MOST_ARGUMENTS: usize = 6;

/// How many places a pattern keeps. Wider patterns are learned sooner, so they are chosen first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Width {
    /// None: the number of pieces of a kind.
    Total,
    /// One: those in a row or a column.
    Line,
    Fact,
}

struct Candidate {
    width: Width,
    pattern: Term,
    sum: f64,
    /// The sum of squares that the number of the step does not explain. A counter or a turn has none.
    variation: f64,
}

/// Up to `most` features, the widest and most varied first, and how many of them are totals.
pub(super) fn choose(sample: &SampledStates, most: usize) -> (Vec<CountedPattern>, usize) {
    let (mut candidates, fitted) = candidates(sample);
    for states in sample.states.chunk_by(|a, b| a.step == b.step) {
        let mut moments: FxHashMap<usize, Moments> = FxHashMap::default();
        for seen in states {
            let mut hits: Vec<usize> = seen.facts.iter().flat_map(|&fact| &fitted[fact]).copied().collect();
            hits.sort_unstable();
            for run in hits.chunk_by(|a, b| a == b) {
                moments.entry(run[0]).or_default().add(run.len() as f64);
            }
        }
        for (index, counts) in moments {
            candidates[index].sum += counts.sum;
            candidates[index].variation += counts.scatter(states.len() as f64);
        }
    }
    candidates.retain(|candidate| candidate.variation > 0.0);
    candidates.sort_by(|a, b| {
        a.width.cmp(&b.width).then(b.variation.total_cmp(&a.variation)).then_with(|| a.pattern.cmp(&b.pattern))
    });
    candidates.truncate(most);
    let totals = candidates.partition_point(|candidate| candidate.width == Width::Total);
    let feature =
        |Candidate { pattern, sum, .. }| CountedPattern { pattern, centre: (sum / sample.states.len() as f64) as f32 };
    (candidates.into_iter().map(feature).collect(), totals)
}

/// Every pattern, and for each fact those that it fits.
fn candidates(sample: &SampledStates) -> (Vec<Candidate>, Vec<Vec<usize>>) {
    let (places, mut candidates, mut known) = (places(sample), Vec::new(), FxHashMap::default());
    let fitted = |fact: &Term| {
        let (name, arity) = (fact.name(), fact.args().len());
        let own: Vec<usize> = (0..arity).filter(|&at| places.contains(&(name, arity, at))).collect();
        let mut patterns = vec![(if own.len() == 1 { Width::Line } else { Width::Fact }, fact.clone())];
        if !own.is_empty() {
            patterns.push((Width::Total, fact.with_gaps(|at| own.contains(&at))));
        }
        if own.len() > 1 {
            patterns
                .extend(own.iter().map(|&kept| (Width::Line, fact.with_gaps(|at| at != kept && own.contains(&at)))));
        }
        let index = |(width, pattern): (Width, Term)| {
            *known.entry(pattern).or_insert_with_key(|pattern| {
                candidates.push(Candidate { width, pattern: pattern.clone(), sum: 0.0, variation: 0.0 });
                candidates.len() - 1
            })
        };
        patterns.into_iter().map(index).collect()
    };
    let fitted = sample.facts.iter().map(fitted).collect();
    (candidates, fitted)
}

/// The arguments that are places, each as a name, an arity and a position.
fn places(sample: &SampledStates) -> FxHashSet<(&str, usize, usize)> {
    // Facts that differ in one argument alone form a group.
    let (mut known, mut groups) = (FxHashMap::default(), Vec::new());
    let mut groups_of = Vec::new();
    for fact in &sample.facts {
        let (name, arity) = (fact.name(), fact.args().len());
        let group = |at| {
            *known.entry(fact.with_gaps(|other| other == at)).or_insert_with(|| {
                groups.push((name, arity, at));
                groups.len() - 1
            })
        };
        groups_of.push((0..if arity > MOST_ARGUMENTS { 0 } else { arity }).map(group).collect::<Vec<_>>());
    }
    let (mut last_seen, mut is_shared) = (vec![usize::MAX; groups.len()], vec![false; groups.len()]);
    for (number, seen) in sample.states.iter().enumerate() {
        for &group in seen.facts.iter().flat_map(|&fact| &groups_of[fact]) {
            is_shared[group] |= std::mem::replace(&mut last_seen[group], number) == number;
        }
    }
    groups.into_iter().zip(is_shared).filter_map(|(place, is_shared)| is_shared.then_some(place)).collect()
}

#[cfg(test)]
mod tests {
    use super::super::sample::Seen;
    use super::*;

    #[test]
    fn pieces_are_pooled_by_place_and_a_counter_is_left_out() {
        let facts = ["(on 1 1 w)", "(on 1 2 w)", "(on 2 1 w)", "(step 0)", "(step 1)"].map(Term::from).into();
        let seen = |step, facts: &[usize]| Seen { step, words: Vec::new(), facts: facts.into() };
        let states = vec![seen(0, &[0, 1, 2, 3]), seen(1, &[0, 1, 4]), seen(1, &[0, 4])];
        let (features, totals) = choose(&SampledStates { facts, states, is_duel: true }, 10);
        let found: Vec<_> =
            features.iter().map(|feature| (&*feature.pattern, (3.0 * feature.centre).round())).collect();
        assert_eq!(found, [("(on ? ? w)", 6.0), ("(on 1 ? w)", 5.0), ("(on ? 2 w)", 2.0), ("(on 1 2 w)", 2.0)]);
        assert_eq!(totals, 1);
    }
}

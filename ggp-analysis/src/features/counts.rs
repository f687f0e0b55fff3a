//! The counts of many patterns, kept up to date from one state to the next.

use std::sync::Arc;

use ggp_runtime::{Game, Term};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Facts;

/// Centres are rounded to this part of a count. Sums are then exact, so a reading does not depend on those before it.
const CENTRE_STEP: f32 = 1.0 / 16.0;
/// On the interpreter play can bring new facts without end, so only this many are remembered.
const MOST_TERMS: usize = 50_000;

/// A pattern whose facts are counted. Its gaps are among its outermost arguments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CountedPattern {
    /// Such as `(cell ? 3 white)`.
    pub pattern: Term,
    /// The count from which the input is measured, such as its mean in random play.
    pub centre: f32,
}

/// The inputs of a network: first a constant 1, and then each feature's count less its centre.
///
/// Every fact counts, whether or not the engine gives it a bit, so that a file means the same on all engines.
#[derive(Clone)]
pub struct PatternCounts {
    index: Arc<Index>,
    values: Vec<f32>,
    facts: Facts,
    /// By fact, the inputs that it adds to. Those are found when first needed, as a game may have very many.
    fitted: Vec<Option<Vec<usize>>>,
    /// The last state read, from which the next differs little, and its facts that have no bit.
    last: Vec<u64>,
    loose: Vec<usize>,
}

struct Index {
    game: Arc<dyn Game>,
    /// The values in a state with no facts.
    empty: Vec<f32>,
    inputs: FxHashMap<Term, usize>,
    /// By name, each way in which patterns leave arguments blank.
    shapes: FxHashMap<String, Vec<Vec<bool>>>,
}

impl Index {
    fn fitted(&self, fact: &Term) -> Vec<usize> {
        let (name, arity) = (fact.name(), fact.args().len());
        let shapes = self.shapes.get(name).into_iter().flatten().filter(|shape| shape.len() == arity);
        shapes.filter_map(|shape| self.inputs.get(&fact.with_gaps(|at| shape[at])).copied()).collect()
    }
}

impl PatternCounts {
    /// The counts of `features` in the states of `game`.
    pub fn new(game: &Arc<dyn Game>, features: &[CountedPattern]) -> Self {
        let mut shapes: FxHashMap<String, Vec<Vec<bool>>> = FxHashMap::default();
        for feature in features {
            let (name, arguments) = (feature.pattern.name(), feature.pattern.args().iter());
            let (known, shape) =
                (shapes.entry(name.to_owned()).or_default(), arguments.map(|it| it == Term::GAP).collect());
            if !known.contains(&shape) {
                known.push(shape);
            }
        }
        let centres = features.iter().map(|feature| -(feature.centre / CENTRE_STEP).round() * CENTRE_STEP);
        let empty: Vec<f32> = std::iter::once(1.0).chain(centres).collect();
        let inputs = features.iter().map(|feature| feature.pattern.clone()).zip(1..).collect();
        Self::unread(Arc::new(Index { game: Arc::clone(game), empty, inputs, shapes }))
    }

    fn unread(index: Arc<Index>) -> Self {
        let (facts, last) = (Facts::new(&*index.game), vec![0; index.game.initial().len()]);
        Self { values: index.empty.clone(), facts, fitted: Vec::new(), last, loose: Vec::new(), index }
    }

    /// The inputs in a state with no facts. An input is above this exactly when some fact fits its pattern.
    pub fn empty(&self) -> &[f32] {
        &self.index.empty
    }

    /// The inputs of `state`. The caller may push values after them, which the next reading drops.
    pub fn read(&mut self, state: &[u64]) -> &mut Vec<f32> {
        if self.facts.terms().len() > MOST_TERMS && self.facts.bit(0).is_none() {
            *self = Self::unread(Arc::clone(&self.index));
        }
        let Self { index, values, facts, fitted, last, loose } = self;
        values.truncate(index.empty.len());
        let mut count = |facts: &Facts, fact: usize, change: f32| {
            fitted.resize(facts.terms().len(), None);
            let inputs = fitted[fact].get_or_insert_with(|| index.fitted(&facts.terms()[fact]));
            inputs.iter().for_each(|&input| values[input] += change);
        };
        facts.only_in(last, state).chain(loose.drain(..)).for_each(|fact| count(facts, fact, -1.0));
        loose.extend(facts.without_bits(&*index.game, state));
        facts.only_in(state, last).chain(loose.iter().copied()).for_each(|fact| count(facts, fact, 1.0));
        state.clone_into(last);
        values
    }
}

#[cfg(test)]
mod tests {
    use ggp_compiler::Sheet;
    use ggp_runtime::Engine;
    use ggp_runtime::search::RandomPlay;

    use super::*;

    #[test]
    fn facts_that_never_change_or_only_follow_the_turn_are_counted_on_every_engine() {
        let rules = "(role r) (init (lit 0)) (init (lit day)) (lamp 1) (lamp 2) (<= (legal r (light ?x)) (lamp ?x))
            (<= (next (lit 0)) (true (lit 0))) (<= (next (lit ?x)) (does r (light ?x)))
            (<= (next (lit night)) (true (lit day))) (<= (next (lit day)) (true (lit night)))
            (<= terminal (true (lit 2)) (true (lit day))) (goal r 0)";
        for engine in [Engine::Tape, Engine::Interpreter] {
            let game = Sheet::parse("lamps.kif", rules).unwrap().load(Some(engine)).unwrap();
            let features =
                ["(lit ?)", "(lit day)"].map(|pattern| CountedPattern { pattern: pattern.into(), centre: 0.0 });
            let (mut inputs, mut play) = (PatternCounts::new(&game, &features), RandomPlay::new(&*game, 0));
            for _ in 0..20 {
                let (lit, is_day) = (if play.depth() == 0 { 2.0 } else { 3.0 }, play.depth().is_multiple_of(2));
                assert_eq!(*inputs.read(play.state()), [1.0, lit, f32::from(is_day)], "{engine}");
                play.advance();
            }
        }
    }
}

//! Statistical symbol counting: how often a symbol stands at one place of a relation, and what that is worth.

use std::collections::HashMap;
use std::sync::Arc;

use ggp_runtime::{Game, Rng, Role};

use ggp_core::Moments;

/// One playout in so many gives a sample, since counting costs as much as a short playout.
const PLAYOUTS_FOR_A_SAMPLE: u32 = 4;
const SAMPLES_BETWEEN_FITS: u32 = 32;
/// A correlation counts once it is this many standard errors from zero.
const SIGNIFICANCE: f64 = 2.0;
/// The weight that samples keep from one move of the match to the next.
const DECAY: f64 = 0.8;

/// For each bit of the state, the numbers of the counts that its fact adds to.
type Tallies = Vec<Vec<usize>>;

/// What is known of one role's score.
#[derive(Clone)]
struct Outcome {
    scores: Moments,
    /// For each count, the sum of its products with the score.
    products: Vec<f64>,
    /// For each bit, the sum of its counts' weights. Empty while no count matters.
    weights: Vec<f32>,
}

/// An evaluation that is linear in the counts, each weighted by its correlation with a role's score in playouts.
#[derive(Clone)]
pub(super) struct SymbolCounts {
    tallies: Arc<Tallies>,
    samples: f64,
    counts: Vec<Moments>,
    outcomes: Vec<Outcome>,
    playouts: u32,
    /// One of the `visits` states of this playout, each as likely as any other.
    sample: Vec<u64>,
    visits: usize,
    scratch: Vec<u32>,
}

impl SymbolCounts {
    /// Counts the facts of each relation, and those with each symbol at each place.
    pub fn of(game: &dyn Game) -> Self {
        let mut numbers = HashMap::new();
        let mut tallies = vec![Vec::new(); 64 * game.initial().len()];
        for (bit, fact) in game.fact_bits() {
            for place in fact.args().iter().cloned().enumerate().map(Some).chain([None]) {
                let next = numbers.len();
                tallies[bit].push(*numbers.entry((fact.name().to_owned(), place)).or_insert(next));
            }
        }
        Self::new(tallies, game.roles().len())
    }

    fn new(tallies: Tallies, roles: usize) -> Self {
        let counts = tallies.iter().flatten().max().map_or(0, |last| last + 1);
        let outcome = Outcome { scores: Moments::default(), products: vec![0.0; counts], weights: Vec::new() };
        Self {
            tallies: Arc::new(tallies),
            samples: 0.0,
            counts: vec![Moments::default(); counts],
            outcomes: vec![outcome; roles],
            playouts: 0,
            sample: Vec::new(),
            visits: 0,
            scratch: vec![0; counts],
        }
    }

    pub fn has_opinion(&self, role: Role) -> bool {
        !self.outcomes[role.index()].weights.is_empty()
    }

    /// How much more `next` is worth to `role` than `here`. Only the facts that differ are read.
    pub fn gain(&self, role: Role, here: &[u64], next: &[u64]) -> f32 {
        let weights = &self.outcomes[role.index()].weights;
        let only_in = |one: &[u64], other: &[u64]| -> f32 {
            ones(one.iter().zip(other).map(|(one, other)| one & !other)).filter_map(|bit| weights.get(bit)).sum()
        };
        only_in(next, here) - only_in(here, next)
    }

    pub fn visit(&mut self, state: &[u64], rng: &mut Rng) {
        if self.playouts.is_multiple_of(PLAYOUTS_FOR_A_SAMPLE) {
            self.visits += 1;
            if rng.below(self.visits) == 0 {
                state.clone_into(&mut self.sample);
            }
        }
    }

    pub fn learn(&mut self, scores: &[f32]) {
        if std::mem::take(&mut self.visits) > 0 {
            self.record_sample(scores);
        }
        self.playouts = self.playouts.wrapping_add(1);
        if self.playouts.is_multiple_of(PLAYOUTS_FOR_A_SAMPLE * SAMPLES_BETWEEN_FITS) {
            self.fit();
        }
    }

    pub fn age(&mut self) {
        self.samples *= DECAY;
        self.counts.iter_mut().for_each(|count| count.scale(DECAY));
        for outcome in &mut self.outcomes {
            outcome.scores.scale(DECAY);
            outcome.products.iter_mut().for_each(|product| *product *= DECAY);
        }
    }

    fn record_sample(&mut self, scores: &[f32]) {
        self.scratch.fill(0);
        for &count in ones(self.sample.iter().copied()).filter_map(|bit| self.tallies.get(bit)).flatten() {
            self.scratch[count] += 1;
        }
        self.samples += 1.0;
        self.counts.iter_mut().zip(&self.scratch).for_each(|(count, &found)| count.add(found.into()));
        for (outcome, &score) in self.outcomes.iter_mut().zip(scores) {
            outcome.scores.add(score.into());
            for (product, &found) in outcome.products.iter_mut().zip(&self.scratch) {
                *product += f64::from(found) * f64::from(score);
            }
        }
    }

    fn fit(&mut self) {
        let samples = self.samples;
        for Outcome { scores, products, weights } in &mut self.outcomes {
            let weight = |(count, product): (&Moments, &f64)| {
                let spreads = count.scatter(samples).min(scores.scatter(samples));
                let correlation = (product - count.sum * scores.sum / samples)
                    / (count.scatter(samples) * scores.scatter(samples)).sqrt();
                // What never varies has a spread of rounding errors.
                let matters = spreads > 1e-6 && correlation.abs() * samples.sqrt() > SIGNIFICANCE;
                if matters { correlation as f32 } else { 0.0 }
            };
            let by_count: Vec<f32> = self.counts.iter().zip(&*products).map(weight).collect();
            weights.clear();
            if by_count.iter().any(|&weight| weight != 0.0) {
                weights.extend(self.tallies.iter().map(|own| own.iter().map(|&count| by_count[count]).sum::<f32>()));
            }
        }
    }
}

/// The numbers of the bits that are set, counted across the words.
fn ones(words: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.enumerate().flat_map(|(index, word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| index * 64 + rest.trailing_zeros() as usize)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fact_is_worth_the_correlations_of_its_counts() {
        // Count 0 has the first two facts, count 1 the second, and count 2 the third, which has no bearing on the score.
        let mut symbols = SymbolCounts::new(vec![vec![0], vec![0, 1], vec![2]], 2);
        let mut rng = Rng::new(0);
        for state in (0..8).cycle().take(SAMPLES_BETWEEN_FITS as usize) {
            let score = (state >> 1 & 1) as f32;
            for _ in 0..PLAYOUTS_FOR_A_SAMPLE {
                symbols.visit(&[state], &mut rng);
                symbols.learn(&[score, 1.0 - score]);
            }
        }
        // One of two independent terms has a correlation of 1/√2 with their sum.
        let half = std::f32::consts::FRAC_1_SQRT_2;
        for (role, here, next, gain) in [(0, 0, 1, half), (0, 0, 2, half + 1.0), (0, 0, 4, 0.0), (1, 2, 1, 1.0)] {
            assert!((symbols.gain(Role::new(role), &[here], &[next]) - gain).abs() < 1e-5, "{here} to {next}");
        }
    }
}

//! A candidate solution: the numbers that turn the strengths of the moves into their probabilities.

use std::f64::consts::TAU;

use ggp_runtime::Rng;

use super::strength::Features;
use crate::published::poker::softmax;

/// A move's odds are `exp(trust * lead + bias + slope * level)`.
#[derive(Clone)]
pub(super) struct Genome {
    /// What is added to the first trust, then a bias and a slope for each move. All are 0 at first.
    pub genes: Vec<f64>,
    /// The standard deviation of a mutation. It is inherited, and mutates too.
    step: f64,
}

impl Genome {
    const FIRST_TRUST: f64 = 3.0;

    pub fn new(moves: usize, step: f64) -> Self {
        Self { genes: vec![0.0; 1 + 2 * moves], step }
    }

    /// Sets `shares` to the probability of each move.
    pub fn shares(&self, Features { level, leads }: &Features, shares: &mut Vec<f64>) {
        let trust = Self::FIRST_TRUST + self.genes[0];
        let moves = self.genes[1..].chunks_exact(2).zip(leads);
        shares.clear();
        shares.extend(moves.map(|(genes, lead)| trust * lead + genes[0] + genes[1] * level));
        softmax(shares);
    }

    /// The square of its distance from the first genome.
    pub fn drift(&self) -> f64 {
        self.genes.iter().map(|gene| gene * gene).sum()
    }

    /// The mean of two parents, mutated by a step that is itself mutated first, and is at least `least_step`.
    pub fn child(&self, mate: &Self, least_step: f64, rng: &mut Rng) -> Self {
        let change = (normal(rng) / (self.genes.len() as f64).sqrt()).exp();
        let step = ((self.step * mate.step).sqrt() * change).max(least_step);
        let genes = self.genes.iter().zip(&mate.genes).map(|(a, b)| a.midpoint(*b) + step * normal(rng)).collect();
        Self { genes, step }
    }
}

/// A standard normal number, by Box and Muller's method.
fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.fraction()).ln()).sqrt() * (TAU * rng.fraction()).cos()
}

#[cfg(test)]
mod tests {
    use super::*;
    use ggp_core::Moments;

    #[test]
    fn the_genes_give_the_odds() {
        let ln = f64::ln;
        let genome = Genome { genes: vec![1.0 - Genome::FIRST_TRUST, 0.0, 0.0, ln(3.0), 0.0, 0.0, ln(2.0)], step: 0.0 };
        let mut shares = Vec::new();
        genome.shares(&Features { level: 2.0, leads: vec![ln(2.0), 0.0, -ln(2.0)] }, &mut shares);
        // The odds are 2, 3 and 2 * 2 / 2.
        assert!(
            shares.iter().zip([2.0, 3.0, 2.0]).all(|(share, odds)| (share - odds / 7.0).abs() < 1e-12),
            "{shares:?}"
        );
    }

    #[test]
    fn children_scatter_around_the_mean_of_their_parents() {
        let (one, other) = (Genome { genes: vec![1.0; 4], step: 1.0 }, Genome { genes: vec![3.0; 4], step: 4.0 });
        let mut rng = Rng::new(1);
        let children: Vec<_> = (0..4000).map(|_| one.child(&other, 0.0, &mut rng)).collect();
        let steps: Moments = children.iter().map(|child| (child.step / 2.0).ln()).collect();
        let moves: Moments = children.iter().map(|child| (child.genes[0] - 2.0) / child.step).collect();
        assert!(steps.mean().abs() < 0.05 && (steps.deviation() - 0.5).abs() < 0.05);
        assert!(moves.mean().abs() < 0.05 && (moves.deviation() - 1.0).abs() < 0.05);
    }
}

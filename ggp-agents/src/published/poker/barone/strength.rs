//! Hand strength, for any game: the mean score of random play after a move.

use ggp_core::Moments;
use ggp_runtime::search::{Budget, View};
use ggp_runtime::{Move, Role};

use crate::published::poker::{PerceptMatch, Recent};

/// The playouts so far, by information set. They do not depend on the opponents, so they stay true.
pub(super) struct Strengths {
    samples: u64,
    known: Recent<(Role, View, Move), Moments>,
}

impl Strengths {
    pub fn new(samples: u64, memory: usize) -> Self {
        Self { samples, known: Recent::new(memory) }
    }

    /// The scores after each of `moves`, with more playouts for those that have too few.
    pub fn measure(&mut self, current: &mut PerceptMatch, moves: &[Move], budget: &mut Budget) -> Vec<Moments> {
        let PerceptMatch { start, belief, simulator, .. } = current;
        let key = |action| (start.role, belief.view(), action);
        let mut tallies: Vec<_> =
            moves.iter().map(|&it| self.known.get(&key(it)).copied().unwrap_or_default()).collect();
        while let Some((tally, &action)) = tallies.iter_mut().zip(moves).min_by_key(|(tally, _)| tally.count)
            && tally.count < self.samples
            && budget.has_more()
        {
            let mut first = Some(action);
            let world = belief.sample(&mut simulator.rng);
            let score = simulator.run(world, budget, |turn, rng| {
                let given = first.take_if(|_| turn.role == start.role).filter(|action| turn.legal.contains(action));
                given.unwrap_or_else(|| turn.legal[rng.below(turn.legal.len())])
            });
            score.into_iter().for_each(|score| tally.add(score));
        }
        if !belief.is_lost() {
            for (&action, &tally) in moves.iter().zip(&tallies) {
                *self.known.entry(key(action), 0, Moments::default) = tally;
            }
        }
        tallies
    }
}

/// The strength of a hand as a whole: the mean of those of its moves.
pub(super) fn level(strengths: &[f64]) -> f64 {
    strengths.iter().sum::<f64>() / strengths.len() as f64
}

/// The strengths of the moves of one hand, in units that suit its cell.
pub(super) struct Features {
    /// How far the hand's [`level`] is above the usual one.
    pub level: f64,
    /// How far each move is above that level.
    pub leads: Vec<f64>,
}

/// The strengths that a cell has met, which set its units.
#[derive(Default)]
pub(super) struct Scale {
    strengths: Moments,
    /// Their standard errors.
    errors: Moments,
}

impl Scale {
    /// A unit is at least so many standard errors, or moves that differ only by luck would seem far apart.
    const ERRORS: f64 = 4.0;
    const LEAST_UNIT: f64 = 0.01;

    pub fn add(&mut self, scores: &Moments) {
        self.strengths.add(scores.mean());
        self.errors.add(scores.deviation() / (scores.count as f64).sqrt());
    }

    pub fn features(&self, strengths: &[f64]) -> Features {
        let unit = self.strengths.deviation().max(Self::ERRORS * self.errors.mean()).max(Self::LEAST_UNIT);
        let level = level(strengths);
        let leads = strengths.iter().map(|strength| (strength - level) / unit).collect();
        Features { level: (level - self.strengths.mean()) / unit, leads }
    }
}

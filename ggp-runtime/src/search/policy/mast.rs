//! The history heuristic.

use super::{Play, Policy, Turn};
use crate::Move;
use crate::search::{ByMove, Samples};

/// Move-average sampling (MAST): prefers the moves that have scored well, wherever they were played.
///
/// From Finnsson and Björnsson, "Simulation-based approach to general game playing", 2008.
/// A move never tried counts as a win.
#[derive(Clone, Debug)]
pub struct Mast {
    rule: Rule,
    averages: ByMove<Samples>,
    /// What the rule reads for each move, kept because choices far outnumber updates.
    ranks: ByMove<Option<f32>>,
}

#[derive(Clone, Copy, Debug)]
enum Rule {
    Greedy { epsilon: f64 },
    Gibbs { temperature: f32 },
}

impl Rule {
    fn rank(self, mean: f32) -> f32 {
        match self {
            Self::Greedy { .. } => mean,
            // The floor keeps a weight from rounding to zero.
            Self::Gibbs { temperature } => ((mean - 1.0) / temperature).max(-80.0).exp(),
        }
    }
}

impl Mast {
    /// The weight that samples keep from one move of the match to the next.
    const DECAY: f32 = 0.3;

    /// Plays at random with probability `epsilon`, and otherwise the best move.
    pub fn greedy(epsilon: f32) -> Self {
        Self::new(Rule::Greedy { epsilon: f64::from(epsilon) })
    }

    /// Draws a move in proportion to `exp(mean / temperature)`, with means from 0 to 1.
    pub fn gibbs(temperature: f32) -> Self {
        Self::new(Rule::Gibbs { temperature: temperature.max(1e-3) })
    }

    fn new(rule: Rule) -> Self {
        Self { rule, averages: ByMove::default(), ranks: ByMove::default() }
    }
}

impl Policy for Mast {
    fn choose(&mut self, turn: &mut Turn<'_>) -> Move {
        let ranks = self.ranks.row(turn.role);
        let rank = |action: Move| ranks.get(action.index()).copied().flatten().unwrap_or(1.0);
        match self.rule {
            Rule::Greedy { epsilon } if turn.rng.fraction() < epsilon => turn.random_move(),
            Rule::Greedy { .. } => turn.best_move(rank),
            Rule::Gibbs { .. } => turn.legal[turn.rng.weighted(turn.legal.iter().map(|&action| rank(action)))],
        }
    }

    fn learn(&mut self, history: &[Play], scores: &[f32]) {
        for play in history {
            let samples = self.averages.get_mut(play.role, play.action);
            samples.add(Samples::of(scores[play.role.index()]));
            *self.ranks.get_mut(play.role, play.action) = Some(self.rule.rank(samples.mean_or(1.0)));
        }
    }

    fn age(&mut self) {
        self.averages.values_mut().for_each(|samples| samples.scale(Self::DECAY));
    }
}

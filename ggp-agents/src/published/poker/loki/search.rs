//! A tree search over the player's own information sets, in which the model moves for everyone else.

use ggp_core::Moments;
use ggp_runtime::search::{Budget, View};
use ggp_runtime::{Candidate, Move, Rng};
use rustc_hash::FxHashMap;

use super::model::Model;
use crate::published::poker::{PerceptMatch, Turn, draw};

pub(super) struct Search {
    exploration: f64,
    most_arms: usize,
    /// The scores that followed each move in each information set. A node is there once one of its moves is.
    arms: FxHashMap<(View, Move), Moments>,
    /// The lowest and highest scores. They set the scale of exploration, since a game may use little of 0 to 100.
    extremes: (f64, f64),
    /// The arms of the simulation in hand.
    path: Vec<(View, Move)>,
    has_left_tree: bool,
}

impl Search {
    pub fn new(exploration: f64, memory: usize) -> Self {
        Self {
            exploration,
            // A map that is growing holds its old table and one of twice the size.
            most_arms: memory / (4 * size_of::<((View, Move), Moments)>()),
            arms: FxHashMap::default(),
            extremes: (100.0, 0.0),
            path: Vec::new(),
            has_left_tree: false,
        }
    }

    /// The moves of `legal` that were tried, best first. `weights` are those of the belief's first worlds.
    pub fn run(
        mut self,
        PerceptMatch { start, belief, simulator, .. }: &mut PerceptMatch,
        legal: &[Move],
        model: &Model,
        weights: &[f64],
        budget: &mut Budget,
    ) -> Vec<Candidate> {
        let (root, mut shares) = (belief.view(), Vec::new());
        while budget.has_more() {
            let world = &belief.worlds()[draw(weights, &mut simulator.rng)];
            let score = simulator.run(world, budget, |turn, rng| {
                if turn.role == start.role {
                    // A guess at the world may have a view of its own.
                    let view = if turn.view == world.views[turn.role.index()] { root } else { turn.view };
                    return self.select(Turn { view, ..turn }, rng);
                }
                model.predict(turn, &mut shares);
                turn.legal[draw(&shares, rng)]
            });
            let Some(score) = score else { break };
            self.back_up(score);
        }
        let mut tried: Vec<_> = legal.iter().filter_map(|&it| Some((it, self.arms.get(&(root, it))?))).collect();
        // A mean of few scores may be luck.
        let assured = |arm: &Moments| arm.mean() - self.span() / 4.0 / (arm.count as f64).sqrt();
        tried.sort_by(|(_, a), (_, b)| assured(b).total_cmp(&assured(a)));
        tried.into_iter().map(|(action, arm)| Candidate::new(action, arm.mean() as f32, arm.count)).collect()
    }

    /// UCB1 in the tree. A simulation adds one arm to it, and plays at random from there.
    fn select(&mut self, Turn { view, legal, .. }: Turn<'_>, rng: &mut Rng) -> Move {
        let (before, after) = legal.split_at(rng.below(legal.len()));
        if self.has_left_tree {
            return after[0];
        }
        let arm = |action| self.arms.get(&(view, action));
        let untried = after.iter().chain(before).copied().find(|&action| arm(action).is_none());
        let action = untried.unwrap_or_else(|| {
            let visits: u64 = legal.iter().filter_map(|&action| arm(action)).map(|arm| arm.count).sum();
            let reach = self.exploration * self.span() * (visits as f64).ln().sqrt();
            let bound = |action| arm(action).map_or(0.0, |arm| arm.mean() + reach / (arm.count as f64).sqrt());
            let bounds = legal.iter().map(|&action| (bound(action), action));
            bounds.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(after[0], |(_, action)| action)
        });
        self.has_left_tree = untried.is_some();
        if !self.has_left_tree || self.arms.len() < self.most_arms {
            self.path.push((view, action));
        }
        action
    }

    fn span(&self) -> f64 {
        (self.extremes.1 - self.extremes.0).max(1.0)
    }

    fn back_up(&mut self, score: f64) {
        self.extremes = (self.extremes.0.min(score), self.extremes.1.max(score));
        self.has_left_tree = false;
        for arm in self.path.drain(..) {
            self.arms.entry(arm).or_default().add(score);
        }
    }
}

//! Play by a trained network.

use std::cmp::Reverse;

use super::network::Network;
use super::tree::{Pause, Tree};
use crate::search::Budget;
use crate::{Candidate, Game, Report, Rng};

/// A network, and the tree that it keeps from move to move.
pub(in crate::search) struct NetworkPlayer {
    network: Network,
    tree: Tree,
}

impl NetworkPlayer {
    pub(super) fn new(game: &dyn Game, network: Network, memory: usize) -> Self {
        Self { network, tree: Tree::new(game.machine(), memory) }
    }

    /// Whether a search has met a state in which several roles choose at once, and so could not look past it.
    pub fn has_met_a_clash(&self) -> bool {
        self.tree.has_met_a_clash
    }

    /// Searches the next choice from `state` on, within a budget of states. The first candidate is the move to play.
    ///
    /// `None` if the game ends first, or several roles choose there.
    pub fn analyse(&mut self, state: &[u64], budget: &mut Budget, rng: &mut Rng) -> Option<Report> {
        let Pause::Choice(_) = self.tree.replant(state, &self.network, budget) else { return None };
        self.tree.grow(usize::MAX, &self.network, budget);
        let (mut report, chosen, score) = (Report::default(), self.tree.choice(0.0, rng), |value| 50.0 + 50.0 * value);
        let mut arms: Vec<_> = self.tree.root_arms().iter().enumerate().collect();
        arms.sort_by_key(|&(place, arm)| Reverse((place == chosen, arm.visits)));
        report.candidates =
            arms.iter().map(|(_, arm)| Candidate::new(arm.action, score(arm.value), arm.visits.into())).collect();
        report.values = self.tree.verdict().0.iter().copied().map(score).collect();
        (report.line, report.playouts) = (self.tree.line(chosen), budget.spent());
        Some(report)
    }
}

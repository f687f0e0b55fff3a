//! One match, as a player that is shown only percepts follows it.

use std::sync::Arc;

use ggp_runtime::search::{Belief, Budget};
use ggp_runtime::{Declined, Move, Observation, Rng, Start};

use super::simulator::Simulator;

pub(super) struct PerceptMatch {
    pub start: Start,
    pub belief: Belief,
    pub simulator: Simulator,
    /// The steps observed.
    pub steps: usize,
    /// Whether no step has come since the start, or since a move was asked for. The match is then not over.
    is_waiting: bool,
}

impl PerceptMatch {
    pub fn open(start: &Start, belief: Belief) -> Result<Self, Declined> {
        if !start.percepts_only {
            return Err(Declined::new("it plays games of hidden information, and this game shows every move"));
        }
        Ok(Self { start: start.clone(), belief, simulator: Simulator::new(start), steps: 0, is_waiting: true })
    }

    /// Whether moves, percepts and views mean the same in the match of `next` as in this one.
    pub fn is_like(&self, next: &Start) -> bool {
        Arc::ptr_eq(&self.start.game, &next.game) && self.start.state == next.state
    }

    pub fn observe(&mut self, observation: Observation<'_>) {
        self.belief.observe(observation);
        self.steps += 1;
        self.is_waiting = false;
    }

    /// Brings the belief up to date, and gives the role's moves.
    pub fn legal(&mut self, budget: &Budget) -> Vec<Move> {
        self.is_waiting = true;
        self.belief.update(&mut budget.part(0.5));
        self.belief.legal()
    }

    /// Brings the belief to the end of the match. False if it was abandoned, or no ending was found that fits.
    pub fn conclude(&mut self, budget: &Budget) -> bool {
        if self.is_waiting {
            return false;
        }
        self.belief.conclude(&mut budget.part(0.5));
        !self.belief.is_lost()
    }
}

/// A hash of a set of legal moves, whatever their order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Menu(u64);

impl Menu {
    pub fn of(legal: &[Move]) -> Self {
        Self(legal.iter().map(|action| Rng::new(action.index() as u64).next_u64()).fold(0, u64::wrapping_add))
    }
}

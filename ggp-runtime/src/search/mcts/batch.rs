//! Leaves on their way from the tree to the playouts and back.

use std::time::Duration;

use super::node::{NodeId, Span};
use super::selection::Pick;
use crate::search::{Budget, ByMove, Play, Predictions, Samples};
use crate::{Rng, Role};

/// One role's pick in one node of a descent.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub node: NodeId,
    pub role: Role,
    pub arms: Span,
    pub pick: Pick,
    /// Whether it is the node's first. Only a joint node has more.
    pub is_first: bool,
    pub is_joint: bool,
    /// Whether another player chooses in the same node.
    pub is_contested: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Leaf {
    pub node: NodeId,
    pub state: Span,
    pub steps: Span,
    pub plays: Span,
}

#[derive(Default)]
pub(super) struct Batch {
    pub leaves: Vec<Leaf>,
    pub words: Vec<u64>,
    pub steps: Vec<Step>,
    /// The choices that led to the leaves, for a simulator that [wants them](Simulator::wants_plays).
    pub plays: Vec<Play>,
    /// For each leaf, each role's score from 0 to 1.
    pub scores: Vec<f32>,
    /// A position for each leaf, from a simulator that [gives priors](Simulator::gives_priors).
    pub predictions: Predictions,
}

impl Batch {
    pub fn clear(&mut self) {
        self.leaves.clear();
        self.words.clear();
        self.steps.clear();
        self.plays.clear();
        self.scores.clear();
        self.predictions.clear();
    }

    pub fn state(&self, leaf: &Leaf) -> &[u64] {
        &self.words[leaf.state.range()]
    }
}

/// For each move, the share of a leaf's playouts in which it was played, and what they scored.
pub(super) type Credits = ByMove<Samples>;

/// Gives scores to leaves.
pub(super) trait Simulator: Send {
    /// How many leaves the next batch should have. The tree has had `visits` so far.
    fn leaves_wanted(&mut self, budget: &Budget, visits: u32, threads: usize) -> usize;

    /// Fills in the batch's scores, and spends the playouts run. It may give up on the last leaves if time runs out.
    fn run(&mut self, batch: &mut Batch, rng: &mut Rng, budget: &mut Budget);

    /// Overwrites `credits` with those of a leaf of the last batch.
    fn credit(&self, batch: &Batch, leaf: usize, credits: &mut Credits);

    /// How much the scores of the next batch will vary, as a share of how much single playouts do.
    fn noise(&self) -> f32 {
        1.0
    }

    /// Notes that its batch has lain idle, which is no cost of the tree or the playouts.
    fn has_waited(&mut self, _: Duration) {}

    fn wants_plays(&self) -> bool {
        false
    }

    fn gives_priors(&self) -> bool {
        false
    }

    /// What was wrong with the user's part of it, if anything has been.
    fn fault(&self) -> Option<String> {
        None
    }

    /// Gets ready for a search whose playouts stop after `cutoff` steps. `has_moved` if the match has gone on.
    fn prepare(&mut self, cutoff: Option<u32>, has_moved: bool);
}

//! What each player has found its moves to be worth, in each of its information sets.

use std::ops::Range;

use crate::search::table::{Table, best_index, mix};
use crate::search::{Decision, View};
use crate::{Move, Rng, Role};

/// Smooth UCT follows UCB with probability `EAGERNESS / (1 + COOLING * sqrt(visits))`, and else its average strategy.
const EAGERNESS: f32 = 0.9;
const COOLING: f32 = 0.002;
/// The share of its choices that a player is supposed to make at random, so that no move rules a world out.
const RANDOM_MOVE_SHARE: f32 = 0.25;
/// A mean gives each new score at least this weight, which an `f32` can still register.
const SMALLEST_RATE: f32 = 1e-6;

/// The trees of all the players, in one table.
#[derive(Default)]
pub(super) struct Tree {
    by_view: Table<u32>,
    nodes: Vec<Node>,
    arms: Vec<Arm>,
    memory: usize,
    /// Of the scores in all nodes.
    scores: DecayingMoments,
}

struct Node {
    arms: Range<u32>,
    scores: DecayingMoments,
}

/// A running mean and variance in 12 bytes. Unlike in `Moments`, a new score never weighs less than [`SMALLEST_RATE`].
#[derive(Default)]
struct DecayingMoments {
    count: u32,
    mean: f32,
    variance: f32,
}

impl DecayingMoments {
    fn add(&mut self, score: f32) {
        let (surprise, rate) = (score - self.mean, next_rate(&mut self.count));
        self.mean += surprise * rate;
        self.variance = (1.0 - rate) * (self.variance + rate * surprise * surprise);
    }

    /// A few scores that are alike do not yet bring it near 0.
    fn deviation(&self) -> f32 {
        (self.variance + 0.25 / (1.0 + self.count as f32)).sqrt()
    }
}

/// Counts one more score, and gives its weight in a mean.
fn next_rate(count: &mut u32) -> f32 {
    *count = count.saturating_add(1);
    (1.0 / *count as f32).max(SMALLEST_RATE)
}

#[derive(Clone, Copy)]
pub(super) struct Arm {
    pub action: Move,
    pub visits: u32,
    /// From 0 to 1.
    pub mean: f32,
}

/// The place of a node.
#[derive(Clone, Copy)]
pub(super) struct NodeId(usize);

/// The name of an information set. It includes the legal moves, in any order, since a faulty sheet may hide them.
pub(super) fn key(role: Role, view: View, legal: &[Move]) -> u64 {
    legal.iter().fold(view.key(role), |key, action| key.wrapping_add(mix(mix(action.index() as u64))))
}

impl Tree {
    pub fn limit(&mut self, memory: usize) {
        // Half, since vectors double. Indices have 32 bits.
        self.memory = (memory / 2).min(u32::MAX as usize);
    }

    fn bytes(&self) -> usize {
        self.by_view.bytes() + size_of_val(&*self.nodes) + size_of_val(&*self.arms)
    }

    /// Forgets everything, if little room is left for another search.
    pub fn make_room(&mut self) {
        if self.bytes() > self.memory / 4 * 3 {
            self.by_view.clear();
            self.nodes.clear();
            self.arms.clear();
        }
    }

    pub fn find(&self, key: u64) -> Option<NodeId> {
        self.by_view.get(key).map(|&index| NodeId(index as usize))
    }

    /// A new node, unless the memory is full.
    pub fn add(&mut self, key: u64, legal: &[Move], rng: &mut Rng) -> Option<NodeId> {
        if self.bytes() >= self.memory {
            return None;
        }
        let (index, first) = (self.nodes.len(), self.arms.len());
        self.arms.extend(legal.iter().map(|&action| Arm { action, visits: 0, mean: 0.0 }));
        rng.shuffle(&mut self.arms[first..]);
        self.nodes.push(Node { arms: first as u32..self.arms.len() as u32, scores: DecayingMoments::default() });
        self.by_view.insert(key, index as u32);
        Some(NodeId(index))
    }

    pub fn arms(&self, id: NodeId) -> &[Arm] {
        let Range { start, end } = self.nodes[id.0].arms;
        &self.arms[start as usize..end as usize]
    }

    /// The standard deviation of a node's scores.
    pub fn deviation(&self, id: NodeId) -> f32 {
        self.nodes[id.0].scores.deviation()
    }

    /// The arm for a player that is learning to try next.
    pub fn select(&self, id: NodeId, exploration: f32, rng: &mut Rng) -> usize {
        let (arms, visits) = (self.arms(id), self.nodes[id.0].scores.count as usize);
        if visits < arms.len() {
            return visits;
        }
        let visits = visits as f32;
        if rng.fraction() as f32 > EAGERNESS / (1.0 + COOLING * visits.sqrt()) {
            return self.habit(id, rng);
        }
        // By the node's scores alone, a move with a steady score would starve one that was unlucky once.
        let bonus = exploration * self.deviation(id).max(self.scores.deviation()) * visits.ln().sqrt();
        best_index(arms.iter().map(|arm| arm.mean + bonus / (arm.visits as f32 + 1e-6).sqrt()))
    }

    /// An arm drawn from the average strategy.
    pub fn habit(&self, id: NodeId, rng: &mut Rng) -> usize {
        rng.weighted(self.arms(id).iter().map(|arm| arm.visits.max(1) as f32))
    }

    pub fn learn(&mut self, id: NodeId, index: usize, score: f32) {
        let node = &mut self.nodes[id.0];
        let arm = &mut self.arms[node.arms.start as usize + index];
        arm.mean += (score - arm.mean) * next_rate(&mut arm.visits);
        node.scores.add(score);
        self.scores.add(score);
    }

    /// How much likelier its player's average strategy makes `decision` than random play does.
    pub fn likelihood(&self, decision: &Decision) -> f64 {
        let Some(id) = self.find(key(decision.role, decision.view, &decision.legal)) else { return 1.0 };
        let arms = self.arms(id);
        let visits = arms.iter().find(|arm| arm.action == decision.action).map_or(0, |arm| arm.visits);
        let (count, all) = (arms.len() as f32, self.nodes[id.0].scores.count as f32);
        f64::from(RANDOM_MOVE_SHARE + (1.0 - RANDOM_MOVE_SHARE) * count * (visits as f32 + 1.0) / (all + count))
    }
}

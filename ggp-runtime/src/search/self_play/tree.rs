//! The tree of a best-first search: which leaf to expand next, and how values pass up.
//!
//! Each player is taken to choose what is best for itself, and chance gives the mean of its moves.

use std::ops::Range;

use crate::{Move, Rng, Role};

const EXPLORATION: f32 = 0.4;
/// The weight of a move's mean value beside its minimax value, which alone would trust one lucky estimate too much.
const MEAN_SHARE: f32 = 0.5;
/// In the final choice, what a move gains when its visits grow by the factor `e`.
const CONFIDENCE: f32 = 0.03;
/// What an arm loses in urgency for each pending leaf below it, which spreads the threads over the tree.
const PENDING_LOSS: f32 = 0.03;
pub(super) const NO_NODE: u32 = u32::MAX;

/// One role's choice.
#[derive(Clone)]
pub(super) struct Node {
    pub arms: Range<u32>,
    pub visits: u32,
    pub mover: Role,
    /// The mover's place among the players, unless it is chance.
    pub player: Option<u8>,
    /// The outputs that judge its state.
    pub turn: u8,
    /// Whether other roles choose in the same step before it.
    pub follows: bool,
    /// A bit for each role that chooses in the same step after it. If there is any, every arm has a node.
    pub later: u64,
}

/// A move. Its two values are for the player that makes it.
#[derive(Clone, Copy)]
pub(super) struct Arm {
    pub action: Move,
    pub visits: u32,
    pub value: f32,
    pub mean: f32,
    pub node: u32,
    /// Whether more search could not change its values.
    pub is_closed: bool,
    /// The leaves at or below it that other threads are expanding.
    pub pending: u16,
}

impl Arm {
    #[inline(always)]
    fn worth(&self) -> f32 {
        self.value + MEAN_SHARE * (self.mean - self.value)
    }

    #[inline(always)]
    pub fn child(&self) -> Option<usize> {
        (self.node != NO_NODE).then_some(self.node as usize)
    }
}

/// Each node on the way to a leaf, with the place of the arm that was taken.
pub(super) type Path = Vec<(usize, usize)>;

/// The first node is the root, and each comes after its parent.
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    /// For each node: its state, and a joint move that has the moves which are forced or already chosen.
    pub states: Vec<u64>,
    pub joints: Vec<Move>,
    pub arms: Vec<Arm>,
    /// For each arm: each player's minimax value.
    pub values: Vec<f32>,
    words: usize,
    roles: usize,
    pub players: usize,
    /// What is passed up for the means.
    sample: Vec<f32>,
}

impl Tree {
    pub fn new(words: usize, roles: usize, players: usize) -> Self {
        let (nodes, states, joints, arms, values) = Default::default();
        Self { nodes, states, joints, arms, values, words, roles, players, sample: vec![0.0; players] }
    }

    /// A tree for the same game, with no nodes.
    pub fn emptied(&self) -> Self {
        Self::new(self.words, self.roles, self.players)
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.states.clear();
        self.joints.clear();
        self.arms.clear();
        self.values.clear();
    }

    #[inline(always)]
    pub fn places(&self, node: usize) -> Range<usize> {
        let Range { start, end } = self.nodes[node].arms;
        start as usize..end as usize
    }

    #[inline(always)]
    pub fn state(&self, node: usize) -> &[u64] {
        &self.states[node * self.words..][..self.words]
    }

    /// Writes the joint move of an arm. The moves of roles that choose later are any legal ones.
    #[inline(always)]
    pub fn joint_of(&self, node: usize, place: usize, joint: &mut [Move]) {
        joint.copy_from_slice(&self.joints[node * self.roles..][..self.roles]);
        joint[self.nodes[node].mover.index()] = self.arms[place].action;
    }

    /// Finds the leaf that most deserves a node, and gives the last step of `path`. `None` if all are closed or pending.
    #[inline(always)]
    pub fn select(&self, path: &mut Path) -> Option<(usize, usize)> {
        path.clear();
        let mut node = 0;
        loop {
            let place = self.most_urgent(node)?;
            path.push((node, place));
            let Some(child) = self.arms[place].child() else { return Some((node, place)) };
            node = child;
        }
    }

    /// Chance has no values, so this takes its least visited arm.
    #[inline(always)]
    fn most_urgent(&self, node: usize) -> Option<usize> {
        let reach = EXPLORATION * (self.nodes[node].visits as f32 + 1.0).ln().sqrt();
        let (places, mut best) = (self.places(node), (f32::MIN, usize::MAX));
        for (arm, place) in self.arms[places.clone()].iter().zip(places) {
            let urgency =
                arm.worth() + reach / (arm.visits as f32 + 1.0).sqrt() - PENDING_LOSS * f32::from(arm.pending);
            if urgency > best.0 && !arm.is_closed && (arm.pending == 0 || arm.node != NO_NODE) {
                best = (urgency, place);
            }
        }
        Some(best.1).filter(|&place| place != usize::MAX)
    }

    /// Passes the values of `child` up along `path`, which leads to it.
    #[inline(always)]
    pub fn back_up(&mut self, path: &Path, mut child: usize) {
        for (height, &(node, place)) in path.iter().rev().enumerate() {
            self.adopt(node, place, child);
            // Outcomes that end the game get no visits, so a sample from below chance would be biased.
            if height == 0 || self.nodes[child].player.is_none() {
                self.sample.copy_from_slice(&self.values[place * self.players..][..self.players]);
            }
            let (parent, arm) = (&mut self.nodes[node], &mut self.arms[place]);
            (parent.visits, arm.visits) = (parent.visits.saturating_add(1), arm.visits.saturating_add(1));
            if let Some(player) = parent.player {
                arm.mean += (self.sample[usize::from(player)] - arm.mean) / arm.visits as f32;
            }
            child = node;
        }
    }

    /// Gives an arm that has no visits its mover's value among those that were written for it.
    #[inline(always)]
    pub fn set_estimate(&mut self, node: usize, place: usize) {
        let value =
            self.nodes[node].player.map_or(0.0, |player| self.values[place * self.players + usize::from(player)]);
        (self.arms[place].value, self.arms[place].mean) = (value, value);
    }

    /// Makes `child` the node of an arm, and gives the arm its values.
    #[inline(always)]
    pub fn adopt(&mut self, node: usize, place: usize, child: usize) {
        let ((best, is_closed), players, places) = (self.summary(child), self.players, self.places(child));
        let (earlier, later) = self.values.split_at_mut(places.start * players);
        let values = &mut earlier[place * players..][..players];
        blend(&later[..places.len() * players], self.nodes[child].player.map(|_| best - places.start), values);
        let value = self.nodes[node].player.map_or(0.0, |player| values[usize::from(player)]);
        self.arms[place] = Arm { value, is_closed, node: child as u32, ..self.arms[place] };
    }

    /// A node's arm of the highest value, and whether more search could not change the node's values.
    #[inline(always)]
    pub fn summary(&self, node: usize) -> (usize, bool) {
        let (places, mut best, mut are_closed) = (self.places(node), (f32::MIN, self.places(node).start), true);
        for (arm, place) in self.arms[places.clone()].iter().zip(places) {
            if arm.is_closed && arm.value >= 1.0 {
                return (place, true);
            }
            are_closed &= arm.is_closed;
            if arm.value > best.0 {
                best = (arm.value, place);
            }
        }
        (best.1, are_closed)
    }

    /// Writes each player's minimax value at a node, and says whether more search could not change them.
    pub fn verdict(&self, node: usize, values: &mut [f32]) -> bool {
        let ((best, is_closed), Range { start, end }) = (self.summary(node), self.places(node));
        blend(
            &self.values[start * self.players..end * self.players],
            self.nodes[node].player.map(|_| best - start),
            values,
        );
        is_closed
    }

    /// The place of the move to play at a node, after each has been given a random bonus of up to `noise`.
    pub fn choice(&self, node: usize, noise: f32, rng: &mut Rng) -> usize {
        let all = self.nodes[node].visits as f32;
        let merit = |arm: &Arm| match arm.is_closed {
            true if arm.value >= 1.0 => f32::MAX,
            // The loss that took longest to prove is the likeliest to be missed by a rival.
            true if arm.value <= -1.0 => -2.0 + arm.visits as f32 / all,
            true => arm.value + CONFIDENCE * all.ln(),
            false => arm.worth() + CONFIDENCE * (arm.visits as f32 + 1.0).ln(),
        };
        let merits = self.places(node).map(|place| (place, merit(&self.arms[place]) + noise * rng.fraction() as f32));
        merits.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(place, _)| place)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.nodes)
            + size_of_val(&*self.states)
            + size_of_val(&*self.joints)
            + size_of_val(&*self.arms)
            + size_of_val(&*self.values)
    }

    /// Makes `root` the root, and keeps the nodes below it that have more than `visits`.
    pub fn keep(&mut self, root: usize, visits: u32) {
        let old = std::mem::replace(self, self.emptied());
        self.copy_from(&old, root, visits, &mut Vec::new());
    }

    /// Adds a copy of `root` of another tree, and of the nodes below it that have more than `visits`. Gives its place.
    pub fn copy_from(&mut self, other: &Self, root: usize, visits: u32, queue: &mut Vec<usize>) -> usize {
        let (copy, roles, players) = (self.nodes.len(), self.roles, self.players);
        queue.clear();
        queue.push(root);
        while let Some(&node) = queue.get(self.nodes.len() - copy) {
            let (Range { start, end }, first) = (other.places(node), self.arms.len());
            self.states.extend_from_slice(other.state(node));
            self.joints.extend_from_slice(&other.joints[node * roles..][..roles]);
            self.values.extend_from_slice(&other.values[start * players..end * players]);
            self.arms.extend_from_slice(&other.arms[start..end]);
            self.nodes.push(Node { arms: first as u32..self.arms.len() as u32, ..other.nodes[node] });
            for arm in &mut self.arms[first..] {
                let child =
                    arm.child().filter(|&child| other.nodes[child].follows || other.nodes[child].visits > visits);
                arm.node = child.map_or(NO_NODE, |_| (copy + queue.len()) as u32);
                queue.extend(child);
            }
        }
        copy
    }
}

/// Writes the values of the `chosen` one of some arms, or else their means.
#[inline(always)]
fn blend(arms: &[f32], chosen: Option<usize>, values: &mut [f32]) {
    let players = values.len();
    for (player, value) in values.iter_mut().enumerate() {
        *value = match chosen {
            Some(arm) => arms[arm * players + player],
            None => arms[player..].iter().step_by(players).sum::<f32>() / (arms.len() / players) as f32,
        };
    }
}

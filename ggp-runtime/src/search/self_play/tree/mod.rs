//! The tree of a best-first search: which leaf to expand next, and how values pass up.
//!
//! Each player is taken to choose what is best for itself, and chance gives the mean of its moves. So does a player
//! with two or more rivals, among moves that are about as good for it.
//!
//! Paths that reach one state may share its node. An arm then learns of its node's new values when a descent next takes it.

mod node;

use std::hint::select_unpredictable;
use std::ops::Range;

use self::node::NO_NODE;
pub(super) use self::node::{Arm, Node};
use super::hindsight::Hindsight;
use crate::search::{Table, key_of};
use crate::{Move, Rng};

/// The weight of a move's mean value beside its minimax value, which alone would trust one lucky estimate too much.
const MEAN_SHARE: f32 = 0.75;
/// In the final choice, what a move gains when its visits grow by the factor `e`.
const CONFIDENCE: f32 = 0.03;
/// An arm's correction starts as this many samples of its node's.
const INHERITED_SAMPLES: u32 = 2;
/// A player is taken to be torn between moves whose values are closer than this.
const TIE_WIDTH: f32 = 0.15;

/// Each node on the way to a leaf, with the place of the arm that was taken.
pub(super) type Path = Vec<(usize, usize)>;

/// The first node is the root.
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
    /// The nodes that paths share, by the hash of their state.
    shared: Table<u32>,
    descents: u32,
    /// The weight of the corrections.
    pub playout_share: f32,
    pub hindsight: Hindsight,
}

impl Tree {
    pub fn new(words: usize, roles: usize, players: usize) -> Self {
        let (nodes, states, joints, arms, values, shared, descents, playout_share) = Default::default();
        let (sample, hindsight) = (vec![0.0; players], Hindsight::new(false));
        Self {
            nodes,
            states,
            joints,
            arms,
            values,
            words,
            roles,
            players,
            sample,
            shared,
            descents,
            playout_share,
            hindsight,
        }
    }

    /// A tree for the same game, with no nodes.
    pub fn emptied(&self) -> Self {
        Self {
            descents: self.descents,
            playout_share: self.playout_share,
            hindsight: self.hindsight.clone(),
            ..Self::new(self.words, self.roles, self.players)
        }
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.states.clear();
        self.joints.clear();
        self.arms.clear();
        self.values.clear();
        self.shared.clear();
    }

    /// Lets other paths find `node`.
    #[inline(always)]
    pub fn share(&mut self, node: usize) {
        self.shared.insert(key_of(self.state(node)), node as u32);
    }

    /// The shared node for `state`.
    #[inline(always)]
    pub fn find(&self, state: &[u64]) -> Option<usize> {
        self.shared.get(key_of(state)).map(|&node| node as usize).filter(|&node| self.state(node) == state)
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
    ///
    /// It also stops at an arm whose node another path has closed, or which it has passed already.
    #[inline(always)]
    pub fn select(&mut self, path: &mut Path) -> Option<(usize, usize)> {
        path.clear();
        self.descents = self.descents.wrapping_add(1).max(1);
        let mut node = 0;
        loop {
            self.nodes[node].descent = self.descents;
            let place = self.most_urgent(node)?;
            path.push((node, place));
            let open = self.arms[place].child().filter(|&child| !self.nodes[child].is_closed);
            let Some(child) = open else { return Some((node, place)) };
            if self.nodes[child].descent == self.descents {
                self.hindsight.note_repeat();
                return Some((node, place));
            }
            node = child;
        }
    }

    /// What an arm of `node` that is not closed seems to be worth to its player.
    #[inline(always)]
    fn worth(&self, node: &Node, arm: &Arm) -> f32 {
        let correction = select_unpredictable(arm.correction.samples == 0, node.correction.mean, arm.correction.mean);
        arm.value + MEAN_SHARE * (arm.mean - arm.value) + self.playout_share * correction
    }

    /// Chance has no values, so this takes its least visited arm.
    #[inline(always)]
    fn most_urgent(&self, node: usize) -> Option<usize> {
        let (places, node, mut best) = (self.places(node), &self.nodes[node], (f32::MIN, usize::MAX));
        let bonus = self.hindsight.bonus(node.visits);
        for (arm, place) in self.arms[places.clone()].iter().zip(places) {
            let urgency = self.worth(node, arm) + bonus(arm);
            let is_free = !arm.is_closed & ((arm.pending == 0) | (arm.node != NO_NODE));
            best = select_unpredictable(is_free & (urgency > best.0), (urgency, place), best);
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
            arm.appeal *= arm.visits as f32 / (arm.visits as f32 + 1.0);
            if let Some(player) = parent.player {
                arm.mean += (self.sample[usize::from(player)] - arm.mean) / arm.visits as f32;
                self.hindsight.note(parent.mover, arm);
            }
            child = node;
        }
    }

    /// Notes along `path` by how much each player's playouts from its leaf beat the estimate.
    #[inline(always)]
    pub fn correct(&mut self, path: &[(usize, usize)], surprise: impl Fn(usize) -> f32) {
        for &(node, place) in path {
            let (node, arm) = (&mut self.nodes[node], &mut self.arms[place]);
            let Some(sample) = node.player.map(|player| surprise(player.into())) else { continue };
            if arm.correction.samples == 0 {
                arm.correction.mean = node.correction.mean;
            }
            arm.correction.add(sample, INHERITED_SAMPLES);
            node.correction.add(sample, 0);
        }
    }

    /// Gives an arm that has no visits its mover's value among those that were written for it.
    #[inline(always)]
    pub fn set_estimate(&mut self, node: usize, place: usize) {
        let value =
            self.nodes[node].player.map_or(0.0, |player| self.values[place * self.players + usize::from(player)]);
        (self.arms[place].estimate, self.arms[place].value) = (value, value);
    }

    /// Gives priors to the arms of the nodes from `first` on, which have estimates and no visits.
    #[inline(always)]
    pub fn rank_from(&mut self, first: usize) {
        for node in first..self.nodes.len() {
            let places = self.places(node);
            self.hindsight.rank(self.nodes[node].mover, &mut self.arms[places]);
        }
    }

    /// Makes `child` the node of an arm, and gives the arm its values.
    #[inline(always)]
    pub fn adopt(&mut self, node: usize, place: usize, child: usize) {
        let (summary @ (_, is_closed), players) = (self.summary(child), self.players);
        self.nodes[child].is_closed = is_closed;
        for player in 0..players {
            self.values[place * players + player] = self.value_of(child, summary, player);
        }
        let value = self.nodes[node].player.map_or(0.0, |player| self.values[place * players + usize::from(player)]);
        self.arms[place] = Arm { value, is_closed, node: child as u32, ..self.arms[place] };
    }

    /// A player's value at a node: that of its `best` arm, or a mean if chance or a torn rival chooses.
    #[inline(always)]
    fn value_of(&self, node: usize, (best, is_closed): (usize, bool), player: usize) -> f32 {
        let (value, places) = (|place: usize| self.values[place * self.players + player], self.places(node));
        match self.nodes[node].player {
            // A player that cannot win may not care who does, so nobody can count on its choice.
            Some(mover) if self.players > 2 && usize::from(mover) != player => {
                let top = self.arms[best].value;
                let weight = |place: usize| match &self.arms[place] {
                    // What is certain must rest on no guess.
                    arm if is_closed => f32::from(arm.is_closed && arm.value == top),
                    arm => (TIE_WIDTH + arm.value - top).max(0.0),
                };
                let add = |(sum, total), place| (sum + weight(place) * value(place), total + weight(place));
                let (sum, total) = places.fold((0.0, 0.0), add);
                sum / total
            }
            Some(_) => value(best),
            None => places.clone().map(value).sum::<f32>() / places.len() as f32,
        }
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
            best = select_unpredictable(arm.value > best.0, (arm.value, place), best);
        }
        (best.1, are_closed)
    }

    /// Writes each player's minimax value at a node, and says whether more search could not change them.
    pub fn verdict(&self, node: usize, values: &mut [f32]) -> bool {
        let summary @ (_, is_closed) = self.summary(node);
        values.iter_mut().enumerate().for_each(|(player, value)| *value = self.value_of(node, summary, player));
        is_closed
    }

    /// The place of a random move that is not a proved loss, if there is one.
    pub fn random_choice(&self, node: usize, rng: &mut Rng) -> Option<usize> {
        let is_not_lost = |&place: &usize| !self.arms[place].is_closed || self.arms[place].value > -1.0;
        let mut places = self.places(node).filter(is_not_lost);
        places.nth(rng.below(self.places(node).filter(is_not_lost).count().max(1)))
    }

    /// The place of the move to play at a node, after each has been given a random bonus of up to `noise`.
    pub fn choice(&self, node: usize, noise: f32, rng: &mut Rng) -> usize {
        let all = self.nodes[node].visits as f32;
        let merit = |arm: &Arm| match arm.is_closed {
            true if arm.value >= 1.0 => f32::MAX,
            // The loss that took longest to prove is the likeliest to be missed by a rival.
            true if arm.value <= -1.0 => -2.0 + arm.visits as f32 / all,
            true => arm.value + CONFIDENCE * all.ln(),
            false => self.worth(&self.nodes[node], arm).max(-1.0) + CONFIDENCE * (arm.visits as f32 + 1.0).ln(),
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
            + self.shared.bytes()
    }

    /// Makes `root` the root, and keeps the nodes below it that have more than `visits`.
    pub fn keep(&mut self, root: usize, visits: u32) {
        let old = std::mem::replace(self, self.emptied());
        self.copy_from(&old, root, visits, &mut Default::default());
    }

    /// Adds a shared copy of `root` of another tree, and of the nodes below it that have more than `visits`. Gives its place.
    pub fn copy_from(&mut self, other: &Self, root: usize, visits: u32, [queue, copies]: &mut [Vec<u32>; 2]) -> usize {
        let (first_copy, roles, players) = (self.nodes.len(), self.roles, self.players);
        queue.clear();
        queue.push(root as u32);
        copies.clear();
        copies.resize(other.nodes.len(), NO_NODE);
        copies[root] = first_copy as u32;
        while let Some(node) = queue.get(self.nodes.len() - first_copy).map(|&node| node as usize) {
            let (Range { start, end }, first) = (other.places(node), self.arms.len());
            self.states.extend_from_slice(other.state(node));
            self.joints.extend_from_slice(&other.joints[node * roles..][..roles]);
            self.values.extend_from_slice(&other.values[start * players..end * players]);
            self.arms.extend_from_slice(&other.arms[start..end]);
            self.nodes.push(Node { arms: first as u32..self.arms.len() as u32, ..other.nodes[node] });
            if !other.nodes[node].follows {
                self.share(self.nodes.len() - 1);
            }
            for arm in &mut self.arms[first..] {
                let Some(child) = arm.child() else { continue };
                if copies[child] == NO_NODE && (other.nodes[child].follows || other.nodes[child].visits > visits) {
                    copies[child] = (first_copy + queue.len()) as u32;
                    queue.push(child as u32);
                }
                arm.node = copies[child];
            }
        }
        first_copy
    }
}

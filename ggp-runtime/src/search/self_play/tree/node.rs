//! What a tree keeps for each choice, and for each move.

use std::ops::Range;

use crate::{Move, Role};

pub(super) const NO_NODE: u32 = u32::MAX;

/// One role's choice.
#[derive(Clone)]
pub(in super::super) struct Node {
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
    /// Whether more search could not change its values, as of the last time that an arm took them.
    pub is_closed: bool,
    /// Whether its arms were judged at a [glance](super::super::search), so that some may end the game unnoticed.
    pub is_glanced: bool,
    /// The last descent that passed, to notice a game that can repeat a state.
    pub descent: u32,
    pub correction: Correction,
}

impl Node {
    /// A node of one visit, at which `mover` alone chooses.
    #[inline(always)]
    pub fn new(arms: Range<u32>, mover: Role, player: Option<u8>) -> Self {
        let (turn, follows, later, is_closed, is_glanced, descent, correction) = Default::default();
        Self { arms, visits: 1, mover, player, turn, follows, later, is_closed, is_glanced, descent, correction }
    }
}

/// By how much random playouts from the leaves below have beaten the network's estimates, for the player that chooses.
#[derive(Clone, Copy, Default)]
pub(in super::super) struct Correction {
    pub(super) mean: f32,
    pub(super) samples: u32,
}

impl Correction {
    #[inline(always)]
    pub(super) fn add(&mut self, sample: f32, inherited: u32) {
        self.samples = self.samples.saturating_add(1);
        self.mean += (sample - self.mean) / self.samples.saturating_add(inherited) as f32;
    }
}

/// A move. Its values are for the player that makes it.
#[derive(Clone, Copy)]
pub(in super::super) struct Arm {
    pub action: Move,
    pub visits: u32,
    /// The first value that it had, its minimax value, and the mean of what its visits found.
    pub estimate: f32,
    pub value: f32,
    pub mean: f32,
    pub node: u32,
    /// Whether more search could not change its values.
    pub is_closed: bool,
    /// The leaves at or below it that other threads are expanding.
    pub pending: u16,
    /// Its prior, over one more than its visits.
    pub appeal: f32,
    pub(super) correction: Correction,
}

impl Arm {
    /// A move that has no values yet.
    #[inline(always)]
    pub fn new(action: Move) -> Self {
        let (visits, estimate, value, mean, is_closed, pending, appeal, correction) = Default::default();
        Self { action, visits, estimate, value, mean, node: NO_NODE, is_closed, pending, appeal, correction }
    }

    #[inline(always)]
    pub fn child(&self) -> Option<usize> {
        (self.node != NO_NODE).then_some(self.node as usize)
    }
}

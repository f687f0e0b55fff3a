//! Lanes behind the scalar interface, so that whatever checks a machine can check the bit-sliced kernels.

use super::Lanes;
use crate::{Machine, Mask, Move, Percept, Role, Scores};

pub(super) struct OneLane {
    lanes: Lanes,
    /// For percepts, which playouts do not need and lanes do not have.
    scalar: Box<dyn Machine>,
    lane: usize,
    state: Vec<u64>,
    legal: Vec<Move>,
}

impl OneLane {
    /// A machine at the state of `scalar`.
    pub(super) fn new(lanes: Lanes, scalar: Box<dyn Machine>) -> Self {
        let state = scalar.state().to_vec();
        let mut machine = Self { lanes, scalar, lane: 0, state: Vec::new(), legal: Vec::new() };
        machine.load(&state);
        machine
    }
}

impl Machine for OneLane {
    fn role_count(&self) -> usize {
        self.lanes.role_count()
    }

    fn load(&mut self, state: &[u64]) {
        // Moving on each time brings every part of a vector into play, beside lanes that hold leftovers.
        self.lane = (self.lane + 67) % Mask::LANES;
        self.state = state.to_vec();
        self.lanes.stop(Mask::ALL);
        self.lanes.start(&[(Mask::range(self.lane..self.lane + 1), state)]);
        self.lanes.look();
    }

    fn state(&self) -> &[u64] {
        &self.state
    }

    fn is_terminal(&mut self) -> bool {
        !self.lanes.running().contains(self.lane)
    }

    fn legal(&mut self, role: Role) -> &[Move] {
        let choices = self.lanes.choices(role);
        self.legal =
            choices.possible().iter().copied().filter(|&action| choices.legal(action).contains(self.lane)).collect();
        &self.legal
    }

    fn percepts(&mut self, role: Role, joint: &[Move]) -> &[Percept] {
        self.scalar.load(&self.state);
        self.scalar.percepts(role, joint)
    }

    fn advance(&mut self, joint: &[Move]) {
        for (role, played) in Role::all(joint.len()).zip(joint) {
            let mut choices = self.lanes.choices(role);
            choices
                .possible()
                .iter()
                .filter(|&action| action != played)
                .for_each(|&action| choices.forbid(action, Mask::ALL));
        }
        self.lanes.sample();
        self.lanes.advance_every_fact();
        self.load(&self.lanes.state(self.lane));
    }

    fn scores(&mut self, role: Role) -> Scores {
        self.lanes.scores(self.lane, role)
    }
}

//! Lanes behind the scalar interface, so that whatever checks a machine can check the bit-sliced kernels.

use std::sync::Arc;
use std::time::Duration;

use super::{Lanes, Simd};
use crate::ground::GroundGame;
use crate::{Engine, Game, InvalidScore, Machine, Mask, Move, Percept, Role, Scores};

/// The same game, whose machines get every answer but percepts from lanes. `None` if the engine has no lanes.
pub fn through_lanes(game: Arc<dyn Game>, simd: Simd) -> Option<Arc<dyn Game>> {
    game.lanes(simd)?;
    Some(Arc::new(ThroughLanes { game, simd }))
}

struct ThroughLanes {
    game: Arc<dyn Game>,
    simd: Simd,
}

impl Game for ThroughLanes {
    fn rules(&self) -> &str {
        self.game.rules()
    }

    fn engine(&self) -> Engine {
        self.game.engine()
    }

    fn roles(&self) -> &[String] {
        self.game.roles()
    }

    fn initial(&self) -> &[u64] {
        self.game.initial()
    }

    fn facts(&self, state: &[u64]) -> Vec<String> {
        self.game.facts(state)
    }

    fn fact_bits(&self) -> Vec<(usize, String)> {
        self.game.fact_bits()
    }

    fn move_count(&self, role: Role) -> Option<usize> {
        self.game.move_count(role)
    }

    fn move_name(&self, role: Role, action: Move) -> Option<String> {
        self.game.move_name(role, action)
    }

    fn has_percepts(&self) -> bool {
        self.game.has_percepts()
    }

    fn percept_count(&self, role: Role) -> Option<usize> {
        self.game.percept_count(role)
    }

    fn percept_name(&self, role: Role, percept: Percept) -> Option<String> {
        self.game.percept_name(role, percept)
    }

    fn find_move(&self, role: Role, text: &str) -> Option<Move> {
        self.game.find_move(role, text)
    }

    fn find_percept(&self, role: Role, text: &str) -> Option<Percept> {
        self.game.find_percept(role, text)
    }

    fn invalid_scores(&self, state: &[u64]) -> Vec<InvalidScore> {
        self.game.invalid_scores(state)
    }

    fn machine(&self) -> Box<dyn Machine> {
        let Some(lanes) = self.game.lanes(self.simd) else { return self.game.machine() };
        let mut machine = OneLane { lanes, scalar: self.game.machine(), lane: 0, state: Vec::new(), legal: Vec::new() };
        machine.load(self.initial());
        Box::new(machine)
    }

    fn grounded(&self, time: Option<Duration>) -> Option<GroundGame> {
        self.game.grounded(time)
    }
}

struct OneLane {
    lanes: Lanes,
    /// For percepts, which playouts do not need and lanes do not have.
    scalar: Box<dyn Machine>,
    lane: usize,
    state: Vec<u64>,
    legal: Vec<Move>,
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

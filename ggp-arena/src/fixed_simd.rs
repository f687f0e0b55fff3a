//! Holding agents to one instruction set.

use std::sync::Arc;
use std::time::Duration;

use ggp_runtime::internal::{GroundGame, TermBudget};
use ggp_runtime::{Engine, Game, InvalidScore, Lanes, Machine, Move, Percept, Role, Simd};

/// The same game, whose lanes use `simd` whatever an agent asks for.
pub(crate) struct FixedSimd {
    game: Arc<dyn Game>,
    simd: Simd,
}

impl FixedSimd {
    /// `None` leaves the game as it is.
    pub(crate) fn wrap(game: Arc<dyn Game>, simd: Option<Simd>) -> Arc<dyn Game> {
        match simd {
            Some(simd) => Arc::new(Self { game, simd }),
            None => game,
        }
    }
}

#[deny(clippy::missing_trait_methods, reason = "a default would hide the inner game's answer")]
impl Game for FixedSimd {
    fn rules(&self) -> &str {
        self.game.rules()
    }

    fn engine(&self) -> Engine {
        self.game.engine()
    }

    fn roles(&self) -> &[String] {
        self.game.roles()
    }

    fn chance(&self) -> Option<Role> {
        self.game.chance()
    }

    fn player_roles(&self) -> Vec<Role> {
        self.game.player_roles()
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

    fn fork(&self, budget: &Arc<TermBudget>) -> Option<Arc<dyn Game>> {
        Some(Self::wrap(self.game.fork(budget)?, Some(self.simd)))
    }

    fn machine(&self) -> Box<dyn Machine> {
        self.game.machine()
    }

    fn lanes(&self, _: Simd) -> Option<Lanes> {
        self.game.lanes(self.simd)
    }

    fn grounded(&self, time: Option<Duration>) -> Option<GroundGame> {
        self.game.grounded(time)
    }
}

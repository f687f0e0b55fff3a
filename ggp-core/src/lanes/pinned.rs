//! Holding a game's lanes to one instruction set.

use std::sync::Arc;
use std::time::Duration;

use super::single::OneLane;
use super::{Lanes, Simd};
use crate::ground::GroundGame;
use crate::{Engine, Game, InvalidScore, Machine, Move, Percept, Role, SheetSlot, Term, TermBudget};
use crate::{Hints, Limits, PositionError, Weights};

impl Simd {
    /// The same game, whose lanes use this instruction set whatever an agent asks for.
    pub fn pin(self, game: Arc<dyn Game>) -> Arc<dyn Game> {
        Arc::new(Pinned { game, simd: self, machines_use_lanes: false })
    }

    /// The same game, whose machines get every answer but percepts from lanes of this instruction set.
    ///
    /// That is slow, and serves to check the lanes code. Gives `None` if the engine has no lanes.
    pub fn through_lanes(self, game: Arc<dyn Game>) -> Option<Arc<dyn Game>> {
        game.lanes(self)?;
        Some(Arc::new(Pinned { game, simd: self, machines_use_lanes: true }))
    }
}

struct Pinned {
    game: Arc<dyn Game>,
    simd: Simd,
    machines_use_lanes: bool,
}

/// Implements methods by asking the inner game.
macro_rules! forward {
    ($($method:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        fn $method(&self, $($argument: $type),*) -> $result {
            self.game.$method($($argument),*)
        }
    )*};
}

impl Game for Pinned {
    forward! {
        rules() -> &str;
        sheet_slot() -> &SheetSlot;
        engine() -> Engine;
        roles() -> &[String];
        role_terms() -> &[Term];
        initial() -> &[u64];
        fact_terms(state: &[u64]) -> Vec<Term>;
        state_with_facts(facts: &[Term]) -> Result<Vec<u64>, PositionError>;
        fact_bits() -> Vec<(usize, Term)>;
        move_count(role: Role) -> Option<usize>;
        move_term(role: Role, action: Move) -> Option<Term>;
        move_with_term(role: Role, term: &Term) -> Option<Move>;
        has_percepts() -> bool;
        percept_count(role: Role) -> Option<usize>;
        percept_term(role: Role, percept: Percept) -> Option<Term>;
        percept_with_term(role: Role, term: &Term) -> Option<Percept>;
        invalid_scores(state: &[u64]) -> Vec<InvalidScore>;
        hints(limits: &Limits) -> Hints;
        network() -> Option<&Weights>;
        grounded(time: Option<Duration>) -> Option<GroundGame>;
    }

    fn fork(&self, budget: &Arc<TermBudget>) -> Option<Arc<dyn Game>> {
        Some(Arc::new(Self { game: self.game.fork(budget)?, ..*self }))
    }

    fn machine(&self) -> Box<dyn Machine> {
        match self.machines_use_lanes.then(|| self.game.lanes(self.simd)).flatten() {
            Some(lanes) => Box::new(OneLane::new(lanes, self.game.machine())),
            None => self.game.machine(),
        }
    }

    fn lanes(&self, _: Simd) -> Option<Lanes> {
        self.game.lanes(self.simd)
    }
}

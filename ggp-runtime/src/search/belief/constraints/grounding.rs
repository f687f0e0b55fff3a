//! A game's ground program, and the way between its numbers and the game's own.

use std::sync::Arc;
use std::time::Duration;

use crate::search::belief::Seen;
use crate::{Engine, Game, Move, Role};
use ggp_core::GroundGame;
use ggp_core::program::Program;

pub(super) struct Grounding {
    ground: GroundGame,
    /// The game, if its numbers are not the program's. The two then have only their terms in common.
    interpreted: Option<Arc<dyn Game>>,
}

impl Grounding {
    /// `None` if the game does not ground within `time`.
    pub fn new(game: &Arc<dyn Game>, time: Option<Duration>) -> Option<Self> {
        let interpreted = (game.engine() == Engine::Interpreter).then(|| Arc::clone(game));
        Some(Self { ground: game.grounded(time)?, interpreted })
    }

    pub fn program(&self) -> &Program {
        self.ground.program()
    }

    /// The program's words for a state of the game.
    pub fn state(&self, state: &[u64]) -> Option<Vec<u64>> {
        let program = self.program();
        let Some(game) = &self.interpreted else {
            return (state.len() == program.initial.len()).then(|| state.to_vec());
        };
        program.state_with_facts(&game.fact_terms(state)).ok()
    }

    /// What `role` learned in a step of the game, in the program's numbers. `None` if the rules never allow that.
    pub fn seen(&self, role: Role, seen: &Seen) -> Option<Seen> {
        let Some(game) = &self.interpreted else { return Some(seen.clone()) };
        let action = self.ground.move_with_term(role, &game.move_term(role, seen.action)?)?;
        let translate = |&percept| self.ground.percept_with_term(role, &game.percept_term(role, percept)?);
        let mut percepts: Vec<_> = seen.percepts.iter().map(translate).collect::<Option<_>>()?;
        percepts.sort_unstable();
        Some(Seen { action, percepts })
    }

    /// The one of the game's `legal` moves that the program knows as `action`.
    pub fn among(&self, legal: &[Move], role: Role, action: Move) -> Option<Move> {
        let Some(game) = &self.interpreted else { return legal.contains(&action).then_some(action) };
        let name = self.ground.move_term(role, action);
        legal.iter().copied().find(|&candidate| game.move_term(role, candidate) == name)
    }
}

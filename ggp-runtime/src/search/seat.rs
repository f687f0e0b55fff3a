//! An agent's own view of a match.

use std::sync::Arc;

use crate::{Game, Machine, Move, Observation, Rng, Role, Start};

/// What an agent that knows the state keeps: the game, its role, the current state, a machine and a source of chance.
#[non_exhaustive]
pub struct Seat {
    /// The rules.
    pub game: Arc<dyn Game>,
    /// The role played.
    pub role: Role,
    /// The state that the match has reached.
    pub state: Vec<u64>,
    /// A machine to search with. It may be left in any state.
    pub machine: Box<dyn Machine>,
    /// Seeded by the start.
    pub rng: Rng,
}

impl Seat {
    /// The seat at the start of a match.
    pub fn new(start: &Start) -> Self {
        Self {
            game: Arc::clone(&start.game),
            role: start.role,
            state: start.state.clone(),
            machine: start.game.machine(),
            rng: Rng::new(start.seed),
        }
    }

    /// Follows one step of the match. Percepts do not tell the state, and are for a [`Belief`](super::Belief).
    pub fn observe(&mut self, observation: Observation<'_>) {
        let Observation::Joint(joint) = observation else { return };
        self.rewind().advance(joint);
        self.machine.state().clone_into(&mut self.state);
    }

    /// The machine, put back at the state of the match.
    pub fn rewind(&mut self) -> &mut dyn Machine {
        self.machine.load(&self.state);
        &mut *self.machine
    }

    /// The role's legal moves in the state of the match.
    pub fn legal(&mut self) -> &[Move] {
        let role = self.role;
        self.rewind().legal(role)
    }

    /// One of those moves, each as likely as any other.
    pub fn random_move(&mut self) -> Option<Move> {
        self.machine.load(&self.state);
        self.rng.choose(self.machine.legal(self.role)).copied()
    }
}

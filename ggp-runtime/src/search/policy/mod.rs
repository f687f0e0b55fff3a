//! Playout policies: how moves are chosen below the tree.

mod decisive;
mod mast;
mod ngram;
mod reply;

pub use decisive::Decisive;
pub use mast::Mast;
pub use ngram::NGrams;
pub use reply::LastGoodReply;

use crate::{Machine, Move, Rng, Role, Start};

/// Chooses moves in playouts, and may learn from their results. Each thread has its own copy.
///
/// ```
/// use ggp_runtime::Move;
/// use ggp_runtime::search::{Mcts, Policy, Turn};
///
/// #[derive(Clone)]
/// struct First;
///
/// impl Policy for First {
///     fn choose(&mut self, turn: &mut Turn<'_>) -> Move {
///         turn.legal[0]
///     }
/// }
///
/// let agent = Mcts::new().with_policy(First);
/// ```
pub trait Policy: Send {
    /// Prepares for a match.
    fn start(&mut self, _start: &Start) {}

    /// One of `turn.legal`. A policy that moves `turn.machine` must put it back.
    fn choose(&mut self, turn: &mut Turn<'_>) -> Move;

    /// Learns from the choices of one simulation, the tree's included, and each role's score from 0 to 1.
    fn learn(&mut self, _history: &[Play], _scores: &[f32]) {}

    /// The match has moved on, so what was learned should count for less.
    fn age(&mut self) {}
}

/// A player's choice in a playout. A policy is never asked for chance's.
#[non_exhaustive]
pub struct Turn<'a> {
    /// Who chooses.
    pub role: Role,
    /// Its moves: two or more.
    pub legal: &'a [Move],
    /// The choices in earlier steps of this simulation. Forced moves and chance's are left out.
    pub history: &'a [Play],
    /// The position.
    pub machine: &'a mut dyn Machine,
    /// The source of chance.
    pub rng: &'a mut Rng,
}

impl Turn<'_> {
    /// One of the legal moves, each as likely as any other.
    #[inline]
    pub fn random_move(&mut self) -> Move {
        self.legal[self.rng.below(self.legal.len())]
    }

    /// The legal move of the highest `value`. Ties fall at random.
    #[inline]
    pub fn best_move(&mut self, mut value: impl FnMut(Move) -> f32) -> Move {
        let first = self.rng.below(self.legal.len());
        let (tail, head) = self.legal.split_at(first);
        let best = super::best_index(head.iter().chain(tail).map(|&action| value(action)));
        if best < head.len() { head[best] } else { tail[best - head.len()] }
    }

    /// The same turn, with fewer moves to choose from.
    fn among<'b>(&'b mut self, legal: &'b [Move]) -> Turn<'b> {
        Turn { role: self.role, legal, history: self.history, machine: self.machine, rng: self.rng }
    }
}

/// One choice in a simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Play {
    /// Who chose.
    pub role: Role,
    /// The move.
    pub action: Move,
    /// How many earlier choices the role had seen: all but those of the same step.
    pub seen: usize,
}

impl Play {
    /// The move `action` of `role`, made after `seen` earlier choices.
    pub const fn new(role: Role, action: Move, seen: usize) -> Self {
        Self { role, action, seen }
    }

    /// A number for the role and the move together.
    fn code(role: Role, action: Move) -> u64 {
        (role.index() as u64) << 32 | action.index() as u64
    }
}

/// Every move is as likely as any other.
#[derive(Clone, Copy, Debug)]
pub struct Uniform;

impl Policy for Uniform {
    fn choose(&mut self, turn: &mut Turn<'_>) -> Move {
        turn.random_move()
    }
}

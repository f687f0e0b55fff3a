//! The rules of one step, for any referee: who is asked for a move, and what stands in for one that does not count.

use ggp_runtime::{Move, Position, Rng, Role};

use crate::{Lapse, MatchError, Play};

/// Where a role's move in one step is to come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mover {
    /// The caller has given it.
    Given(Move),
    /// A person, who has not given one.
    Person,
    /// An agent in this process.
    Agent,
    /// A remote player or chance, which are asked at every step.
    Other,
}

impl Mover {
    /// The move of `role`, or `None` if its player must be asked.
    ///
    /// # Errors
    ///
    /// The given move is illegal, or a person has a choice to make.
    pub fn known_move(self, position: &Position, role: Role) -> Result<Option<Move>, MatchError> {
        match (self, position.legal(role)) {
            (Self::Given(action), _) => Ok(Some(position.legal_move(role, &position.move_term(role, action))?)),
            (Self::Person, &[only]) => Ok(Some(only)),
            // Not being asked would tell an agent that its move is forced, which its percepts may not.
            (Self::Agent, &[only]) if !position.game().has_percepts() => Ok(Some(only)),
            (Self::Person, _) => Err(MatchError::NoMoveGiven { role: position.role_name(role) }),
            _ => Ok(None),
        }
    }
}

impl Play {
    /// The play that counts for `role`: its legal choice, or after a lapse the move that `draw` picks at random.
    pub fn ruled(position: &Position, role: Role, choice: Result<Move, Lapse>, draw: impl FnOnce() -> Move) -> Self {
        Self { action: choice.unwrap_or_else(|_| draw()), forced: position.legal(role).len() == 1, lapse: choice.err() }
    }
}

/// A random legal move of a role that has one. A seed draws the same on every engine, however that numbers its moves.
#[doc(hidden)]
pub fn random_move(position: &Position, role: Role, rng: &mut Rng) -> Move {
    let mut legal = position.legal(role).to_vec();
    legal.sort_by_cached_key(|&action| position.move_term(role, action));
    legal[rng.below(legal.len())]
}

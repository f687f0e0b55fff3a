//! Who is asked for a move, and what stands in for one that does not count.

use ggp_runtime::{Move, Position, Rng, Role};

use super::{Match, Mover};
use crate::players::{AgentThread, Rejection};
use crate::protocol::{Reply, SendError};
use crate::{Lapse, MatchError, Play, Player};

impl Match {
    /// The move of `role`, if its player has no say in it.
    pub(super) fn known_move(&self, role: Role, given: &[(Role, Move)]) -> Result<Option<Move>, MatchError> {
        if let Some(joint) = self.opening.get(self.steps.len()) {
            return if given.is_empty() { Ok(Some(joint[role.index()])) } else { Err(MatchError::InOpening) };
        }
        let mover = match (given.iter().find(|(giver, _)| *giver == role), &self.players[role.index()]) {
            (Some(&(_, action)), _) => Mover::Given(action),
            (None, Player::Human) => Mover::Person,
            (None, Player::Agent(_)) => Mover::Agent,
            (None, _) => Mover::Other,
        };
        mover.known_move(&self.position, role)
    }

    /// Each role's legal move, or why there is none.
    pub(super) fn ask(&mut self, known: &[Option<Move>]) -> Vec<Result<Move, Rejection>> {
        let Self { position, seats, remotes, settings, dice, absentees, has_answered, .. } = self;
        let choose = |(role, seat): (Role, &mut Option<AgentThread>)| match (known[role.index()], seat) {
            (Some(action), _) => Ok(action),
            (None, Some(seat)) => seat.choose(position, role, settings.move_limits()),
            (None, None) if position.game().chance() == Some(role) => Ok(throw(dice, position, role)),
            (None, None) => Err((Lapse::Missing, None)),
        };
        let (replies, mut choices) = remotes.choose(|| position.roles().zip(seats).map(choose).collect::<Vec<_>>());
        for (role, reply) in replies {
            if let Ok(text) = &reply {
                // A game may call a move `busy` or `nil`.
                let says = |word: Reply| {
                    text.eq_ignore_ascii_case(&word.to_string()) && position.parse_move(role, text).is_err()
                };
                has_answered[role.index()] |= !says(Reply::Nil);
                absentees.extend(says(Reply::Busy).then(|| (role, "it answered PLAY with `busy`".to_owned())));
            }
            if known[role.index()].is_some() {
                continue;
            }
            choices[role.index()] = match reply {
                Ok(text) => {
                    position.parse_move(role, &text).map_err(|_| (Lapse::Illegal, Some(format!("{text:.200}"))))
                }
                Err(SendError::Timeout) => Err((Lapse::Late, None)),
                Err(SendError::Connection(_)) => Err((Lapse::Missing, None)),
                Err(SendError::Malformed(_)) => Err((Lapse::Illegal, None)),
            };
        }
        choices
    }

    /// The move that counts.
    pub(super) fn rule(&mut self, role: Role, choice: Result<Move, Rejection>) -> Play {
        let choice = choice.map_err(|(lapse, text)| {
            self.refused.extend(text.map(|text| (self.steps.len(), role, text)));
            lapse
        });
        Play::ruled(&self.position, role, choice, || throw(&mut self.dice, &self.position, role))
    }
}

/// A random legal move of a role that has one.
fn throw(dice: &mut [Rng], position: &Position, role: Role) -> Move {
    let legal = position.legal(role);
    legal[dice[role.index()].below(legal.len())]
}

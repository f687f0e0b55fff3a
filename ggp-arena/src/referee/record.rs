//! What happened in a match.

use ggp_runtime::{Ending, InvalidScore, Move, Position, Role};

/// A finished match. Lists are by role, and have a place for chance.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The joint moves.
    pub steps: Vec<Vec<Play>>,
    /// How many of them were a random opening.
    pub opening_length: usize,
    /// Why play stopped.
    pub ending: Ending,
    /// The scores that count.
    pub goals: Vec<u8>,
    /// The roles whose agents overran the start clock.
    pub late_starts: Vec<Role>,
    /// The roles whose agents panicked or stopped answering, each with the reason.
    pub crashes: Vec<(Role, String)>,
    /// The roles whose agents could not do what their names say, each with its [own words](ggp_runtime::Agent::shortfall).
    pub shortfalls: Vec<(Role, String)>,
    /// What the match showed to be wrong with the rules.
    pub faults: Vec<SheetFault>,
}

/// One role's part in a joint move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Play {
    /// The move played.
    pub action: Move,
    /// Whether it was the only legal move. Local agents are asked for those only in a game with percepts.
    pub forced: bool,
    /// Why the referee played a random move in place of the agent's, if it did.
    pub lapse: Option<Lapse>,
}

/// Why an agent's move did not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lapse {
    /// It came after the clock had run out.
    Late,
    /// The rules do not allow it, or it cannot be read.
    Illegal,
    /// The agent gave none, has crashed, or cannot be reached.
    Missing,
}

/// A fault of the rules that shows only in play. Each variant names the role it concerns.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SheetFault {
    /// A role has no move, though the game is not over.
    #[error("the rules leave {0} with no legal move before the game is over; such a match ends there")]
    NoMove(String),
    /// A role has no goal value at the end.
    #[error("the rules give {0} no goal value at the end; that counts as 0")]
    NoGoal(String),
    /// A role has several goal values at the end.
    #[error("the rules give {0} several goal values at the end; the highest counts")]
    SeveralGoals(String),
    /// A role's goal value is not a whole number from 0 to 100.
    #[error("{}; {}", .0, consequence(.0))]
    InvalidScore(InvalidScore),
}

fn consequence(score: &InvalidScore) -> String {
    score.nearest.map_or_else(|| "it is left out".to_owned(), |nearest| format!("it counts as {nearest}"))
}

impl SheetFault {
    /// What is wrong with a position in which play has stopped.
    pub fn all(position: &Position) -> Vec<Self> {
        let of_role = |role: Role| {
            let name = position.role_name(role);
            if !position.is_terminal() {
                return position.legal(role).is_empty().then_some(Self::NoMove(name));
            }
            match position.scores(role).len() {
                _ if position.game().chance() == Some(role) => None,
                0 => Some(Self::NoGoal(name)),
                1 => None,
                _ => Some(Self::SeveralGoals(name)),
            }
        };
        position.roles().filter_map(of_role).chain(position.invalid_score().map(Self::InvalidScore)).collect()
    }
}

//! How a search for a proof fails, in a puzzle or any other game.

use std::fmt;

use super::DEEPEST;
use crate::Game;

/// Why a game was not solved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SolveError {
    /// The time or the count ran out, or the search was stopped. Another call goes on from there.
    OutOfBudget,
    /// The states do not fit in the memory allowed.
    OutOfMemory,
    /// Play can go on for too long, perhaps for ever.
    TooDeep,
    /// Roles that move together have too many joint moves.
    TooWide,
    /// Roles that move together have no equilibrium in pure strategies, and the game is not a constant-sum duel.
    NoPureEquilibrium,
    /// The engine gave up on a state: see [`Machine::failure`](crate::Machine::failure).
    Failure(String),
    /// An end that the search met has a score that is not a whole number from 0 to 100: a fault of the sheet.
    #[non_exhaustive]
    InvalidScore {
        /// That end. [`SolveError::describe`] names the value and its rule.
        state: Vec<u64>,
    },
}

impl SolveError {
    /// The reason in words, with what only `game` can tell: the value and the rule of an invalid score.
    pub fn describe(&self, game: &dyn Game) -> String {
        let invalid = if let Self::InvalidScore { state } = self { game.invalid_scores(state) } else { Vec::new() };
        invalid.first().map_or_else(|| self.to_string(), ToString::to_string)
    }
}

impl fmt::Display for SolveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfBudget => f.write_str("the search reached its limit"),
            Self::OutOfMemory => f.write_str("the states do not fit in the memory allowed"),
            Self::TooDeep => write!(f, "play can last more than {DEEPEST} steps, and may never end"),
            Self::TooWide => f.write_str("the roles that move together have too many joint moves"),
            Self::NoPureEquilibrium => f.write_str(
                "it needs mixed strategies, which are found only for two roles whose scores have a constant sum",
            ),
            Self::Failure(reason) => f.write_str(reason),
            Self::InvalidScore { .. } => f.write_str("the rules give a score that is not a whole number from 0 to 100"),
        }
    }
}

impl std::error::Error for SolveError {}

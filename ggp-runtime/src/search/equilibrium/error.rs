//! Why a game has no equilibrium that can be found here.

use std::fmt;

use crate::{InvalidScore, MAX_PLAYOUT_LENGTH};

/// Why no [`Equilibrium`](super::Equilibrium) was found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EquilibriumError {
    /// The game needs more time or a higher count, or the search was stopped.
    OutOfBudget,
    /// The game needs more memory.
    OutOfMemory,
    /// Play can go on for too long, perhaps for ever.
    TooDeep,
    /// The game has so many players, and not one or two.
    Players(usize),
    /// The players' scores do not always have the same sum.
    #[non_exhaustive]
    SumVaries {
        /// The sums at two endings.
        sums: [u16; 2],
    },
    /// A player cannot tell which moves are legal: a fault of the sheet.
    #[non_exhaustive]
    HiddenMoves {
        /// The player's name.
        role: String,
        /// A move that is legal in only some of the states that it cannot tell apart.
        action: String,
        /// The step at which it would be played, counted from 1.
        step: usize,
    },
    /// The engine gave up on a state, or the arithmetic of a method failed.
    Failure(String),
    /// An ending has a score that is not a whole number from 0 to 100: a fault of the sheet.
    InvalidScore(Box<InvalidScore>),
}

impl fmt::Display for EquilibriumError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfBudget => f.write_str("the game is too large for the time or count allowed"),
            Self::OutOfMemory => f.write_str("the game is too large for the memory allowed"),
            Self::TooDeep => write!(f, "play can last more than {MAX_PLAYOUT_LENGTH} steps, and may never end"),
            Self::Players(count) => write!(f, "it needs one player or two, and this game has {count}"),
            Self::SumVaries { sums: [one, other] } => {
                write!(f, "it needs scores with a constant sum, and here they add up to {one} or to {other}")
            }
            Self::HiddenMoves { role, action, step } => {
                write!(f, "what {role} is shown does not tell it whether `{action}` is legal at step {step}")
            }
            Self::Failure(reason) => f.write_str(reason),
            Self::InvalidScore(score) => score.fmt(f),
        }
    }
}

impl std::error::Error for EquilibriumError {}

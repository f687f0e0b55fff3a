//! Why a game has no equilibrium that can be found here.

use crate::{InvalidScore, MAX_PLAYOUT_LENGTH};

/// Why no [`Equilibrium`](super::Equilibrium) was found.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EquilibriumError {
    /// The game needs more time or a higher count, or the search was stopped.
    #[error("the game is too large for the time or count allowed")]
    OutOfBudget,
    /// The game needs more memory.
    #[error("the game is too large for the memory allowed")]
    OutOfMemory,
    /// Play can go on for too long, perhaps for ever.
    #[error("play can last more than {MAX_PLAYOUT_LENGTH} steps, and may never end")]
    TooDeep,
    /// The game has so many players, and not one or two.
    #[error("it needs one player or two, and this game has {0}")]
    Players(usize),
    /// The players' scores do not always have the same sum.
    #[non_exhaustive]
    #[error("it needs scores with a constant sum, and here they add up to {} or to {}", .sums[0], .sums[1])]
    SumVaries {
        /// The sums at two endings.
        sums: [u16; 2],
    },
    /// A player cannot tell which moves are legal: a fault of the sheet.
    #[non_exhaustive]
    #[error("what {role} is shown does not tell it whether `{action}` is legal at step {step}")]
    HiddenMoves {
        /// The player's name.
        role: String,
        /// A move that is legal in only some of the states that it cannot tell apart.
        action: String,
        /// The step at which it would be played, counted from 1.
        step: usize,
    },
    /// The engine gave up on a state, or the arithmetic of a method failed.
    #[error("{0}")]
    Failure(String),
    /// An ending has a score that is not a whole number from 0 to 100: a fault of the sheet.
    #[error("{0}")]
    InvalidScore(Box<InvalidScore>),
}

//! Training an agent before the match.

use std::sync::Arc;

use ggp_runtime::{Declined, Start};

use crate::Options;

/// From options, a game with a seed and limits, and a taker of lines of progress, to the text of a file.
type Run = Arc<dyn Fn(&Options, &Start, &mut dyn FnMut(&str)) -> Result<String, TrainError> + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Trainer {
    pub run: Run,
    pub can_resume: bool,
    pub takes_chance: bool,
}

/// Why [`Spec::train`](crate::Spec::train) gave no file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TrainError {
    /// The agent has nothing to keep in a file.
    #[error("this agent cannot be trained")]
    NotTrainable,
    /// The agent was given a file to read.
    #[error("this agent's training starts from nothing, so leave out the option that names a file")]
    HasFile,
    /// The agent was given this option, which only concerns play.
    #[error("the option `{0}` has no effect on training, so leave it out")]
    IdleOption(&'static str),
    /// It was given both a count and several threads.
    #[error("under a count a seed gives the same file on every run, which takes one thread, so leave out `threads`")]
    ThreadsWithCount,
    /// The game has the role `random`.
    #[error("this agent's training takes games without chance, and this game has the role `random`")]
    Chance,
    /// The game has `sees`.
    #[error("training takes games that show every move, and this game has `sees`")]
    Percepts,
    /// The agent does not play this game.
    #[error("the agent declines this game: {0}")]
    Declined(#[from] Declined),
    /// The limits ended before the first result, or play showed nothing to learn from.
    #[error("nothing was learned: the limit is too low, or the states of this game do not depend on the moves")]
    NothingLearned,
    /// The file would be too large to read back.
    #[error("the file would be larger than the limit of {} MiB", most >> 20)]
    #[non_exhaustive]
    TooLarge {
        /// The limit, in bytes.
        most: u64,
    },
}

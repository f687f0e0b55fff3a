//! The faults that show only in play.

use std::fmt;

use ggp_core::{InvalidScore, MAX_PLAYOUT_LENGTH, Term};

use crate::Error;

/// A fault of a sheet that shows only in play.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// At the end of a match, more than one goal value holds for a role.
    #[non_exhaustive]
    SeveralScores {
        /// The role's name.
        role: String,
        /// The values, lowest first.
        scores: Vec<u8>,
    },
    /// At the end of a match, no goal value holds for a role other than `random`.
    #[non_exhaustive]
    NoScore {
        /// The role's name.
        role: String,
    },
    /// At the end of a match, a role has a goal value that is not a whole number from 0 to 100.
    #[non_exhaustive]
    InvalidScore {
        /// The role, the value and the rule.
        score: InvalidScore,
    },
    /// A role cannot move, although the match is not over.
    #[non_exhaustive]
    NoMove {
        /// The role's name.
        role: String,
    },
    /// A move is legal after one of two histories that look the same to its role, and not after the other.
    #[non_exhaustive]
    HiddenMove {
        /// The role's name.
        role: String,
        /// The move.
        action: Term,
    },
    /// The match is over after one of two histories that look the same to a role, and not after the other.
    #[non_exhaustive]
    HiddenEnd {
        /// The role's name.
        role: String,
    },
    /// A state has a number that only `base` bounds, and that `base` does not list.
    #[non_exhaustive]
    BeyondBase {
        /// The fact with that number.
        fact: Term,
    },
    /// The initial state is terminal.
    OverAtOnce,
    /// A state comes round again, so play can go on for ever.
    #[non_exhaustive]
    Cycle {
        /// How many joint moves lead from the state back to it.
        length: usize,
    },
    /// A match is not over after [`MAX_PLAYOUT_LENGTH`] joint moves.
    TooLong,
    /// The engine passed one of its limits. Unlike the others, this makes the game unplayable.
    #[non_exhaustive]
    Failure {
        /// What [`Machine::failure`](ggp_core::Machine::failure) said.
        reason: String,
        /// The same in parts, if the engine keeps those.
        cause: Option<Error>,
    },
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SeveralScores { role, scores } => {
                let listed: Vec<String> = scores.iter().map(u8::to_string).collect();
                write!(f, "`{role}` can end a match with more than one score: {}", listed.join(" and "))
            }
            Self::NoScore { role } => write!(f, "`{role}` can end a match with no score"),
            Self::InvalidScore { score: InvalidScore { role_name, value, .. } } => {
                write!(f, "`{role_name}` can end a match with `{value:.200}`, which is not a score from 0 to 100")
            }
            Self::NoMove { role } => write!(f, "`{role}` can have no legal move before the match is over"),
            Self::HiddenMove { role, action } => {
                write!(f, "`{role}` cannot always know whether `{action:.200}` is legal")
            }
            Self::HiddenEnd { role } => write!(f, "`{role}` cannot always know whether the match is over"),
            Self::BeyondBase { fact } => write!(f, "play can reach `{fact:.200}`, which `base` does not list"),
            Self::OverAtOnce => f.write_str("the game is over before anyone has moved"),
            Self::Cycle { length } => write!(f, "play can be endless: a state recurs, with a period of {length}"),
            Self::TooLong => write!(f, "play may be endless: a match is not over after {MAX_PLAYOUT_LENGTH} moves"),
            Self::Failure { reason, .. } => f.write_str(reason),
        }
    }
}

/// A flaw, and the way to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// What is wrong.
    pub flaw: Flaw,
    /// The joint moves that lead there from the initial state, with a term for each role.
    pub moves: Vec<Vec<String>>,
    /// For a hidden move or end: joint moves that look the same to the role, after which that is not so.
    pub lookalike: Option<Vec<Vec<String>>>,
}

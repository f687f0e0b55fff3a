//! What PLAY and STOP tell of the step before them.

use std::fmt;

use super::message::bracketed;
use super::{ParseError, Term, limits};

/// What a player is told of the last step, in [`Message::Play`](super::Message::Play) and
/// [`Message::Stop`](super::Message::Stop).
///
/// ```
/// use ggp_arena::protocol::{Message, Step};
///
/// let Message::Play { step, .. } = "(PLAY m.1 1 (BET 2) ((CARD ACE) RAISED))".parse()? else { unreachable!() };
/// assert!(matches!(step, Step::Percepts { turn: 1, percepts, .. } if percepts.len() == 2));
/// # Ok::<(), ggp_arena::protocol::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// There was none: `NIL`.
    Nil,
    /// Every role's move.
    Joint(Vec<Term>),
    /// There was none, in the messages of GDL-II: `0 NIL NIL`.
    TurnZero,
    /// What the role may see, in the messages of GDL-II as Dresden's referee of 2013 sends them.
    Percepts {
        /// The number of steps so far, from 1.
        turn: usize,
        /// The role's own move, as it was played.
        action: Term,
        /// Its percepts, in any order.
        percepts: Vec<Term>,
    },
}

impl Step {
    /// Reads the arguments after the match's id. `None` if there are not one or three.
    pub(super) fn parse(arguments: &[Term]) -> Result<Option<Self>, ParseError> {
        // Any name counts as `nil`.
        let [turn, action, list] = match arguments {
            [joint] => return Ok(Some(joint.items()?.map_or(Self::Nil, Self::Joint))),
            [turn, action, list] => [turn, action, list],
            _ => return Ok(None),
        };
        let turn: u32 = turn.as_str().parse().map_err(|_| ParseError::form("the number of a turn", turn.as_str()))?;
        let percepts = list.items()?.unwrap_or_default();
        match turn {
            _ if percepts.len() > limits::PERCEPTS => Err(ParseError::form("at most 10,000 percepts", list.as_str())),
            0 => Ok(Some(Self::TurnZero)),
            _ => Ok(Some(Self::Percepts { turn: turn as usize, action: action.clone(), percepts })),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nil => f.write_str("NIL"),
            Self::Joint(joint) => f.write_str(&bracketed(joint)),
            Self::TurnZero => f.write_str("0 NIL NIL"),
            Self::Percepts { turn, action, percepts } => write!(f, "{turn} {action} {}", bracketed(percepts)),
        }
    }
}

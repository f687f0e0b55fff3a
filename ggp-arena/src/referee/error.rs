//! Why a match cannot go on.

use ggp_runtime::{Declined, PlayError, Role};

use crate::protocol::Address;

const CHANCE: &str = "; the referee plays the role `random`";

/// Why a match cannot go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MatchError {
    /// There is not one player for each role but `random`.
    #[error("this game needs {}, but got {players}{}", needs(roles), if *has_chance { CHANCE } else { "" })]
    #[non_exhaustive]
    WrongCount {
        /// The roles that need a player.
        roles: Vec<String>,
        /// How many players were given.
        players: usize,
        /// Whether the game also has the role `random`.
        has_chance: bool,
    },
    /// [`Player::Chance`](crate::Player::Chance) was given as a player.
    #[error("chance cannot be given a seat{CHANCE}, and needs no place in the list")]
    ChanceGiven,
    /// One remote player was given two roles. PLAY would not tell it which is meant.
    #[error("{0} is named twice, but a remote player can hold only one seat")]
    TwoSeats(Address),
    /// An agent will not play this game.
    #[error("`{agent}` declines this game: {reason}")]
    #[non_exhaustive]
    Declined {
        /// The entrant's name.
        agent: String,
        /// Its reason.
        reason: Declined,
    },
    /// A remote player was unreachable or busy, or answered no PLAY.
    #[error("{player} did not play, so the match has no result: {reason}")]
    #[non_exhaustive]
    Absent {
        /// Its role.
        role: Role,
        /// Its address.
        player: String,
        /// What went wrong.
        reason: String,
    },
    /// Random play does not get past an opening of this length.
    #[error("every random opening of {length} joint moves that was tried ends the game; choose a shorter one")]
    #[non_exhaustive]
    NoOpening {
        /// The number of joint moves asked for.
        length: usize,
    },
    /// The opening would take all the joint moves that a match may have.
    #[error("an opening must be shorter than the {0} joint moves after which a match is cut off")]
    OpeningTooLong(usize),
    /// The caller gave a move while the referee was playing the opening.
    #[error("no move can be given during the opening")]
    InOpening,
    /// The rules, or a move, exceed what the protocol can carry.
    #[error("this game cannot be sent to a remote player: {reason}")]
    #[non_exhaustive]
    Unsendable {
        /// What stands in the way.
        reason: String,
    },
    /// A person who has a choice was given no move.
    #[error("no move was given for {role}")]
    #[non_exhaustive]
    NoMoveGiven {
        /// The role's name.
        role: String,
    },
    /// The protocol has no way to take a move back.
    #[error("a remote player cannot take moves back")]
    CannotRewind,
    /// The match is over, the caller's move is illegal, or the engine gave up.
    #[error(transparent)]
    Play(#[from] PlayError),
}

fn needs(roles: &[String]) -> String {
    match roles {
        [] => "no agent".to_owned(),
        _ => format!("one agent for each of its roles ({})", roles.join(", ")),
    }
}

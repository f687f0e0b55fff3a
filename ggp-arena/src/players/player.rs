//! Who fills a role.

use std::fmt;
use std::str::FromStr;

use ggp_agents::{Registry, SpecError};
use ggp_runtime::Game;

use crate::protocol::{Address, AddressError};
use crate::{Entrant, MatchError};

const HUMAN: &str = "human";

/// Who fills a role. It prints as it is written.
///
/// ```
/// use ggp_arena::Player;
///
/// assert!(matches!("uct:c=0.4".parse()?, Player::Agent(_)));
/// assert!(matches!("http://localhost:9147".parse()?, Player::Remote(_)));
/// assert!(matches!("human".parse()?, Player::Human));
/// # Ok::<(), ggp_arena::PlayerError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Player {
    /// An agent in this process.
    Agent(Entrant),
    /// A player that speaks the GGP protocol.
    Remote(Address),
    /// Someone whose moves the caller gives to [`Match::step`](crate::Match::step).
    Human,
    /// The referee itself, in the role `random`. It takes that seat unasked, and no other.
    Chance,
}

/// Why text names no player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlayerError {
    /// It is no agent.
    #[error(transparent)]
    Agent(#[from] SpecError),
    /// It is meant as an address, but is none.
    #[error(transparent)]
    Address(#[from] AddressError),
}

impl Player {
    /// Reads `human`, `http://host:port`, or an agent of `registry` with its options.
    pub fn parse(text: &str, registry: &Registry) -> Result<Self, PlayerError> {
        Ok(match text {
            HUMAN => Self::Human,
            _ if text.contains("://") => Self::Remote(text.parse()?),
            _ => Self::Agent(registry.parse(text)?.into()),
        })
    }

    /// Where it listens, if it is remote.
    pub fn address(&self) -> Option<&Address> {
        if let Self::Remote(address) = self { Some(address) } else { None }
    }

    /// Whether its moves come from the caller.
    pub fn is_human(&self) -> bool {
        matches!(self, Self::Human)
    }
}

impl From<Entrant> for Player {
    fn from(entrant: Entrant) -> Self {
        Self::Agent(entrant)
    }
}

impl FromStr for Player {
    type Err = PlayerError;

    fn from_str(text: &str) -> Result<Self, PlayerError> {
        Self::parse(text, &Registry::default())
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Agent(entrant) => f.write_str(entrant.name()),
            Self::Remote(address) => address.fmt(f),
            Self::Human => f.write_str(HUMAN),
            Self::Chance => f.write_str("chance"),
        }
    }
}

/// Checks that `players` can fill the roles of `game`.
pub(crate) fn check_players(game: &dyn Game, players: &[Player]) -> Result<(), MatchError> {
    if players.iter().any(|player| matches!(player, Player::Chance)) {
        return Err(MatchError::ChanceGiven);
    }
    let roles = game.player_roles();
    if players.len() != roles.len() {
        let roles = roles.iter().map(|role| game.roles()[role.index()].clone()).collect();
        return Err(MatchError::WrongCount { roles, players: players.len(), has_chance: game.chance().is_some() });
    }
    let addresses: Vec<_> = players.iter().filter_map(Player::address).collect();
    let repeated = addresses.iter().enumerate().find(|(index, address)| addresses[..*index].contains(address));
    repeated.map_or(Ok(()), |(_, &address)| Err(MatchError::TwoSeats(address.clone())))
}

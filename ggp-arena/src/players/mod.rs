//! Who can fill a role, and how the referee reaches each kind.

mod agent_thread;
mod agent_view;
mod engagement;
mod entrant;
mod halt;
mod player;
mod remote;

pub(crate) use agent_thread::{AgentThread, Answer, Rejection, Review, STACK_BYTES};
#[cfg(feature = "tournament")]
pub(crate) use agent_thread::{Effort, panic_message};
pub(crate) use agent_view::{StepSeen, find_percepts};
pub use engagement::release_remote_players_for_exit;
pub use entrant::Entrant;
pub use halt::Halt;
pub(crate) use player::check_players;
pub use player::{Player, PlayerError};
pub(crate) use remote::Remotes;

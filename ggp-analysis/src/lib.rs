//! What a game is made of, found from its structure and never from its names.
//!
//! [`Analysis`] has the findings.

mod analysis;
mod board;
mod clocks;
mod conduct;
mod constant_sum;
mod evidence;
mod facts;
mod hints;
mod latches;
mod orders;
mod outline;
mod play;
mod players;
mod quantities;
mod relation;
mod sample;
mod subgames;
mod work;

pub use analysis::Analysis;
pub use board::{Axis, Board, Content, ContentKind, Placement};
pub use clocks::Counter;
pub use conduct::{Moving, Turn, TurnFact};
pub use constant_sum::prove_constant_sum;
pub use evidence::{Evidence, Finding};
pub use latches::{Latch, SettledGoal};
pub use orders::Successor;
pub use quantities::Quantity;
pub use subgames::Subgame;
#[doc(hidden)]
pub use {facts::Facts, play::RandomPlay, work::ground_rules};

//! What a game needs once its rules are compiled: the game interface, playouts and search.
//!
//! This crate knows no GDL rule. Games come from `ggp-compiler`, or from the `ggp!` macro.

mod agent;
mod game;
mod ground;
#[doc(hidden)]
pub mod internal;
mod lanes;
mod native;
mod position;
mod program;
mod rng;
mod scores;
pub mod search;
mod tape;
mod term;
mod term_budget;
pub mod typed;

pub use agent::{Agent, Candidate, Declined, Limits, Observation, Report, Start, Stop};
pub use game::{Ending, Engine, Game, MAX_PLAYOUT_LENGTH, Machine, Move, Percept, Playout, Role, UnknownEngine};
pub use lanes::{Choices, Lanes, Simd, Tally, UnknownSimd};
pub use native::Mask;
pub use position::{PlayError, Position};
pub use rng::Rng;
pub use scores::{InvalidScore, Scores};
#[doc(hidden)]
pub use term::{find_term, normalize_term};

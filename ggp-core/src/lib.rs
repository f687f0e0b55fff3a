//! What every other part of ggp agrees on: games, agents and terms, and the engines that run a compiled [`program`].
//!
//! This crate knows no GDL rule and no search. Programs use it through `ggp` or `ggp_runtime`, which export the same
//! names. The modules [`program`] and [`native`] serve the compiler, and may change in any release.

mod agent;
mod backend;
mod bit_set;
mod budget;
mod engine;
mod game;
mod ground;
mod hints;
mod ids;
mod lanes;
mod limits;
mod moments;
pub mod native;
mod position;
pub mod program;
mod rng;
mod scores;
mod setup;
mod term;
mod term_budget;
mod weights;

pub use agent::{Agent, Candidate, Declined, Observation, Report, Start};
pub use bit_set::BitSet;
pub use budget::Budget;
pub use engine::{Engine, UnknownEngine};
pub use game::{CheckedRules, Ending, Game, MAX_PLAYOUT_LENGTH, Machine, Playout, SheetSlot};
pub use ground::GroundGame;
pub use hints::{BitSymmetry, Hints, Scope, StepCounter};
pub use ids::{Move, Percept, Role};
pub use lanes::{Choices, Lanes, Mask, Simd, Tally, UnknownSimd};
pub use limits::{Limits, Stop};
pub use moments::Moments;
pub use position::{PlayError, Position};
pub use rng::Rng;
pub use scores::{InvalidScore, Scores};
pub use setup::{PositionError, parse_facts};
pub use term::Term;
pub use term_budget::TermBudget;
pub use weights::{Pattern, Weights};

/// The files of the prelude for a game that is built as a library of its own, by path below its root.
pub const PRELUDE: &[(&str, &str)] = &[
    ("native/mod.rs", include_str!("native/mod.rs")),
    ("native/pick.rs", include_str!("native/pick.rs")),
    ("native/scan.rs", include_str!("native/scan.rs")),
    ("native/table.rs", include_str!("native/table.rs")),
];

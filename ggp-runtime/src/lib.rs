//! What a game needs once its rules are compiled: the game interface, playouts and search.
//!
//! This crate knows no GDL rule. Games come from `ggp-compiler`, or from the `ggp!` macro.

#[doc(hidden)]
pub mod internal;
pub mod search;
pub mod typed;

pub use ggp_core::{
    Agent, Candidate, CheckedRules, Choices, Declined, Ending, Engine, Game, InvalidScore, Lanes, Limits,
    MAX_PLAYOUT_LENGTH, Machine, Mask, Move, Observation, Pattern, Percept, PlayError, Playout, Position,
    PositionError, Report, Rng, Role, Scores, SheetSlot, Simd, Start, Stop, Tally, Term, TermBudget, UnknownEngine,
    UnknownSimd, Weights, parse_facts,
};

//! Searching agents, and the parts from which they are assembled.
//!
//! [`Auto`] is the strongest, and chooses among the others. [`Mcts`] is built from a [`Selection`],
//! a [`Policy`], an [`Evaluator`] and a [`FinalChoice`], each of which can be replaced. Where a role is shown only
//! percepts, [`Ismcts`] searches the worlds of a [`Belief`].

mod alphabeta;
mod auto;
mod baseline;
mod belief;
mod checked;
#[cfg(test)]
mod collisions;
mod deducing;
mod equilibrium;
mod evaluator;
mod frame;
mod guidance;
mod ismcts;
mod learned;
mod learned_search;
mod mcts;
mod montecarlo;
mod multiplayer;
mod playout;
mod policy;
mod puzzle;
mod random_play;
mod seat;
mod solver;
mod solver_scheduler;
mod states;
mod studied;
mod survey;
mod table;
mod threads;

pub use alphabeta::AlphaBeta;
pub use alphabeta::Lookahead;
pub use auto::Auto;
pub use baseline::{FirstLegal, Random};
pub use belief::{Belief, Decision, View, World};
pub use deducing::Deducing;
pub use equilibrium::SequenceForm;
pub use equilibrium::{Cfr, Equilibrium, EquilibriumError, EquilibriumPlayer, InformationSet};
pub use evaluator::{Constant, Evaluator, GoalValue, Sampled};
pub use ggp_core::{Budget, Hints};
pub use ismcts::Ismcts;
pub use learned::Learned;
pub use mcts::{
    Arm, Bandit, BestMean, Cutoff, FinalChoice, LanePlayouts, Mcts, MostVisits, Pick, Rave, RegretMatching, Selection,
    Ucb1, Ucb1Tuned,
};
pub use montecarlo::MonteCarlo;
pub use policy::{Decisive, LastGoodReply, Mast, NGrams, Play, Policy, Turn, Uniform};
pub use puzzle::{Puzzle, PuzzleMethod};
pub use random_play::{Habits, RandomPlay};
pub use seat::Seat;
pub use solver::{Solution, SolveError, Solver};
pub use studied::Studied;
pub use table::Samples;

/// The bytes that a search may use unless it is told otherwise.
pub const DEFAULT_MEMORY: usize = 512 << 20;

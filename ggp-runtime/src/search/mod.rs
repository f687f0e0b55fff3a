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
mod forest;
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
mod predictor;
mod puzzle;
mod random_play;
mod seat;
mod self_play;
mod solve_error;
mod solver;
mod solver_scheduler;
mod states;
mod studied;
mod survey;
mod table;
mod threads;

pub use alphabeta::{AlphaBeta, Lookahead};
pub use auto::Auto;
pub use baseline::{FirstLegal, Random};
pub use belief::{Belief, Decision, View, World};
pub use deducing::Deducing;
pub use equilibrium::SequenceForm;
pub use equilibrium::{Cfr, Equilibrium, EquilibriumError, EquilibriumPlayer, InformationSet};
pub use evaluator::{Constant, Evaluator, GoalValue, Sampled};
pub use forest::{Forest, Target};
pub use ggp_core::{Budget, Hints};
pub use ismcts::Ismcts;
pub use learned::Learned;
pub use mcts::{
    Arm, Bandit, BestMean, Cutoff, FinalChoice, LanePlayouts, Mcts, MostVisits, Pick, Puct, Rave, RegretMatching,
    Selection, Ucb1, Ucb1Tuned,
};
pub use montecarlo::MonteCarlo;
pub use policy::{Decisive, LastGoodReply, Mast, NGrams, Play, Policy, Turn, Uniform};
pub use predictor::{Predictions, Predictor};
pub use puzzle::{Puzzle, PuzzleMethod};
pub use random_play::{Habits, RandomPlay};
pub use seat::Seat;
pub use self_play::{NetworkPredictor, SelfPlay, TrainingProgress, TrialScore};
pub use solve_error::SolveError;
pub use solver::{Solution, Solver};
pub use studied::Studied;
pub use table::Samples;

// The parts that several searches share.
use self::checked::Checked;
use self::frame::{DEEPEST, Digit, Frame, Frames};
use self::states::StateTable;
use self::survey::Survey;
use self::table::{ByMove, Table, best_index, key_of, key_without, mix, rough_log};
use self::threads::{MOST_THREADS, run_all};

/// The bytes that a search may use unless it is told otherwise.
pub const DEFAULT_MEMORY: usize = 512 << 20;

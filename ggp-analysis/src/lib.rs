//! What a game is made of, found from its structure and never from its names.
//!
//! [`Analysis`] has the findings. [`features`] turns states into numbers for evaluators, and [`encoding`] for networks.

mod analysis;
mod board;
mod conduct;
mod constant_sum;
pub mod encoding;
pub mod features;
mod orders;
mod players;
mod quantities;
mod relation;
mod sample;

pub use analysis::Analysis;
pub use board::{
    Axis, Board, Content, ContentKind, DrawnCell, EndingReader, Label, Layout, Placement, Point, Shape, Stroke,
    StrokeKind,
};
pub use conduct::{Finding, Moving, Turn, TurnFact};
pub use constant_sum::{prove_constant_sum, prove_constant_sum_from};
pub use ggp_compiler::structure::{Counter, Evidence, Latch, SettledGoal, Subgame, Symmetry, ground_rules};
pub use orders::Successor;
pub use quantities::Quantity;

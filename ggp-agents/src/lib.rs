//! General game players by name.
//!
//! ```
//! let spec: ggp_agents::Spec = "uct:c=0.7".parse()?;
//! let agent = spec.build();
//! # Ok::<(), ggp_agents::SpecError>(())
//! ```

mod catalogue;
mod degree;
mod depth_first;
mod evaluators;
mod explain;
pub mod heuristic;
mod hidden;
mod limited;
mod logical;
mod mcts;
mod moments;
mod options;
mod own_terms;
mod registry;
mod repeated;
mod shares;
mod simulation;
mod solving;
mod sparring;
mod spec_error;
mod strongest;
#[cfg(test)]
mod testing;
mod trained;
mod training;
mod uncertainty;

pub use hidden::LinearProgram;
pub use logical::{SymbolicError, SymbolicSolution};
pub use options::{Options, Setting, Value};
pub use registry::{Entry, Registry, Spec};
pub use solving::solver;
pub use spec_error::SpecError;
pub use training::TrainError;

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
pub mod heuristic;
mod hidden;
mod limited;
mod logical;
mod mcts;
mod options;
mod registry;
mod repeated;
mod shares;
mod simulation;
mod sparring;
mod strongest;
mod trained;
mod training;

pub use logical::{SymbolicError, SymbolicSolution};
pub use options::{Options, Setting, Value};
pub use registry::{Entry, Registry, Spec, SpecError};
pub use training::TrainError;

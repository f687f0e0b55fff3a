//! General game players by name.
//!
//! ```
//! let spec: ggp_agents::Spec = "uct:c=0.7".parse()?;
//! let agent = spec.build();
//! # Ok::<(), ggp_agents::SpecError>(())
//! ```

mod builtin;
mod catalogue;
mod parts;
mod published;
mod registry;
#[cfg(test)]
mod testing;

pub use builtin::equilibrium::LinearProgram;
pub use builtin::solving::solver;
pub use published::heuristic;
pub use published::logical::{SymbolicError, SymbolicSolution};
pub use registry::entry::Entry;
pub use registry::error::SpecError;
pub use registry::options::{Options, Setting, Value};
pub use registry::training::TrainError;
pub use registry::{Registry, Spec};

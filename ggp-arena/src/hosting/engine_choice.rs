//! The engine that a user asks for.

use ggp_runtime::Engine;
use serde::{Deserialize, Serialize};

/// An [`Engine`] or `auto`, as a command line or a tournament's file names it.
///
/// ```
/// use ggp_arena::EngineChoice;
///
/// assert_eq!(EngineChoice::Tape.engine(), Some(ggp_runtime::Engine::Tape));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EngineChoice {
    /// The fastest engine that takes the game without waiting for rustc.
    #[default]
    Auto,
    /// Generated Rust, built with your toolchain and cached.
    Compiled,
    /// The same program as data, run without rustc.
    Tape,
    /// The rules themselves, proved on demand.
    Interpreter,
}

impl EngineChoice {
    /// The engine asked for, or `None` for `auto`.
    pub fn engine(self) -> Option<Engine> {
        match self {
            Self::Auto => None,
            Self::Compiled => Some(Engine::Compiled),
            Self::Tape => Some(Engine::Tape),
            Self::Interpreter => Some(Engine::Interpreter),
        }
    }
}

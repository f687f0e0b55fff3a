//! The ways to run rules, by name.

use std::fmt;
use std::str::FromStr;

/// A way to run rules. All give the same answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Generated Rust, built by rustc.
    Compiled,
    /// The same program as data, run without rustc.
    Tape,
    /// The rules themselves, proved on demand. It needs no grounding.
    Interpreter,
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Compiled => "compiled",
            Self::Tape => "tape",
            Self::Interpreter => "interpreter",
        })
    }
}

/// Reads the name that an engine prints, in any letter case.
///
/// ```
/// use ggp_core::Engine;
///
/// assert_eq!("tape".parse(), Ok(Engine::Tape));
/// assert!("steam".parse::<Engine>().unwrap_err().to_string().ends_with("compiled, tape, interpreter"));
/// ```
impl FromStr for Engine {
    type Err = UnknownEngine;

    fn from_str(name: &str) -> Result<Self, UnknownEngine> {
        let found = ENGINES.into_iter().find(|engine| engine.to_string().eq_ignore_ascii_case(name));
        found.ok_or_else(|| UnknownEngine(name.to_owned()))
    }
}

const ENGINES: [Engine; 3] = [Engine::Compiled, Engine::Tape, Engine::Interpreter];

/// A name that is not an [`Engine`]'s.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownEngine(String);

impl fmt::Display for UnknownEngine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no engine `{}`; the engines are {}", self.0, ENGINES.map(|it| it.to_string()).join(", "))
    }
}

impl std::error::Error for UnknownEngine {}

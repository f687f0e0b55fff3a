//! How far a finding can be trusted.

use std::fmt;

use ggp_runtime::Role;
use serde::{Serialize, Serializer};

/// What a finding rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Evidence {
    /// It follows from the rules, or from a state that play reached.
    Proved,
    /// It held in all the random play that was tried, and may fail elsewhere.
    Sampled,
}

/// A property of the whole game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding<T> {
    /// What was found.
    pub value: T,
    /// What it rests on.
    pub evidence: Evidence,
}

impl Evidence {
    pub(crate) fn proved_if(proved: bool) -> Self {
        if proved { Self::Proved } else { Self::Sampled }
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Proved => "proved",
            Self::Sampled => "sampled",
        })
    }
}

/// Writes a role as its number.
pub(crate) fn role_number<R: Copy + Into<Option<Role>>, S: Serializer>(role: &R, to: S) -> Result<S::Ok, S::Error> {
    (*role).into().map(Role::index).serialize(to)
}

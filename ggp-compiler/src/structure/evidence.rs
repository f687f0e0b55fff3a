//! How far a finding can be trusted.

use std::fmt;

/// What a finding rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Evidence {
    /// It follows from the rules, or from a state that play reached.
    Proved,
    /// It held in all the random play that was tried, and may fail elsewhere.
    Sampled,
}

impl Evidence {
    /// Proved, or else sampled.
    pub fn proved_if(proved: bool) -> Self {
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

/// Writes a role as its number, for `serde`'s `serialize_with`.
#[cfg(feature = "serde")]
pub fn role_number<R: Copy + Into<Option<ggp_core::Role>>, S: serde::Serializer>(
    role: &R,
    to: S,
) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&(*role).into().map(ggp_core::Role::index), to)
}

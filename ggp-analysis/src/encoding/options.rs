//! What is asked of an encoding, and why it may be refused.

use std::fmt;

/// How an [`Encoding`](super::Encoding) lays out its observations. Action numbers do not depend on this.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Whether a game with a board gets a plane for each thing that a cell may hold. This is the default.
    pub planes: bool,
    /// Whether a counter or a quantity is one number from 0 to 1, and large relations off the board are packed into
    /// few planes, or left out if they affect neither the board nor the legal moves.
    pub compact: bool,
    /// Whether a player sees what is its own first, and is told which player it is.
    pub relative: bool,
    /// The facts to show, as names of relations or patterns such as `(cell ? ? red)`. `None` shows all.
    pub facts: Option<Vec<String>>,
    /// In a game with percepts, how many of the last steps are shown in order. The default is 16.
    pub recall: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { planes: true, compact: false, relative: false, facts: None, recall: 16 }
    }
}

impl Options {
    /// Sets [`planes`](Self::planes).
    #[must_use]
    pub fn with_planes(self, planes: bool) -> Self {
        Self { planes, ..self }
    }

    /// Sets [`compact`](Self::compact).
    #[must_use]
    pub fn with_compact(self, compact: bool) -> Self {
        Self { compact, ..self }
    }

    /// Sets [`relative`](Self::relative).
    #[must_use]
    pub fn with_relative(self, relative: bool) -> Self {
        Self { relative, ..self }
    }

    /// Sets [`facts`](Self::facts).
    #[must_use]
    pub fn with_facts(self, facts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { facts: Some(facts.into_iter().map(Into::into).collect()), ..self }
    }

    /// Sets [`recall`](Self::recall).
    #[must_use]
    pub fn with_recall(self, recall: usize) -> Self {
        Self { recall, ..self }
    }
}

/// Why a game has no [`Encoding`](super::Encoding).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EncodingError {
    /// The game is of the wrong kind, or past a limit.
    Unsupported(String),
    /// An option does not fit the game.
    BadOption(String),
}

impl fmt::Display for EncodingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Unsupported(reason) | Self::BadOption(reason)) = self;
        f.write_str(reason)
    }
}

impl std::error::Error for EncodingError {}

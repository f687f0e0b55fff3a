//! What users are told about a sheet.

use std::fmt;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Source};

/// The most bytes of messages in one error.
const MAX_LENGTH: usize = 8_000;

/// Who can put an [`Error`] right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is at fault: it cannot be read, is not valid GDL, or is too large or too deeply nested.
    Fault,
    /// The engine that was asked for cannot take this game. Another one may.
    Limit,
    /// rustc is missing, or failed.
    Toolchain,
}

/// A place in a sheet. It prints as `FILE:LINE:COLUMN`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The sheet's [name](crate::Sheet::name).
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// Why a sheet was refused.
///
/// It prints as one or more messages in rustc's style, each with its place as `FILE:LINE:COLUMN`.
/// `Debug` prints the same, so a build script can return it from `main`.
#[derive(Clone, thiserror::Error)]
#[error("{rendered}")]
pub struct Error {
    kind: ErrorKind,
    location: Option<Location>,
    rendered: String,
}

impl Error {
    /// Who can put it right.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The first place that it names. An error about a whole sheet has none.
    pub fn location(&self) -> Option<Location> {
        self.location.clone()
    }

    /// The text without its opening `error: `, for a caller that puts its own.
    pub(crate) fn reason(&self) -> &str {
        self.rendered.strip_prefix("error: ").unwrap_or(&self.rendered)
    }

    /// An error that has no place in a sheet.
    pub(crate) fn plain(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, location: None, rendered: format!("error: {message}") }
    }

    /// Both errors, with the kind of the first.
    pub(crate) fn and(self, other: Self) -> Self {
        Self { rendered: format!("{self}\n\n{other}"), kind: self.kind, location: self.location.or(other.location) }
    }

    /// Renders as many of `diagnostics` as fit a screen or two, and says so if there are more.
    pub(crate) fn new(kind: ErrorKind, source: &Source, diagnostics: &[Diagnostic]) -> Self {
        let mut messages = Vec::new();
        let mut length = 0;
        for message in diagnostics.iter().map(|diagnostic| diagnostic.render(source)) {
            length += message.len();
            if length > MAX_LENGTH && !messages.is_empty() {
                messages.push("error: there are more faults than are shown here".to_owned());
                break;
            }
            messages.push(message);
        }
        let location = diagnostics.iter().find_map(|diagnostic| diagnostic.location(source));
        Self { kind, location, rendered: messages.join("\n\n") }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Something doubtful in a sheet that can be played all the same. It prints in rustc's style.
#[derive(Clone)]
pub struct Warning {
    pub(crate) source: Arc<Source>,
    pub(crate) diagnostic: Diagnostic,
}

impl Warning {
    /// What is wrong, in one line and without the place.
    pub fn message(&self) -> &str {
        &self.diagnostic.message
    }

    /// Whether players may be shown more, or less, than the author meant. A referee should pass such a warning on.
    pub fn is_about_percepts(&self) -> bool {
        self.diagnostic.is_about_percepts
    }

    /// Its place. A warning about a whole sheet has none.
    pub fn location(&self) -> Option<Location> {
        self.diagnostic.location(&self.source)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.diagnostic.render(&self.source))
    }
}

impl fmt::Debug for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

//! The compiler's messages in parts, so that the page can put each at its line.

use std::fmt::Display;

use ggp_compiler::{Message, Severity};
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Diagnostic {
    severity: String,
    pub message: String,
    /// The line and the column, from 1.
    place: Option<[usize; 2]>,
    /// The quoted rules, as the command prints them.
    excerpt: String,
    /// The notes and the help.
    remarks: Vec<String>,
}

impl Diagnostic {
    /// An error that has no place in the rules.
    pub fn plain(message: impl Display) -> Self {
        let (severity, message) = (Severity::Error.to_string(), message.to_string());
        Self { severity, message, place: None, excerpt: String::new(), remarks: Vec::new() }
    }
}

impl From<&Message> for Diagnostic {
    fn from(message: &Message) -> Self {
        Self {
            severity: message.severity().to_string(),
            message: message.message().to_owned(),
            place: message.location().map(|place| [place.line, place.column]),
            excerpt: message.excerpt(),
            remarks: message.remarks(),
        }
    }
}

/// An error's first message.
impl From<&ggp_compiler::Error> for Diagnostic {
    fn from(error: &ggp_compiler::Error) -> Self {
        Self::from(&error.messages()[0])
    }
}

//! What users are told about a sheet.

use std::fmt;
use std::sync::Arc;

use crate::diagnostics::render::{Diagnostic, Location, Severity, Source};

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

/// Why a sheet was refused.
///
/// It prints as one or more messages in rustc's style, each with its place as `FILE:LINE:COLUMN`.
/// `Debug` prints the same, so a build script can return it from `main`.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    /// There is at least one.
    messages: Vec<Message>,
}

impl Error {
    /// The error by which the interpreter of `game` last gave up on a question, if it has.
    pub fn last_of(game: &dyn ggp_core::Game) -> Option<Self> {
        game.last_failure()?.downcast_ref().cloned()
    }

    /// Who can put it right.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The first place that it names. An error about a whole sheet has none.
    pub fn location(&self) -> Option<Location> {
        self.messages.iter().find_map(Message::location)
    }

    /// Each fault, in parts. There is at least one.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// Its text without the opening `error: `, for a caller that puts its own words first.
    pub fn reason(&self) -> String {
        let later = self.messages[1..].iter().map(|message| format!("\n\n{message}"));
        std::iter::once(self.messages[0].reason()).chain(later).collect()
    }

    /// An error that has no place in a sheet.
    pub(crate) fn plain(kind: ErrorKind, title: impl fmt::Display) -> Self {
        Self { kind, messages: vec![Message::plain(title)] }
    }

    /// Adds a note or a help line to the first message.
    pub(crate) fn with(mut self, remark: impl FnOnce(Diagnostic) -> Diagnostic) -> Self {
        self.messages[0].diagnostic = remark(self.messages[0].diagnostic.clone());
        self
    }

    /// Both errors, with the kind of the first.
    pub(crate) fn and(mut self, other: Self) -> Self {
        self.messages.extend(other.messages);
        self
    }

    /// Keeps as many of `diagnostics` as fit a screen or two, and says so if there are more.
    pub(crate) fn new(kind: ErrorKind, source: &Arc<Source>, diagnostics: &[Diagnostic]) -> Self {
        let (mut messages, mut length) = (Vec::new(), 0);
        for message in diagnostics.iter().map(|diagnostic| Message::new(source, diagnostic.clone())) {
            length += message.to_string().len();
            if length > MAX_LENGTH && !messages.is_empty() {
                messages.push(Message::plain("there are more faults than are shown here"));
                break;
            }
            messages.push(message);
        }
        Self { kind, messages }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", Severity::Error, self.reason())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Something doubtful in a sheet that can be played all the same.
pub type Warning = Message;

/// One fault or warning. It prints in rustc's style, and its methods give the parts of that.
///
/// ```
/// let error = ggp_compiler::Sheet::parse("wait.kif", "(role solo").unwrap_err();
/// let message = &error.messages()[0];
/// assert_eq!(message.message(), "this `(` is never closed");
/// assert_eq!(message.location().unwrap().to_string(), "wait.kif:1:1");
/// assert!(message.excerpt().starts_with("1 | (role solo"));
/// assert_eq!(message.remarks(), ["help: a `)` is missing from this sentence"]);
/// ```
#[derive(Clone)]
pub struct Message {
    source: Option<Arc<Source>>,
    diagnostic: Diagnostic,
}

impl Message {
    pub(crate) fn new(source: &Arc<Source>, diagnostic: Diagnostic) -> Self {
        Self { source: Some(Arc::clone(source)), diagnostic }
    }

    fn plain(title: impl fmt::Display) -> Self {
        Self { source: None, diagnostic: Diagnostic::error(title.to_string()) }
    }

    /// Whether it stops the sheet from being used.
    pub fn severity(&self) -> Severity {
        self.diagnostic.severity
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.diagnostic.message
    }

    /// Whether players may be shown more, or less, than the author meant. A referee should pass such a warning on.
    pub fn is_about_percepts(&self) -> bool {
        self.diagnostic.is_about_percepts
    }

    /// Its place. A message about a whole sheet has none.
    pub fn location(&self) -> Option<Location> {
        self.diagnostic.location(self.source.as_ref()?)
    }

    /// The lines of the sheet that it quotes, with their numbers and marks.
    pub fn excerpt(&self) -> String {
        self.source.as_ref().map(|source| self.diagnostic.excerpt(source)).unwrap_or_default()
    }

    /// Its notes and its help, each with that word in front.
    pub fn remarks(&self) -> Vec<String> {
        self.diagnostic.remarks()
    }

    /// Its text without the opening `error: ` or `warning: `, for a caller that puts its own words first.
    pub fn reason(&self) -> String {
        self.diagnostic.render(self.source.as_deref())
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.severity(), self.reason())
    }
}

impl PartialEq for Message {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Eq for Message {}

impl fmt::Debug for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

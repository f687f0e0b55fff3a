//! How the command fails: a message on standard error, and an exit status.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use ggp_arena::{MatchError, tournament};
use ggp_compiler::ErrorKind;
use ggp_compiler::output::{Cause, OutputError};
use ggp_runtime::{Engine, PlayError};

use crate::output::note;

pub const EXIT_STATUSES: &str = "Exit status:
  0  done
  1  the game or other input is at fault
  2  wrong usage
  3  the engine cannot take this game within its limits";

/// Why a subcommand stopped early.
#[derive(Debug)]
pub struct Failure {
    status: u8,
    message: Option<String>,
}

impl Failure {
    /// The game or other input is at fault.
    pub fn input(message: impl Display) -> Self {
        Self::new(1, message)
    }

    /// The arguments make no sense together.
    pub fn usage(message: impl Display) -> Self {
        Self::new(2, message)
    }

    /// The engine asked for cannot take this game.
    pub fn limit(message: impl Display) -> Self {
        Self::new(3, message)
    }

    /// Lanes were asked of an engine that has none.
    pub fn no_lanes(engine: Engine) -> Self {
        Self::limit(format_args!("the {engine} engine has no lanes mode"))
    }

    fn new(status: u8, message: impl Display) -> Self {
        Self { status, message: Some(format!("error: {message}")) }
    }

    /// Prints the message, and gives the status to exit with.
    pub fn report(self) -> ExitCode {
        if let Some(message) = self.message {
            note(message.trim_end());
        }
        ExitCode::from(self.status)
    }
}

impl From<ggp_compiler::Error> for Failure {
    fn from(error: ggp_compiler::Error) -> Self {
        let status = if matches!(error.kind(), ErrorKind::Fault) { 1 } else { 3 };
        Self { status, message: Some(error.to_string()) }
    }
}

impl From<OutputError> for Failure {
    fn from(error: OutputError) -> Self {
        match error.cause {
            Cause::Io(cause) if cause.kind() == io::ErrorKind::BrokenPipe => cause.into(),
            _ => Self::input(error),
        }
    }
}

impl From<MatchError> for Failure {
    fn from(error: MatchError) -> Self {
        match error {
            MatchError::WrongCount { .. } | MatchError::TwoSeats(_) | MatchError::OpeningTooLong(_) => {
                Self::usage(error)
            }
            MatchError::Play(PlayError::Failed { .. }) => Self::limit(error),
            _ => Self::input(error),
        }
    }
}

impl From<tournament::Error> for Failure {
    fn from(error: tournament::Error) -> Self {
        match error {
            tournament::Error::Test(_) => Self::usage(error),
            _ => Self::input(error),
        }
    }
}

/// For `?` on writes to standard output. Errors about a file should name it instead.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            // The reader, such as `head`, has all that it wants.
            io::ErrorKind::BrokenPipe => Self { status: 0, message: None },
            _ => Self::input(format_args!("cannot write to standard output: {error}")),
        }
    }
}

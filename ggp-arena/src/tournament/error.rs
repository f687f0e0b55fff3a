//! Why a tournament stops.

use std::io;
use std::path::PathBuf;

/// Why a tournament cannot start or go on. A faulty game or agent is no such reason.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The tournament's file cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The tournament's file has a mistake.
    #[error("{}:{line}:{column}: {cause}", path.display())]
    #[non_exhaustive]
    Mistake {
        /// The file.
        path: PathBuf,
        /// The line, from 1.
        line: usize,
        /// The character in that line, from 1.
        column: usize,
        /// What is wrong there.
        cause: String,
    },
    /// The results cannot be read or written, or are not in a format that this version knows.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Storage {
        /// The results file.
        path: PathBuf,
        /// What is wrong.
        cause: String,
    },
    /// New matches would not be comparable with the recorded ones.
    #[error(
        "{}: {change}\n  = help: undo the change, choose another results file, or redo a changed agent's matches; no result was altered",
        path.display()
    )]
    #[non_exhaustive]
    Changed {
        /// The results file.
        path: PathBuf,
        /// What differs.
        change: String,
    },
    /// A sequential test makes no sense.
    #[error("{0}")]
    Test(String),
    /// An agent whose matches were to be deleted is not there.
    #[error("{0}")]
    NoAgent(String),
    /// The system will not start a thread.
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
}

//! What every query of the results file shares.

use std::path::Path;

use rusqlite::{Connection, ErrorCode, ffi};

use super::Error;

/// An [`Error`] that has yet to be given its file's name.
#[derive(Debug, thiserror::Error)]
pub(super) enum StorageError {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error("a value is damaged: {0}")]
    Damaged(#[from] serde_json::Error),
    #[error("{0}")]
    Format(String),
    #[error("{0}")]
    Changed(String),
    #[error("{0}")]
    Test(String),
    #[error("{0}")]
    NoAgent(String),
}

impl StorageError {
    pub(super) fn in_file(self, path: &Path) -> Error {
        let path = path.to_owned();
        let cause = match self {
            Self::Changed(change) => return Error::Changed { path, change },
            Self::Test(cause) => return Error::Test(cause),
            Self::NoAgent(cause) => return Error::NoAgent(cause),
            Self::Damaged(_) | Self::Format(_) => self.to_string(),
            Self::Sqlite(error) => match error.sqlite_error_code() {
                Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
                    format!("{error}\n  = help: the recorded matches are safe; make room, and run again to go on")
                }
                _ if error.sqlite_error().is_some_and(|it| it.extended_code.get() == ffi::SQLITE_READONLY_ROLLBACK) => {
                    "a run was killed while it wrote\n  = help: `ggp tournament` on this file mends it".to_owned()
                }
                _ => error.to_string(),
            },
        };
        Error::Storage { path, cause }
    }
}

/// The first column of a query's rows.
pub(super) fn column<C: FromIterator<String>>(connection: &Connection, query: &str) -> Result<C, StorageError> {
    Ok(connection.prepare(query)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
}

//! The versions of the results file. An older one is read as it is, and upgraded only when a run goes on with it.

use rusqlite::Connection;

use super::sql::StorageError;

/// "GGPT", which tells our files from other programs'.
const APPLICATION_ID: i32 = 0x4747_5054;

/// Each leads from the version before it to its own.
const UPGRADES: [&str; 3] =
    [include_str!("version-1.sql"), include_str!("version-2.sql"), include_str!("version-3.sql")];

/// For each version but the first, empty stand-ins for the tables that it adds.
const STAND_INS: [&str; 2] = [
    "traces (match_id, opening, moves, chance) AS (SELECT NULL, NULL, NULL, NULL WHERE 0),
     problems (match_id, topic, what) AS (SELECT NULL, NULL, NULL WHERE 0),
     warnings (game, number, what) AS (SELECT NULL, NULL, NULL WHERE 0)",
    "variants (agent, family, budget, swept) AS (SELECT NULL, NULL, NULL, NULL WHERE 0),
     efforts (match_id, role, moves, playouts) AS (SELECT NULL, NULL, NULL, NULL WHERE 0),
     times (match_id, role, start_seconds, move_seconds) AS (SELECT NULL, NULL, NULL, NULL WHERE 0)",
];

/// The file's version, which is 0 if it is empty.
pub(super) fn version(connection: &Connection) -> Result<usize, StorageError> {
    let number = |pragma| connection.pragma_query_value(None, pragma, |row| row.get::<_, i32>(0));
    let (is_empty, latest) = (!connection.prepare("SELECT 1 FROM sqlite_schema")?.exists([])?, UPGRADES.len());
    match (number("application_id")?, number("user_version")?) {
        (APPLICATION_ID, version) if (1..=latest as i32).contains(&version) => Ok(version as usize),
        (APPLICATION_ID, version) => Err(StorageError::Format(format!(
            "these results have schema version {version}, and this ggp knows only versions 1 to {latest}"
        ))),
        (0, 0) if is_empty => Ok(0),
        _ => Err(StorageError::Format("this database belongs to another program, and was left alone".to_owned())),
    }
}

/// Brings an empty or older file to the latest version.
pub(super) fn upgrade(connection: &Connection) -> Result<(), StorageError> {
    for (version, upgrade) in (1..).zip(UPGRADES).skip(version(connection)?) {
        connection.execute_batch(upgrade)?;
        connection.pragma_update(None, "application_id", APPLICATION_ID)?;
        connection.pragma_update(None, "user_version", version)?;
    }
    Ok(())
}

/// `query`, which is written for the latest version, in a form that this file can answer.
pub(super) fn adapt(connection: &Connection, query: &str) -> Result<String, StorageError> {
    Ok(match &STAND_INS[version(connection)?.saturating_sub(1)..] {
        [] => query.to_owned(),
        missing => format!("WITH {} {query}", missing.join(", ")),
    })
}

//! Results that were stored with an earlier text of a bundled sheet.

use rusqlite::{Connection, params};

use super::sql::StorageError;

/// The SHA-256 of each earlier text. Its matches have the same moves and results as those of today's text.
const EARLIER_EDITIONS: [(&str, &str); 5] = [
    ("pig", "ea9be2520a8abf2e02da61e21a9256d78c32003f41b12cddcce1d3346b88ba44"),
    ("monty-hall", "1e2db6fe0210f1278ce7de160fc14e68e493e5f0b24d060035b3e6f3bc5ad9a7"),
    ("kuhn-poker", "ef11767820e6d17a6bae35fb5cc23969577bb90b7dad833a9588253452f289fa"),
    ("leduc-poker", "b4a73ddcb2572f5029115f25f9e40297803d72d074844dafc531cdf9e792c46b"),
    ("liars-dice", "e1fd01a093bde85bd9ea77918713288a1962f557eee70e6ee2977dbae81fc96b"),
];

/// If `rules` are a bundled sheet, and the results have an earlier edition of it as the game `name`, replaces that.
pub(super) fn upgrade(connection: &Connection, name: &str, rules: &str, sha256: &str) -> Result<(), StorageError> {
    for (bundled, earlier) in EARLIER_EDITIONS {
        if ggp_games::find(bundled).is_some_and(|game| game.rules == rules) {
            let update = "UPDATE games SET rules = ?, sha256 = ? WHERE name = ? AND sha256 = ?";
            connection.execute(update, params![rules, sha256, name, earlier])?;
        }
    }
    Ok(())
}

//! Results that were stored with an earlier text of the same rules.

use rusqlite::{Connection, OptionalExtension, params};

use super::sql::StorageError;

/// The SHA-256 of each earlier text. Its matches have the same moves and results as those of today's text.
const EARLIER_EDITIONS: [(&str, &str); 5] = [
    ("pig", "ea9be2520a8abf2e02da61e21a9256d78c32003f41b12cddcce1d3346b88ba44"),
    ("monty-hall", "1e2db6fe0210f1278ce7de160fc14e68e493e5f0b24d060035b3e6f3bc5ad9a7"),
    ("kuhn-poker", "ef11767820e6d17a6bae35fb5cc23969577bb90b7dad833a9588253452f289fa"),
    ("leduc-poker", "b4a73ddcb2572f5029115f25f9e40297803d72d074844dafc531cdf9e792c46b"),
    ("liars-dice", "e1fd01a093bde85bd9ea77918713288a1962f557eee70e6ee2977dbae81fc96b"),
];

/// If the results have an earlier edition of `rules` as the game `name`, replaces that.
pub(super) fn upgrade(connection: &Connection, name: &str, rules: &str, sha256: &str) -> Result<(), StorageError> {
    let query = "SELECT rules, sha256 FROM games WHERE name = ? AND rules NOT NULL";
    let stored: Option<(String, String)> = connection.query_row(query, [name], |row| row.try_into()).optional()?;
    let Some((old_rules, old_sha256)) = stored else { return Ok(()) };
    let is_bundled_edition = EARLIER_EDITIONS.iter().any(|&(bundled, earlier)| {
        earlier == old_sha256 && ggp_games::find(bundled).is_some_and(|game| game.rules == rules)
    });
    // Version 1 read bytes that are not UTF-8 as Latin-1. They can only be in comments, or the sheet would be refused.
    let ascii = |text: &str| text.replace(|character: char| !character.is_ascii(), "");
    let was_latin_1 = rules.contains(char::REPLACEMENT_CHARACTER) && ascii(rules) == ascii(&old_rules);
    if is_bundled_edition || was_latin_1 {
        connection.execute("UPDATE games SET rules = ?, sha256 = ? WHERE name = ?", params![rules, sha256, name])?;
    }
    Ok(())
}

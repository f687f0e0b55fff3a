//! Storing and reading what tells a match from its repeats.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rusqlite::{Connection, params};

use super::job::{Played, digest, round};
use super::schema;
use super::sql::StorageError;
use crate::series::repeats::{self, Chance, Novelty, Trace};

const CHANCES: [(Chance, &str); 4] =
    [(Chance::None, "none"), (Chance::Unknown, "unknown"), (Chance::Dice, "dice"), (Chance::Lapse, "lapse")];

/// A match of version 1 has no trace, so its moves are read in its place.
const TRACES: &str = "
    SELECT id, game || char(10) || first || char(10) || ifnull(second, ''), number, second IS NULL,
        (SELECT group_concat(agent, char(10) ORDER BY role) FROM seats WHERE match_id = id), opening, traces.moves,
        coalesce(chance, (SELECT 'lapse' FROM moves WHERE match_id = id AND lapse NOT NULL), 'unknown'),
        iif(chance IS NULL, (SELECT group_concat(move, char(10) ORDER BY step, role) FROM moves WHERE match_id = id), NULL)
    FROM matches LEFT JOIN traces ON match_id = id";

/// How a recorded match counts.
#[derive(Clone, Copy)]
pub(super) struct Weight {
    pub(super) novelty: Novelty,
    /// Its round, if that shares a random opening.
    pub(super) opening: Option<u32>,
}

struct Stored {
    id: String,
    /// The game and the agents.
    meeting: String,
    has_opening: bool,
    trace: Trace,
}

pub(super) fn insert(connection: &Connection, id: &str, played: &Played) -> Result<(), StorageError> {
    let hash = |length| {
        let moves = played.steps.iter().take(length).flatten().map(|(action, _)| &**action);
        digest(&moves.collect::<Vec<_>>().join("\n")) as i64
    };
    let opening = (played.opening_length > 0).then(|| hash(played.opening_length));
    let chance = CHANCES.iter().find(|(chance, _)| *chance == played.chance).map(|(_, word)| word);
    let row = params![id, opening, hash(played.steps.len()), chance];
    connection.prepare_cached("INSERT INTO traces VALUES (?, ?, ?, ?)")?.execute(row)?;
    Ok(())
}

/// The trace of one recorded match.
pub(super) fn of_match(connection: &Connection, id: &str) -> Result<Trace, StorageError> {
    let query = schema::adapt(connection, &format!("{TRACES} WHERE id = ?"))?;
    Ok(connection.prepare_cached(&query)?.query_row([id], read)?.trace)
}

/// How each recorded match counts, by its id.
pub(super) fn weigh_all(connection: &Connection) -> Result<HashMap<String, Weight>, StorageError> {
    let query = schema::adapt(connection, &format!("{TRACES} ORDER BY game, first, second, number"))?;
    let matches: Vec<_> = connection.prepare(&query)?.query_map([], read)?.collect::<Result<_, _>>()?;
    let mut weights = HashMap::with_capacity(matches.len());
    for meeting in matches.chunk_by(|a, b| a.meeting == b.meeting) {
        let novelties = repeats::judge(&meeting.iter().map(|stored| stored.trace).collect::<Vec<_>>());
        for (stored, novelty) in meeting.iter().zip(novelties) {
            let opening = stored.has_opening.then_some(stored.trace.round);
            weights.insert(stored.id.clone(), Weight { novelty, opening });
        }
    }
    Ok(weights)
}

fn read(row: &rusqlite::Row) -> rusqlite::Result<Stored> {
    let (id, meeting, number, is_alone) = (row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?);
    let (seating, opening): (Option<String>, Option<i64>) = (row.get(4)?, row.get(5)?);
    let (hash, word, moves): (Option<i64>, String, Option<String>) = (row.get(6)?, row.get(7)?, row.get(8)?);
    let trace = Trace {
        round: round(number, is_alone),
        setup: BuildHasherDefault::<DefaultHasher>::new().hash_one((seating, opening)),
        moves: hash.map_or_else(|| digest(&moves.unwrap_or_default()), |hash| hash as u64),
        chance: CHANCES.iter().find(|(_, it)| *it == word).map_or(Chance::Unknown, |&(chance, _)| chance),
    };
    Ok(Stored { id, meeting, has_opening: opening.is_some(), trace })
}

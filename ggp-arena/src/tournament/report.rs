//! What the results come to.

use std::collections::BTreeMap;

use rusqlite::Connection;
use serde::Serialize;
use serde_json::Value;

use super::sprt::Sequence;
use super::sql::StorageError;
use super::{Row, Sprt, SprtResult, schema, tally};

/// Of the report's JSON.
const VERSION: u32 = 1;

const WARNINGS: &str = "SELECT game, what, 0 FROM warnings ORDER BY game, number";

const PROBLEMS: &str = "
    SELECT name, 'not played: ' || fault, 0 FROM games WHERE fault NOT NULL
    UNION ALL SELECT game, 'not played: ' || reason, count(*) FROM failures GROUP BY 1, 2
    UNION ALL SELECT game, '`' || agent || '` played only some roles, which biases the figures', count(DISTINCT id)
        FROM seats JOIN matches AS own ON match_id = id WHERE game IN (SELECT game FROM failures) GROUP BY 1, 2
        HAVING count(DISTINCT role) < (SELECT count(*) FROM seats WHERE match_id = own.id)
    UNION ALL SELECT game, fault, count(*) FROM matches
        WHERE fault NOT NULL AND fault NOT IN (SELECT what FROM problems WHERE match_id = id) GROUP BY 1, 2
    UNION ALL SELECT game, min(what), count(*) FROM problems JOIN matches ON match_id = id GROUP BY game, topic
    UNION ALL SELECT game, 'cut off after ' || steps || ' steps', count(*)
        FROM matches WHERE ending = 'cut off' GROUP BY 1, 2
    UNION ALL SELECT game, '`' || agent || '` crashed: ' || crash, count(DISTINCT id)
        FROM seats JOIN matches ON match_id = id WHERE crash NOT NULL GROUP BY 1, 2
    UNION ALL SELECT game, '`' || agent || '` was late', count(DISTINCT id)
        FROM seats JOIN matches ON match_id = id WHERE late > 0 GROUP BY 1, 2
    UNION ALL SELECT game, '`' || agent || '` had illegal or missing moves', count(DISTINCT id)
        FROM seats JOIN matches ON match_id = id WHERE illegal > 0 AND crash IS NULL GROUP BY 1, 2
    UNION ALL SELECT NULL, 'versions of ggp are mixed, and their agents may differ: '
            || group_concat(version, ', ' ORDER BY version), sum(played)
        FROM (SELECT version, count(*) AS played FROM matches GROUP BY 1) HAVING count(*) > 1
    ORDER BY 1, 2";

/// The statistics of a tournament, running or finished. [`Report::render`] lays them out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    version: u32,
    /// The matches that have a result.
    pub played: u32,
    /// How many of them differ in their game, seating or moves.
    pub distinct: u32,
    /// How many of them are evidence, for intervals and ratings. The rest were only repeated, by agents without chance.
    pub counted: u32,
    /// The matches that could not be played.
    pub failed: u32,
    /// How many matches there will be, if none fails and no test stops the run.
    pub planned: u32,
    /// The settings, by their names in the tournament's file.
    pub(super) settings: BTreeMap<String, Value>,
    /// Each agent over all games, best first.
    pub agents: Vec<Row>,
    /// Each agent in each game.
    pub games: Vec<Row>,
    /// Each agent against each opponent, over all games.
    pub pairs: Vec<Row>,
    /// The agents that come from sweeps.
    pub sweeps: Vec<Variant>,
    /// The sequential test.
    pub sprt: Option<SprtResult>,
    /// What went wrong.
    pub problems: Vec<Problem>,
    /// What the compiler finds doubtful in the sheets.
    pub warnings: Vec<Problem>,
}

/// One agent of a sweep.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Variant {
    /// Its name.
    pub agent: String,
    /// The name of the sweep.
    pub sweep: String,
    /// Its value of each option or budget that is swept.
    pub values: BTreeMap<String, Value>,
}

/// Something that whoever reads the results should know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// The game in which it happened, or `None` if it concerns all.
    pub game: Option<String>,
    /// What happened.
    pub what: String,
    /// In how many matches. It is 0 for a warning, and for a sheet so faulty that none was tried.
    pub matches: u32,
}

pub(super) fn gather(connection: &Connection, test: Option<&Sprt>) -> Result<Report, StorageError> {
    let counts = "SELECT (SELECT count(*) FROM matches), (SELECT count(*) FROM failures), matches, sprt FROM plan";
    let (played, failed, planned, own_test): (u32, u32, u32, Option<String>) =
        connection.query_row(counts, [], |row| row.try_into())?;
    let own_test: Option<Sprt> = own_test.as_deref().map(serde_json::from_str).transpose()?;
    let sprt = match test.or(own_test.as_ref()) {
        Some(test) => Some(Sequence::new(connection, test)?.advance(connection)?.clone()),
        None => None,
    };

    let tally::Totals { rows, distinct, counted } = tally::add_up(connection)?;
    let (games, rest): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| row.game.is_some());
    let (pairs, mut agents): (Vec<_>, Vec<_>) = rest.into_iter().partition(|row| row.opponent.is_some());
    let merit = |row: &Row| row.elo.unwrap_or(f64::NEG_INFINITY);
    agents.sort_by(|a, b| merit(b).total_cmp(&merit(a)).then(b.mean_goal.total_cmp(&a.mean_goal)));

    let problem = |row: &rusqlite::Row| Ok(Problem { game: row.get(0)?, what: row.get(1)?, matches: row.get(2)? });
    let list = |query| -> Result<Vec<Problem>, StorageError> {
        Ok(connection.prepare(&schema::adapt(connection, query)?)?.query_map([], problem)?.collect::<Result<_, _>>()?)
    };
    let (problems, warnings) = (list(PROBLEMS)?, list(WARNINGS)?);
    let settings = "SELECT json_group_object(name, json(value)) FROM settings";
    let settings = serde_json::from_str(&connection.query_row(settings, [], |row| row.get::<_, String>(0))?)?;
    let planned = planned.max(played);
    Ok(Report {
        version: VERSION,
        played,
        distinct,
        counted,
        failed,
        planned,
        settings,
        agents,
        games,
        pairs,
        sweeps: sweeps(connection)?,
        sprt,
        problems,
        warnings,
    })
}

fn sweeps(connection: &Connection) -> Result<Vec<Variant>, StorageError> {
    let query =
        schema::adapt(connection, "SELECT agent, family, swept FROM variants WHERE swept <> '{}' ORDER BY 2, 1")?;
    let variant = |row: rusqlite::Result<(_, _, String)>| {
        let (agent, sweep, values) = row?;
        Ok(Variant { agent, sweep, values: serde_json::from_str(&values)? })
    };
    connection.prepare(&query)?.query_map([], |row| row.try_into())?.map(variant).collect()
}

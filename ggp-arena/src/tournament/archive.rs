//! Reading single matches back from the results.

use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;

use super::sql::StorageError;
use super::{Error, Results};

const MATCHES: &str =
    "SELECT id, game, number, steps, ending, matches.fault, roles FROM matches JOIN games ON game = name";

/// A recorded match, without its moves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Listing {
    /// What [`Results::replay`] knows it by.
    pub id: String,
    /// The game's name.
    pub game: String,
    /// Its number among the matches of these agents in this game, from 0.
    pub number: u32,
    /// Who played each role, in the order of the roles. Chance has no seat.
    pub seats: Vec<ListedSeat>,
    /// The number of joint moves.
    pub steps: u32,
    /// Why play stopped, such as `terminal` or `cut off`.
    pub ending: String,
    /// What the match showed to be wrong with the rules.
    pub fault: Option<String>,
}

/// One role of a recorded match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ListedSeat {
    /// The role's name.
    pub role: String,
    /// The agent's name.
    pub agent: String,
    /// Its score.
    pub goal: u8,
}

/// All that it takes to step through a recorded match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Replay {
    /// The match.
    pub listing: Listing,
    /// The rule sheet, as it was when the match was played.
    pub rules: String,
    /// By step and role, with chance: the move.
    pub moves: Vec<Vec<String>>,
    /// By step and role: why the referee played a random move in place of the agent's, if it did.
    pub lapses: Vec<Vec<Option<String>>>,
}

impl Results {
    /// Up to `limit` matches after the first `skip`, of one game or of all, in order of game, agents and number.
    pub fn matches(&self, game: Option<&str>, skip: u32, limit: u32) -> Result<Vec<Listing>, Error> {
        let query =
            format!("{MATCHES} WHERE ?1 IS NULL OR game = ?1 ORDER BY game, first, second, number LIMIT ?2, ?3");
        self.read(|connection| {
            let mut query = connection.prepare(&query)?;
            let rows = query.query_map(params![game, skip, limit], |row| row.try_into())?;
            rows.map(|row| listing(connection, row?)).collect()
        })
    }

    /// The match with this [`Listing::id`], if there is one.
    pub fn replay(&self, id: &str) -> Result<Option<Replay>, Error> {
        self.read(|connection| {
            let row =
                connection.query_row(&format!("{MATCHES} WHERE id = ?"), [id], |row| row.try_into()).optional()?;
            let Some(listing) = row.map(|row| listing(connection, row)).transpose()? else { return Ok(None) };
            let rules =
                connection.query_row("SELECT rules FROM games WHERE name = ?", [&listing.game], |it| it.get(0))?;
            let mut query =
                connection.prepare("SELECT step, move, lapse FROM moves WHERE match_id = ? ORDER BY 1, role")?;
            let plays: Vec<(u32, String, Option<String>)> =
                query.query_map([id], |row| row.try_into())?.collect::<Result<_, _>>()?;
            let steps = plays.chunk_by(|a, b| a.0 == b.0);
            let (moves, lapses) = steps.map(|joint| joint.iter().cloned().map(|it| (it.1, it.2)).unzip()).unzip();
            Ok(Some(Replay { listing, rules, moves, lapses }))
        })
    }
}

/// A row of [`MATCHES`].
type MatchRow = (String, String, u32, u32, String, Option<String>, String);

fn listing(connection: &Connection, row: MatchRow) -> Result<Listing, StorageError> {
    let (id, game, number, steps, ending, fault, roles) = row;
    let roles: Vec<String> = serde_json::from_str(&roles)?;
    let query = "SELECT role, agent, goal FROM seats WHERE match_id = ? ORDER BY role";
    let seat = |row: &rusqlite::Row| {
        let (place, agent, goal): (u32, _, _) = row.try_into()?;
        Ok(ListedSeat { role: roles.get(place as usize).cloned().unwrap_or_default(), agent, goal })
    };
    let seats = connection.prepare_cached(query)?.query_map([&id], seat)?.collect::<Result<_, _>>()?;
    Ok(Listing { id, game, number, seats, steps, ending, fault })
}

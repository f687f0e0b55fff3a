//! Reading single matches back from the results.

use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};

use super::sql::{StorageError, column};
use super::{Error, Results};

const MATCHES: &str =
    "SELECT id, game, number, steps, ending, matches.fault, roles FROM matches JOIN games ON game = name";

/// The conditions of a [`MatchFilter`], whose game, agent and outcome are the first three parameters.
const FILTERED: &str = "WHERE (?1 IS NULL OR game = ?1) AND (?2 IS NULL OR ?2 IN (first, second)) AND CASE ?3
    WHEN 'won' THEN CASE WHEN ?2 IS NULL THEN score <> 0.5 ELSE score = (first = ?2) END
    WHEN 'lost' THEN CASE WHEN ?2 IS NULL THEN score <> 0.5 ELSE score = (first <> ?2) END
    WHEN 'drawn' THEN score = 0.5
    WHEN 'irregular' THEN ending <> 'terminal' OR matches.fault IS NOT NULL
        OR EXISTS (SELECT 1 FROM seats WHERE match_id = id AND (late + illegal > 0 OR crash IS NOT NULL))
    ELSE 1 END";

/// Which matches to list. The default has them all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct MatchFilter {
    /// Only those of this game.
    pub game: Option<String>,
    /// Only those in which this agent played.
    pub agent: Option<String>,
    /// Only those that went so.
    pub outcome: Option<ListedOutcome>,
}

/// How a match went for the agent of a [`MatchFilter`], or for either agent if it names none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ListedOutcome {
    /// Its mean goal was higher than the other agent's.
    Won,
    /// It was the same.
    Drawn,
    /// It was lower.
    Lost,
    /// Play stopped early or showed a fault of the rules, or some agent was late, broke the rules or crashed.
    Irregular,
}

/// Some of the matches that a [`MatchFilter`] admits.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FoundMatches {
    /// Those that were asked for.
    pub matches: Vec<Listing>,
    /// How many it admits in all.
    pub total: u32,
    /// The games that have any match, whatever the filter.
    pub games: Vec<String>,
    /// The agents that have any match, whatever the filter.
    pub agents: Vec<String>,
}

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
        let filter = MatchFilter { game: game.map(str::to_owned), ..MatchFilter::default() };
        Ok(self.find_matches(&filter, skip, limit)?.matches)
    }

    /// The same, of the matches that `filter` admits.
    pub fn find_matches(&self, filter: &MatchFilter, skip: u32, limit: u32) -> Result<FoundMatches, Error> {
        self.read(|connection| {
            let (MatchFilter { game, agent, .. }, outcome) = (filter, serde_json::to_value(filter.outcome)?);
            let outcome = outcome.as_str();
            let listed = format!("{MATCHES} {FILTERED} ORDER BY game, first, second, number LIMIT ?4, ?5");
            let mut listed = connection.prepare(&listed)?;
            let rows = listed.query_map(params![game, agent, outcome, skip, limit], |row| row.try_into())?;
            let counted = format!("SELECT count(*) FROM matches {FILTERED}");
            Ok(FoundMatches {
                matches: rows.map(|row| listing(connection, row?)).collect::<Result<_, _>>()?,
                total: connection.query_row(&counted, params![game, agent, outcome], |row| row.get(0))?,
                games: column(connection, "SELECT DISTINCT game FROM matches ORDER BY 1")?,
                agents: column(connection, "SELECT DISTINCT agent FROM seats ORDER BY 1")?,
            })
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

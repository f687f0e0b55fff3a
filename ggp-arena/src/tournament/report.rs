//! What the results come to.

use std::collections::{BTreeMap, BTreeSet};

use rusqlite::Connection;
use serde::Serialize;
use serde_json::Value;

use super::ratings::{self, Meeting};
use super::results::Trouble;
use super::sprt::Sequence;
use super::{Sprt, SprtResult};
use crate::statistics::Sample;

/// Of the report's JSON.
const VERSION: u32 = 1;

/// One line for each agent in each match.
const SIDES: &str = "
    SELECT game, agent, iif(agent = first, second, first), iif(agent = first, score, 1 - score),
           avg(goal), sum(late), sum(illegal), count(crash) > 0
    FROM matches JOIN seats ON match_id = id GROUP BY id, agent ORDER BY id, agent";

const PROBLEMS: &str = "
    SELECT name, 'not played: ' || fault, 0 FROM games WHERE fault NOT NULL
    UNION ALL SELECT game, 'not played: ' || reason, count(*) FROM failures GROUP BY 1, 2
    UNION ALL SELECT game, '`' || agent || '` played only some roles, which biases the figures', count(DISTINCT id)
        FROM seats JOIN matches AS own ON match_id = id WHERE game IN (SELECT game FROM failures) GROUP BY 1, 2
        HAVING count(DISTINCT role) < (SELECT count(*) FROM seats WHERE match_id = own.id)
    UNION ALL SELECT game, fault, count(*) FROM matches WHERE fault NOT NULL GROUP BY 1, 2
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
    /// The sequential test.
    pub sprt: Option<SprtResult>,
    /// What went wrong.
    pub problems: Vec<Problem>,
}

/// One agent's results in some matches.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The game, or `None` for all.
    pub game: Option<String>,
    /// The agent's name.
    pub agent: String,
    /// The opponent, or `None` for all.
    pub opponent: Option<String>,
    /// The number of matches. Those of a game with one player are neither won, drawn nor lost.
    pub matches: u32,
    /// Matches in which its goal was above its opponent's.
    pub wins: u32,
    /// Matches in which the two were equal.
    pub draws: u32,
    /// Matches in which its goal was below its opponent's.
    pub losses: u32,
    /// The mean of its goals.
    pub mean_goal: f64,
    /// Half the width of the 95% interval for `mean_goal`, as in [`Standing::ci95`](crate::Standing::ci95).
    pub ci95: f64,
    /// Its rating, in [`Report::agents`], if it has met an opponent.
    pub elo: Option<f64>,
    /// Half the width of the 95% interval for `elo`.
    pub elo_ci95: Option<f64>,
    /// How often it overran a clock.
    pub late: u32,
    /// How many of its moves were illegal or missing.
    pub illegal: u32,
    /// In how many matches it panicked or stopped answering.
    pub crashes: u32,
}

/// Something that whoever reads the results should know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// The game in which it happened, or `None` if it concerns all.
    pub game: Option<String>,
    /// What happened.
    pub what: String,
    /// In how many matches. It is 0 for a sheet so faulty that none was tried.
    pub matches: u32,
}

pub(super) fn gather(connection: &Connection, test: Option<&Sprt>) -> Result<Report, Trouble> {
    let counts = "SELECT (SELECT count(*) FROM matches), (SELECT count(*) FROM failures), matches, sprt FROM plan";
    let (played, failed, planned, own_test): (u32, u32, u32, Option<String>) =
        connection.query_row(counts, [], |row| row.try_into())?;
    let own_test: Option<Sprt> = own_test.as_deref().map(serde_json::from_str).transpose()?;
    let sprt = match test.or(own_test.as_ref()) {
        Some(test) => Some(Sequence::new(connection, test)?.advance(connection)?.clone()),
        None => None,
    };

    let (games, rest): (Vec<_>, Vec<_>) = rows(connection)?.into_iter().partition(|row| row.game.is_some());
    let (pairs, mut agents): (Vec<_>, Vec<_>) = rest.into_iter().partition(|row| row.opponent.is_some());
    add_ratings(&mut agents, &pairs);
    let merit = |row: &Row| row.elo.unwrap_or(f64::NEG_INFINITY);
    agents.sort_by(|a, b| merit(b).total_cmp(&merit(a)).then(b.mean_goal.total_cmp(&a.mean_goal)));

    let problem = |row: &rusqlite::Row| Ok(Problem { game: row.get(0)?, what: row.get(1)?, matches: row.get(2)? });
    let problems = connection.prepare(PROBLEMS)?.query_map([], problem)?.collect::<Result<_, _>>()?;
    let settings = "SELECT json_group_object(name, json(value)) FROM settings";
    let settings = serde_json::from_str(&connection.query_row(settings, [], |row| row.get::<_, String>(0))?)?;
    let planned = planned.max(played);
    Ok(Report { version: VERSION, played, failed, planned, settings, agents, games, pairs, sprt, problems })
}

/// A row for each agent: in all, by game, and by opponent.
fn rows(connection: &Connection) -> Result<Vec<Row>, Trouble> {
    let mut tallies = BTreeMap::<_, (Row, Sample)>::new();
    let mut query = connection.prepare(SIDES)?;
    for side in query.query_map([], |row| row.try_into())? {
        let (game, agent, opponent, score, goal, late, illegal, crashed): (_, String, Option<_>, _, _, u32, u32, u32) =
            side?;
        let by_opponent = opponent.map(|opponent| (None, Some(opponent)));
        for (game, opponent) in [(None, None), (Some(game), None)].into_iter().chain(by_opponent) {
            let (row, goals) = tallies.entry((game, agent.clone(), opponent)).or_default();
            goals.add(goal);
            row.matches += 1;
            row.wins += u32::from(Some(1.0) == score);
            row.draws += u32::from(Some(0.5) == score);
            row.losses += u32::from(Some(0.0) == score);
            row.late = row.late.saturating_add(late);
            row.illegal = row.illegal.saturating_add(illegal);
            row.crashes += crashed;
        }
    }
    let finish = |((game, agent, opponent), (row, goals)): (_, (Row, Sample))| Row {
        game,
        agent,
        opponent,
        mean_goal: goals.mean(),
        ci95: goals.ci95(),
        ..row
    };
    Ok(tallies.into_iter().map(finish).collect())
}

fn add_ratings(agents: &mut [Row], pairs: &[Row]) {
    let rated = Vec::from_iter(pairs.iter().map(|row| &row.agent).collect::<BTreeSet<_>>());
    let index = |name: &String| rated.binary_search(&name).ok();
    let meeting = |row: &Row| {
        let agents = [index(&row.agent)?, index(row.opponent.as_ref()?)?];
        let points = f64::from(row.wins) + f64::from(row.draws) / 2.0;
        (agents[0] < agents[1]).then_some(Meeting { agents, matches: row.matches.into(), points })
    };
    let ratings = ratings::rate(rated.len(), &pairs.iter().filter_map(meeting).collect::<Vec<_>>());
    for row in agents {
        (row.elo, row.elo_ci95) = index(&row.agent).map(|index| ratings[index]).unzip();
    }
}

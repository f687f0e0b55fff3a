//! Adding up the matches into the rows of a report.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rusqlite::Connection;
use serde::Serialize;

use super::ratings::{self, Meeting};
use super::sql::StorageError;
use super::traces;
use crate::series::repeats::Evidence;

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
    /// How many of the matches are [distinct](super::Report::distinct).
    pub distinct: u32,
    /// How many of them are [counted](super::Report::counted) in `ci95` and in ratings.
    pub counted: u32,
    /// The mean of its goals.
    pub mean_goal: f64,
    /// Half the width of the 95% interval for `mean_goal`, as in [`Standing::ci95`](crate::Standing::ci95).
    pub ci95: f64,
    /// Its rating, in [`Report::agents`](super::Report::agents), if it has met an opponent.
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

/// One line for each agent in each match.
const SIDES: &str = "
    SELECT id, game, agent, iif(agent = first, second, first), iif(agent = first, score, 1 - score),
           avg(goal), sum(late), sum(illegal), count(crash) > 0
    FROM matches JOIN seats ON match_id = id GROUP BY id, agent ORDER BY id, agent";

/// The matches of a tournament, added up.
pub(super) struct Totals {
    /// For each agent: in all, with its rating; by game; and by opponent.
    pub(super) rows: Vec<Row>,
    pub(super) distinct: u32,
    pub(super) counted: u32,
}

/// One row, as it grows.
#[derive(Default)]
struct Tally {
    row: Row,
    goal_sum: f64,
    /// These two have only the matches that count.
    goals: Evidence,
    scores: Evidence,
}

pub(super) fn add_up(connection: &Connection) -> Result<Totals, StorageError> {
    let weights = traces::weigh_all(connection)?;
    let (mut tallies, mut game_numbers) = (BTreeMap::<_, Tally>::new(), HashMap::new());
    let mut query = connection.prepare(SIDES)?;
    type Side = (String, String, String, Option<String>, Option<f64>, f64, u32, u32, u32);
    for side in query.query_map([], |row| Side::try_from(row))? {
        let (id, game, agent, opponent, score, goal, late, illegal, crashed) = side?;
        let (weight, next_number) = (weights[&id], game_numbers.len());
        let game_number = *game_numbers.entry(game.clone()).or_insert(next_number);
        let opening = weight.opening.map(|round| (game_number, round));
        let by_opponent = opponent.map(|opponent| (None, Some(opponent)));
        for (game, opponent) in [(None, None), (Some(game), None)].into_iter().chain(by_opponent) {
            let Tally { row, goal_sum, goals, scores } = tallies.entry((game, agent.clone(), opponent)).or_default();
            *goal_sum += goal;
            row.matches += 1;
            row.distinct += u32::from(weight.novelty.is_distinct);
            row.wins += u32::from(Some(1.0) == score);
            row.draws += u32::from(Some(0.5) == score);
            row.losses += u32::from(Some(0.0) == score);
            row.late = row.late.saturating_add(late);
            row.illegal = row.illegal.saturating_add(illegal);
            row.crashes += crashed;
            if weight.novelty.is_counted {
                row.counted += 1;
                goals.add(goal, opening);
                score.into_iter().for_each(|score| scores.add(score, opening));
            }
        }
    }
    let ratings = rate(&tallies);
    let finish = |((game, agent, opponent), tally): (Key, Tally)| {
        let (elo, elo_ci95) = ratings.get(&agent).filter(|_| game.is_none() && opponent.is_none()).copied().unzip();
        let (mean_goal, ci95) = (tally.goal_sum / f64::from(tally.row.matches), tally.goals.sample().ci95());
        Row { game, agent, opponent, mean_goal, ci95, elo, elo_ci95, ..tally.row }
    };
    Ok(Totals {
        rows: tallies.into_iter().map(finish).collect(),
        distinct: weights.values().filter(|weight| weight.novelty.is_distinct).count() as u32,
        counted: weights.values().filter(|weight| weight.novelty.is_counted).count() as u32,
    })
}

/// The game, the agent and the opponent of a row.
type Key = (Option<String>, String, Option<String>);

/// The rating and its interval, for each agent that has met an opponent.
fn rate(tallies: &BTreeMap<Key, Tally>) -> HashMap<String, (f64, f64)> {
    let rated = Vec::from_iter(tallies.keys().filter_map(|(.., opponent)| opponent.as_ref()).collect::<BTreeSet<_>>());
    let index = |name: &String| rated.binary_search(&name).ok();
    let meeting = |((_, agent, opponent), tally): (&Key, &Tally)| {
        let (agents, scores) = ([index(agent)?, index(opponent.as_ref()?)?], tally.scores.sample());
        let matches = scores.worth_in_coin_tosses();
        (agents[0] < agents[1]).then_some(Meeting { agents, matches, points: matches * scores.mean() })
    };
    let ratings = ratings::rate(rated.len(), &tallies.iter().filter_map(meeting).collect::<Vec<_>>());
    rated.into_iter().cloned().zip(ratings).collect()
}

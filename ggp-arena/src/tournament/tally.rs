//! Adding up the matches into the rows of a report.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rusqlite::Connection;
use serde::Serialize;

use super::ratings::{self, Meeting};
use super::schema;
use super::sql::StorageError;
use super::traces::{self, Weight};
use crate::series::repeats::{Evidence, Novelty};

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

/// One line for each seat in each match.
const SEATS: &str = "
    SELECT id, game, agent, iif(agent = first, second, first), iif(agent = first, score, 1 - score),
           ifnull(roles ->> role, ''), goal, late, illegal, crash NOT NULL,
           moves, playouts, start_seconds, move_seconds
    FROM matches JOIN games ON game = name JOIN seats ON match_id = id
        LEFT JOIN efforts USING (match_id, role) LEFT JOIN times USING (match_id, role)
    ORDER BY id, agent, role";

/// What the rows of a table are split by, besides the agent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct By {
    /// A row for each game.
    pub game: bool,
    /// A row for each opponent.
    pub opponent: bool,
    /// A row for each role.
    pub role: bool,
}

/// The matches that a row covers. `None` stands for all.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub(super) game: Option<String>,
    pub(super) agent: String,
    pub(super) opponent: Option<String>,
    pub(super) role: Option<String>,
}

/// One agent's seats in one match.
struct Side {
    id: String,
    game: String,
    agent: String,
    opponent: Option<String>,
    score: Option<f64>,
    seats: Vec<Seat>,
}

struct Seat {
    role: String,
    goal: f64,
    late: u32,
    illegal: u32,
    has_crashed: bool,
    usage: Usage,
}

/// Sums over the seats whose effort is known.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub(super) starts: f64,
    pub(super) moves: f64,
    pub(super) playouts: f64,
    pub(super) start_seconds: f64,
    pub(super) move_seconds: f64,
}

/// The matches of a tournament, added up.
pub(super) struct Totals {
    /// For each agent: in all, with its rating; by game; and by opponent.
    pub(super) rows: Vec<Row>,
    pub(super) distinct: u32,
    pub(super) counted: u32,
}

/// One row, as it grows.
#[derive(Default)]
pub(super) struct Tally {
    row: Row,
    goal_sum: f64,
    /// These two have only the matches that count.
    goals: Evidence,
    scores: Evidence,
    pub(super) usage: Usage,
}

impl Tally {
    /// Adds one match, in which the row covers these seats.
    fn add(&mut self, seats: &[Seat], score: Option<f64>, novelty: Novelty, opening: Option<(usize, u32)>) {
        let Self { row, goal_sum, goals, scores, usage } = self;
        let goal = seats.iter().map(|seat| seat.goal).sum::<f64>() / seats.len() as f64;
        *goal_sum += goal;
        row.matches += 1;
        row.distinct += u32::from(novelty.is_distinct);
        row.wins += u32::from(Some(1.0) == score);
        row.draws += u32::from(Some(0.5) == score);
        row.losses += u32::from(Some(0.0) == score);
        row.crashes += u32::from(seats.iter().any(|seat| seat.has_crashed));
        for seat in seats {
            row.late = row.late.saturating_add(seat.late);
            row.illegal = row.illegal.saturating_add(seat.illegal);
            usage.starts += seat.usage.starts;
            usage.moves += seat.usage.moves;
            usage.playouts += seat.usage.playouts;
            usage.start_seconds += seat.usage.start_seconds;
            usage.move_seconds += seat.usage.move_seconds;
        }
        if novelty.is_counted {
            row.counted += 1;
            goals.add(goal, opening);
            score.into_iter().for_each(|score| scores.add(score, opening));
        }
    }

    /// Its row, which has no rating.
    pub(super) fn row(&self, Key { game, agent, opponent, .. }: Key) -> Row {
        let (mean_goal, ci95) = (self.goal_sum / f64::from(self.row.matches), self.goals.sample().ci95());
        Row { game, agent, opponent, mean_goal, ci95, ..self.row }
    }
}

pub(super) fn add_up(connection: &Connection) -> Result<Totals, StorageError> {
    let (weights, all) = (traces::weigh_all(connection)?, By::default());
    let splits = [all, By { game: true, ..all }, By { opponent: true, ..all }];
    let [agents, games, mut pairs] = split(connection, &weights, splits)?;
    pairs.retain(|key, _| key.opponent.is_some());
    let ratings = rate(&pairs);
    let finish = |(key, tally): (Key, Tally)| {
        let rating = ratings.get(&key.agent).filter(|_| key.game.is_none() && key.opponent.is_none());
        let (elo, elo_ci95) = rating.copied().unzip();
        Row { elo, elo_ci95, ..tally.row(key) }
    };
    Ok(Totals {
        rows: [agents, games, pairs].into_iter().flatten().map(finish).collect(),
        distinct: weights.values().filter(|weight| weight.novelty.is_distinct).count() as u32,
        counted: weights.values().filter(|weight| weight.novelty.is_counted).count() as u32,
    })
}

/// The rows of a table for each of `splits`, in one pass over the matches.
pub(super) fn split<const N: usize>(
    connection: &Connection,
    weights: &HashMap<String, Weight>,
    splits: [By; N],
) -> Result<[BTreeMap<Key, Tally>; N], StorageError> {
    let (mut tables, mut game_numbers) = (splits.map(|_| BTreeMap::<Key, Tally>::new()), HashMap::new());
    let mut query = connection.prepare(&schema::adapt(connection, SEATS)?)?;
    let mut sides = query.query_map([], read)?.peekable();
    while let Some(mut side) = sides.next().transpose()? {
        while let Some(more) =
            sides.next_if(|it| it.as_ref().is_ok_and(|it| it.id == side.id && it.agent == side.agent))
        {
            side.seats.extend(more?.seats);
        }
        let (weight, next_number) = (weights[&side.id], game_numbers.len());
        let game_number = *game_numbers.entry(side.game.clone()).or_insert(next_number);
        let opening = weight.opening.map(|round| (game_number, round));
        for (by, table) in splits.iter().zip(&mut tables) {
            for seats in side.seats.chunks(if by.role { 1 } else { side.seats.len() }) {
                let key = Key {
                    game: by.game.then(|| side.game.clone()),
                    agent: side.agent.clone(),
                    opponent: side.opponent.clone().filter(|_| by.opponent),
                    role: by.role.then(|| seats[0].role.clone()),
                };
                table.entry(key).or_default().add(seats, side.score, weight.novelty, opening);
            }
        }
    }
    Ok(tables)
}

/// A line of [`SEATS`].
fn read(row: &rusqlite::Row) -> rusqlite::Result<Side> {
    let number = |column| row.get::<_, Option<f64>>(column).map(Option::unwrap_or_default);
    let usage = Usage {
        starts: f64::from(row.get::<_, Option<u32>>(10)?.is_some()),
        moves: number(10)?,
        playouts: number(11)?,
        start_seconds: number(12)?,
        move_seconds: number(13)?,
    };
    let (late, illegal, has_crashed) = (row.get(7)?, row.get(8)?, row.get(9)?);
    let seats = vec![Seat { role: row.get(5)?, goal: row.get(6)?, late, illegal, has_crashed, usage }];
    Ok(Side {
        id: row.get(0)?,
        game: row.get(1)?,
        agent: row.get(2)?,
        opponent: row.get(3)?,
        score: row.get(4)?,
        seats,
    })
}

/// The rating and its interval, for each agent that has met an opponent.
fn rate(tallies: &BTreeMap<Key, Tally>) -> HashMap<String, (f64, f64)> {
    let rated = Vec::from_iter(tallies.keys().filter_map(|key| key.opponent.as_ref()).collect::<BTreeSet<_>>());
    let index = |name: &String| rated.binary_search(&name).ok();
    let meeting = |(Key { agent, opponent, .. }, tally): (&Key, &Tally)| {
        let (agents, scores) = ([index(agent)?, index(opponent.as_ref()?)?], tally.scores.sample());
        let matches = scores.worth_in_coin_tosses();
        (agents[0] < agents[1]).then_some(Meeting { agents, matches, points: matches * scores.mean() })
    };
    let ratings = ratings::rate(rated.len(), &tallies.iter().filter_map(meeting).collect::<Vec<_>>());
    rated.into_iter().cloned().zip(ratings).collect()
}

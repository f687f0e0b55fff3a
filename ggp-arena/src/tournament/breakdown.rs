//! One table of the results, split by game, opponent and role, with what the agents used.

use std::iter;

use serde::Serialize;
use serde_json::json;

use super::render::{Block, csv_text, mean_goal};
use super::tally::{self, Key, Tally};
use super::{By, Error, Format, Results, Row, figure, html, latex, traces};

/// Of its JSON.
const VERSION: u32 = 1;

/// A row for each agent, and for each value of what the table is split by.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Breakdown {
    /// What it is split by.
    pub by: By,
    /// In order of game, agent, opponent and role.
    pub rows: Vec<Detail>,
}

/// One row of a [`Breakdown`]. Remote players, and matches from before version 3 of the results, add to none of its means
/// of time and playouts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Detail {
    /// The results. They have no rating.
    #[serde(flatten)]
    pub results: Row,
    /// The role, or `None` for all.
    pub role: Option<String>,
    /// The mean time for which the agent studied the game.
    pub start_seconds: Option<f64>,
    /// The mean time for a move in which it had a choice.
    pub move_seconds: Option<f64>,
    /// The mean of the playouts that it [reported](ggp_runtime::Report::playouts) for such a move.
    pub move_playouts: Option<f64>,
}

impl By {
    /// The words that [`By::named`] takes. Every table is split by `agent`.
    pub const KEYS: [&str; 4] = ["agent", "game", "opponent", "role"];

    /// Every way to split a table.
    pub const ALL: [Self; 8] = {
        let (mut all, mut nth) = ([Self { game: false, opponent: false, role: false }; 8], 0);
        while nth < 8 {
            all[nth] = Self { game: nth & 1 > 0, opponent: nth & 2 > 0, role: nth & 4 > 0 };
            nth += 1;
        }
        all
    };

    /// The split by these [keys](By::KEYS), if they all are.
    pub fn named(keys: &[String]) -> Option<Self> {
        let has = |key: &str| keys.iter().any(|given| given == key);
        let by = Self { game: has("game"), opponent: has("opponent"), role: has("role") };
        keys.iter().all(|key| Self::KEYS.contains(&&**key)).then_some(by)
    }
}

impl Results {
    /// The results so far as one table.
    pub fn breakdown(&self, by: By) -> Result<Breakdown, Error> {
        self.breakdowns([by]).map(|[table]| table)
    }

    /// Several tables, for little more than the cost of one.
    pub fn breakdowns<const N: usize>(&self, splits: [By; N]) -> Result<[Breakdown; N], Error> {
        let tables = self.read(|connection| tally::split(connection, &traces::weigh_all(connection)?, splits))?;
        let mut rows = tables.into_iter().map(|table| table.into_iter().map(detail).collect());
        Ok(splits.map(|by| Breakdown { by, rows: rows.next().unwrap_or_default() }))
    }
}

fn detail((key, tally): (Key, Tally)) -> Detail {
    let (usage, mean) = (tally.usage, |sum: f64, count: f64| (count > 0.0).then(|| sum / count));
    Detail {
        role: key.role.clone(),
        results: tally.row(key),
        start_seconds: mean(usage.start_seconds, usage.starts),
        move_seconds: mean(usage.move_seconds, usage.moves),
        move_playouts: mean(usage.playouts, usage.moves),
    }
}

impl Breakdown {
    /// The table as text, ending with a new line. Names stay text in every format, whatever characters they have.
    pub fn render(&self, format: Format) -> String {
        let names = self.names(By::KEYS.map(Some)).len();
        let block = || Block::Table(self.cells(), names);
        match format {
            Format::Table => block().plain(),
            Format::Markdown => block().markdown(),
            Format::Csv => self.csv(),
            Format::Json => format!("{}\n", json!({ "version": VERSION, "rows": self.rows })),
            Format::Html => html::page(&format!("<div class=\"ggp-report\">\n{}</div>\n", block().html())),
            Format::Latex => latex::tabular(&self.cells(), names),
            Format::Svg => figure::dots(self.rows.iter().map(|detail| (title(detail), &detail.results))),
        }
    }

    /// Of an agent, a game, an opponent and a role, those that the table has columns for.
    fn names(&self, [agent, game, opponent, role]: [Option<&str>; 4]) -> Vec<String> {
        let columns = [(self.by.game, game), (true, agent), (self.by.opponent, opponent), (self.by.role, role)];
        columns
            .into_iter()
            .filter(|(is_shown, _)| *is_shown)
            .map(|(_, name)| name.unwrap_or_default().to_owned())
            .collect()
    }

    fn names_of(&self, Detail { results: row, role, .. }: &Detail) -> Vec<String> {
        self.names([Some(&row.agent), row.game.as_deref(), row.opponent.as_deref(), role.as_deref()])
    }

    fn cells(&self) -> Vec<Vec<String>> {
        let figures = ["mean goal", "matches", "won", "drawn", "lost", "ms to start", "ms a move", "playouts a move"];
        let header = [self.names(By::KEYS.map(Some)), figures.map(str::to_owned).to_vec()].concat();
        let line = |detail: &Detail| {
            let row = &detail.results;
            let counts = [row.matches, row.wins, row.draws, row.losses].map(|count| count.to_string());
            let times = [detail.start_seconds, detail.move_seconds].map(|it| fixed(it.map(|seconds| 1e3 * seconds), 2));
            [&self.names_of(detail)[..], &[mean_goal(row)], &counts, &times, &[fixed(detail.move_playouts, 0)]].concat()
        };
        iter::once(header).chain(self.rows.iter().map(line)).collect()
    }

    fn csv(&self) -> String {
        let figures = "matches,wins,draws,losses,mean_goal,ci95,late,illegal,crashes,distinct,counted";
        let header = format!(
            "{},{figures},start_seconds,move_seconds,move_playouts\n",
            self.names(By::KEYS.map(Some)).join(",")
        );
        let line = |detail: &Detail| {
            let Row {
                matches, wins, draws, losses, mean_goal, ci95, late, illegal, crashes, distinct, counted, ..
            } = detail.results;
            let names = self.names_of(detail).iter().map(|name| csv_text(name)).collect::<Vec<_>>().join(",");
            let used = [fixed(detail.start_seconds, 6), fixed(detail.move_seconds, 6), fixed(detail.move_playouts, 1)]
                .join(",");
            format!(
                "{names},{matches},{wins},{draws},{losses},{mean_goal:.3},{ci95:.3},\
                 {late},{illegal},{crashes},{distinct},{counted},{used}\n"
            )
        };
        iter::once(header).chain(self.rows.iter().map(line)).collect()
    }
}

/// The matches that a row covers, in words.
fn title(Detail { results: row, role, .. }: &Detail) -> String {
    let mut title = row.game.clone().unwrap_or_else(|| "all games".to_owned());
    title.extend(row.opponent.iter().map(|opponent| format!(", against {opponent}")));
    title.extend(role.iter().map(|role| format!(", as {role}")));
    title
}

fn fixed(number: Option<f64>, decimals: usize) -> String {
    number.map(|number| format!("{number:.decimals$}")).unwrap_or_default()
}

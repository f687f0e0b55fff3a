//! A report as text.

use std::iter;

use unicode_width::UnicodeWidthStr;

use super::{Problem, Report, Row, html, latex};

/// A layout for a [`Report`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Aligned columns, for a terminal.
    #[default]
    Table,
    /// The same tables in Markdown.
    Markdown,
    /// Every [`Row`], under one header.
    Csv,
    /// The whole report, on one line.
    Json,
    /// A page that needs no other file, with a chart. [`Report::html_fragment`] is its body.
    Html,
    /// One table, as a `tabular` for the package `booktabs`.
    Latex,
    /// A figure of mean goals with their intervals. With a sweep over numbers, it has a curve for each.
    Svg,
}

impl Format {
    const NAMES: [(&str, Self); 7] = [
        ("table", Self::Table),
        ("markdown", Self::Markdown),
        ("csv", Self::Csv),
        ("json", Self::Json),
        ("html", Self::Html),
        ("latex", Self::Latex),
        ("svg", Self::Svg),
    ];

    /// The names that [`Format::named`] takes.
    pub fn names() -> [&'static str; 7] {
        Self::NAMES.map(|(name, _)| name)
    }

    /// The format that has this name in lower case.
    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(own, _)| *own == name).map(|&(_, format)| format)
    }
}

/// A part of a report for people.
pub(super) enum Block {
    Text(String),
    /// The first row is the header. So many of the first columns have names, and the others figures.
    Table(Vec<Vec<String>>, usize),
    List(Vec<String>),
}

impl Report {
    /// The report as text, ending with a new line. Names stay text in every format, whatever characters they have.
    pub fn render(&self, format: Format) -> String {
        let join = |layout: fn(&Block) -> String| self.blocks().iter().map(layout).collect::<Vec<_>>().join("\n");
        match format {
            Format::Table => join(Block::plain),
            Format::Markdown => join(Block::markdown),
            Format::Csv => self.csv(),
            Format::Json => serde_json::to_string(self).expect("every key is a string") + "\n",
            Format::Html => html::page(&self.html_fragment()),
            Format::Latex => latex::tabular(&self.by_game(), 1),
            Format::Svg => self.figure(),
        }
    }

    fn blocks(&self) -> Vec<Block> {
        let mut blocks = vec![Block::Text(self.summary())];
        blocks.extend(self.repeats().map(Block::Text));
        if !self.agents.is_empty() {
            blocks.push(self.standings());
            blocks.push(Block::Text("Mean goal ± 95% interval (won/drawn/lost), for the agent of each column:".into()));
            blocks.push(self.by_agent("game", &self.games, |row| row.game.as_ref()));
        }
        blocks.extend(self.by_opponent());
        blocks.extend(self.sprt.as_ref().map(|evidence| Block::Text(evidence.to_string())));
        for (title, list) in self.lists() {
            blocks.extend([Block::Text(format!("{title}:")), list]);
        }
        blocks
    }

    /// With only two agents, this would repeat the standings.
    pub(super) fn by_opponent(&self) -> Option<Block> {
        let is_news = self.agents.len() > 2 && !self.pairs.is_empty();
        is_news.then(|| self.by_agent("against", &self.pairs, |row| row.opponent.as_ref()))
    }

    /// The problems and the warnings, each with its title, if there are any.
    pub(super) fn lists(&self) -> impl Iterator<Item = (&'static str, Block)> {
        let lists = [("Problems", &self.problems), ("Warnings", &self.warnings)].into_iter();
        lists
            .filter(|(_, list)| !list.is_empty())
            .map(|(title, list)| (title, Block::List(list.iter().map(describe).collect())))
    }

    pub(super) fn summary(&self) -> String {
        const BINDS_ALL: &str = "start-clock-binds-all";
        let is_set = |name: &str| self.settings.get(name).is_some_and(|value| !value.is_null() && *value != false);
        let is_for_remote_players =
            |name: &str| is_set("playouts") && (name == "play-clock" || name == "start-clock" && !is_set(BINDS_ALL));
        let describe = |(name, value): (&String, _)| {
            let scope = if is_for_remote_players(name) { " for remote players only" } else { "" };
            format!("{name} {value}{scope}").replace('"', "")
        };
        let set = self.settings.iter().filter(|(name, _)| is_set(name) && *name != BINDS_ALL);
        let settings = set.map(describe).collect::<Vec<_>>().join(", ");
        let failed = if self.failed > 0 { format!(", and {} failed", self.failed) } else { String::new() };
        format!("{} of {} matches played, {} distinct{failed} ({settings})", self.played, self.planned, self.distinct)
    }

    /// A word on the matches that are no evidence, if there are any.
    pub(super) fn repeats(&self) -> Option<String> {
        let advice = "Random openings make matches differ: see the setting `opening`.";
        (self.counted < self.played).then(|| {
            format!(
                "Only {} of these count in intervals, ratings and tests, as the rest repeat them. {advice}",
                self.counted
            )
        })
    }

    pub(super) fn standings(&self) -> Block {
        let header =
            ["agent", "Elo", "mean goal", "matches", "distinct", "won", "drawn", "lost", "late", "illegal", "crashes"];
        let line = |row: &Row| {
            let counts =
                [row.matches, row.distinct, row.wins, row.draws, row.losses, row.late, row.illegal, row.crashes];
            let figures = [row.agent.clone(), rating(row), mean_goal(row)];
            figures.into_iter().chain(counts.map(|count| count.to_string())).collect()
        };
        Block::Table(iter::once(header.map(str::to_owned).to_vec()).chain(self.agents.iter().map(line)).collect(), 1)
    }

    /// A line for each agent, with its rating and its mean goal in all games and in each.
    fn by_game(&self) -> Vec<Vec<String>> {
        let games: Vec<_> = self.games.chunk_by(|a, b| a.game == b.game).collect();
        let names = games.iter().filter_map(|rows| rows[0].game.clone());
        let header = ["agent", "Elo", "all games"].map(str::to_owned).into_iter().chain(names).collect();
        let line = |all: &Row| {
            let in_game =
                |rows: &&[Row]| rows.iter().find(|row| row.agent == all.agent).map(mean_goal).unwrap_or_default();
            [all.agent.clone(), rating(all), mean_goal(all)].into_iter().chain(games.iter().map(in_game)).collect()
        };
        iter::once(header).chain(self.agents.iter().map(line)).collect()
    }

    /// A column for each agent, and a line for each `label` of the rows.
    fn by_agent(&self, corner: &str, rows: &[Row], label: fn(&Row) -> Option<&String>) -> Block {
        let names = self.agents.iter().map(|row| &row.agent);
        let mut rows: Vec<_> = rows.iter().collect();
        // Opponents come in the order of the columns, so that the table has a diagonal.
        let column = |row: &Row| names.clone().position(|name| Some(name) == row.opponent.as_ref());
        rows.sort_by_key(|row| (column(row), label(row)));
        let cell = |row: &&Row| match [row.wins, row.draws, row.losses] {
            [0, 0, 0] => mean_goal(row),
            [wins, draws, losses] => format!("{} ({wins}/{draws}/{losses})", mean_goal(row)),
        };
        let line = |group: &[&Row]| {
            let cells = names.clone().map(|name| group.iter().find(|row| row.agent == *name).map(cell));
            iter::once(label(group[0]).cloned()).chain(cells).map(Option::unwrap_or_default).collect()
        };
        let header = iter::once(corner.to_owned()).chain(names.clone().cloned()).collect();
        Block::Table(iter::once(header).chain(rows.chunk_by(|a, b| label(a) == label(b)).map(line)).collect(), 1)
    }

    fn csv(&self) -> String {
        let header = "game,agent,opponent,matches,wins,draws,losses,mean_goal,ci95,elo,elo_ci95,late,illegal,crashes,llr,verdict,distinct,counted\n";
        let line = |row: &Row| {
            let Row {
                matches, wins, draws, losses, mean_goal, ci95, late, illegal, crashes, distinct, counted, ..
            } = row;
            let is_tested =
                |[first, second]: &[String; 2]| row.agent == *first && row.opponent.as_ref() == Some(second);
            let evidence = self.sprt.as_ref().filter(|evidence| is_tested(&evidence.test.agents));
            let verdict = evidence.and_then(|evidence| evidence.verdict).map(|verdict| format!("{verdict:?}"));
            let [game, agent, opponent, verdict] =
                [row.game.as_ref(), Some(&row.agent), row.opponent.as_ref(), verdict.as_ref()]
                    .map(|text| text.map(|text| csv_text(text)).unwrap_or_default());
            let [elo, elo_ci95, llr] = [row.elo, row.elo_ci95, evidence.map(|evidence| evidence.llr)]
                .map(|number| number.map(|number| format!("{number:.3}")).unwrap_or_default());
            format!(
                "{game},{agent},{opponent},{matches},{wins},{draws},{losses},{mean_goal:.3},{ci95:.3},\
                 {elo},{elo_ci95},{late},{illegal},{crashes},{llr},{verdict},{distinct},{counted}\n"
            )
        };
        iter::once(header.to_owned())
            .chain(self.agents.iter().chain(&self.games).chain(&self.pairs).map(line))
            .collect()
    }
}

impl Block {
    pub(super) fn plain(&self) -> String {
        match self {
            Self::Text(text) => format!("{}\n", printable(text)),
            Self::List(items) => items.iter().map(|item| format!("  {}\n", printable(item))).collect(),
            Self::Table(rows, names) => align(rows, *names, printable)
                .iter()
                .map(|cells| format!("{}\n", cells.join("  ").trim_end()))
                .collect(),
        }
    }

    pub(super) fn markdown(&self) -> String {
        match self {
            Self::Text(text) => format!("{}\n", markdown_text(text)),
            Self::List(items) => items.iter().map(|item| format!("- {}\n", markdown_text(item))).collect(),
            Self::Table(rows, names) => {
                let mut lines: Vec<_> = align(rows, *names, markdown_text)
                    .iter()
                    .map(|cells| format!("| {} |\n", cells.join(" | ")))
                    .collect();
                lines.insert(1, format!("|{}{}\n", "---|".repeat(*names), "--:|".repeat(rows[0].len() - names)));
                lines.concat()
            }
        }
    }
}

/// Pads the first `names` columns on the right, and the others on the left.
pub(super) fn align(rows: &[Vec<String>], names: usize, escape: fn(&str) -> String) -> Vec<Vec<String>> {
    let mut rows: Vec<Vec<_>> = rows.iter().map(|cells| cells.iter().map(|cell| escape(cell)).collect()).collect();
    for column in 0..rows[0].len() {
        let width = rows.iter().map(|cells| cells[column].width()).max().unwrap_or(0);
        for cell in rows.iter_mut().map(|cells| &mut cells[column]) {
            let padding = " ".repeat(width - cell.width());
            cell.insert_str(if column < names { cell.len() } else { 0 }, &padding);
        }
    }
    rows
}

fn rating(row: &Row) -> String {
    row.elo.zip(row.elo_ci95).map(|(elo, ci95)| format!("{:+} ±{ci95:.0}", elo.round() as i64)).unwrap_or_default()
}

pub(super) fn mean_goal(row: &Row) -> String {
    format!("{:.1} ±{:.1}", row.mean_goal, row.ci95)
}

fn describe(Problem { game, what, matches }: &Problem) -> String {
    // A fault of a sheet goes on to quote it. Its first two lines have the cause and the place.
    let what = what.lines().take(2).map(str::trim).collect::<Vec<_>>().join(" ");
    let Some(game) = game else { return format!("Across all {matches} matches: {what}") };
    match matches {
        0 => format!("In {game}: {what}"),
        1 => format!("In 1 match of {game}: {what}"),
        _ => format!("In {matches} matches of {game}: {what}"),
    }
}

pub(super) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn markdown_text(text: &str) -> String {
    let escape = |character| "\\`*_[]<>|~&$".contains(character).then_some('\\').into_iter().chain([character]);
    printable(text).chars().flat_map(escape).collect()
}

pub(super) fn csv_text(text: &str) -> String {
    // A spreadsheet would take these for the start of a formula.
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    let text = format!("{guard}{}", printable(text));
    if text.contains([',', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

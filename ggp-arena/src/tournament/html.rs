//! A report as HTML, which needs no script and no network.

use super::render::{Block, mean_goal, printable};
use super::{Report, Row};

/// How many colours `report.css` has for agents.
const COLOURS: usize = 8;

const PAGE_CSS: &str = ":root { color-scheme: light dark; }
body { max-width: 110rem; margin: 0 auto; padding: 1rem 1.25rem 3rem; font: 1rem/1.45 system-ui, sans-serif; }
h1 { margin-bottom: 0.25rem; font-size: 1.6rem; }
";

impl Report {
    /// The style sheet for [`Report::html_fragment`]. It reaches nothing outside the fragment, and suits light and dark.
    pub const CSS: &str = include_str!("report.css");

    /// The report as one `<div class="ggp-report">`, for a page of your own. Names in it are escaped.
    pub fn html_fragment(&self) -> String {
        let mut html = format!("<div class=\"ggp-report\">\n<p class=\"note\">{}</p>\n", escape(&self.summary()));
        html.extend(self.repeats().map(|text| Block::Text(text).html()));
        let mut section = |title: &str, body: String| html += &format!("<h2>{title}</h2>\n{body}");
        if !self.agents.is_empty() {
            section("Standings", self.standings().html());
            section("By game", self.chart());
        }
        if let Some(pairs) = self.by_opponent() {
            let note = "<p class=\"note\">Mean goal ± 95% interval (won/drawn/lost), for the agent of each column.</p>";
            section("By opponent", format!("{note}\n{}", pairs.html()));
        }
        if let Some(evidence) = &self.sprt {
            section("Sequential test", Block::Text(evidence.to_string()).html());
        }
        self.lists().for_each(|(title, list)| section(title, list.html()));
        html + "</div>\n"
    }

    /// A panel for each game. Each agent has the same place and colour in all.
    fn chart(&self) -> String {
        let mut rows: Vec<&Row> = self.games.iter().collect();
        rows.sort_by_key(|row| &row.game);
        let panel = |rows: &[&Row]| {
            let of_agent =
                |(rank, agent): (_, &Row)| Some(bar(rows.iter().find(|row| row.agent == agent.agent)?, rank));
            format!(
                "<table>\n<caption>{}</caption>\n{}<tr class=\"axis\" aria-hidden=\"true\"><td></td>\
                 <td><div><span>0</span><span>50</span><span>100</span></div></td><td></td></tr>\n</table>\n",
                escape(rows[0].game.as_deref().unwrap_or_default()),
                self.agents.iter().enumerate().filter_map(of_agent).collect::<String>()
            )
        };
        let panels: String = rows.chunk_by(|a, b| a.game == b.game).map(panel).collect();
        format!("<p class=\"note\">Mean goal, with its 95% interval.</p>\n<div class=\"chart\">\n{panels}</div>\n")
    }
}

/// A whole page around a fragment.
pub(super) fn page(fragment: &str) -> String {
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Tournament results</title>
<style>
{PAGE_CSS}{}</style>
<h1>Tournament results</h1>
{}</html>
"#,
        Report::CSS,
        fragment
    )
}

/// One agent's line of a panel. Its places are percentages, so it stretches while its text keeps its size.
fn bar(row: &Row, rank: usize) -> String {
    let Row { matches, wins, draws, losses, mean_goal: mean, ci95, .. } = row;
    let [low, high] = [mean - ci95, mean + ci95].map(|end| end.clamp(0.0, 100.0));
    let grid = [0, 25, 50, 75, 100].map(|x| format!(r#"<line x1="{x}%" x2="{x}%" y2="100%"/>"#)).concat();
    let record = match wins + draws + losses {
        0 => format!("{matches} played"),
        _ => format!("{wins} won, {draws} drawn, {losses} lost"),
    };
    format!(
        "<tr><th scope=\"row\">{}</th><td><svg class=\"agent-{}\" role=\"img\"><title>{record}</title>{grid}\
         <line class=\"interval\" x1=\"{low:.1}%\" x2=\"{high:.1}%\" y1=\"50%\" y2=\"50%\"/>\
         <circle cx=\"{mean:.1}%\" cy=\"50%\" r=\"5\"/></svg></td><td>{}</td></tr>\n",
        escape(&row.agent),
        rank % COLOURS,
        mean_goal(row)
    )
}

impl Block {
    pub(super) fn html(&self) -> String {
        let each = |texts: &[String], open: &str, close: &str| -> String {
            texts.iter().map(|text| format!("{open}{}{close}", escape(text))).collect()
        };
        match self {
            Self::Text(text) => format!("<p>{}</p>\n", escape(text)),
            Self::List(items) => format!("<ul>\n{}</ul>\n", each(items, "<li>", "</li>\n")),
            Self::Table(rows, names) => {
                let line = |cells: &Vec<String>| {
                    let (name, figures) = cells.split_at(*names);
                    format!(
                        "<tr>{}{}</tr>\n",
                        each(name, "<th scope=\"row\">", "</th>"),
                        each(figures, "<td>", "</td>")
                    )
                };
                format!(
                    "<div class=\"figures\" tabindex=\"0\"><table>\n<thead><tr>{}</tr></thead>\n{}</table></div>\n",
                    each(&rows[0], "<th scope=\"col\">", "</th>"),
                    rows[1..].iter().map(line).collect::<String>()
                )
            }
        }
    }
}

pub(super) fn escape(text: &str) -> String {
    // XML has no way to write these two.
    printable(text)
        .replace(['\u{fffe}', '\u{ffff}'], " ")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

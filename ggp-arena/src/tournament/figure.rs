//! Figures of mean goals, as SVG that needs no style sheet and no font of its own.

use std::collections::BTreeMap;
use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::entrants::setting_text;
use super::html::escape;
use super::{Report, Row};

/// The colours of `report.css`.
const COLOURS: [&str; 8] = ["#3b82d9", "#dd7a1c", "#1fa07a", "#c95fa8", "#8d74e0", "#dc5454", "#98962a", "#7d8c99"];
const PLOT_WIDTH: f64 = 260.0;
const CURVE_HEIGHT: f64 = 170.0;
const LINE: f64 = 20.0;
/// Wide enough for most characters of the text.
const CHARACTER: f64 = 7.0;
const MARGIN: f64 = 18.0;
const MOST_COLUMNS: usize = 3;
const GOALS: [f64; 5] = [0.0, 25.0, 50.0, 75.0, 100.0];
/// A sweep whose values span this ratio gets a logarithmic axis.
const LOGARITHMIC_RATIO: f64 = 8.0;

/// One plot, with its own origin.
struct Panel {
    width: f64,
    height: f64,
    body: String,
}

/// By name, the points of some curves: each a swept value, with the results there.
type Curves<'a> = BTreeMap<String, Vec<(f64, &'a Row)>>;

impl Report {
    /// For each game, a plot of the curves over each number that is swept, or else one of all agents.
    pub(super) fn figure(&self) -> String {
        let mut plots = BTreeMap::<_, Curves>::new();
        for variant in &self.sweeps {
            for (key, value) in variant.values.iter().filter_map(|(key, value)| Some((key, value.as_f64()?))) {
                let others = variant.values.iter().filter(|(other, _)| *other != key);
                let name =
                    others.fold(variant.sweep.clone(), |name, (key, value)| name + " " + &setting_text(key, value));
                for row in self.games.iter().filter(|row| row.agent == variant.agent) {
                    let plot = plots.entry((key, row.game.as_deref().unwrap_or_default())).or_default();
                    plot.entry(name.clone()).or_default().push((value, row));
                }
            }
        }
        if plots.is_empty() {
            let ranked = self.agents.iter().flat_map(|agent| self.games.iter().filter(|row| row.agent == agent.agent));
            return dots(ranked.map(|row| (row.game.clone().unwrap_or_default(), row)));
        }
        sheet(plots.into_iter().map(|((key, game), curves)| curve_panel(game, key, curves)).collect())
    }
}

/// A plot for each title, with a dot and an interval for each of its rows. An agent has one colour in all.
pub(super) fn dots<'a>(rows: impl Iterator<Item = (String, &'a Row)>) -> String {
    let (mut plots, mut agents) = (BTreeMap::<_, Vec<_>>::new(), Vec::<&str>::new());
    for (title, row) in rows {
        let known = agents.iter().position(|agent| *agent == row.agent);
        plots.entry(title).or_default().push((row, colour(known.unwrap_or(agents.len()))));
        agents.extend(known.is_none().then_some(&*row.agent));
    }
    let left = agents.iter().map(|agent| width(agent)).fold(0.0, f64::max) + 10.0;
    let x = |goal: f64| left + PLOT_WIDTH * goal.clamp(0.0, 100.0) / 100.0;
    let panel = |(title, rows): (String, Vec<(&Row, &str)>)| {
        let (mut panel, bottom) = (Panel::titled(&title, left), LINE * (rows.len() + 1) as f64);
        for goal in GOALS {
            panel.grid([x(goal), LINE], [x(goal), bottom]);
            panel.text([x(goal), bottom + 14.0], "middle", &goal.to_string());
        }
        for (nth, (row, colour)) in rows.into_iter().enumerate() {
            let y = LINE * (nth as f64 + 1.5);
            panel.text([left - 10.0, y + 4.0], "end", &row.agent);
            panel.point(row, colour, |goal| [x(goal), y]);
        }
        panel.text([x(50.0), bottom + 30.0], "middle", "mean goal, with its 95% interval");
        Panel { height: bottom + 34.0, ..panel }
    };
    sheet(plots.into_iter().map(panel).collect())
}

fn curve_panel(game: &str, key: &str, mut curves: Curves) -> Panel {
    const LEFT: f64 = 48.0;
    let mut values: Vec<_> = curves.values().flatten().map(|&(value, _)| value).collect();
    values.sort_by(f64::total_cmp);
    let (least, most) = (values[0], values[values.len() - 1]);
    let scale = |value: f64| if least > 0.0 && most / least >= LOGARITHMIC_RATIO { value.ln() } else { value };
    let share = |value| if least < most { (scale(value) - scale(least)) / (scale(most) - scale(least)) } else { 0.5 };
    let x = |value| LEFT + PLOT_WIDTH * (0.05 + 0.9 * share(value));
    let y = |goal: f64| LINE + CURVE_HEIGHT * (1.0 - goal.clamp(0.0, 100.0) / 100.0);

    let mut panel = Panel::titled(game, LEFT);
    for goal in GOALS {
        panel.grid([LEFT, y(goal)], [LEFT + PLOT_WIDTH, y(goal)]);
        panel.text([LEFT - 6.0, y(goal) + 4.0], "end", &goal.to_string());
    }
    let _ = writeln!(
        panel.body,
        r#"<text transform="translate(10 {}) rotate(-90)" text-anchor="middle">mean goal</text>"#,
        y(50.0)
    );
    let mut free_from = f64::NEG_INFINITY;
    for (value, label) in values.iter().map(|&value| (value, value.to_string())) {
        if x(value) - width(&label) / 2.0 > free_from {
            panel.text([x(value), y(0.0) + 14.0], "middle", &label);
            free_from = x(value) + width(&label) / 2.0 + CHARACTER;
        }
    }
    panel.text([LEFT + PLOT_WIDTH / 2.0, y(0.0) + 30.0], "middle", key);
    panel.height = y(0.0) + 34.0;
    for (nth, (name, points)) in curves.iter_mut().enumerate() {
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let places: Vec<_> =
            points.iter().map(|(value, row)| format!("{:.1},{:.1}", x(*value), y(row.mean_goal))).collect();
        let _ = writeln!(
            panel.body,
            r#"<polyline points="{}" fill="none" stroke="{}" stroke-width="1.5"/>"#,
            places.join(" "),
            colour(nth)
        );
        points.iter().for_each(|&(value, row)| panel.point(row, colour(nth), |goal| [x(value), y(goal)]));
        panel.height += LINE;
        let _ = writeln!(
            panel.body,
            r#"<circle cx="{}" cy="{}" r="4" fill="{}"/>"#,
            LEFT + 4.0,
            panel.height - 8.0,
            colour(nth)
        );
        panel.text([LEFT + 14.0, panel.height - 4.0], "start", name);
        panel.width = panel.width.max(LEFT + 14.0 + width(name));
    }
    panel
}

impl Panel {
    fn titled(title: &str, left: f64) -> Self {
        let body = format!("<text x=\"{left}\" y=\"11\" font-weight=\"bold\">{}</text>\n", escape(title));
        Self { width: left + PLOT_WIDTH.max(1.1 * width(title)), height: LINE, body }
    }

    fn text(&mut self, [x, y]: [f64; 2], anchor: &str, text: &str) {
        let _ = writeln!(self.body, r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{}</text>"#, escape(text));
    }

    fn line(&mut self, [x1, y1]: [f64; 2], [x2, y2]: [f64; 2], style: &str) {
        let _ = writeln!(self.body, r#"<line x1="{x1:.1}" y1="{y1:.1}" x2="{x2:.1}" y2="{y2:.1}" {style}/>"#);
    }

    fn grid(&mut self, from: [f64; 2], to: [f64; 2]) {
        self.line(from, to, r##"stroke="#ddd""##);
    }

    /// A row's mean and interval, at the places that `place` gives for goals.
    fn point(&mut self, row: &Row, colour: &str, place: impl Fn(f64) -> [f64; 2]) {
        let style = format!(r#"stroke="{colour}" stroke-width="3" stroke-opacity="0.5""#);
        self.line(place(row.mean_goal - row.ci95), place(row.mean_goal + row.ci95), &style);
        let [x, y] = place(row.mean_goal);
        let _ = writeln!(self.body, r#"<circle cx="{x:.1}" cy="{y:.1}" r="4" fill="{colour}"/>"#);
    }
}

/// The panels in a grid.
fn sheet(panels: Vec<Panel>) -> String {
    let largest = |size: fn(&Panel) -> f64| panels.iter().map(size).fold(0.0, f64::max) + MARGIN;
    let (cell_width, cell_height) = (largest(|panel| panel.width), largest(|panel| panel.height));
    let rows = panels.len().div_ceil(MOST_COLUMNS).max(1);
    let columns = panels.len().div_ceil(rows).max(1);
    let (width, height) = (MARGIN + cell_width * columns as f64, MARGIN + cell_height * rows as f64);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" viewBox=\"0 0 {width:.0} {height:.0}\" \
         font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\">\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n"
    );
    for (nth, panel) in panels.iter().enumerate() {
        let (x, y) = (MARGIN + cell_width * (nth % columns) as f64, MARGIN + cell_height * (nth / columns) as f64);
        let _ = write!(svg, "<g transform=\"translate({x:.0} {y:.0})\">\n{}</g>\n", panel.body);
    }
    svg + "</svg>\n"
}

fn colour(nth: usize) -> &'static str {
    COLOURS[nth % COLOURS.len()]
}

fn width(text: &str) -> f64 {
    CHARACTER * text.width() as f64
}

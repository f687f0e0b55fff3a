//! A state as lines of text.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use ggp_analysis::{Board, ContentKind};
use ggp_runtime::Term;
use unicode_width::UnicodeWidthStr;

const LINE_WIDTH: usize = 100;
/// Names up to this length are never abbreviated.
const SHORT: usize = 3;
/// Beside a grid, further facts are bookkeeping that would push it off the screen.
const MOST_OTHER_FACTS: usize = 24;

/// The content of each cell that has one, by its place along each axis.
type Cells = BTreeMap<Vec<usize>, String>;

pub(super) fn state(grid: Option<&Board>, facts: &[Term]) -> String {
    let mut others: Vec<_> = facts.to_vec();
    let mut lines = Vec::new();
    if let Some(grid) = grid {
        let cells = take_cells(grid, &mut others);
        lines = Picture::new(grid, &cells).lines();
        keep_the_rarest(&mut others);
    }
    lines.extend(wrap(&others, " "));
    lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// Whether most of the main relation's facts get a cell of their own. Where they do not, an axis is really a count.
pub(super) fn has_room(grid: &Board, facts: &[Term]) -> bool {
    let main = grid.relations().map(Term::name).next();
    let is_placed = |fact: &&Term| Some(fact.name()) == main && grid.locate_term(fact).is_some();
    let mut crowded: Vec<Term> = facts.iter().filter(is_placed).cloned().collect();
    let all = crowded.len();
    take_cells(grid, &mut crowded);
    crowded.is_empty() || 2 * crowded.len() < all
}

/// Moves the facts that have a place on the grid out of `facts`.
fn take_cells(grid: &Board, facts: &mut Vec<Term>) -> Cells {
    let mut cells = Cells::new();
    // The main relation has the first claim to a cell.
    let layers: Vec<_> = grid.relations().map(Term::name).collect();
    facts.sort_by_key(|fact| layers.iter().position(|&layer| fact.name() == layer));
    facts.retain(|fact| {
        let Some(found) = grid.locate_term(fact) else { return true };
        let is_blank = found.content.is_some_and(|content| grid.contents[content].kind == ContentKind::Blank);
        match cells.entry(grid.coordinates(found.cell)) {
            _ if is_blank => false,
            Entry::Occupied(_) => true,
            Entry::Vacant(cell) => {
                cell.insert(found.name);
                false
            }
        }
    });
    cells
}

/// Shortens a long list, keeping relations with few facts, such as whose turn it is.
fn keep_the_rarest(facts: &mut Vec<Term>) {
    let hidden = facts.len().saturating_sub(MOST_OTHER_FACTS);
    if hidden > 0 {
        let relation = |fact: &Term| (fact.name().to_owned(), fact.args().is_empty());
        let mut sizes = BTreeMap::<_, usize>::new();
        facts.iter().for_each(|fact| *sizes.entry(relation(fact)).or_default() += 1);
        facts.sort_by_cached_key(|fact| sizes[&relation(fact)]);
        facts.truncate(MOST_OTHER_FACTS);
        facts.push(Term::new(&format!("and {hidden} more"), []));
    }
}

struct Picture<'a> {
    grid: &'a Board,
    cells: &'a Cells,
    contents: BTreeMap<&'a str, String>,
    columns: BTreeMap<&'a str, String>,
    cell_width: usize,
}

impl<'a> Picture<'a> {
    fn new(grid: &'a Board, cells: &'a Cells) -> Self {
        let usual = grid.contents.iter().filter(|it| matches!(it.kind, ContentKind::Marker | ContentKind::Piece));
        let drawn = usual.map(|content| &content.name).chain(cells.values());
        let contents = abbreviate(drawn.map(String::as_str).collect());
        let columns = abbreviate(grid.axes[0].values.iter().map(String::as_str).collect());
        let cell_width = widest(contents.values().chain(columns.values()));
        Self { grid, cells, contents, columns, cell_width }
    }

    fn lines(&self) -> Vec<String> {
        let along = |axis: usize| match self.grid.axes.get(axis) {
            Some(axis) => (0..axis.values.len()).map(Some).collect(),
            None => vec![None],
        };
        let mut lines = Vec::new();
        for down in along(3).into_iter().rev() {
            let panel = |across: Option<usize>| self.panel(&across.into_iter().chain(down).collect::<Vec<_>>());
            let panels: Vec<_> = along(2).into_iter().map(panel).collect();
            let width = widest(panels.iter().flatten()) + 4;
            for band in panels.chunks((LINE_WIDTH / width).max(1)) {
                lines.extend((!lines.is_empty()).then(String::new));
                let line = |index: usize| {
                    band.iter().map(|panel| panel[index].clone() + &" ".repeat(width - panel[index].width())).collect()
                };
                lines.extend((0..band[0].len()).map(line));
            }
        }
        let shown = |content: &str| self.cells.values().any(|cell| cell == content);
        lines.extend(key(self.contents.iter().filter(|(content, _)| shown(content))));
        lines.extend(key(self.columns.iter()));
        lines
    }

    /// One grid of columns and rows, with the first row at the bottom.
    fn panel(&self, place: &[usize]) -> Vec<String> {
        let (columns, rows) = (&self.grid.axes[0].values, &self.grid.axes[1].values);
        let (margin, width) = (widest(rows), self.cell_width);
        let title: Vec<_> =
            place.iter().zip(&self.grid.axes[2..]).map(|(&at, axis)| axis.values[at].as_str()).collect();
        let mut lines = Vec::from_iter((!title.is_empty()).then(|| format!("{:margin$}   [{}]", "", title.join(" "))));
        for (y, row) in rows.iter().enumerate().rev() {
            let content = |x| self.cells.get(&[&[x, y], place].concat()).map(|content| &self.contents[&**content]);
            let cell = |x| flush_right(content(x).map_or(".", String::as_str), 1 + width);
            lines.push(format!("{} |{}", flush_right(row, margin), (0..columns.len()).map(cell).collect::<String>()));
        }
        let names: String = columns.iter().map(|column| flush_right(&self.columns[&**column], 1 + width)).collect();
        lines.push(format!("{:margin$}  {names}", ""));
        lines
    }
}

/// A distinct short label for each name: its first letter, and each letter at which it parts from others.
/// So `whiteking`, `whiteknight` and `whitepawn` become `wki`, `wkn` and `wp`.
fn abbreviate(names: BTreeSet<&str>) -> BTreeMap<&str, String> {
    let all_short =
        names.iter().all(|name| name.chars().count() <= 2 || name.len() <= SHORT && name.parse::<u16>().is_ok());
    let label = |name: &str| {
        let parts_at = |index: usize, letter: char| {
            names.iter().any(|other| other.starts_with(&name[..index]) && !other[index..].starts_with(letter))
        };
        let kept = |&(index, letter): &(usize, char)| all_short || index == 0 || parts_at(index, letter);
        name.char_indices().filter(kept).map(|(_, letter)| if letter == ' ' { '_' } else { letter }).collect()
    };
    names.iter().map(|&name| (name, label(name))).collect()
}

fn key<'a>(labels: impl Iterator<Item = (&'a &'a str, &'a String)>) -> Vec<String> {
    let entries = labels.filter(|(name, label)| *name != label).map(|(name, label)| format!("{label} = {name}"));
    wrap(&entries.collect::<Vec<_>>(), "   ")
}

fn flush_right(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width())) + text
}

fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> usize {
    texts.into_iter().map(|text| text.width()).max().unwrap_or(0)
}

fn wrap(items: &[impl AsRef<str>], gap: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items.iter().map(AsRef::as_ref) {
        match lines.last_mut() {
            Some(line) if line.width() + gap.len() + item.width() <= LINE_WIDTH => line.extend([gap, item]),
            _ => lines.push(item.to_owned()),
        }
    }
    lines
}

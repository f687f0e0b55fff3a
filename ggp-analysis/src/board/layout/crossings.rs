//! Boards of named points, whose winning lines cross each other and fit no grid.

use std::collections::BTreeSet;

use super::aligning::{Line, align};
use super::network::{self, Links};
use super::{FEWEST_LINES, Layout, distance};
use crate::Board;
use crate::board::endings::{Figures, SHORTEST_LINE};

/// Gives `None` unless every cell is on one of the `figures`, most are on several, and all of those can be straight.
///
/// The `links` between neighbours give the order along each line, and are drawn. Without them the lines are drawn.
pub(super) fn lay_out(board: &Board, figures: &Figures, links: &Links) -> Option<Layout> {
    let [count] = board.size()[..] else { return None };
    let lines = whole_lines(figures);
    let lines_through = Vec::from_iter((0..count).map(|cell| lines.iter().filter(|it| it.contains(&cell)).count()));
    let crossings = lines_through.iter().filter(|&&lines| lines > 1).count();
    (lines.len() >= FEWEST_LINES && !lines_through.contains(&0) && 2 * crossings > count).then_some(())?;

    let unordered = |cells: &BTreeSet<usize>| Line { points: cells.iter().copied().collect(), is_ordered: false };
    let along_links = || {
        let paths = lines.iter().map(|cells| path(cells, links).unwrap_or_else(|| unordered(cells)));
        Some(network::draw(board, &network::levelled(&align(count, &Vec::from_iter(paths))?), links))
    };
    (!links.is_empty()).then(along_links).flatten().or_else(|| {
        let points = network::levelled(&align(count, &Vec::from_iter(lines.iter().map(unordered)))?);
        let ends = |cells: &BTreeSet<usize>| {
            let pairs = cells.iter().flat_map(|&one| cells.iter().map(move |&other| [one, other]));
            let length = |&[one, other]: &[usize; 2]| distance(points[one], points[other]);
            pairs.max_by(|a, b| length(a).total_cmp(&length(b)))
        };
        Some(network::draw(board, &points, &lines.iter().filter_map(ends).collect()))
    })
}

/// Straight figures that share two cells are parts of one line.
fn whole_lines(figures: &Figures) -> Vec<BTreeSet<usize>> {
    let mut lines: Vec<BTreeSet<usize>> = Vec::new();
    for figure in figures.iter().filter(|cells| cells.len() >= SHORTEST_LINE) {
        let mut line = BTreeSet::from_iter(figure.iter().copied());
        while let Some(place) = lines.iter().position(|other| other.intersection(&line).count() > 1) {
            line.extend(lines.remove(place));
        }
        lines.push(line);
    }
    lines
}

/// The cells in the order in which the links join them, if that is a single path.
fn path(cells: &BTreeSet<usize>, links: &Links) -> Option<Line> {
    let neighbours = |cell: usize| {
        Vec::from_iter(cells.iter().copied().filter(|&other| links.contains(&[cell.min(other), cell.max(other)])))
    };
    let mut points = vec![*cells.iter().find(|&&cell| neighbours(cell).len() == 1)?];
    while points.len() < cells.len() {
        let mut onward = neighbours(*points.last()?);
        onward.retain(|cell| !points.contains(cell));
        let [next] = onward[..] else { return None };
        points.push(next);
    }
    Some(Line { points, is_ordered: true })
}

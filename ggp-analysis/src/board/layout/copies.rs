//! Boards on which one axis names the cells of a small grid, and the other names copies of that grid.

use super::grid::Grid;
use super::{DrawnCell, Label, Layout, Point};
use crate::Board;
use crate::board::endings::{Figures, SHORTEST_LINE};

const BETWEEN_COPIES: f32 = 0.5;
const LABELS_OUT: f32 = 0.75;

/// The copies side by side, if the `figures` that ended some matches are lines of that grid, and none crosses copies.
pub(super) fn lay_out(board: &Board, figures: &Figures) -> Option<Layout> {
    let [first, second] = board.size()[..] else { return None };
    let (inner, outer) = if first >= second { (0, 1) } else { (1, 0) };
    let names = &board.axes[outer].values;
    let part = |cells: &[usize], copy: usize| {
        Vec::from_iter(
            cells.iter().map(|&cell| board.coordinates(cell)).filter(|at| at[outer] == copy).map(|at| at[inner]),
        )
    };
    let long = figures.iter().filter(|cells| cells.len() >= SHORTEST_LINE);
    let lines: Figures = long.flat_map(|cells| (0..names.len()).map(|copy| part(cells, copy))).collect();
    lines.iter().all(|line| line.is_empty() || line.len() >= SHORTEST_LINE).then_some(())?;
    let one = Board { axes: vec![board.axes[inner].clone()], ..board.clone() };
    let grid = Grid::straightening(&one, &lines)?.lay_out();

    let [right, top] = [0, 1].map(|axis| grid.cells.iter().flatten().map(|cell| cell.at[axis]).fold(0.0, f32::max));
    let shift = |[x, y]: Point, copy: usize| [x + copy as f32 * (right + 1.0 + BETWEEN_COPIES), y];
    let draw = |cell| {
        let at = board.coordinates(cell);
        grid.cells[at[inner]].map(|drawn| DrawnCell { at: shift(drawn.at, at[outer]), ..drawn })
    };
    let mut labels = Vec::new();
    for (copy, name) in names.iter().enumerate() {
        labels.extend(grid.labels.iter().map(|label| Label { at: shift(label.at, copy), text: label.text.clone() }));
        labels.push(Label { at: shift([right / 2.0, top + LABELS_OUT], copy), text: format!("[{name}]") });
    }
    Some(Layout { cells: (0..board.cell_count()).map(draw).collect(), labels, strokes: Vec::new() })
}

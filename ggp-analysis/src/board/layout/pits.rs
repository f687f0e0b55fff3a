//! Two rows of pits that are sown anticlockwise, each with its role's store at its end.

use super::{DrawnCell, Label, Layout, Point, Shape};
use crate::Board;
use crate::board::Form;

const BETWEEN_ROWS: f32 = 1.2;
const LABELS_OUT: f32 = 0.75;

/// The first row runs to the right, and the one above it back to the left.
fn place(board: &Board, column: f32, row: usize) -> Point {
    let last = (board.axes[0].values.len() - 1) as f32;
    if row == 0 { [column, 0.0] } else { [last - column, BETWEEN_ROWS] }
}

pub(super) fn lay_out(board: &Board) -> Layout {
    let draw = |cell| {
        let (column, row) = (board.coordinates(cell)[0], board.coordinates(cell)[1]);
        let [x, y] = place(board, column as f32, row);
        let at = [x, if row == 0 { y - LABELS_OUT } else { y + LABELS_OUT }];
        (Some(DrawnCell { at: [x, y], shape: Shape::Pit }), Label { at, text: board.axes[0].values[column].clone() })
    };
    let (cells, labels) = (0..board.cell_count()).map(draw).unzip();
    Layout { cells, labels, strokes: Vec::new() }
}

pub(super) fn stores(pits: &Board, stores: &Board) -> Option<Vec<DrawnCell>> {
    let draw = |row| {
        let [x, _] = place(pits, pits.axes[0].values.len() as f32, row);
        DrawnCell { at: [x, BETWEEN_ROWS / 2.0], shape: Shape::Pit }
    };
    let fits = [pits.form, stores.form] == [Form::Amounts; 2] && stores.axes[..] == pits.axes[1..];
    fits.then(|| (0..2).map(draw).collect())
}

//! Boards whose cells are the lines between dots.

use super::{DrawnCell, Layout, Point, Shape, Stroke, StrokeKind, axis_labels};
use crate::Board;
use crate::board::Form;

/// The distance between dots, which leaves room for a piece between four lines.
const STEP: f32 = 1.4;
const LABELS_OUT: f32 = 0.4;

fn place(column: f32, row: f32) -> Point {
    [column * STEP, row * STEP]
}

pub(super) fn lay_out(board: &Board) -> Layout {
    let draw = |cell| {
        let [x, y, to_x, to_y] = board.coordinates(cell)[..] else { return None };
        let shape = match (x.abs_diff(to_x), y.abs_diff(to_y)) {
            (1, 0) => Shape::Across,
            (0, 1) => Shape::Upright,
            _ => return None,
        };
        Some(DrawnCell { at: place((x + to_x) as f32 / 2.0, (y + to_y) as f32 / 2.0), shape })
    };
    let size = board.size();
    let dots = (0..size[0] * size[1]).map(|dot| place((dot % size[0]) as f32, (dot / size[0]) as f32));
    Layout {
        cells: (0..board.cell_count()).map(draw).collect(),
        labels: axis_labels(board, LABELS_OUT, place),
        strokes: dots.map(|dot| Stroke { kind: StrokeKind::Dot, ends: [dot; 2], role: None }).collect(),
    }
}

/// A box is known by its lower left dot, or by its upper right one.
pub(super) fn enclosed(edges: &Board, boxes: &Board) -> Option<Vec<DrawnCell>> {
    let lies_between = |axis: usize| {
        let (dots, own) = (&edges.axes[axis].values, &boxes.axes[axis].values);
        dots.windows(dots.len() - 1).any(|values| values == own)
    };
    let draw = |cell| {
        let at = boxes.coordinates(cell);
        DrawnCell { at: place(at[0] as f32 + 0.5, at[1] as f32 + 0.5), shape: Shape::Enclosure }
    };
    let fits = edges.form == Form::Edges && boxes.axes.len() == 2 && (0..2).all(lies_between);
    fits.then(|| (0..boxes.cell_count()).map(draw).collect())
}

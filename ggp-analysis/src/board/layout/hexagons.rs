//! Boards of hexagons, which sheets write as square grids whose cells also touch along one diagonal.

use std::collections::BTreeSet;

use ggp_compiler::view::StaticRelation;
use ggp_runtime::{Role, Term};

use super::{DrawnCell, Ending, Layout, Shape, Stroke, StrokeKind, axis_labels};
use crate::Board;

const FEWEST_WINS: usize = 4;
/// From the centres of the outermost cells to a side, and to the labels.
const SIDE_OUT: f32 = 0.78;
const LABELS_OUT: f32 = 1.25;

/// Looks for a static relation between two cells that holds for just the six neighbours, or for half of them.
///
/// Gives 1 if each row then lies half a cell to the right of the one before, and -1 if to the left.
pub(super) fn slant(board: &Board, statics: &[StaticRelation]) -> Option<isize> {
    let steps: Vec<_> = statics.iter().filter_map(|relation| steps(relation, board)).collect();
    [1, -1].into_iter().find(|&slant| steps.contains(&neighbours(slant).into()))
}

/// A role that had a chain from end to end of an axis in every ending that it won gets those two sides.
pub(super) fn lay_out(board: &Board, slant: isize, endings: &[Ending]) -> Layout {
    let place = |column: f32, row: f32| [column + slant as f32 * row / 2.0, row * 3_f32.sqrt() / 2.0];
    let draw = |cell| {
        let at = board.coordinates(cell);
        Some(DrawnCell { at: place(at[0] as f32, at[1] as f32), shape: Shape::Hexagon })
    };
    let winners: BTreeSet<Role> = endings.iter().map(|&(winner, _)| winner).collect();
    let joiner = |axis| {
        winners.iter().copied().find(|&role| {
            let mut wins = endings.iter().filter(|(winner, _)| *winner == role);
            wins.clone().count() >= FEWEST_WINS && wins.all(|(_, facts)| joins(board, slant, facts, role, axis))
        })
    };
    let [right, top] = [0, 1].map(|axis| (board.axes[axis].values.len() - 1) as f32);
    let sides = [
        [-SIDE_OUT, right + SIDE_OUT].map(|x| [place(x, 0.0), place(x, top)]),
        [-SIDE_OUT, top + SIDE_OUT].map(|y| [place(0.0, y), place(right, y)]),
    ];
    let owned = sides.into_iter().zip([0, 1].map(joiner)).filter(|(_, role)| role.is_some());
    let strokes = owned.flat_map(|(pair, role)| pair.map(|ends| Stroke { kind: StrokeKind::Side, ends, role }));
    let (cells, labels) = ((0..board.cell_count()).map(draw).collect(), axis_labels(board, LABELS_OUT, place));
    Layout { cells, labels, strokes: strokes.collect() }
}

fn neighbours(slant: isize) -> [[isize; 2]; 6] {
    [[1, 0], [-1, 0], [0, 1], [0, -1], [slant, -1], [-slant, 1]]
}

/// The steps between the two cells of each row, in both directions.
fn steps(relation: &StaticRelation, board: &Board) -> Option<BTreeSet<[isize; 2]>> {
    let place =
        |axis: usize, value: &Term| board.axes[axis].values.iter().position(|own| value == own).map(|it| it as isize);
    let mut steps = BTreeSet::new();
    for row in &relation.rows {
        let [x, y, to_x, to_y] = &row[..] else { return None };
        let [across, up] = [place(0, to_x)? - place(0, x)?, place(1, to_y)? - place(1, y)?];
        steps.extend([[across, up], [-across, -up]]);
    }
    Some(steps)
}

/// Whether the cells of `role` make a chain from one end of `axis` to the other.
fn joins(board: &Board, slant: isize, facts: &[Term], role: Role, axis: usize) -> bool {
    let placed = facts.iter().filter_map(|fact| board.locate_term(fact));
    let own = placed.filter(|at| at.content.is_some_and(|content| board.contents[content].owner == Some(role)));
    let mut unreached: BTreeSet<_> =
        own.map(|at| board.coordinates(at.cell)).map(|at| [at[0] as isize, at[1] as isize]).collect();
    let mut open: Vec<_> = unreached.iter().copied().filter(|cell| cell[axis] == 0).collect();
    while let Some(cell) = open.pop() {
        if cell[axis] + 1 == board.axes[axis].values.len() as isize {
            return true;
        }
        let around = neighbours(slant).map(|[across, up]| [cell[0] + across, cell[1] + up]);
        open.extend(around.into_iter().filter(|next| unreached.remove(next)));
    }
    false
}

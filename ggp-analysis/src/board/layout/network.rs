//! Boards of named points, where static relations say which are neighbours.

use std::collections::BTreeSet;

use ggp_compiler::view::StaticRelation;

use super::{DrawnCell, Label, Layout, Point, Shape, Stroke, StrokeKind, distance, farthest_pair};
use crate::Board;
use crate::board::Form;

/// A relation that gives a point more than this is not one of neighbours.
const MOST_NEIGHBOURS: usize = 8;
const ROUNDS: usize = 200;
/// The least distance between two points, as a share of that between neighbours, for the network to count as flat.
const LEAST_ROOM: f32 = 0.5;
/// The distance between the closest two in the drawing.
const CLOSEST: f32 = 1.35;

/// Pairs of cells.
pub(super) type Links = BTreeSet<[usize; 2]>;

/// The neighbours on a board of one axis, with the lesser cell first.
pub(super) fn neighbours(board: &Board, statics: &[StaticRelation]) -> Links {
    statics.iter().flat_map(|relation| links(relation, board)).collect()
}

/// Gives `None` unless the links join most cells, make more than a path, and lie flat. Other cells go in a row below.
pub(super) fn lay_out(board: &Board, links: &Links) -> Option<Layout> {
    let (joined, apart): (Vec<usize>, Vec<usize>) =
        (0..board.cell_count()).partition(|cell| links.iter().any(|link| link.contains(cell)));
    let count = joined.len();
    (links.len() >= count && count > apart.len()).then_some(())?;
    let renumbered = links.iter().map(|link| link.map(|cell| joined.partition_point(|&other| other < cell)));
    let points = spread(&distances(count, &renumbered.collect())?);
    let pairs = (0..count).flat_map(|one| (0..one).map(move |other| (one, other)));
    let room = pairs.map(|(one, other)| distance(points[one], points[other])).fold(f32::INFINITY, f32::min);
    (room >= LEAST_ROOM).then_some(())?;
    let mut points: Vec<Point> = points.iter().map(|point| point.map(|it| it / room)).collect();
    let [left, bottom] = [0, 1].map(|axis| points.iter().map(|point| point[axis]).fold(f32::INFINITY, f32::min));
    for (nth, &cell) in apart.iter().enumerate() {
        points.insert(cell, [left + nth as f32, bottom - 1.5]);
    }
    Some(draw(board, &points, links))
}

/// Round cells at `points`, which are at least 1 apart.
pub(super) fn draw(board: &Board, points: &[Point], links: &Links) -> Layout {
    let points: Vec<Point> = points.iter().map(|point| point.map(|it| it * CLOSEST)).collect();
    let shape = if board.form == Form::Amounts { Shape::Pit } else { Shape::Round };
    let label = |(&[x, y], text): (&Point, &String)| Label { at: [x, y - 0.62], text: text.clone() };
    let link = |ends: &[usize; 2]| Stroke { kind: StrokeKind::Link, ends: ends.map(|it| points[it]), role: None };
    Layout {
        cells: points.iter().map(|&at| Some(DrawnCell { at, shape })).collect(),
        labels: points.iter().zip(&board.axes[0].values).map(label).collect(),
        strokes: links.iter().map(link).collect(),
    }
}

/// The cells that stand side by side in a row of the relation, in places that only ever hold cells.
fn links(relation: &StaticRelation, board: &Board) -> Links {
    let column = |place: usize| -> Option<Vec<usize>> {
        relation.rows.iter().map(|row| board.axes[0].place_of(row[place].as_str())).collect()
    };
    let columns: Vec<_> = (0..relation.arity).filter_map(column).collect();
    let pairs = columns.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]));
    let links: Links = pairs.filter(|(a, b)| a != b).map(|(&a, &b)| [a.min(b), a.max(b)]).collect();
    let is_sparse = |cell| links.iter().filter(|link| link.contains(&cell)).count() <= MOST_NEIGHBOURS;
    if (0..board.cell_count()).all(is_sparse) { links } else { Links::new() }
}

/// The fewest links between each two cells, if all are joined.
fn distances(count: usize, links: &Links) -> Option<Vec<Vec<f32>>> {
    let mut steps = vec![vec![f32::INFINITY; count]; count];
    (0..count).for_each(|cell| steps[cell][cell] = 0.0);
    links.iter().for_each(|&[a, b]| (steps[a][b], steps[b][a]) = (1.0, 1.0));
    for via in 0..count {
        for (from, to) in (0..count * count).map(|pair| (pair / count, pair % count)) {
            steps[from][to] = steps[from][to].min(steps[from][via] + steps[via][to]);
        }
    }
    steps[0].iter().all(|it| it.is_finite()).then_some(steps)
}

/// Points whose distances are close to `steps`, by stress majorisation from four cells that lie far apart.
fn spread(steps: &[Vec<f32>]) -> Vec<Point> {
    let cells = 0..steps.len();
    let farthest = |from: &[usize]| {
        let nearest = |cell: usize| from.iter().map(|&it| steps[it][cell]).fold(f32::INFINITY, f32::min);
        cells.clone().rev().max_by(|&a, &b| nearest(a).total_cmp(&nearest(b))).unwrap_or_default()
    };
    let bottom = farthest(&[0]);
    let top = farthest(&[bottom]);
    let left = farthest(&[top, bottom]);
    let right = farthest(&[top, bottom, left]);
    // The slight shift parts cells that those four cannot tell apart.
    let start = |cell: usize| {
        [steps[left][cell] - steps[right][cell] + 0.001 * cell as f32, steps[bottom][cell] - steps[top][cell]]
    };
    let mut points: Vec<Point> = cells.clone().map(start).collect();
    for cell in (0..ROUNDS).flat_map(|_| cells.clone()) {
        let (mut sum, mut weights) = ([0.0; 2], 0.0);
        for other in cells.clone().filter(|&other| other != cell) {
            let (wanted, own, theirs) = (steps[cell][other], points[cell], points[other]);
            let (weight, stretch) = (wanted.powi(-2), wanted / distance(own, theirs).max(f32::EPSILON));
            sum = [0, 1].map(|axis| sum[axis] + weight * (theirs[axis] + stretch * (own[axis] - theirs[axis])));
            weights += weight;
        }
        points[cell] = sum.map(|it| it / weights);
    }
    levelled(&points)
}

/// Turned so that the two that lie farthest apart are side by side.
pub(super) fn levelled(points: &[Point]) -> Vec<Point> {
    let [right, left] = farthest_pair(points).unwrap_or_default();
    let [cosine, sine] = [0, 1].map(|axis| (right[axis] - left[axis]) / distance(left, right));
    points.iter().map(|&[x, y]| [x * cosine + y * sine, y * cosine - x * sine]).collect()
}

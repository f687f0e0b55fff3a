//! Square cells in rows and columns, in one plane or in several side by side.

use ggp_runtime::Rng;

use super::{DrawnCell, FEWEST_LINES, Label, Layout, Point, Shape, Stroke, StrokeKind, is_straight};
use crate::Board;
use crate::board::endings::{Figures, SHORTEST_LINE};

/// A board of one axis goes on to another row after so many cells.
const LONGEST_ROW: usize = 12;
/// Boards this wide are chequered, which helps the eye along diagonals.
const CHEQUERED_FROM: usize = 8;
const BETWEEN_PLANES: f32 = 0.5;
/// From the centre of a cell to that of its label.
const OUT: f32 = 0.75;
/// The lines that the search may test, for each number of planes across.
const MOST_TESTS: usize = 200_000;
/// It starts again from a random order after so many exchanges without gain.
const PATIENCE: usize = 150;

/// On a board of one axis, each cell counts as a plane.
#[derive(Clone)]
pub(super) struct Grid<'a> {
    board: &'a Board,
    /// For each axis, where each of its values goes.
    orders: Vec<Vec<usize>>,
    /// The planes in a row.
    across: usize,
    /// The space between planes, across and up.
    gaps: [f32; 2],
}

impl<'a> Grid<'a> {
    /// Every axis in its own order.
    pub(super) fn usual(board: &'a Board) -> Self {
        let size = board.size();
        let (across, gaps) = match size[..] {
            [cells] => (cells.min(LONGEST_ROW), [0.0, BETWEEN_PLANES]),
            [_, _, planes] => ((planes - 1).isqrt() + 1, [BETWEEN_PLANES, 1.5 * BETWEEN_PLANES]),
            [_, _, across, _] => (across, [BETWEEN_PLANES; 2]),
            _ => (1, [0.0; 2]),
        };
        Self { board, orders: size.iter().map(|&length| (0..length).collect()).collect(), across, gaps }
    }

    /// A grid in which the `figures` that ended some matches are straight lines, if there is one.
    pub(super) fn straightening(board: &'a Board, figures: &Figures) -> Option<Self> {
        let coordinates = |cells: &Vec<usize>| cells.iter().map(|&cell| board.coordinates(cell)).collect();
        let lines: Vec<Vec<Vec<usize>>> =
            figures.iter().filter(|cells| cells.len() >= SHORTEST_LINE).map(coordinates).collect();
        (lines.len() >= FEWEST_LINES).then_some(())?;
        let usual = Self::usual(board);
        let mut grids = vec![usual.clone()];
        if let [planes] | [_, _, planes] = board.size()[..] {
            // Planes at equal steps in one row are a projection of the solid, and so keep its lines straight.
            grids.extend((board.axes.len() == 3).then(|| Self { across: planes, ..usual.clone() }));
            let mut widths = Vec::from_iter((2..planes).rev().filter(|across| planes % across == 0));
            widths.sort_by_key(|&across| across + planes / across);
            grids.extend(widths.into_iter().map(|across| Self { across, gaps: [0.0; 2], ..usual.clone() }));
        }
        // In a single row, every line would be straight.
        grids.retain(|grid| board.axes.len() > 1 || grid.gaps == [0.0; 2]);
        let as_written = grids.iter().find(|grid| grid.bent(&lines) == 0).cloned();
        as_written.or_else(|| grids.into_iter().find_map(|grid| grid.reordered(&lines)))
    }

    /// Exchanges the values of axes until no line is bent. Ordered columns and rows stay as they are.
    fn reordered(mut self, lines: &[Vec<Vec<usize>>]) -> Option<Self> {
        let axes = &self.board.axes;
        let is_free = |&axis: &usize| !axes[axis].ordered || axis >= 2 || axes.len() == 1;
        let (free, mut rng) = (Vec::from_iter((0..axes.len()).filter(is_free)), Rng::new(0));
        let (mut bent, mut idle) = (self.bent(lines), 0);
        for _ in 0..MOST_TESTS / lines.len() {
            let axis = *rng.choose(&free)?;
            let [one, other] = [(); 2].map(|()| rng.below(self.orders[axis].len()));
            self.orders[axis].swap(one, other);
            match self.bent(lines) {
                0 => return Some(self),
                now if now < bent => (bent, idle) = (now, 0),
                now if now == bent => {}
                _ => self.orders[axis].swap(one, other),
            }
            idle += 1;
            if idle > PATIENCE {
                free.iter().for_each(|&axis| rng.shuffle(&mut self.orders[axis]));
                (bent, idle) = (self.bent(lines), 0);
            }
        }
        None
    }

    fn bent(&self, lines: &[Vec<Vec<usize>>]) -> usize {
        let mut points = Vec::new();
        let mut is_bent = |line: &[Vec<usize>]| {
            points.clear();
            points.extend(line.iter().map(|coordinates| self.place(coordinates)));
            !is_straight(&mut points)
        };
        lines.iter().filter(|line| is_bent(line)).count()
    }

    /// The columns and rows of one plane.
    fn plane_size(&self) -> [usize; 2] {
        if let [columns, rows, ..] = &self.orders[..] { [columns.len(), rows.len()] } else { [1, 1] }
    }

    fn rows_of_planes(&self) -> usize {
        let [columns, rows] = self.plane_size();
        (self.board.cell_count() / (columns * rows)).div_ceil(self.across)
    }

    fn place(&self, coordinates: &[usize]) -> Point {
        let at = |axis: usize| self.orders[axis][coordinates[axis]];
        // A list of planes reads as text does. A grid of them runs upwards, as each of them does.
        let listed = |nth: usize| [nth % self.across, self.rows_of_planes() - 1 - nth / self.across];
        let (cell, plane) = match coordinates.len() {
            1 => ([0, 0], listed(at(0))),
            2 => ([at(0), at(1)], [0, 0]),
            3 => ([at(0), at(1)], listed(at(2))),
            _ => ([at(0), at(1)], [at(2), at(3)]),
        };
        let size = self.plane_size();
        [0, 1].map(|axis| cell[axis] as f32 + plane[axis] as f32 * (size[axis] as f32 + self.gaps[axis]))
    }

    pub(super) fn lay_out(&self) -> Layout {
        let is_chequered = self.plane_size().iter().all(|&length| length >= CHEQUERED_FROM);
        let draw = |cell| {
            let coordinates = self.board.coordinates(cell);
            let is_dark =
                is_chequered && (self.orders[0][coordinates[0]] + self.orders[1][coordinates[1]]).is_multiple_of(2);
            DrawnCell { at: self.place(&coordinates), shape: if is_dark { Shape::Dark } else { Shape::Square } }
        };
        let cells: Vec<DrawnCell> = (0..self.board.cell_count()).map(draw).collect();
        let labels = cells.iter().enumerate().flat_map(|(cell, drawn)| self.labels(cell, drawn.at)).collect();
        Layout { cells: cells.into_iter().map(Some).collect(), labels, strokes: self.borders() }
    }

    /// The labels that go with one cell. Columns and rows are named at the edge of the whole drawing.
    fn labels(&self, cell: usize, [x, y]: Point) -> Vec<Label> {
        let coordinates = self.board.coordinates(cell);
        let value = |axis: usize| self.board.axes[axis].values[coordinates[axis]].clone();
        let do_touch = self.gaps == [0.0; 2];
        if coordinates.len() == 1 {
            return vec![Label { at: if do_touch { [x - 0.36, y + 0.36] } else { [x, y - OUT] }, text: value(0) }];
        }
        let mut labels = Vec::new();
        labels.extend((y == 0.0).then(|| Label { at: [x, -OUT], text: value(0) }));
        labels.extend((x == 0.0).then(|| Label { at: [-OUT, y], text: value(1) }));
        if (0..2).all(|axis| self.orders[axis][coordinates[axis]] == 0) {
            let [width, height] = self.plane_size().map(|length| (length - 1) as f32);
            let mut name = |at, axis| labels.push(Label { at, text: format!("[{}]", value(axis)) });
            let is_covered = do_touch && y < (self.rows_of_planes() - 1) as f32 * (height + 1.0);
            match coordinates.len() {
                3 if !is_covered => name([x + width / 2.0, y + height + OUT], 2),
                3 | 4 if y == 0.0 => name([x + width / 2.0, -1.6 * OUT], 2),
                _ => {}
            }
            if coordinates.len() == 4 && x == 0.0 {
                name([-1.7 * OUT, y + height / 2.0], 3);
            }
        }
        labels
    }

    fn borders(&self) -> Vec<Stroke> {
        if self.board.axes.len() < 3 || self.gaps != [0.0; 2] {
            return Vec::new();
        }
        let ([columns, rows], down) = (self.plane_size(), self.rows_of_planes());
        let corner = |x: usize, y: usize| [(x * columns) as f32 - 0.5, (y * rows) as f32 - 0.5];
        let upright = (1..self.across).map(|x| [corner(x, 0), corner(x, down)]);
        let all = upright.chain((1..down).map(|y| [corner(0, y), corner(self.across, y)]));
        all.map(|ends| Stroke { kind: StrokeKind::Border, ends, role: None }).collect()
    }
}

//! The strokes that show some cells to be a line.

use super::{DrawnCell, Layout, Point, Shape, farthest_pair, is_straight};
use crate::board::endings::SHORTEST_LINE;

const DIRECTIONS: [Point; 4] = [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, -1.0]];

impl Layout {
    /// The two ends of these cells, if there are at least three, along a straight line.
    ///
    /// Their steps must be equal, except among the points of a network. A line that leaves a grid at one edge and comes
    /// back at the opposite one has a pair of ends for each piece.
    pub fn line_through(&self, cells: &[usize]) -> Vec<[Point; 2]> {
        let drawn: Option<Vec<DrawnCell>> = cells.iter().map(|&cell| *self.cells.get(cell)?).collect();
        let Some(drawn) = drawn.filter(|drawn| drawn.len() >= SHORTEST_LINE) else { return Vec::new() };
        let mut points = Vec::from_iter(drawn.iter().map(|cell| cell.at));
        let ends @ [[x, y], [to_x, to_y]] = farthest_pair(&points).unwrap_or_default();
        let is_between = |&[u, v]: &Point| ((to_x - x) * (v - y) - (to_y - y) * (u - x)).abs() < 0.01;
        let is_line = match drawn[0].shape {
            Shape::Round => points.iter().all(is_between),
            _ => is_straight(&mut points),
        };
        if is_line { vec![ends] } else { self.wrapped(&points).unwrap_or_default() }
    }

    fn wrapped(&self, points: &[Point]) -> Option<Vec<[Point; 2]>> {
        let size = [0, 1].map(|axis| self.cells.iter().flatten().map(|it| it.at[axis] + 1.0).fold(0.0, f32::max));
        (size[0] * size[1] == self.cells.len() as f32).then_some(())?;
        let along = |at: Point, steps: f32, way: Point| [0, 1].map(|axis| at[axis] + steps * way[axis]);
        let line_from = |start: Point, way: Point| {
            let inside = |at: Point| [0, 1].map(|axis| at[axis].rem_euclid(size[axis]));
            let line = Vec::from_iter((0..points.len()).map(|nth| inside(along(start, nth as f32, way))));
            points.iter().all(|point| line.contains(point)).then_some((line, way))
        };
        let (line, way) = points.iter().find_map(|&start| DIRECTIONS.iter().find_map(|&way| line_from(start, way)))?;
        let pieces = line.chunk_by(|&at, &next| along(at, 1.0, way) == next);
        // Where the line goes on, a piece runs to the edge.
        let end = |at: Point, last: Point, steps| if at == last { at } else { along(at, steps, way) };
        Some(pieces.map(|it| [end(it[0], line[0], -0.5), end(it[it.len() - 1], line[line.len() - 1], 0.5)]).collect())
    }
}

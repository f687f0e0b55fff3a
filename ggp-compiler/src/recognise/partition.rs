//! Colour refinement: cells of vertices that nothing has told apart so far.

use std::ops::Range;

use ggp_core::Rng;

use super::graph::{Edge, Graph, Vertex};
use crate::support::id;

id! {
    /// A cell, numbered in the order in which the cells were split off.
    CellId
}

struct Cell {
    /// Its part of [`Partition::order`].
    range: Range<usize>,
    /// The cell from whose end it was cut.
    parent: CellId,
}

/// A partition of both halves of a graph together. A vertex can have a partner only in its own cell, so a cell
/// with more of one half than of the other is a dead end.
pub(super) struct Partition<'a> {
    graph: &'a Graph,
    /// The vertices, cell by cell.
    order: Vec<Vertex>,
    place: Vec<usize>,
    cell: Vec<CellId>,
    cells: Vec<Cell>,
    steps_left: u64,
}

/// The state of a partition, to go back to.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

impl<'a> Partition<'a> {
    /// The colours, refined. `None` at a dead end, or once `steps` are spent.
    pub(super) fn new(graph: &'a Graph, steps: u64) -> Option<Self> {
        let (count, all) = (graph.colours.len(), CellId::new(0));
        let mut partition = Self {
            graph,
            order: (0..count).map(Vertex::new).collect(),
            place: (0..count).collect(),
            cell: vec![all; count],
            cells: vec![Cell { range: 0..count, parent: all }],
            steps_left: steps,
        };
        let mut coloured: Vec<_> = graph.colours.iter().copied().zip(partition.order.iter().copied()).collect();
        coloured.sort_unstable();
        partition.split(all, &coloured)?;
        partition.refine(0).map(|()| partition)
    }

    /// The cell of `vertex`.
    pub(super) fn alike(&self, vertex: Vertex) -> &[Vertex] {
        &self.order[self.cells[self.cell[vertex]].range.clone()]
    }

    /// Guesses that two vertices of a larger cell are partners, and refines. `None` as for [`Self::new`].
    pub(super) fn pair(&mut self, known: Vertex, arriving: Vertex) -> Option<()> {
        let first_new = self.cells.len();
        self.split(self.cell[known], &[((), known), ((), arriving)])?;
        self.refine(first_new)
    }

    pub(super) fn mark(&self) -> Mark {
        Mark(self.cells.len())
    }

    /// Joins what was split since `mark`.
    pub(super) fn undo(&mut self, Mark(count): Mark) {
        for Cell { range, parent } in self.cells.split_off(count).into_iter().rev() {
            self.cells[parent].range.end = range.end;
            self.order[range].iter().for_each(|&vertex| self.cell[vertex] = parent);
        }
    }

    /// `None` if that many steps are not left, and from then on.
    pub(super) fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.saturating_sub(steps as u64);
        (self.steps_left > 0).then_some(())
    }

    /// Splits cells by their edges to each cell from `next` on, those that this makes included.
    ///
    /// What is left of a split cell need not be used again: its edges are those of the whole less those of the parts.
    fn refine(&mut self, mut next: usize) -> Option<()> {
        while let Some(Cell { range, .. }) = self.cells.get(next) {
            next += 1;
            let members = &self.order[range.clone()];
            let mut edges: Vec<Edge> = members.iter().flat_map(|&member| &self.graph.edges[member]).copied().collect();
            self.spend(members.len() + edges.len())?;
            edges.sort_unstable_by_key(|edge| (self.cell[edge.to], edge.to));
            let cells: Vec<_> = edges.chunk_by(|a, b| self.cell[a.to] == self.cell[b.to]).collect();
            for edges in cells {
                let neighbours = edges.chunk_by(|a, b| a.to == b.to);
                let mut signed: Vec<_> = neighbours.map(|edges| (signature(edges), edges[0].to)).collect();
                signed.sort_unstable();
                self.split(self.cell[edges[0].to], &signed)?;
            }
        }
        Some(())
    }

    /// Makes a cell of each run of `members` with one key. If they are all of `parent`, the longest run stays.
    fn split<K: PartialEq>(&mut self, parent: CellId, members: &[(K, Vertex)]) -> Option<()> {
        let mut runs: Vec<_> = members.chunk_by(|a, b| a.0 == b.0).collect();
        if members.len() == self.cells[parent].range.len() {
            runs.sort_by_key(|run| run.len());
            runs.pop();
        }
        for run in runs {
            if 2 * run.iter().filter(|(_, vertex)| self.graph.is_known(*vertex)).count() != run.len() {
                return None;
            }
            let (cell, end) = (CellId::new(self.cells.len()), self.cells[parent].range.end);
            let range = end - run.len()..end;
            for (place, &(_, vertex)) in range.clone().zip(run) {
                let displaced = self.order[place];
                self.order.swap(place, self.place[vertex]);
                self.place.swap(vertex.index(), displaced.index());
                self.cell[vertex] = cell;
            }
            self.cells[parent].range.end = range.start;
            self.cells.push(Cell { range, parent });
        }
        Some(())
    }
}

/// A hash of the labels, in any order. A collision can lead to a wrong pairing, which is then refused.
fn signature(edges: &[Edge]) -> u64 {
    edges.iter().map(|edge| Rng::new(edge.label.into()).next_u64()).fold(0, u64::wrapping_add)
}

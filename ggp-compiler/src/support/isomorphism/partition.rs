//! Colour refinement: cells of vertices that nothing has told apart so far.

use std::ops::Range;

use ggp_core::Rng;

use super::{Edge, Graph, Vertex};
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
pub(crate) struct Partition<'a> {
    edges: &'a Vec<Vec<Edge>>,
    /// The vertices, cell by cell.
    order: Vec<Vertex>,
    place: Vec<usize>,
    cell: Vec<CellId>,
    cells: Vec<Cell>,
    /// Is told of the steps taken, and gives `None` once there may be no more.
    pub(super) spend: &'a mut dyn FnMut(usize) -> Option<()>,
}

/// The state of a partition, to go back to.
#[derive(Clone, Copy)]
pub(crate) struct Mark(usize);

impl<'a> Partition<'a> {
    /// The colours, refined. `None` at a dead end, or once the steps are spent.
    pub(crate) fn new<C: Copy + Ord>(
        graph: &'a Graph<C>,
        spend: &'a mut dyn FnMut(usize) -> Option<()>,
    ) -> Option<Self> {
        let (count, all) = (graph.colours.len(), CellId::new(0));
        let mut partition = Self {
            edges: &graph.edges,
            order: (0..count).map(Vertex::new).collect(),
            place: (0..count).collect(),
            cell: vec![all; count],
            cells: vec![Cell { range: 0..count, parent: all }],
            spend,
        };
        let mut coloured: Vec<_> = graph.colours.iter().copied().zip(partition.order.iter().copied()).collect();
        coloured.sort_unstable();
        partition.split(all, &coloured)?;
        partition.refine(0).map(|()| partition)
    }

    /// The number of vertices in each half.
    pub(crate) fn half(&self) -> usize {
        self.order.len() / 2
    }

    /// The cell of `vertex`.
    pub(crate) fn alike(&self, vertex: Vertex) -> &[Vertex] {
        &self.order[self.cells[self.cell[vertex]].range.clone()]
    }

    /// Guesses that two vertices of a larger cell are partners, and refines. `None` as for [`Self::new`].
    pub(crate) fn pair(&mut self, first: Vertex, second: Vertex) -> Option<()> {
        let first_new = self.cells.len();
        self.split(self.cell[first], &[((), first), ((), second)])?;
        self.refine(first_new)
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark(self.cells.len())
    }

    /// Joins what was split since `mark`.
    pub(crate) fn undo(&mut self, Mark(count): Mark) {
        // A parent may be among the cells to join, so it must stay until its turn.
        while self.cells.len() > count
            && let Some(Cell { range, parent }) = self.cells.pop()
        {
            self.cells[parent].range.end = range.end;
            self.order[range].iter().for_each(|&vertex| self.cell[vertex] = parent);
        }
    }

    /// Splits cells by their edges to each cell from `next` on, those that this makes included.
    ///
    /// What is left of a split cell need not be used again: its edges are those of the whole less those of the parts.
    fn refine(&mut self, mut next: usize) -> Option<()> {
        while let Some(Cell { range, .. }) = self.cells.get(next) {
            next += 1;
            let members = &self.order[range.clone()];
            let mut edges: Vec<Edge> = members.iter().flat_map(|&member| &self.edges[member]).copied().collect();
            (self.spend)(members.len() + edges.len())?;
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
            if 2 * run.iter().filter(|(_, vertex)| vertex.index() < self.half()).count() != run.len() {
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

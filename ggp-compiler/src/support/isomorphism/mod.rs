//! Pairing the vertices of two coloured graphs, by refining a [`Partition`] and guessing where that is not enough.
//!
//! Refinement compares hashes, so a caller must check the pairing that it gets.

mod partition;
mod search;

pub(crate) use self::partition::Partition;
pub(crate) use self::search::pair_vertices;
use crate::support::id;

id! {
    /// A vertex of either half of a [`Graph`].
    Vertex
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge {
    pub to: Vertex,
    /// Tells the two directions apart, and the places of a vertex's parts.
    pub label: u32,
}

/// Two graphs of one size: the vertices of the first, and then those of the second.
pub(crate) struct Graph<C> {
    pub colours: Vec<C>,
    pub edges: Vec<Vec<Edge>>,
}

impl<C> Graph<C> {
    pub(crate) fn new() -> Self {
        Self { colours: Vec::new(), edges: Vec::new() }
    }

    pub(crate) fn add(&mut self, colour: C) -> Vertex {
        self.colours.push(colour);
        self.edges.push(Vec::new());
        Vertex::new(self.colours.len() - 1)
    }

    /// Makes `part` a part of `whole`. Several parts may have one place.
    pub(crate) fn join(&mut self, whole: Vertex, place: u32, part: Vertex) {
        self.edges[whole].push(Edge { to: part, label: 2 * place });
        self.edges[part].push(Edge { to: whole, label: 2 * place + 1 });
    }
}

//! Where the facts of a board put things.

use std::collections::BTreeSet;

use ggp_analysis::features::Facts;
use ggp_analysis::{Board, Content, ContentKind};

/// A cell's coordinates. Along an axis without an order, every cell is at 0.
pub(crate) type Place = [u16; 4];

pub(crate) fn manhattan(from: Place, to: Place) -> f32 {
    from.iter().zip(to).map(|(from, to)| f32::from(from.abs_diff(to))).sum()
}

/// A board's facts, by what they put on it.
pub(crate) struct Layout<'a> {
    pub board: &'a Board,
    /// Each content but the blank, with its facts and their cells.
    pub contents: Vec<(&'a Content, Vec<(usize, usize)>)>,
    /// The cells that some fact can fill.
    pub used_cells: usize,
}

impl<'a> Layout<'a> {
    pub fn new(board: &'a Board, facts: &Facts) -> Self {
        let mut contents: Vec<_> = board.contents.iter().map(|content| (content, Vec::new())).collect();
        let mut used = BTreeSet::new();
        for (fact, placement) in board.table(facts).into_iter().enumerate() {
            let Some((cell, content)) = placement else { continue };
            contents[content].1.push((fact, cell));
            used.insert(cell);
        }
        contents.retain(|(content, _)| content.kind != ContentKind::Blank);
        Self { board, contents, used_cells: used.len() }
    }

    pub fn place(&self, cell: usize) -> Place {
        let mut place = Place::default();
        for ((along, axis), coordinate) in place.iter_mut().zip(&self.board.axes).zip(self.board.coordinates(cell)) {
            *along = if axis.ordered { coordinate as u16 } else { 0 };
        }
        place
    }

    /// The place farthest from the first.
    pub fn corner(&self) -> Place {
        self.place(self.board.cell_count().saturating_sub(1))
    }

    /// The distance between opposite corners: 0 if no axis has an order.
    pub fn diameter(&self) -> f32 {
        manhattan(Place::default(), self.corner())
    }
}

//! Boards that suit a drawing but not an evaluator: lines between dots, and pits that hold amounts.

use super::contents::History;
use super::merge::Stack;
use super::reading::Reading;
use super::{Board, Layout, Study};
use crate::relation::Relation;

/// Amounts that roles own are sown if a move changes so many of them on average. A plain transfer changes two.
const FEWEST_SOWN: f64 = 2.25;

/// What the cells of a board are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Cells,
    /// Lines, each from the dot on the first two axes to the dot on the other two.
    Edges,
    /// Places that each hold an amount. A second axis has the roles that own them.
    Amounts,
}

impl Study<'_> {
    /// Each such board among `relations`, followed by the one that is drawn [inside it](Layout::inside), if any.
    pub(crate) fn figures(&self, relations: &[Relation]) -> Vec<Board> {
        let board = |reading, form| Board { form, ..self.board(&Stack::of(reading)) };
        let edges = relations.iter().filter_map(|it| Reading::of_edges(it, self)).map(|it| board(it, Form::Edges));
        let amounts = relations.iter().filter_map(|it| Reading::of_amounts(it, self));
        let amounts: Vec<Board> = amounts.map(|it| board(it, Form::Amounts)).collect();
        let pits = amounts.iter().filter(|board| self.are_pits(board)).cloned();
        let with_guest = |host: Board| {
            let boxes = relations.iter().filter_map(|it| Reading::best(it, self)).map(|it| board(it, Form::Cells));
            let guests = amounts.iter().cloned().chain(boxes).filter(|guest| Layout::inside(&host, guest).is_some());
            // Of several, none is sure to be the right one.
            let guest = <[Board; 1]>::try_from(Vec::from_iter(guests));
            [host].into_iter().chain(guest.into_iter().flatten())
        };
        edges.chain(pits).flat_map(with_guest).collect()
    }

    fn are_pits(&self, board: &Board) -> bool {
        let is_sown = || {
            let counts = History::new(board, self).changes.into_iter().map(|change| change.cells.len() / 2);
            let counts: Vec<usize> = counts.filter(|&count| count > 0).collect();
            counts.iter().sum::<usize>() as f64 >= FEWEST_SOWN * counts.len() as f64
        };
        !board.moves.is_empty() && board.cell_count() >= 6 && (board.axes.len() == 1 || is_sown())
    }
}

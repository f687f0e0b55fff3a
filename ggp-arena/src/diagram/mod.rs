//! Drawing a game's main board in the terminal.
//!
//! The board is a guess from random play. A wrong guess costs only looks, because a fact that does not fit the board
//! is listed beside it.

mod draw;

use std::time::Duration;

use ggp_analysis::Analysis;
use ggp_runtime::{Game, Limits, Term};

/// A way to show a game's states to a person. It is found from the structure of the facts, whatever their names.
///
/// ```
/// use std::time::Duration;
/// use ggp_runtime::Position;
///
/// let rules = ggp_games::find("tictactoe").unwrap().rules;
/// let game = ggp_compiler::Sheet::parse("tictactoe.kif", rules)?.load(None)?;
/// let board = ggp_arena::Diagram::find(&*game, Duration::MAX);
/// let mut position = Position::new(game);
/// position.play_text(&["(mark 3 1)", "noop"])?;
/// assert_eq!(board.draw(&position.fact_terms()), "\
/// 3 | . . .
/// 2 | . . .
/// 1 | . . x
///     1 2 3
/// (control o)
/// ");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Diagram(Option<ggp_analysis::Board>);

impl Diagram {
    /// Looks for a board of two axes or more, in a fixed number of random states or in as many as `time` allows.
    pub fn find(game: &dyn Game, time: Duration) -> Self {
        let boards = Analysis::without_grounding(game, &Limits::time(time)).boards;
        let start = game.fact_terms(game.initial());
        Self(boards.into_iter().find(|board| board.axes.len() > 1 && draw::has_room(board, &start)))
    }

    /// Lines of text: the grid, a key to its abbreviations, and the facts that are not on it.
    pub fn draw(&self, facts: &[Term]) -> String {
        draw::state(self.0.as_ref(), facts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_that_would_share_their_cells_are_listed() {
        let rules = ggp_games::find("kalah").unwrap().rules;
        let game = ggp_compiler::Sheet::parse("kalah.kif", rules).unwrap().load(None).unwrap();
        let text = Diagram::find(&*game, Duration::MAX).draw(&game.fact_terms(game.initial()));
        assert!(text.contains("(pit south 1 4)") && text.contains("(pit north 1 4)"), "{text}");
    }
}

//! What the page needs to know of a game, beyond its rules.

use std::collections::BTreeSet;
use std::time::Duration;

use ggp_analysis::{Analysis, Turn};
use ggp_compiler::Sheet;
use ggp_runtime::{Game, Limits, Position, Role, Stop, Term};

use crate::drawing::Drawing;
use crate::sample::Sample;

/// The analysis plays at random for a fifth of this, unless it has seen enough before.
const TIME: Duration = Duration::from_secs(10);

pub struct Study {
    pub drawing: Drawing,
    /// The moves that a role makes only to let another move.
    pub waiting_moves: BTreeSet<Term>,
    turns: Vec<Turn>,
}

impl Study {
    pub fn new(game: &dyn Game, sheet: &Sheet, stop: &Stop) -> Self {
        let sample = Sample::take(game);
        let analysis = Analysis::without_grounding(game, &Limits::time(TIME).with_stop(stop.clone()));
        let drawing = Drawing::find(game, sheet, &analysis, &sample, stop);
        Self { drawing, waiting_moves: sample.waiting_moves(), turns: analysis.turns }
    }

    /// The role whose turn these facts say that it is.
    pub fn turn(&self, facts: &[Term]) -> Option<Role> {
        let [turn] = &self.turns[..] else { return None };
        turn.facts.iter().find(|it| facts.contains(&it.fact)).map(|it| it.role)
    }

    /// Whether a role has anything to do but wait.
    pub fn has_a_say(&self, position: &Position, role: Role) -> bool {
        !matches!(&position.legal_terms(role)[..], [only] if self.waiting_moves.contains(only))
    }
}

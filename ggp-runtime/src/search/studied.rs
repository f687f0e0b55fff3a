//! When an evaluator need not study a game again.

use std::fmt;
use std::sync::Arc;

use crate::{Engine, Game, Role, Start};

/// The game and the role that an evaluator last studied.
///
/// A player that is not shown every move starts its agent afresh for each choice, with no start clock. Studying
/// again each time would take longer than the move may.
#[derive(Clone, Default)]
pub struct Studied(Option<(Arc<dyn Game>, Role)>);

impl Studied {
    /// Notes that the game and the role of `start` were studied.
    pub fn of(start: &Start) -> Self {
        Self(Some((Arc::clone(&start.game), start.role)))
    }

    /// Whether `start` is of the same game and role, and sets no limits for a new study.
    pub fn covers(&self, start: &Start) -> bool {
        // Each interpreter numbers its terms in its own way, but one sheet always compiles to the same numbers.
        let is_same = |game: &Arc<dyn Game>| {
            Arc::ptr_eq(game, &start.game)
                || game.engine() != Engine::Interpreter
                    && game.engine() == start.game.engine()
                    && game.rules() == start.game.rules()
                    && game.fact_bits() == start.game.fact_bits()
        };
        !start.limits.is_set() && self.0.as_ref().is_some_and(|(game, role)| *role == start.role && is_same(game))
    }
}

impl fmt::Debug for Studied {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Studied").field(&self.0.as_ref().map(|(_, role)| role)).finish()
    }
}

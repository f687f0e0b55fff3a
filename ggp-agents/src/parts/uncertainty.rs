//! Refusing games of chance.

use ggp_runtime::{Declined, Game};

/// For an agent whose method has no place for chance.
pub(crate) fn require_no_chance(game: &dyn Game) -> Result<(), Declined> {
    match game.chance() {
        Some(_) => Err(Declined::new("it plays no games of chance, and this one has `random`; try `default` or `uct`")),
        None => Ok(()),
    }
}

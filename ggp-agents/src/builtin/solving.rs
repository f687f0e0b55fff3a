//! The runtime's solver, with the help that a reading of the rules can give it.

use std::sync::Arc;

use ggp_analysis::prove_constant_sum_from;
use ggp_runtime::Game;
use ggp_runtime::search::Solver;

/// The share of what is left of the limits in which to look for a proof.
const PROOF_SHARE: f64 = 0.25;

/// A [`Solver`] for `game` that prunes by alpha-beta if the rules prove that two roles' scores have a constant sum.
///
/// ```
/// use ggp_runtime::{Limits, search::Budget};
///
/// let game = ggp_compiler::Sheet::parse("nim.kif", ggp_games::find("nim").unwrap().rules)?.load(None)?;
/// let solution = ggp_agents::solver(&game).solve(game.initial(), &mut Budget::new(&Limits::playouts(1_000_000)))?;
/// assert_eq!(solution.values, [0.0, 100.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solver(game: &Arc<dyn Game>) -> Solver {
    let rules = Arc::clone(game);
    Solver::new(&**game).with_sum_prover(move |state, budget| {
        prove_constant_sum_from(&*rules, state, &budget.part(PROOF_SHARE).limits_left()).is_some()
    })
}

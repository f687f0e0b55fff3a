//! Play, in search of the faults that no static check can see.

mod archive;
mod blame;
mod coverage;
mod examine;
mod explorer;
mod flaw;
mod graph;
mod knowledge;
mod peaks;
mod scouts;
#[cfg(test)]
mod tests;

use ggp_core::{Game, Rng};

pub use self::examine::{Effort, Examination};
use self::explorer::Explorer;
pub use self::flaw::{Finding, Flaw};

/// What [`explore`] did and found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Exploration {
    /// The number of matches begun.
    pub matches: u64,
    /// The number of joint moves played.
    pub steps: u64,
    /// For each kind of flaw that was met, the shortest way that led to it.
    pub findings: Vec<Finding>,
}

/// Plays uniformly random matches, until `is_enough` says so or the engine gives up.
///
/// `is_enough` is asked in every state. If it looks only at the counts, a seed repeats the run on the same engine.
/// To find nothing proves nothing: random play misses what takes skill to reach.
/// [`Sheet::examine`](crate::Sheet::examine) goes further.
///
/// ```
/// use ggp_compiler::{Flaw, Sheet, explore};
///
/// let rules = "(role solo) (legal solo wait) (next done) (<= terminal (true done))";
/// let game = Sheet::parse("wait.kif", rules)?.load(None)?;
/// let found = explore(&*game, 1, |so_far| so_far.matches >= 10).findings;
/// assert!(matches!(&found[0].flaw, Flaw::NoScore { role, .. } if role == "solo"));
/// assert_eq!(found[0].moves, [["wait"]]);
/// # Ok::<(), ggp_compiler::Error>(())
/// ```
pub fn explore(game: &dyn Game, seed: u64, mut is_enough: impl FnMut(&Exploration) -> bool) -> Exploration {
    let (mut explorer, mut rng) = (Explorer::new(game), Rng::new(seed));
    loop {
        explorer.play(&mut |_, legal| rng.choose(legal).copied(), &mut is_enough);
        if explorer.has_failed() || is_enough(&explorer.done) {
            return explorer.done;
        }
    }
}

//! Equilibria: the agent that plays one, and the linear program that finds one exactly.

mod linear;

use ggp_runtime::search::EquilibriumPlayer;

pub use self::linear::LinearProgram;
use crate::{Entry, Setting};

pub(crate) fn entries() -> Vec<Entry> {
    let about = "Solves a small constant-sum game by CFR, and plays the mixed strategy";
    let entry = Entry::new("equilibrium", about, |options| EquilibriumPlayer::new().with_memory(options.memory()));
    vec![entry.with([Setting::memory()]).with_percepts()]
}

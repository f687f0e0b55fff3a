//! Evaluators that are built at the start of a match, from features of the game.
//!
//! Each is also an agent of the [`Registry`](crate::Registry), under its name in lower case. Once started, each prints
//! as what it found. It judges for the role that it was started for. With no start limits it studies by a default
//! count, or keeps what it last found for the same game and role.
//!
//! ```
//! use ggp_agents::heuristic::Clune;
//! use ggp_runtime::search::{Cutoff, Mcts};
//!
//! let agent = Mcts::new().with_cutoff(Cutoff::After(10)).with_evaluator(Clune::new());
//! ```

mod clune;
mod kaiser;
mod kuhlmann;
mod linear;
mod magician;
mod parts;
mod studying;
#[cfg(test)]
mod tests;

use ggp_runtime::Role;
use ggp_runtime::search::Evaluator;
use std::fmt::Display;

pub use self::clune::Clune;
pub use self::kaiser::Kaiser;
pub use self::kuhlmann::Kuhlmann;
pub use self::linear::Linear;
pub use self::magician::Magician;
use self::parts::Effort;
use self::studying::Model;
pub use self::studying::Studying;
use crate::parts::{Named, explain};
use crate::{Entry, Options, Setting};

/// What an evaluator prints as when it has found nothing to judge by.
const NOTHING_FOUND: &str = "no features, so the goal value";

/// The shortfall of an evaluator that has found nothing to judge by.
fn found_nothing(name: &str) -> String {
    format!("`{name}` found no features in its study of the game, so it judged by the goal values")
}

pub(crate) fn entries() -> Vec<Entry> {
    vec![
        under_alpha_beta("linear", "Mobility, focus and goal value, with weights chosen by matches", Linear::of),
        kuhlmann::entry(),
        under_alpha_beta("clune", "ClunePlayer: payoff, control and termination, from stable features", Clune::of),
        under_alpha_beta("kaiser", "Advisors on the board and on the rules, weighted by matches", Kaiser::of),
        magician::entry(),
    ]
}

pub(crate) fn evaluators() -> Vec<Named> {
    vec![
        Named::new("linear", Linear::new),
        Named::new("kuhlmann", Kuhlmann::new),
        Named::new("clune", Clune::new),
        Named::new("kaiser", Kaiser::new),
        Named::new("magician", Magician::new),
    ]
}

fn settings() -> [Setting; 2] {
    [explain::setting(), Effort::setting()]
}

fn under_alpha_beta<E: Evaluator + Display + 'static>(
    name: &'static str,
    about: &'static str,
    make: fn(&Options) -> E,
) -> Entry {
    explain::entry(name, about, make).with([Effort::setting()])
}

/// The worth to `asker` of a state that is worth `value` to `own`.
fn seen_by(asker: Role, own: Role, value: f32) -> f32 {
    if asker == own { value } else { 100.0 - value }
}

/// A weighted sum in words, such as `+2.00 pieces, -0.50 moves`.
fn sum_in_words<N: Display>(terms: impl IntoIterator<Item = (f32, N)>) -> String {
    terms.into_iter().map(|(weight, name)| format!("{weight:+.2} {name}")).collect::<Vec<_>>().join(", ")
}

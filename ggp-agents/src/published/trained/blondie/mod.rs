//! Evaluators that evolve from wins and losses alone.

mod dynamics;
mod strategy;

use super::learner::Learner;
use crate::Setting;

pub(super) const LEARNER: Learner = Learner {
    name: "blondie",
    about: "Alpha-beta over an evaluator evolved from wins and losses alone",
    inputs: 40,
    lookahead: 2,
    settings: || {
        vec![
            Setting::word(
                "form",
                "network",
                &["network", "weights"],
                "Blondie24's network, or Kendall and Whitwell's weights",
            ),
            Setting::count("population", 30, 2..=1000, "The evaluators that compete"),
            Setting::count("hidden", 4, 1..=64, "With network, the nodes of the first layer; the second has a quarter")
                .needs("form", &["network"]),
        ]
    },
    learn: |gym, options| {
        let size = options.count("population") as usize;
        let network = match options.word("form") {
            "weights" => dynamics::evolve(gym, size),
            _ => strategy::evolve(gym, size, options.count("hidden") as usize),
        };
        Some(gym.calibrate(network?).into())
    },
};

//! The agent `ismcts`.

use ggp_runtime::search::{Belief, Ismcts};

use crate::parts::limited;
use crate::{Entry, Setting};

pub(crate) fn entries() -> Vec<Entry> {
    let entry = Entry::new("ismcts", "Information-set MCTS, for games of hidden information", |options| {
        Ismcts::new()
            .with_exploration(options.number("c") as f32)
            .with_worlds(options.count("worlds") as usize)
            .with_memory(options.memory())
    });
    let settings = [
        Setting::number(
            "c",
            Ismcts::EXPLORATION.into(),
            0.0..=100.0,
            "The exploration constant, in deviations of the score",
        ),
        Setting::count("worlds", Belief::DEFAULT_CAPACITY as u64, 1..=1 << 20, "The most worlds in its belief"),
        Setting::memory(),
    ];
    vec![entry.with(settings).limited(limited::settings()).with_percepts()]
}

//! The agent `ismcts`.

use ggp_runtime::search::{Belief, Ismcts};

use crate::parts::limited::{self, Limited};
use crate::registry::options::{memory, memory_setting};
use crate::{Entry, Setting};

pub(crate) fn entries() -> Vec<Entry> {
    let entry = Entry::new("ismcts", "Information-set MCTS, for games of hidden information", |options| {
        let agent = Ismcts::new()
            .with_exploration(options.number("c") as f32)
            .with_worlds(options.count("worlds") as usize)
            .with_memory(memory(options));
        Limited::new(agent, options)
    });
    let settings = [
        Setting::number(
            "c",
            Ismcts::EXPLORATION.into(),
            0.0..=100.0,
            "The exploration constant, in deviations of the score",
        ),
        Setting::count("worlds", Belief::DEFAULT_CAPACITY as u64, 1..=1 << 20, "The most worlds in its belief"),
        memory_setting(),
    ];
    vec![entry.with(settings).with(limited::settings()).with_percepts()]
}

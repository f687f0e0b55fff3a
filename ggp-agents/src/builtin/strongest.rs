//! The agent `default`: the runtime's [`Auto`].

use ggp_runtime::search::Auto;

use crate::parts::limited;
use crate::{Entry, Setting};

pub(crate) fn entry() -> Entry {
    let levels = 0..=Auto::LEVELS.into();
    let about = "The strongest: solves what it can, and otherwise picks the search that suits the game";
    let entry = Entry::new("default", about, |options| {
        let (agent, level) = (Auto::new().with_memory(options.memory()), options.count("level") as u8);
        if level == 0 { agent } else { agent.with_level(level) }
    });
    let [threads, playouts] = limited::settings();
    entry
        .with([
            Setting::count("level", 0, levels, "Holds back, from 1 (easiest); 0 is full strength"),
            Setting::memory(),
        ])
        // A level plays alike on any machine, so it keeps to one thread.
        .limited([threads.needs("level", &["0"]), playouts])
        .with_percepts()
}

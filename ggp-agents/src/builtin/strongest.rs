//! The agent `default`: the runtime's [`Auto`].

use ggp_runtime::search::Auto;

use crate::parts::limited::{self, Limited};
use crate::registry::options::{memory, memory_setting};
use crate::{Entry, Setting};

pub(crate) fn entry() -> Entry {
    let levels = 0..=Auto::LEVELS.into();
    Entry::new(
        "default",
        "The strongest: solves what it can, and otherwise picks the search that suits the game",
        |options| {
            let agent = Auto::new().with_memory(memory(options));
            let level = options.count("level") as u8;
            Limited::new(if level == 0 { agent } else { agent.with_level(level) }, options)
        },
    )
    .with([Setting::count("level", 0, levels, "Holds back, from 1 (easiest); 0 is full strength"), memory_setting()])
    .with({
        // A level plays alike on any machine, so it keeps to one thread.
        let [threads, playouts] = limited::settings();
        [threads.needs("level", &["0"]), playouts]
    })
    .with_percepts()
}

//! The agents that have few options, or none.

use ggp_runtime::search::{FirstLegal, Mcts, MonteCarlo, Puzzle, PuzzleMethod, Random, Sampled, Ucb1};

use super::mcts;
use crate::parts::evaluators::SAMPLES;
use crate::parts::limited::{self, Limited};
use crate::registry::options::{memory, memory_setting};
use crate::{Entry, Setting};

pub(crate) fn entries() -> Vec<Entry> {
    vec![
        Entry::new("random", "A uniformly random legal move", |_| Random::new()).with_percepts(),
        Entry::new("legal", "The legal move whose name sorts first", |_| FirstLegal::new()).with_percepts(),
        uct(),
        mcts::entry(),
        Entry::new("montecarlo", "Flat Monte Carlo: playouts shared evenly among the moves, and no tree", |options| {
            Limited::new(MonteCarlo::new(), options)
        })
        .with(limited::settings()),
    ]
}

fn uct() -> Entry {
    Entry::new("uct", "Plain UCT: scalar, one uniform playout a leaf", |options| {
        let agent = Mcts::new().with_selection(Ucb1::new(options.number("c") as f32)).with_memory(memory(options));
        Limited::new(agent, options)
    })
    .with([mcts::exploration_setting(), memory_setting()])
    .with(limited::settings())
}

pub(crate) fn puzzle() -> Entry {
    const METHODS: &[&str] = &["portfolio", "deepening", "best-first", "nested", "adaptive"];
    Entry::new("puzzle", "For games of one role: keeps the best line found, and plays it", |options| {
        let agent = Puzzle::new(match options.word("method") {
            "deepening" => PuzzleMethod::Deepening,
            "best-first" => PuzzleMethod::BestFirst,
            "nested" => PuzzleMethod::Nested,
            "adaptive" => PuzzleMethod::Adaptive,
            _ => PuzzleMethod::Portfolio,
        });
        let agent = match options.word("evaluator") {
            "playouts" => agent.with_evaluator(Sampled::new(SAMPLES)),
            _ => agent,
        };
        Limited::new(agent.with_memory(memory(options)), options)
    })
    .with([
        Setting::word("method", "portfolio", METHODS, "How to search"),
        Setting::word("evaluator", "goal", &["goal", "playouts"], "What guides best-first search"),
        memory_setting(),
    ])
    .with(limited::settings())
}

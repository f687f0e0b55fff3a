//! The agents that have few options, or none.

use ggp_runtime::search::{FirstLegal, MonteCarlo, Puzzle, PuzzleMethod, Random, Sampled, SelfPlay};

use super::mcts;
use crate::parts::{SAMPLES, limited};
use crate::{Entry, Setting};

pub(crate) fn entries() -> Vec<Entry> {
    vec![
        Entry::new("random", "A uniformly random legal move", |_| Random::new()).with_percepts(),
        Entry::new("legal", "The legal move whose name sorts first", |_| FirstLegal::new()).with_percepts(),
        Entry::new("uct", "Plain UCT: scalar, one uniform playout a leaf", mcts::uct)
            .with([mcts::exploration_setting(), Setting::memory()])
            .limited(limited::settings()),
        mcts::entry(),
        Entry::new("montecarlo", "Flat Monte Carlo: playouts shared evenly among the moves, and no tree", |_| {
            MonteCarlo::new()
        })
        .limited(limited::one_thread_settings()),
    ]
}

pub(crate) fn self_play() -> Entry {
    let about = "Learns a network by self-play in the start clock, and searches best-first with it";
    Entry::new("selfplay", about, |options| SelfPlay::new().with_memory(options.memory()))
        .with([Setting::memory()])
        .limited(limited::settings())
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
        agent.with_memory(options.memory())
    })
    .with([
        Setting::word("method", "portfolio", METHODS, "How to search"),
        Setting::word("evaluator", "goal", &["goal", "playouts"], "What guides best-first search"),
        Setting::memory(),
    ])
    .limited(limited::one_thread_settings())
}

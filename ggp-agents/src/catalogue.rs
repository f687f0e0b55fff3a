//! The agents of this crate, by name.

use ggp_runtime::search::{DEFAULT_MEMORY, FirstLegal, Mcts, MonteCarlo, Puzzle, PuzzleMethod, Random, Sampled, Ucb1};

use crate::evaluators::SAMPLES;
use crate::limited::{self, Limited};
use crate::{
    Entry, Options, Setting, depth_first, heuristic, hidden, logical, mcts, repeated, simulation, strongest, trained,
};

pub(crate) fn entries() -> Vec<Entry> {
    let own = vec![
        strongest::entry(),
        Entry::new("random", "A uniformly random legal move", |_| Random::new()).with_percepts(),
        Entry::new("legal", "The legal move whose name sorts first", |_| FirstLegal::new()).with_percepts(),
        uct(),
        mcts::entry(),
        Entry::new("montecarlo", "Flat Monte Carlo: playouts shared evenly among the moves, and no tree", |options| {
            Limited::new(MonteCarlo::new(), options)
        })
        .with(limited::settings()),
        depth_first::minimax(),
        depth_first::alphabeta(),
        depth_first::mtdf(),
        puzzle(),
    ];
    [
        own,
        heuristic::entries(),
        logical::entries(),
        simulation::entries(),
        trained::entries(),
        repeated::entries(),
        hidden::entries(),
    ]
    .concat()
}

pub(crate) fn memory_setting() -> Setting {
    Setting::count("memory", (DEFAULT_MEMORY >> 20) as u64, 1..=1 << 20, "The most memory for the search, in MiB")
}

pub(crate) fn memory(options: &Options) -> usize {
    usize::try_from(options.count("memory") << 20).unwrap_or(usize::MAX)
}

fn uct() -> Entry {
    Entry::new("uct", "Plain UCT: scalar, one uniform playout a leaf", |options| {
        let agent = Mcts::new().with_selection(Ucb1::new(options.number("c") as f32)).with_memory(memory(options));
        Limited::new(agent, options)
    })
    .with([mcts::exploration_setting(), memory_setting()])
    .with(limited::settings())
}

fn puzzle() -> Entry {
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

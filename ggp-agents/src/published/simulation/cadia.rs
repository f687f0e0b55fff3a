//! CadiaPlayer, from the parts of the tree search.

use ggp_runtime::search::{Cutoff, Mast, Mcts, Ucb1};

use crate::parts::limited;
use crate::{Entry, Options, Setting};

pub(super) fn entry() -> Entry {
    Entry::new("cadia", "CadiaPlayer: UCT with the history heuristic, early cut-offs and urgency", assemble)
        .with([
            Setting::number("c", 0.4, 0.0..=100.0, "The exploration constant, for scores from 0 to 1"),
            Setting::word("policy", "gibbs", &["uniform", "mast", "gibbs"], "How playouts choose moves"),
            Setting::number("temperature", 0.1, 0.001..=100.0, "With gibbs, how far means are flattened")
                .needs("policy", &["gibbs"]),
            Setting::number("epsilon", 0.4, 0.0..=1.0, "With mast, the share of moves played at random")
                .needs("policy", &["mast"]),
            Setting::word("cutoff", "early", &["never", "early"], "When a playout stops and goal values count"),
            Setting::flag("urgency", true, "A good move may be retried before all have been tried"),
            Setting::flag("reuse", true, "Keep the tree from move to move, and use the start clock"),
            Setting::memory(),
        ])
        .limited(limited::settings())
}

fn assemble(options: &Options) -> Mcts {
    let number = |name| options.number(name) as f32;
    let search = Mcts::new()
        .with_selection(Ucb1::new(number("c")).with_urgency(options.flag("urgency")))
        .with_cutoff(if options.word("cutoff") == "early" { Cutoff::Early } else { Cutoff::Never })
        .with_transpositions(true)
        .with_reuse(options.flag("reuse"))
        .with_memory(options.memory());
    match options.word("policy") {
        "gibbs" => search.with_policy(Mast::gibbs(number("temperature"))),
        "mast" => search.with_policy(Mast::greedy(number("epsilon"))),
        _ => search,
    }
}

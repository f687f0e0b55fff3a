//! The agent `mcts`, whose options name every part of the search.

use ggp_runtime::search::{
    BestMean, Cutoff, Decisive, LanePlayouts, LastGoodReply, Mast, Mcts, NGrams, Policy, Rave, RegretMatching, Ucb1,
    Ucb1Tuned, Uniform,
};

use crate::parts::limited;
use crate::{Entry, Options, Setting};

pub(crate) fn exploration_setting() -> Setting {
    // Rounded, so that the `f32` prints as it was written.
    let default = (f64::from(Mcts::EXPLORATION) * 1e3).round() / 1e3;
    Setting::number("c", default, 0.0..=100.0, "The exploration constant, for scores from 0 to 1")
}

/// Plain UCT, with the options `c` and `memory`.
pub(crate) fn uct(options: &Options) -> Mcts {
    Mcts::new().with_selection(Ucb1::new(options.number("c") as f32)).with_memory(options.memory())
}

pub(crate) fn entry() -> Entry {
    Entry::new("mcts", "Monte Carlo tree search from parts; with no options it is `uct`", assemble)
        .with([
            Setting::word("selection", "ucb1", &["ucb1", "tuned", "rave", "grave"], "How moves are chosen in the tree"),
            exploration_setting(),
            Setting::flag("urgency", false, "With ucb1, a good move may be retried before all have been tried")
                .needs("selection", &["ucb1"]),
            Setting::number(
                "bias",
                0.1,
                0.0..=100.0,
                "With rave and grave, later plays count for at most 1/bias visits",
            )
            .needs("selection", &["rave", "grave"]),
            Setting::count("ref", 20, 0..=1_000_000, "With grave, a node with fewer visits borrows from an ancestor")
                .needs("selection", &["grave"]),
            Setting::word("simultaneous", "decoupled", &["decoupled", "regret"], "How roles that move together choose"),
            Setting::number("gamma", 0.1, 0.001..=1.0, "With regret, the share of moves tried at random")
                .needs("simultaneous", &["regret"]),
            Setting::word("policy", "uniform", &["uniform", "mast", "gibbs", "ngrams"], "How playouts choose moves"),
            Setting::number("epsilon", 0.5, 0.0..=1.0, "With mast and ngrams, the share of moves played at random")
                .needs("policy", &["mast", "ngrams"]),
            Setting::number("temperature", 0.1, 0.001..=100.0, "With gibbs, how far means are flattened")
                .needs("policy", &["gibbs"]),
            Setting::flag("replies", false, "Playouts try the last good reply first"),
            Setting::word("decisive", "off", &["off", "wins", "both"], "Playouts take wins, or also avoid losses"),
            Setting::flag("lanes", false, "Play out in lanes, if the policy is uniform or mast and nothing more")
                .needs("policy", &["uniform", "mast"])
                .needs("replies", &["false"])
                .needs("decisive", &["off"]),
            Setting::count("each", 0, 0..=64, "With lanes, the playouts for each leaf; 0 suits it to the game")
                .needs("lanes", &["true"]),
            Setting::word(
                "cutoff",
                "never",
                &["never", "early", "steps"],
                "When a playout stops and goal values count",
            ),
            Setting::count("steps", 20, 0..=10_000, "With cutoff=steps, the length of a playout")
                .needs("cutoff", &["steps"]),
            Setting::flag("solver", false, "Pass proved results up the tree"),
            Setting::flag("transpositions", false, "Paths that reach one state share its node"),
            Setting::flag("reuse", false, "Keep the tree from move to move, and use the start clock"),
            Setting::word("final", "visits", &["visits", "mean"], "What decides the move to play"),
            Setting::memory(),
        ])
        .limited(limited::settings())
}

fn assemble(options: &Options) -> Mcts {
    let number = |name| options.number(name) as f32;
    let mut agent = Mcts::new()
        .with_solver(options.flag("solver"))
        .with_transpositions(options.flag("transpositions"))
        .with_reuse(options.flag("reuse"))
        .with_memory(options.memory())
        .with_cutoff(match options.word("cutoff") {
            "early" => Cutoff::Early,
            "steps" => Cutoff::After(options.count("steps") as u32),
            _ => Cutoff::Never,
        });
    let rave = Rave::new(number("c"), number("bias"));
    agent = match options.word("selection") {
        "tuned" => agent.with_selection(Ucb1Tuned::new(number("c"))),
        "rave" => agent.with_selection(rave),
        "grave" => agent.with_selection(rave.generalised(options.count("ref") as u32)),
        _ => agent.with_selection(Ucb1::new(number("c")).with_urgency(options.flag("urgency"))),
    };
    if options.word("simultaneous") == "regret" {
        agent = agent.with_simultaneous(RegretMatching::new(number("gamma")));
    }
    if options.word("final") == "mean" {
        agent = agent.with_final_choice(BestMean::new(1.0));
    }
    let needs_machine = options.flag("replies") || options.word("decisive") != "off";
    let lanes = options.flag("lanes").then(|| match options.count("each") {
        0 => LanePlayouts::new(),
        each => LanePlayouts::new().with_each(each as usize),
    });
    match (options.word("policy"), lanes) {
        ("uniform", Some(lanes)) => agent.with_lanes(lanes),
        ("mast", Some(lanes)) => agent.with_lanes(lanes.with_mast(number("epsilon"))),
        ("mast", _) => with_replies(agent, Mast::greedy(number("epsilon")), options),
        ("gibbs", _) => with_replies(agent, Mast::gibbs(number("temperature")), options),
        ("ngrams", _) => with_replies(agent, NGrams::new(number("epsilon")), options),
        _ if needs_machine => with_replies(agent, Uniform, options),
        _ => agent,
    }
}

fn with_replies(agent: Mcts, policy: impl Policy + Clone + 'static, options: &Options) -> Mcts {
    if options.flag("replies") {
        with_lookahead(agent, LastGoodReply::new(policy), options)
    } else {
        with_lookahead(agent, policy, options)
    }
}

fn with_lookahead(agent: Mcts, policy: impl Policy + Clone + 'static, options: &Options) -> Mcts {
    match options.word("decisive") {
        "wins" => agent.with_policy(Decisive::new(policy)),
        "both" => agent.with_policy(Decisive::and_anti_decisive(policy)),
        _ => agent.with_policy(policy),
    }
}

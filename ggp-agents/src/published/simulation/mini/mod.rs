//! MINI-Player: UCT whose playouts follow whichever of several strategies does best.

mod exploration;
mod goals;
mod lookahead;
mod portfolio;
mod symbols;

use ggp_runtime::search::{Budget, Mcts};
use ggp_runtime::{Agent, Declined, Engine, Limits, Move, Observation, Report, Start};

use self::goals::GoalDegree;
use self::portfolio::{Portfolio, Strategy};
use self::symbols::SymbolCounts;
use crate::builtin::mcts::{exploration_setting, uct};
use crate::parts::limited;
use crate::{Entry, Options, Setting};

/// Whatever the count of the start, grounding the goal rules may take as much as this one pays for.
const GROUNDING_COUNT: u64 = 1000;

/// Each strategy with its option, and the share of a playout's choices that it makes by default.
const STRATEGIES: [(Strategy, &str, f64, &str); 5] = [
    (Strategy::History, "history", 0.6, "How often the history strategy takes the move with the best mean score"),
    (Strategy::Mobility, "mobility", 0.3, "How often that strategy takes the greatest lead in legal moves"),
    (Strategy::Goal, "goal", 0.5, "How often that strategy takes the state nearest to the goal rules"),
    (Strategy::Symbols, "symbols", 0.5, "How often that strategy takes the state with the best counts of symbols"),
    (Strategy::Exploration, "exploration", 0.3, "How often that strategy takes the state least like the last few"),
];

pub(super) fn entry() -> Entry {
    Entry::new("mini", "MINI-Player: UCT that learns which of six strategies to play out with", Mini::new)
        .with([exploration_setting(), Setting::flag("random", true, "Uniform play is one of the strategies")])
        .with(STRATEGIES.map(|(_, name, default, about)| Setting::number(name, default, 0.0..=1.0, about)))
        .with([
            Setting::number(
                "thrift",
                0.1,
                0.0..=1.0,
                "The score that a strategy must gain for each doubling of its work",
            ),
            Setting::memory(),
        ])
        .limited(limited::settings())
}

struct Mini {
    strategies: Vec<(Strategy, f64)>,
    thrift: f32,
    search: Mcts,
    /// Which strategies this match does without, and why.
    left_out: Option<&'static str>,
}

impl Mini {
    fn new(options: &Options) -> Self {
        let guided = STRATEGIES.map(|(strategy, name, ..)| (strategy, options.number(name)));
        let random = options.flag("random").then_some((Strategy::Random, 1.0));
        Self {
            strategies: guided.into_iter().filter(|&(_, probability)| probability > 0.0).chain(random).collect(),
            thrift: options.number("thrift") as f32,
            search: uct(options).with_reuse(true),
            left_out: None,
        }
    }

    fn portfolio(&mut self, start: &Start, budget: &Budget) -> Portfolio {
        let mut strategies = self.strategies.clone();
        if start.game.engine() == Engine::Interpreter {
            // There, one look ahead can outlast a clock.
            strategies.retain(|(strategy, _)| matches!(strategy, Strategy::Random | Strategy::History));
        }
        let wants = |wanted| strategies.iter().any(|&(strategy, _)| strategy == wanted);
        let symbols = wants(Strategy::Symbols).then(|| SymbolCounts::of(&*start.game));
        let goals = wants(Strategy::Goal).then(|| goal_degree(start, budget)).flatten();
        self.left_out = if strategies.len() < self.strategies.len() {
            Some("on the interpreter it played out with only the strategies `random` and `history`")
        } else {
            let reason = "it did without the strategy `goal`, since the rules are past its limits or its start clock";
            (wants(Strategy::Goal) && goals.is_none()).then_some(reason)
        };
        Portfolio::new(strategies, self.thrift, goals, symbols)
    }
}

/// `None` if the rules cannot be grounded in time.
fn goal_degree(start: &Start, budget: &Budget) -> Option<GoalDegree> {
    let limits = budget.rest_of(&start.limits).with_playouts(GROUNDING_COUNT);
    GoalDegree::new(&*start.game, &ggp_analysis::ground_rules(&*start.game, &limits).ok()?)
}

impl Agent for Mini {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        let budget = Budget::new(&start.limits);
        let portfolio = self.portfolio(start, &budget);
        self.search = std::mem::take(&mut self.search).with_policy(portfolio);
        self.search.start(&start.clone().with_limits(budget.rest_of(&start.limits)))
    }

    fn observe(&mut self, observation: Observation<'_>) {
        self.search.observe(observation);
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        self.search.choose(limits)
    }

    fn ponder(&mut self, limits: &Limits) {
        self.search.ponder(limits);
    }

    fn report(&self) -> Report {
        self.search.report()
    }

    fn shortfall(&self) -> Option<String> {
        self.left_out.map(str::to_owned)
    }
}

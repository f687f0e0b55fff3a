//! The playout policy that learns which strategy to follow.

use ggp_runtime::search::{Mast, Play, Policy, Samples, Turn};
use ggp_runtime::{Move, Role, Start};

use super::exploration::Trail;
use super::goals::GoalDegree;
use super::lookahead::Lookahead;
use super::symbols::SymbolCounts;

/// The constant of UCB among strategies. It is small, since their means differ by a few points.
const EXPLORATION: f32 = 0.2;
/// The weight that a strategy's results keep from one move of the match to the next.
const DECAY: f32 = 0.5;
/// A won game outweighs any difference in the numbers of moves.
const MOVES_FOR_A_POINT: f32 = 1000.0;

/// A way to choose moves in a playout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Strategy {
    Random,
    History,
    Mobility,
    Goal,
    Symbols,
    Exploration,
}

/// One role's results with each strategy, and the one that it follows in this playout.
#[derive(Clone)]
struct Bandit {
    results: Vec<Samples>,
    current: usize,
    /// The role's choices in this playout, and the moves that it tried for them.
    choices: usize,
    tried: usize,
}

impl Bandit {
    fn new(strategies: usize) -> Self {
        Self { results: vec![Samples::default(); strategies], current: 0, choices: 0, tried: 0 }
    }

    fn learn(&mut self, score: f32, thrift: f32) {
        let (choices, tried) = (std::mem::take(&mut self.choices), std::mem::take(&mut self.tried));
        // Such a playout says nothing of the strategy.
        if choices == 0 {
            return;
        }
        // Work is counted and not timed, so that a seed repeats a match.
        let doublings = (1.0 + tried as f32 / choices as f32).log2();
        self.results[self.current].add(Samples::of(score - thrift * doublings));
        let log_total = self.results.iter().map(|results| results.weight).sum::<f32>().ln_1p();
        let bound = |results: &Samples| results.mean_or(1.0) + EXPLORATION * (log_total / results.weight).sqrt();
        let bounds = self.results.iter().map(bound).enumerate();
        self.current = bounds.max_by(|(_, one), (_, other)| one.total_cmp(other)).map_or(0, |(index, _)| index);
    }
}

/// For each playout, each role takes the strategy with the highest upper confidence bound on its own score.
#[derive(Clone)]
pub(super) struct Portfolio {
    /// Each with the probability that it makes a choice, which is otherwise random. There is at least one.
    strategies: Vec<(Strategy, f64)>,
    /// What a strategy's score is docked for each doubling of a playout's work.
    thrift: f32,
    players: Vec<Role>,
    /// By role.
    bandits: Vec<Bandit>,
    history: Mast,
    goals: Option<GoalDegree>,
    symbols: Option<SymbolCounts>,
    trail: Trail,
    lookahead: Lookahead,
}

impl Portfolio {
    /// Leaves out the strategies whose knowledge is missing.
    pub fn new(
        mut strategies: Vec<(Strategy, f64)>,
        thrift: f32,
        goals: Option<GoalDegree>,
        symbols: Option<SymbolCounts>,
    ) -> Self {
        strategies.retain(|(strategy, _)| match strategy {
            Strategy::Goal => goals.is_some(),
            Strategy::Symbols => symbols.is_some(),
            _ => true,
        });
        if strategies.is_empty() {
            strategies.push((Strategy::Random, 1.0));
        }
        let (players, bandits, trail, lookahead) = Default::default();
        Self { strategies, thrift, players, bandits, history: Mast::greedy(0.0), goals, symbols, trail, lookahead }
    }

    fn follow(&mut self, strategy: Strategy, turn: &mut Turn<'_>) -> Move {
        let role = turn.role;
        match (strategy, &mut self.goals, &self.symbols) {
            (Strategy::History, ..) => self.history.choose(turn),
            (Strategy::Mobility, ..) => self.lookahead.best(turn, |next| {
                if next.is_terminal() {
                    return (f32::from(next.goal(role)) - 50.0) * MOVES_FOR_A_POINT;
                }
                let rivals = self.players.len().saturating_sub(1);
                let weight = |other| if other == role { 1.0 } else { -1.0 / rivals as f32 };
                self.players.iter().map(|&other| weight(other) * next.legal(other).len() as f32).sum()
            }),
            (Strategy::Goal, Some(goals), _) => {
                self.lookahead.best_of_all(turn, |states, values| goals.evaluate(role, states, values))
            }
            (Strategy::Symbols, _, Some(symbols)) if symbols.has_opinion(role) => {
                let here = self.trail.latest();
                self.lookahead.best(turn, |next| symbols.gain(role, here, next.state()))
            }
            (Strategy::Exploration, ..) => self.lookahead.best(turn, |next| self.trail.distance(next.state()) as f32),
            _ => turn.random_move(),
        }
    }
}

impl Policy for Portfolio {
    fn start(&mut self, start: &Start) {
        self.players = start.game.player_roles();
        self.bandits = vec![Bandit::new(self.strategies.len()); start.game.roles().len()];
    }

    fn choose(&mut self, turn: &mut Turn<'_>) -> Move {
        self.trail.visit(turn.machine.state());
        if let Some(symbols) = &mut self.symbols {
            symbols.visit(turn.machine.state(), turn.rng);
        }
        let (strategy, probability) = self.strategies[self.bandits[turn.role.index()].current];
        let chosen = if turn.rng.fraction() < probability { self.follow(strategy, turn) } else { turn.random_move() };
        let bandit = &mut self.bandits[turn.role.index()];
        bandit.choices += 1;
        bandit.tried += self.lookahead.take_tried();
        chosen
    }

    fn learn(&mut self, history: &[Play], scores: &[f32]) {
        self.history.learn(history, scores);
        if let Some(symbols) = &mut self.symbols {
            symbols.learn(scores);
        }
        self.trail.clear();
        self.bandits.iter_mut().zip(scores).for_each(|(bandit, &score)| bandit.learn(score, self.thrift));
    }

    fn age(&mut self) {
        self.history.age();
        if let Some(symbols) = &mut self.symbols {
            symbols.age();
        }
        self.bandits.iter_mut().flat_map(|bandit| &mut bandit.results).for_each(|results| results.scale(DECAY));
    }
}

//! The strongest agent, which chooses its method to suit the game.

use std::sync::Arc;

use super::deducing::hides_state;
use super::guidance::{self, Adviser, seek_hints};
use super::multiplayer::MultiplayerSearch;
use super::{Budget, DEFAULT_MEMORY, Deducing, EquilibriumPlayer, Evaluator, Hints, Ismcts, Puzzle, PuzzleMethod};
use crate::{Agent, Declined, Limits, Move, Observation, Report, Start, Weights};

/// The share of the start clock in which to find out whether anything is hidden from the rivals.
const TRIAL_SHARE: f64 = 0.1;
const HIDDEN: &str = "information-set search, since the game hides the state";

type NetworkSource = Arc<dyn Fn(&Start) -> Result<Weights, Declined> + Send + Sync>;

/// A strong player for any game, and the agent that is called `default`. It plays with or without a start clock.
///
/// It searches a game of one role as a [`Puzzle`]. In any other it asks the [`Solver`](super::Solver) first, once
/// the end seems within reach, and otherwise runs [`Mcts`](super::Mcts) with the parts that win most. In a duel that
/// the [`Learned`](super::Learned) evaluator turns out to describe well, it runs [`AlphaBeta`](super::AlphaBeta) instead.
/// In place of both it searches with a network: one that it is [given](Auto::with_network), one that was
/// [built into the game](crate::Game::network), or one from [`SelfPlay`](super::SelfPlay) that it learns and tests in the start clock.
///
/// Where it is shown only percepts, it does the same through [`Deducing`] if they hide nothing from any player. Otherwise it
/// is an [`EquilibriumPlayer`] if the game suits one and is small enough, and else runs [`Ismcts`].
pub struct Auto {
    memory: usize,
    /// The most playouts for a move.
    level: Option<u64>,
    adviser: Adviser,
    evaluator: Option<Arc<dyn Fn() -> Box<dyn Evaluator> + Send + Sync>>,
    network: Option<NetworkSource>,
    /// What it was given and does not use in this match, and why.
    unused: Option<String>,
    /// The method and the reason for it, unless the method's own reports give them.
    choice: &'static str,
    method: Option<Box<dyn Agent>>,
}

impl Default for Auto {
    fn default() -> Self {
        Self::new()
    }
}

impl Auto {
    /// The highest level that holds back.
    pub const LEVELS: u8 = 8;

    /// The agent at full strength.
    pub fn new() -> Self {
        Self {
            memory: DEFAULT_MEMORY,
            level: None,
            adviser: guidance::from_the_game(),
            evaluator: None,
            network: None,
            unused: None,
            choice: "",
            method: None,
        }
    }

    /// Holds back, for play against people: level 1 takes 4 playouts a move, and each level up to
    /// [`Auto::LEVELS`] takes four times as many. A higher level counts as that one. A level plays as well on
    /// any machine, if the limits of a move leave room for its playouts.
    #[must_use]
    pub fn with_level(self, level: u8) -> Self {
        Self { level: Some(1 << (2 * level.clamp(1, Self::LEVELS))), ..self }
    }

    /// Sets the most memory to use, in bytes.
    #[must_use]
    pub fn with_memory(self, memory: usize) -> Self {
        Self { memory, ..self }
    }

    /// Sets who works out [`Hints`], for a puzzle or for self-play, in place of [`Game::hints`](crate::Game::hints).
    ///
    /// Either gets a tenth of the start clock, and is not asked without one.
    #[must_use]
    pub fn with_adviser(mut self, adviser: impl Fn(&Start) -> Hints + Send + Sync + 'static) -> Self {
        self.adviser = Arc::new(adviser);
        self
    }

    /// Has each match judge positions by an evaluator that `make` gives.
    ///
    /// In a puzzle it guides best-first search. In other games it serves [`AlphaBeta`](super::AlphaBeta), which plays
    /// until the solver reaches the end. Where the state is hidden it has no use, and that is a
    /// [shortfall](Agent::shortfall).
    ///
    /// ```
    /// use ggp_runtime::search::{Auto, GoalValue};
    ///
    /// let agent = Auto::new().with_evaluator(|| GoalValue);
    /// ```
    #[must_use]
    pub fn with_evaluator<E: Evaluator + 'static>(mut self, make: impl Fn() -> E + Send + Sync + 'static) -> Self {
        self.evaluator = Some(Arc::new(move || Box::new(make())));
        self
    }

    /// Has each match played with the trained network that `source` gives at its start, until the solver reaches the end.
    ///
    /// See [`SelfPlay::train`](super::SelfPlay::train) for an example. If `source` refuses, so does the agent. A level or an
    /// evaluator comes first, and the interpreter cannot run a network. Each of those is a [shortfall](Agent::shortfall).
    #[must_use]
    pub fn with_network(
        mut self,
        source: impl Fn(&Start) -> Result<Weights, Declined> + Send + Sync + 'static,
    ) -> Self {
        self.network = Some(Arc::new(source));
        self
    }

    fn start_with_rivals(&mut self, start: &Start, given: Option<&Weights>, memory: usize) -> Result<(), Declined> {
        let evaluator = self.evaluator.as_ref().map(|make| make());
        let mut search = MultiplayerSearch::new(memory, self.adviser.clone(), evaluator);
        let takes_network = self.level.is_none() && self.evaluator.is_none();
        if let Some(weights) = given.or(start.game.network()).filter(|_| takes_network) {
            let refusal = search.take_network(start, weights).err();
            self.unused = refusal.map(|reason| format!("its network was not used, since {reason}"));
        }
        self.method.insert(Box::new(search)).start(start)
    }

    fn start_with_percepts(&mut self, start: &Start, memory: usize) -> Result<(), Declined> {
        let budget = Budget::new(&start.limits);
        let rest = || start.clone().with_limits(budget.rest_of(&start.limits));
        let last = self.method.take();
        let (trial, mut players) = (budget.part(TRIAL_SHARE), start.game.player_roles().into_iter());
        if !players.any(|role| role != start.role && hides_state(start, role, trial.part(1.0))) {
            let (adviser, evaluator) = (self.adviser.clone(), self.evaluator.clone());
            let open = Self { memory: memory / 4 * 3, adviser, evaluator, ..Self::new() };
            let mut agent = Deducing::new(open).with_fallback(Ismcts::new().with_memory(memory / 4));
            if agent.start(&rest()).is_ok() {
                (self.method, self.choice) = (Some(Box::new(agent) as _), HIDDEN);
                return Ok(());
            }
        }
        if self.evaluator.is_some() {
            self.unused = Some("its evaluator was not used, since this game hides the state".to_owned());
        }
        if self.level.is_none() {
            // Only this method is remembered, and it knows whether its solution is for this game.
            let known = last.filter(Agent::remembers);
            let mut agent = known.unwrap_or_else(|| Box::new(EquilibriumPlayer::new().with_memory(memory)));
            if agent.start(&rest()).is_ok() {
                (self.method, self.choice) =
                    (Some(agent), "an equilibrium, since the game hides the state and is small");
                return Ok(());
            }
        }
        self.choice = HIDDEN;
        self.method.insert(Box::new(Ismcts::new().with_memory(memory))).start(&rest())
    }

    fn narrow(&self, limits: &Limits) -> Limits {
        match self.level {
            Some(playouts) => limits
                .clone()
                .with_playouts(limits.playouts.map_or(playouts, |given| given.min(playouts)))
                .with_threads(1),
            None => limits.clone(),
        }
    }
}

impl Agent for Auto {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        // The rest is for the machines, the playouts' tables and the allocator.
        let memory = self.memory / 8 * 7;
        let start = match self.level {
            Some(_) => &start.clone().with_limits(Limits::default()),
            None => start,
        };
        let budget = Budget::new(&start.limits);
        let given = self.network.as_ref().map(|source| source(start)).transpose()?;
        // Reading a network takes time.
        let start = if given.is_some() { &start.clone().with_limits(budget.rest_of(&start.limits)) } else { start };
        self.unused = given.as_ref().map(|_| "its network was not used, since another method comes first".to_owned());
        if start.percepts_only {
            return self.start_with_percepts(start, memory);
        }
        if start.game.roles().len() > 1 {
            return self.start_with_rivals(start, given.as_ref(), memory);
        }
        let (hints, start) = seek_hints(Some(&self.adviser), start);
        let puzzle = Puzzle::new(PuzzleMethod::Portfolio).with_memory(memory).with_hints(hints);
        let puzzle =
            self.evaluator.clone().into_iter().fold(puzzle, |puzzle, make| puzzle.with_evaluators(move || make()));
        self.choice = "the searches for puzzles, since the game has one role";
        self.method.insert(Box::new(puzzle)).start(&start)
    }

    fn observe(&mut self, observation: Observation<'_>) {
        if let Some(method) = &mut self.method {
            method.observe(observation);
        }
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        let limits = self.narrow(limits);
        self.method.as_mut()?.choose(&limits)
    }

    fn ponder(&mut self, limits: &Limits) {
        if let Some(method) = self.method.as_mut().filter(|_| self.level.is_none()) {
            method.ponder(limits);
        }
    }

    fn report(&self) -> Report {
        let mut report = self.method.as_ref().map(Agent::report).unwrap_or_default();
        // A search has nothing to report of a forced move. An equilibrium never has, and only it is remembered.
        if report.method.is_none() && (report != Report::default() || self.remembers()) {
            report.method = Some(self.choice.to_owned());
        }
        report
    }

    fn remembers(&self) -> bool {
        self.method.as_ref().is_some_and(Agent::remembers)
    }

    fn shortfall(&self) -> Option<String> {
        self.unused.clone().or_else(|| self.method.as_ref()?.shortfall())
    }
}

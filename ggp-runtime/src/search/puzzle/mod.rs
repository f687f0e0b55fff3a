//! Games of one role, where a line once found can simply be played.

mod best_first;
mod deepening;
mod nested;
mod shortcuts;

use self::best_first::{BestFirst, Ties};
use self::deepening::Deepening;
use self::shortcuts::Shortcuts;
use super::{Budget, Checked, DEFAULT_MEMORY, Evaluator, GoalValue, Hints, Seat, SolveError};
use crate::{
    Agent, Declined, Game, Limits, MAX_PLAYOUT_LENGTH, Machine, Move, Observation, Report, Rng, Role, Scores, Start,
};

const SOLO: Role = Role::new(0);
/// The states that each method of the portfolio gets in its first turn. Each round doubles them.
const FIRST_SLICE: u64 = 2048;

/// A way to search a puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PuzzleMethod {
    /// Best-first search, wide and deep, and both nested searches, in turns that grow longer.
    #[default]
    Portfolio,
    /// Depth-first search to ever greater depths. It finds a shortest way to the top score.
    Deepening,
    /// Expands the state that the evaluator likes best, and of equals the shallowest.
    BestFirst,
    /// Nested Monte Carlo search (Cazenave, 2009), at ever higher levels.
    Nested,
    /// Nested rollout policy adaptation (Rosin, 2011), at ever higher levels.
    Adaptive,
}

/// A way to the end of the game.
#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    pub score: u8,
    pub moves: Vec<Move>,
}

/// What every method works with, and the best line that any has found.
struct Trail {
    machine: Box<dyn Machine>,
    root: Vec<u64>,
    rng: Rng,
    best: Option<Line>,
    failure: Option<String>,
    /// The first end whose score was invalid. Play counts the nearest valid one, but no solution may rest on it.
    invalid_end: Option<Vec<u64>>,
    hints: Hints,
}

impl Trail {
    /// Whether play ends in the machine's state.
    fn is_over(&mut self) -> bool {
        self.machine.is_terminal() || self.machine.legal(SOLO).is_empty()
    }

    /// Scores the machine's state as the end of a line, and keeps the line if it is the best so far.
    fn finish(&mut self, moves: impl FnOnce() -> Vec<Move>) -> u8 {
        let scores = self.machine.scores(SOLO);
        if scores.is_adjusted() {
            self.invalid_end.get_or_insert_with(|| self.machine.state().to_vec());
        }
        let score = scores.goal();
        if let Some(reason) = self.machine.failure() {
            self.failure.get_or_insert_with(|| reason.to_owned());
        } else if self.best.as_ref().is_none_or(|best| score > best.score) {
            self.best = Some(Line { score, moves: moves() });
        }
        score
    }

    /// Whether the hints show that no line through the machine's state beats the best so far.
    #[inline]
    fn is_hopeless(&self) -> bool {
        self.best.as_ref().is_some_and(|best| self.hints.ceiling(self.machine.state()) <= best.score)
    }

    fn has_top_score(&self) -> bool {
        self.best.as_ref().is_some_and(|best| best.score == Scores::MAX)
    }

    /// Spends one state, if there is reason and budget to go on.
    #[inline]
    fn may_step(&self, budget: &mut Budget) -> bool {
        let may = !self.has_top_score() && budget.has_more();
        budget.spend(u64::from(may));
        may
    }
}

/// A search of a puzzle that can be taken up again.
pub(crate) struct Hunt {
    trail: Trail,
    method: PuzzleMethod,
    evaluator: Box<dyn Evaluator>,
    wide: BestFirst,
    deep: BestFirst,
    deepening: Deepening,
    shortcuts: Shortcuts,
    slice: u64,
    is_exhausted: bool,
}

impl Hunt {
    pub fn new(game: &dyn Game, method: PuzzleMethod, rng: Rng) -> Self {
        Self {
            trail: Trail {
                machine: game.machine(),
                root: game.initial().to_vec(),
                rng,
                best: None,
                failure: None,
                invalid_end: None,
                hints: Hints::default(),
            },
            method,
            evaluator: Box::new(GoalValue),
            wide: BestFirst::new(Ties::Oldest),
            deep: BestFirst::new(Ties::Newest),
            deepening: Deepening::default(),
            shortcuts: Shortcuts::new(&Hints::default()),
            slice: FIRST_SLICE,
            is_exhausted: false,
        }
    }

    /// The best line from `state`, if it can be proved so.
    pub fn solve(&mut self, state: &[u64], budget: &mut Budget, memory: usize) -> Result<&Line, SolveError> {
        if self.trail.root != state {
            self.move_root(state, None);
            self.trail.invalid_end = None;
        }
        self.search(budget, memory);
        if let Some(state) = self.trail.invalid_end.clone() {
            return Err(SolveError::InvalidScore { state });
        }
        match (&self.trail.best, &self.trail.failure) {
            (Some(best), _) if self.trail.has_top_score() => Ok(best),
            (_, Some(reason)) => Err(SolveError::Failure(reason.clone())),
            (Some(best), _) if self.is_exhausted => Ok(best),
            (None, _) if self.is_exhausted => Err(SolveError::TooDeep),
            _ if self.wide.is_full() && self.deep.is_full() => Err(SolveError::OutOfMemory),
            _ => Err(SolveError::OutOfBudget),
        }
    }

    fn is_done(&self) -> bool {
        self.is_exhausted || self.trail.has_top_score()
    }

    /// Starts again from `state`, and keeps the rest of the best line if `played` began it.
    fn move_root(&mut self, state: &[u64], played: Option<Move>) {
        state.clone_into(&mut self.trail.root);
        self.trail.best.take_if(|best| played.is_none() || best.moves.first() != played.as_ref());
        match &mut self.trail.best {
            Some(best) => _ = best.moves.remove(0),
            None => self.is_exhausted = false,
        }
        self.wide.restart();
        self.deep.restart();
        self.shortcuts.restart();
        self.deepening = Deepening::default();
        self.slice = FIRST_SLICE;
    }

    fn search(&mut self, budget: &mut Budget, memory: usize) {
        // Whatever becomes of the other methods, there is then a line to play.
        if self.trail.best.is_none() {
            nested::monte_carlo(&mut self.trail, &mut budget.part(1.0).capped(MAX_PLAYOUT_LENGTH.into()), 0..=0);
        }
        // A round takes as long as all before it, which must not be taken for a sign that the next would overrun.
        while !self.is_done() && budget.part(1.0).has_more() {
            let (trail, evaluator) = (&mut self.trail, &mut *self.evaluator);
            match self.method {
                PuzzleMethod::Portfolio => self.run_round(budget, memory),
                PuzzleMethod::Deepening => self.is_exhausted = self.deepening.run(trail, budget, memory),
                PuzzleMethod::BestFirst if self.wide.is_full() => return,
                PuzzleMethod::BestFirst => self.is_exhausted = self.wide.run(trail, evaluator, None, budget, memory),
                PuzzleMethod::Nested => nested::monte_carlo(trail, budget, 1..=nested::HIGHEST_LEVEL),
                PuzzleMethod::Adaptive => nested::adaptive(trail, budget),
            }
        }
    }

    fn run_round(&mut self, budget: &mut Budget, memory: usize) {
        let memory = memory / if self.shortcuts.is_empty() { 2 } else { 3 };
        for turn in 0..5 {
            let (trail, evaluator) = (&mut self.trail, &mut *self.evaluator);
            let mut slice = budget.part(1.0).capped(self.slice);
            match turn {
                _ if self.is_exhausted => {}
                0 => self.shortcuts.run(trail, &mut slice, memory),
                1 => self.is_exhausted = self.wide.run(trail, evaluator, None, &mut slice, memory),
                2 => self.is_exhausted = self.deep.run(trail, evaluator, None, &mut slice, memory),
                3 => nested::adaptive(trail, &mut slice),
                _ => nested::monte_carlo(trail, &mut slice, 1..=nested::HIGHEST_LEVEL),
            }
            budget.spend(slice.spent());
        }
        self.slice = self.slice.saturating_mul(2);
    }
}

/// An agent for games of one role. It keeps the best line that it has found, and plays it.
pub struct Puzzle {
    method: PuzzleMethod,
    evaluator: Option<Box<dyn Fn() -> Box<dyn Evaluator> + Send>>,
    memory: usize,
    hints: Hints,
    play: Option<(Seat, Hunt)>,
    states: u64,
}

impl Puzzle {
    /// An agent that searches by `method`.
    pub fn new(method: PuzzleMethod) -> Self {
        Self { method, evaluator: None, memory: DEFAULT_MEMORY, hints: Hints::default(), play: None, states: 0 }
    }

    /// Sets what guides best-first search. The default is [`GoalValue`].
    ///
    /// With a method that has no best-first search, the agent then declines to play.
    #[must_use]
    pub fn with_evaluator(self, evaluator: impl Evaluator + Clone + 'static) -> Self {
        self.with_evaluators(move || Box::new(evaluator.clone()))
    }

    /// The same, with a new evaluator from `make` for each match.
    pub(super) fn with_evaluators(self, make: impl Fn() -> Box<dyn Evaluator> + Send + 'static) -> Self {
        Self { evaluator: Some(Box::new(move || Box::new(Checked::new(make())))), ..self }
    }

    /// Sets the most memory to use, in bytes.
    #[must_use]
    pub fn with_memory(self, memory: usize) -> Self {
        Self { memory, ..self }
    }

    pub(super) fn with_hints(self, hints: Hints) -> Self {
        Self { hints, ..self }
    }

    pub(crate) fn search(&mut self, budget: &mut Budget) -> Option<Move> {
        let (seat, hunt) = self.play.as_mut()?;
        hunt.search(budget, self.memory);
        self.states = budget.spent();
        hunt.trail.best.as_ref().and_then(|best| best.moves.first().copied()).or_else(|| seat.random_move())
    }
}

impl Agent for Puzzle {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        start.require_full_state()?;
        let mut budget = Budget::new(&start.limits);
        (self.play, self.states) = (None, 0);
        if start.game.chance().is_some() {
            return Err(Declined::new(
                "it plays games without chance, and this game has the role `random`; try `mcts`",
            ));
        }
        if let roles @ 2.. = start.game.roles().len() {
            return Err(Declined::new(format!("it plays games of one role, and this game has {roles}")));
        }
        if self.evaluator.is_some() && !matches!(self.method, PuzzleMethod::Portfolio | PuzzleMethod::BestFirst) {
            return Err(Declined::new("it was given an evaluator, which only best-first search and the portfolio use"));
        }
        let mut seat = Seat::new(start);
        let mut hunt = Hunt::new(&*start.game, self.method, seat.rng.fork());
        (hunt.shortcuts, hunt.trail.hints) = (Shortcuts::new(&self.hints), self.hints.clone());
        if let Some(make) = &self.evaluator {
            hunt.evaluator = make();
        }
        hunt.evaluator.start(start)?;
        hunt.move_root(&start.state, None);
        self.play = Some((seat, hunt));
        if start.limits.is_set() {
            self.search(&mut budget);
        }
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        let Observation::Joint(joint) = observation else { return };
        if let Some((seat, hunt)) = &mut self.play {
            seat.observe(observation);
            hunt.move_root(&seat.state, joint.first().copied());
        }
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        self.search(&mut Budget::new(limits))
    }

    fn ponder(&mut self, limits: &Limits) {
        self.choose(limits);
    }

    fn report(&self) -> Report {
        let mut report = Report::default();
        report.playouts = self.states;
        if let Some((_, hunt)) = &self.play
            && let Some(best) = &hunt.trail.best
        {
            report.line = best.moves.iter().map(|&action| vec![action]).collect();
            report.values = vec![f32::from(best.score)];
            report.solved = hunt.trail.has_top_score() || hunt.is_exhausted && hunt.trail.failure.is_none();
        }
        report
    }

    fn shortfall(&self) -> Option<String> {
        self.play.as_ref()?.1.evaluator.shortfall()
    }
}

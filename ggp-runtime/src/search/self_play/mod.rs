//! A player that teaches itself a game: it fits a network to its own searches, and searches with that network.

mod network;
mod optimiser;
mod player;
mod training;
mod tree;
mod trial;

use self::optimiser::Optimiser;
pub(super) use self::player::NetworkPlayer;
use self::training::Training;
pub(super) use self::trial::train_and_try;
use super::{Budget, DEFAULT_MEMORY, RandomPlay, Seat, Studied};
use crate::{Agent, Declined, Engine, Limits, Move, Observation, Report, Start};

/// The random steps in which it looks for roles that choose at once, and for scores that do not add up to 100.
const SAMPLED_STEPS: usize = 2_000;
/// The share of the start clock for training. The rest is for steps that cannot be interrupted.
const START_SHARE: f64 = 0.97;
/// Under a count, training visits at least this many states, since a count that suits a move would teach it nothing.
const LEAST_STATES: u64 = 200_000;
const CLASH: &str = "it plays games in which roles take turns, and here several choose at once; try `default`";

/// Learns a game by self-play in the start clock, and plays by best-first search over what it has learned.
///
/// It takes games in which two or more roles take turns, without chance or percepts, on an engine other than the
/// interpreter. A count in its limits is of states. With no start limits it trains for 200,000 states, or keeps what it
/// has learned of the same game and role. [`Auto`](super::Auto) uses it where it proves better than tree search.
///
/// ```
/// use ggp_runtime::search::SelfPlay;
///
/// let agent = SelfPlay::new().with_memory(64 << 20);
/// ```
pub struct SelfPlay {
    memory: usize,
    studied: Studied,
    play: Option<(Seat, NetworkPlayer)>,
    matches: u64,
    report: Report,
}

impl Default for SelfPlay {
    fn default() -> Self {
        Self::new()
    }
}

impl SelfPlay {
    /// An agent that knows nothing yet.
    pub fn new() -> Self {
        Self { memory: DEFAULT_MEMORY, studied: Studied::default(), play: None, matches: 0, report: Report::default() }
    }

    /// Sets the most memory to use, in bytes.
    #[must_use]
    pub fn with_memory(self, memory: usize) -> Self {
        Self { memory, ..self }
    }
}

/// An untrained network for the game of `start`, if the game suits one.
fn begin_training(start: &Start, memory: usize, budget: &mut Budget) -> Result<Training, Declined> {
    let game = &*start.game;
    start.require_full_state()?;
    if game.chance().is_some() || game.roles().len() < 2 {
        return Err(Declined::new("it plays games of two or more roles without chance; try `mcts`"));
    }
    if game.engine() == Engine::Interpreter {
        return Err(Declined::new("it reads the bits of a state, and the interpreter has none; try `default`"));
    }
    if 64 * game.initial().len() * Optimiser::BYTES_A_BIT > memory / 4 {
        return Err(Declined::new("the network for this game would not fit in its memory"));
    }
    let mut play = RandomPlay::new(game, start.seed).starting_at(&start.state);
    for _ in (0..SAMPLED_STEPS).take_while(|_| budget.has_more()) {
        play.advance();
    }
    let habits = play.habits();
    if habits.is_simultaneous {
        return Err(Declined::new(CLASH));
    }
    Ok(Training::new(start, game.roles().len() == 2 && habits.first_sum == Some(100) && !habits.sum_varies, memory))
}

impl Agent for SelfPlay {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        let known = self.play.take().filter(|_| self.studied.covers(start) && !start.percepts_only);
        self.report = Report::default();
        let player = match known {
            Some((_, player)) => player,
            None => {
                let mut limits = start.limits.clone();
                limits.playouts = Budget::new(&limits).count_left().map(|count| count.max(LEAST_STATES));
                // Only a flag would end it, and a match must begin.
                limits.playouts = limits.playouts.or(limits.time.is_none().then_some(LEAST_STATES));
                let mut budget = Budget::new(&limits).part(START_SHARE);
                let mut training = begin_training(start, self.memory, &mut budget)?;
                training.train(&mut budget, [0.0, 1.0]);
                if training.has_met_a_clash() {
                    return Err(Declined::new(CLASH));
                }
                (self.matches, self.studied) = (training.matches, Studied::of(start));
                NetworkPlayer::new(&*start.game, training.network().clone(), self.memory)
            }
        };
        self.play = Some((Seat::new(start), player));
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        self.play.iter_mut().for_each(|(seat, _)| seat.observe(observation));
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        let (seat, player) = self.play.as_mut()?;
        self.report = Report::default();
        if let forced @ ([] | [_]) = seat.legal() {
            return forced.first().copied();
        }
        self.report = player.analyse(&seat.state, &mut Budget::new(limits), &mut seat.rng).unwrap_or_default();
        self.report.candidates.first().map(|best| best.action).or_else(|| seat.random_move())
    }

    fn ponder(&mut self, limits: &Limits) {
        if let Some((seat, player)) = &mut self.play {
            player.analyse(&seat.state, &mut Budget::new(limits), &mut seat.rng);
        }
    }

    fn report(&self) -> Report {
        self.report.clone()
    }

    fn shortfall(&self) -> Option<String> {
        let (_, player) = self.play.as_ref()?;
        let untrained = (self.matches == 0).then_some("it finished no match of self-play in the start clock");
        let clash = player.has_met_a_clash().then_some("it cannot search steps in which several roles choose at once");
        untrained.or(clash).map(str::to_owned)
    }
}

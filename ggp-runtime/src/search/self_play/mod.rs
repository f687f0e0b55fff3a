//! A player that teaches itself a game: it fits a network to its own searches, and searches with that network.

mod blend;
mod changes;
mod course;
mod examples;
mod hindsight;
mod mirrors;
mod network;
mod optimiser;
mod patterns;
mod player;
mod predictor;
mod progress;
mod search;
mod setup;
mod sparring;
mod start_clock;
mod steps;
mod team;
mod training;
mod tree;
mod trial;

use std::sync::Arc;

pub(super) use self::player::NetworkPlayer;
pub use self::predictor::NetworkPredictor;
pub use self::progress::{TrainingProgress, TrialScore};
use self::setup::{TOO_WIDE, begin_training};
pub(super) use self::setup::{check, player_of};
pub(super) use self::start_clock::train_and_try;
use super::{Budget, DEFAULT_MEMORY, Studied, guidance};
use crate::{Agent, Declined, Limits, Move, Observation, Report, Start, Weights};

/// The share of the start clock for training.
const START_SHARE: f64 = 0.94;
/// The share of what is then left in which to find out how far to trust playouts.
const WEIGHING_SHARE: f64 = 0.5;
/// Under a count, training visits at least this many states, since a count that suits a move would teach it nothing.
const LEAST_STATES: u64 = 200_000;

/// Learns a game by self-play in the start clock, and plays by best-first search over what it has learned.
///
/// It takes games of two or more players without percepts, on an engine other than the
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
    player: Option<NetworkPlayer>,
}

impl Default for SelfPlay {
    fn default() -> Self {
        Self::new()
    }
}

impl SelfPlay {
    /// An agent that knows nothing yet.
    pub fn new() -> Self {
        Self { memory: DEFAULT_MEMORY, studied: Studied::default(), player: None }
    }

    /// Sets the most memory to use, in bytes.
    #[must_use]
    pub fn with_memory(self, memory: usize) -> Self {
        Self { memory, ..self }
    }

    /// Trains a network for every role of the game of `start`, within its limits, for [`Auto::with_network`](super::Auto::with_network).
    ///
    /// It goes on from `weights` if there are any, and often tells `progress` how far it has come and how strong
    /// it is. The result is the best network so far, also when the stop flag ends training, or `None` if there is none yet.
    /// With a count of states and one thread, a seed gives the same weights on every run.
    ///
    /// # Errors
    ///
    /// The game suits no network, or the weights do not fit it.
    ///
    /// ```
    /// use ggp_runtime::search::{Auto, SelfPlay};
    /// use ggp_runtime::{Limits, Role, Start};
    ///
    /// let game = ggp_compiler::Sheet::parse("nim.kif", ggp_games::find("nim").unwrap().rules)?.load(None)?;
    /// let start = Start::new(game, Role::new(0)).with_limits(Limits::playouts(50_000));
    /// let weights = SelfPlay::new().train(&start, None, |line| eprintln!("{line}"))?.unwrap();
    /// let agent = Auto::new().with_network(move |_| Ok(weights.clone()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn train(
        &self,
        start: &Start,
        weights: Option<&Weights>,
        mut progress: impl FnMut(&TrainingProgress),
    ) -> Result<Option<Weights>, Declined> {
        course::train(start, weights, self.memory, &mut progress)
    }

    fn learn(&self, start: &Start) -> Result<NetworkPlayer, Declined> {
        let mut limits = start.limits.clone();
        limits.playouts = Budget::new(&limits).count_left().map(|count| count.max(LEAST_STATES));
        // Only a flag would end it, and a match must begin.
        limits.playouts = limits.playouts.or(limits.time.is_none().then_some(LEAST_STATES));
        let (hints, start) = guidance::seek_hints(Some(&guidance::from_the_game()), &start.clone().with_limits(limits));
        let mut whole = Budget::new(&start.limits);
        let mut budget = whole.part(START_SHARE);
        let mut training = begin_training(&start, None, &hints, self.memory, &mut budget)?;
        training.train(&mut budget, [0.0, 1.0]);
        if training.has_met_a_wide_step() && training.network().matches == 0 {
            return Err(Declined::new(TOO_WIDE));
        }
        whole.spend(budget.spent());
        training.weigh_playouts(&mut whole.part(WEIGHING_SHARE));
        Ok(NetworkPlayer::new(Arc::new(training.network().clone()), self.memory))
    }
}

impl Agent for SelfPlay {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        let known = self.player.take().filter(|_| self.studied.covers(start));
        let mut player = known.map_or_else(|| self.learn(start), Ok)?;
        player.start(start)?;
        (self.player, self.studied) = (Some(player), Studied::of(start));
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        self.player.iter_mut().for_each(|player| player.observe(observation));
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        self.player.as_mut()?.choose(limits)
    }

    fn ponder(&mut self, limits: &Limits) {
        self.player.iter_mut().for_each(|player| player.ponder(limits));
    }

    fn report(&self) -> Report {
        self.player.as_ref().map(Agent::report).unwrap_or_default()
    }

    fn shortfall(&self) -> Option<String> {
        let player = self.player.as_ref()?;
        let untrained =
            (player.matches() == 0).then(|| "it finished no match of self-play in the start clock".to_owned());
        untrained.or_else(|| player.shortfall())
    }
}

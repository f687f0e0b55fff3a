//! Play by a trained network.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use super::network::Network;
use super::search::Search;
use super::team;
use super::training::Training;
use crate::search::{Budget, Seat};
use crate::{Agent, Candidate, Declined, Limits, Move, Observation, Report, Start};

/// While others think, it trains and searches by turns, each for this long or for this many states.
const TURN: (Duration, u64) = (Duration::from_millis(25), 100_000);
/// How far through the course of training it takes itself to be then, which sets the size of its steps.
const PROGRESS_IN_PLAY: f32 = 0.8;
/// Until it has trained for so many times the time of a move, it spends this share of each move as it does others' time.
const MOVES_OF_TRAINING: f32 = 8.0;
const CATCHING_UP_SHARE: f64 = 0.8;

/// A network, and the tree that it keeps from move to move.
pub(in crate::search) struct NetworkPlayer {
    pub(super) network: Arc<Network>,
    /// It goes on while others think.
    training: Option<Box<Training>>,
    /// The time that it has had so far.
    trained_for: Duration,
    memory: usize,
    play: Option<(Seat, Search)>,
    /// A small search for each thread but the first.
    helpers: Vec<Search>,
    report: Report,
}

impl NetworkPlayer {
    pub(super) fn new(network: Arc<Network>, memory: usize) -> Self {
        let (training, trained_for, play, helpers, report) = Default::default();
        Self { network, training, trained_for, memory, play, helpers, report }
    }

    /// A player whose network goes on learning. Its search keeps to `memory`.
    pub(super) fn in_training(training: Training, trained_for: Duration, memory: usize) -> Self {
        let player = Self::new(Arc::new(training.network().clone()), memory);
        Self { training: Some(Box::new(training)), trained_for, ..player }
    }

    /// Whether it mixes playouts into its search.
    pub fn blends(&self) -> bool {
        self.play.as_ref().is_some_and(|(_, search)| search.tree.playout_share > 0.0)
    }

    /// Searches while others think, and if it is still in training, learns from matches that begin in the present state.
    ///
    /// `None` as for [`NetworkPlayer::analyse`].
    pub fn reflect(&mut self, budget: &mut Budget, threads: usize) -> Option<()> {
        self.replant(budget)?;
        while self.training.is_some() && budget.has_more() {
            let mut part = turn(budget);
            self.grow(&mut part, threads);
            budget.spend(part.spent());
            if self.play.as_ref()?.1.tree.summary(0).1 {
                return Some(());
            }
            self.train(turn(budget), budget);
        }
        self.grow(budget, threads);
        Some(())
    }

    /// Searches and trains by turns for most of a move's time, if that is long beside the time that the network has had.
    pub fn catch_up(&mut self, budget: &mut Budget, threads: usize) {
        let time = budget.time_left().filter(|_| budget.count_left().is_none() && self.training.is_some());
        if time.is_some_and(|time| self.trained_for.div_f32(MOVES_OF_TRAINING) < time) {
            self.reflect(&mut budget.part(CATCHING_UP_SHARE), threads);
            budget.forget_pace();
        }
    }

    /// Learns from matches that begin in the present state, if it is still in training.
    fn train(&mut self, mut part: Budget, whole: &mut Budget) {
        let (Some((seat, _)), Some(training)) = (&self.play, &mut self.training) else { return };
        self.trained_for += part.time_left().unwrap_or_default();
        training.move_to(&seat.state);
        training.train(&mut part, [PROGRESS_IN_PLAY; 2]);
        self.network = Arc::new(training.network().clone());
        whole.spend(part.spent().max(1));
        whole.forget_pace();
    }

    /// The matches of self-play that its network has learned from.
    pub fn matches(&self) -> u64 {
        self.network.matches
    }

    /// Makes the next choice of the match the root. `None` as for [`NetworkPlayer::analyse`].
    fn replant(&mut self, budget: &mut Budget) -> Option<()> {
        let (seat, search) = self.play.as_mut()?;
        search.stepper.machine.load(&seat.state);
        search.replant(&self.network, budget)
    }

    fn grow(&mut self, budget: &mut Budget, threads: usize) {
        let Some((seat, search)) = &mut self.play else { return };
        if threads > 1 {
            self.helpers
                .resize_with(threads.min(team::MOST_THREADS) - 1, || Search::new(&*seat.game, seat.role, usize::MAX));
            team::grow(search, &mut self.helpers, &self.network, budget);
        } else {
            search.grow(usize::MAX, &self.network, budget);
        }
    }

    /// Searches the next choice of the match, within a budget of states. The first candidate is the move to play.
    ///
    /// `None` if the game ends first, or the roles have too many joint moves there.
    pub fn analyse(&mut self, budget: &mut Budget, threads: usize) -> Option<Report> {
        self.replant(budget)?;
        self.grow(budget, threads);
        let (seat, search) = self.play.as_mut()?;
        let (tree, score) = (&search.tree, |value| 50.0 + 50.0 * value);
        let (mut report, chosen) = (Report::default(), tree.choice(0, 0.0, &mut seat.rng));
        let mut arms: Vec<_> = tree.places(0).map(|place| (place, &tree.arms[place])).collect();
        arms.sort_by_key(|&(place, arm)| Reverse((place == chosen, arm.visits)));
        report.candidates =
            arms.iter().map(|(_, arm)| Candidate::new(arm.action, score(arm.value), arm.visits.into())).collect();
        report.values = vec![0.0; tree.players];
        tree.verdict(0, &mut report.values);
        report.values.iter_mut().for_each(|value| *value = score(*value));
        seat.game.chance().into_iter().for_each(|chance| report.values.insert(chance.index(), 0.0));
        (report.line, report.playouts) = (search.line(chosen), budget.spent());
        Some(report)
    }
}

/// The part of `budget` for one turn of searching or of training.
fn turn(budget: &Budget) -> Budget {
    match budget.count_left() {
        Some(_) => budget.part(1.0).capped(TURN.1),
        None => {
            Budget::new(&budget.limits_left().with_time(budget.time_left().map_or(TURN.0, |left| left.min(TURN.0))))
        }
    }
}

impl Agent for NetworkPlayer {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        start.require_full_state()?;
        let mut seat = Seat::new(start);
        let search = Search::for_play(&*start.game, start.role, &self.network, self.memory, seat.rng.fork());
        self.play = Some((seat, search));
        (self.helpers, self.report) = Default::default();
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        self.play.iter_mut().for_each(|(seat, _)| seat.observe(observation));
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        self.report = Report::default();
        if let forced @ ([] | [_]) = self.play.as_mut()?.0.legal() {
            return forced.first().copied();
        }
        self.report = self.analyse(&mut Budget::new(limits), limits.threads).unwrap_or_default();
        self.report.candidates.first().map(|best| best.action).or_else(|| self.play.as_mut()?.0.random_move())
    }

    fn ponder(&mut self, limits: &Limits) {
        self.reflect(&mut Budget::new(limits), limits.threads);
    }

    fn report(&self) -> Report {
        self.report.clone()
    }

    fn shortfall(&self) -> Option<String> {
        let mut searches = self.play.iter().map(|(_, search)| search).chain(&self.helpers);
        let reason = "its network's search could not look past a step with too many joint moves";
        searches.any(|search| search.stepper.has_met_a_wide_step).then(|| reason.to_owned())
    }
}

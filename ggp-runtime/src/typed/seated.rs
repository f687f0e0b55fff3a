//! What both kinds of player do with their agent.

use std::time::Duration;

use super::{Generated, Move, Progress, Report, State};
use crate::search::Budget;
use crate::{Agent, Declined, Limits, Rng, Start, Stop};

/// The first stretch of a watched search. Each further one is twice as long as the last, up to the longest.
const FIRST_STRETCH: (Duration, u64) = (Duration::from_millis(16), 256);
const LONGEST_STRETCH: u32 = 16;
/// The share of a move's limits that is kept for the last stretch, in which the agent chooses.
const LAST_SHARE: f64 = 0.25;

#[derive(Debug)]
pub(super) struct Seated<G: Generated, A> {
    pub agent: A,
    pub role: G::Role,
    pub progress: Progress<G>,
    seeds: Rng,
    /// The playouts of the last search before its last stretch.
    earlier_playouts: u64,
    /// Whether the agent's report is about an earlier choice than the last, for which it was not asked.
    is_report_stale: bool,
}

impl<G: Generated, A: Agent> Seated<G, A> {
    pub(super) fn new(role: G::Role, agent: A, seed: u64) -> Result<Self, Declined> {
        if G::default().chance() == Some(role) {
            return Err(Declined::new("`random` has no player: draw its move with `Moves::choose`"));
        }
        Ok(Self {
            agent,
            role,
            progress: Progress::new(),
            seeds: Rng::new(seed),
            earlier_playouts: 0,
            is_report_stale: false,
        })
    }

    pub(super) fn start(&mut self, state: &State<G>, limits: &Limits) -> Result<(), Declined> {
        let start = Start::new(G::default().to_dyn(), self.role.into()).with_state(state.as_words());
        self.agent.start(&start.with_seed(self.seeds.next_u64()).with_limits(limits.clone()))
    }

    pub(super) fn forget_report(&mut self) {
        (self.earlier_playouts, self.is_report_stale) = (0, true);
        self.progress.show(None, false);
    }

    pub(super) fn choose(&mut self, limits: &Limits) -> Option<Move<G>> {
        (self.earlier_playouts, self.is_report_stale) = (0, false);
        if !self.progress.is_watched() {
            return Move::from_dyn(self.role, self.agent.choose(limits)?);
        }
        self.progress.show(None, true);
        let mut rest = limits.clone();
        // Without limits an agent may have a count of its own.
        if limits.is_set() {
            let mut budget = Budget::new(limits);
            self.ponder_in_stretches(budget.part(1.0 - LAST_SHARE), limits);
            // With no time left, an agent that begins each search anew would know less than it has shown.
            let found = self.progress.report().filter(|_| limits.stop.as_ref().is_some_and(Stop::is_raised));
            if let Some((best, report)) = found.and_then(|report| Some((report.best()?, report))) {
                self.earlier_playouts = report.playouts - self.agent.report().playouts.min(report.playouts);
                self.progress.show(Some(report), false);
                return Move::of(self.role, best).ok();
            }
            budget.spend(self.earlier_playouts);
            rest = budget.rest_of(limits);
            rest.playouts = budget.count_left().map(|count| count.max(1));
        }
        let chosen = self.agent.choose(&rest);
        self.progress.show(Some(self.report()), false);
        Move::from_dyn(self.role, chosen?)
    }

    pub(super) fn ponder(&mut self, limits: &Limits) {
        (self.earlier_playouts, self.is_report_stale) = (0, false);
        if !self.progress.is_watched() {
            return self.agent.ponder(limits);
        }
        self.progress.show(None, true);
        let mut budget = Budget::new(limits);
        // An agent may ponder without reporting, and is then owed the rest of its time.
        if !self.ponder_in_stretches(budget.clone(), limits) {
            budget.spend(self.earlier_playouts);
            self.agent.ponder(&budget.limits_left().with_threads(limits.threads));
        }
        self.progress.show(self.progress.report(), false);
        self.earlier_playouts = 0;
    }

    pub(super) fn report(&self) -> Report<G> {
        let report = if self.is_report_stale { crate::Report::default() } else { self.agent.report() };
        let mut report = Report::from_dyn(self.role, report);
        report.playouts += self.earlier_playouts;
        report
    }

    /// Goes on until `budget` is spent or the game is solved, and says so, or until the agent has nothing new to report.
    fn ponder_in_stretches(&mut self, mut budget: Budget, limits: &Limits) -> bool {
        let (mut last, mut length) = (self.agent.report(), 1);
        while budget.has_more() {
            // A count alone is divided by count, so that the search never reads the clock.
            let mut stretch = budget.limits_left().with_threads(limits.threads);
            match stretch.playouts.filter(|_| !budget.is_timed()) {
                Some(count) => stretch.playouts = Some(count.min((FIRST_STRETCH.1 * u64::from(length)).max(count / 8))),
                None => stretch.time = Some(stretch.time.unwrap_or(Duration::MAX).min(FIRST_STRETCH.0 * length)),
            }
            self.agent.ponder(&stretch);
            let report = self.agent.report();
            if report == last || report.playouts == 0 && !report.solved {
                return false;
            }
            self.progress.show(Some(self.report()), true);
            self.earlier_playouts += report.playouts;
            budget.spend(report.playouts);
            budget.forget_pace();
            if report.solved {
                break;
            }
            (last, length) = (report, LONGEST_STRETCH.min(2 * length));
        }
        true
    }
}

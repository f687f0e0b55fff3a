//! Play by a trained network.

use std::cmp::Reverse;
use std::sync::Arc;

use super::network::Network;
use super::search::Search;
use super::team;
use crate::search::{Budget, Seat};
use crate::{Agent, Candidate, Declined, Limits, Move, Observation, Report, Start};

/// A network, and the tree that it keeps from move to move.
pub(in crate::search) struct NetworkPlayer {
    pub(super) network: Arc<Network>,
    memory: usize,
    play: Option<(Seat, Search)>,
    /// A small search for each thread but the first.
    helpers: Vec<Search>,
    report: Report,
}

impl NetworkPlayer {
    pub(super) fn new(network: Arc<Network>, memory: usize) -> Self {
        Self { network, memory, play: None, helpers: Vec::new(), report: Report::default() }
    }

    /// The matches of self-play that its network has learned from.
    pub fn matches(&self) -> u64 {
        self.network.matches
    }

    /// Searches the next choice of the match, within a budget of states. The first candidate is the move to play.
    ///
    /// `None` if the game ends first, or the roles have too many joint moves there.
    pub fn analyse(&mut self, budget: &mut Budget, threads: usize) -> Option<Report> {
        let (seat, search) = self.play.as_mut()?;
        search.stepper.machine.load(&seat.state);
        search.replant(&self.network, budget)?;
        if threads > 1 {
            self.helpers
                .resize_with(threads.min(team::MOST_THREADS) - 1, || Search::new(&*seat.game, seat.role, usize::MAX));
            team::grow(search, &mut self.helpers, &self.network, budget);
        } else {
            search.grow(usize::MAX, &self.network, budget);
        }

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

impl Agent for NetworkPlayer {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        start.require_full_state()?;
        self.play = Some((Seat::new(start), Search::new(&*start.game, start.role, self.memory)));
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
        self.analyse(&mut Budget::new(limits), limits.threads);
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

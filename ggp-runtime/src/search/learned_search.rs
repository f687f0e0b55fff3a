//! Alpha-beta over a learned evaluator, for the duels that one describes well.
//!
//! Where material or a race decides, playouts blur exchanges that alpha-beta reads exactly. Where
//! patterns decide, a weight for each fact explains little, and tree search is left to play.

use super::alphabeta::Transpositions;
use super::learned::Learner;
use super::{AlphaBeta, Budget, MOST_THREADS, run_all};
use crate::{Agent, Limits, Observation, Report, Rng, Start};

/// After so many steps of learning the model must fit this well, or it is given up. The last fit is the one to play with.
const HURDLES: [(u32, f32); 2] = [(150, 0.33), (1_000, 0.6)];
const QUIESCENCE: u32 = 6;
/// It is also given up if, after so many studies, they have averaged fewer steps than this.
const LEAST_PACE: (u32, u32) = (6, 5);

pub(super) struct LearnedSearch {
    learner: Learner,
    studies: u32,
    /// Its state is the match's.
    start: Start,
    table: Transpositions,
    memory: usize,
    /// One for each thread.
    searches: Vec<AlphaBeta>,
    rng: Rng,
}

impl LearnedSearch {
    /// `None` if the engine has no lanes.
    pub fn new(start: &Start, memory: usize) -> Option<Self> {
        let (learner, rng) = (Learner::new(&*start.game, start.role)?, Rng::new(start.seed).fork());
        let start = start.clone().with_limits(Limits::default());
        Some(Self { learner, studies: 0, start, table: Transpositions::default(), memory, searches: Vec::new(), rng })
    }

    /// Follows a step of the match, which led to `state`.
    pub fn observe(&mut self, observation: Observation<'_>, state: &[u64]) {
        state.clone_into(&mut self.start.state);
        self.searches.iter_mut().for_each(|search| search.observe(observation));
    }

    /// Learns about the states to come, for at most `steps` and a `share` of the budget.
    pub fn study(&mut self, budget: &mut Budget, share: f64, steps: u32) {
        let (mut part, first) = (budget.part(share), self.learner.steps);
        let last = first.saturating_add(steps).min(Learner::ENOUGH_STEPS);
        while self.learner.steps < last
            && !self.is_hopeless()
            && self.learner.step(&self.start.state, &mut self.rng, &mut part).is_some()
        {}
        budget.spend(part.spent());
        self.studies = self.studies.saturating_add(1);
        if self.learner.steps > first {
            self.table.forget();
        }
    }

    pub fn is_hopeless(&self) -> bool {
        let (studies, pace) = LEAST_PACE;
        let is_too_slow =
            self.studies >= studies && self.learner.steps < HURDLES[0].0.min(self.studies.saturating_mul(pace));
        is_too_slow || HURDLES.iter().any(|&(steps, fit)| self.learner.steps == steps && self.learner.fit() < fit)
    }

    pub fn is_ready(&self) -> bool {
        let [(steps, _), (_, fit)] = HURDLES;
        self.learner.steps >= steps && self.learner.fit() >= fit
    }

    /// Searches on `threads` threads that share a table, and reports the deepest result. The budget counts states.
    pub fn analyse(&mut self, budget: &mut Budget, threads: usize) -> Report {
        let threads = threads.clamp(1, MOST_THREADS);
        while self.searches.len() < threads {
            let mut search = AlphaBeta::new().with_reductions(true);
            // Alpha-beta declines no game.
            let _ = search.start(&self.start.clone().with_seed(self.rng.next_u64()));
            self.searches.push(search);
        }
        self.table.prepare(budget, self.memory);
        let (model, swing, table) = (&self.learner.model, self.learner.swing(), &self.table);
        let jobs = self.searches[..threads].iter_mut().enumerate().map(|(index, search)| {
            let mut share = budget.for_thread(index, threads);
            move || search.analyse(Box::new(model.clone()), (QUIESCENCE, swing), table, &mut share)
        });
        let reports = run_all(jobs);
        let spent = reports.iter().map(|report| report.playouts).sum();
        budget.spend(spent);
        let mut deepest = reports.into_iter().max_by_key(|report| (report.solved, report.depth)).unwrap_or_default();
        deepest.playouts = spent;
        deepest
    }
}

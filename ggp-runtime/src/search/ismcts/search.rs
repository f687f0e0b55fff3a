//! One match with percepts: the belief, the threads' trees, and the choice of a move.

use std::cmp::Reverse;

use super::worker::{Scene, Worker};
use super::{Options, tree};
use crate::search::threads::{MOST_THREADS, run_all};
use crate::search::{Belief, Budget, World};
use crate::{Agent, Candidate, Declined, Limits, Move, Observation, Report, Rng, Start};

/// The most of a move's time for the belief.
const BELIEF_SHARE: f64 = 0.5;
/// The share of the first search that learns what the rivals' moves so far say about their worlds.
const HINDSIGHT_SHARE: f64 = 0.3;
/// The decisions by which a world is weighed.
const RECALL: usize = 16;
/// The memory for each world of the belief, which has many more for a moment as it follows a step.
const BYTES_A_WORLD: usize = 32 << 10;
/// It mixes the moves with at least this share of the best one's visits, and a mean within so many deviations of it.
const MIXED: (f32, f32) = (0.2, 0.1);

pub(super) struct Search {
    crew: Crew,
    belief: Belief,
    /// The world in which the match began, until the first choice.
    origin: Option<World>,
    report: Report,
}

/// The threads, each of which has a tree of its own.
struct Crew {
    options: Options,
    start: Start,
    workers: Vec<Worker>,
    rng: Rng,
}

impl Search {
    pub fn new(start: &Start, mut options: Options) -> Self {
        let worlds = options.worlds.min(options.memory / 2 / BYTES_A_WORLD);
        options.memory -= worlds * BYTES_A_WORLD;
        let belief = Belief::new(start).with_capacity(worlds).with_recall(RECALL).with_doubts();
        let crew = Crew { options, start: start.clone(), workers: Vec::new(), rng: Rng::new(start.seed) };
        Self { crew, origin: belief.worlds().first().cloned(), belief, report: Report::default() }
    }

    /// Chooses among `legal` by all the threads' trees, and writes the report.
    fn verdict(&mut self, legal: &[Move]) -> Option<Move> {
        let Crew { start, workers, rng, .. } = &mut self.crew;
        // The search went by the worlds' view, and that of a guess is not the role's own.
        let view = self.belief.worlds()[0].views[start.role.index()];
        let (key, mut deviation) = (tree::key(start.role, view, legal), 0.0_f32);
        let mut candidates: Vec<_> = legal.iter().map(|&action| Candidate::new(action, 0.0, 0)).collect();
        candidates.sort_unstable_by_key(|candidate| candidate.action);
        for (tree, node) in workers.iter().filter_map(|worker| Some((&worker.tree, worker.tree.find(key)?))) {
            deviation = deviation.max(100.0 * tree.deviation(node));
            for arm in tree.arms(node).iter().filter(|arm| arm.visits > 0) {
                let place = candidates.binary_search_by_key(&arm.action, |candidate| candidate.action).ok()?;
                let Candidate { value, visits, .. } = &mut candidates[place];
                *visits += u64::from(arm.visits);
                *value += (100.0 * arm.mean - *value) * arm.visits as f32 / *visits as f32;
            }
        }
        candidates.sort_by(|one, other| other.value.total_cmp(&one.value));
        candidates.sort_by_key(|candidate| Reverse(candidate.visits));
        let best = *candidates.first().filter(|best| best.visits > 0)?;
        let odds = candidates.iter().map(|&Candidate { value, visits, .. }| {
            let is_mixed = visits as f32 >= MIXED.0 * best.visits as f32 && value >= best.value - MIXED.1 * deviation;
            if is_mixed { visits as f32 } else { 0.0 }
        });
        let chosen = rng.weighted(odds);
        candidates[..=chosen].rotate_right(1);

        let simulations: u64 = workers.iter().map(|worker| worker.simulations).sum();
        if simulations > 0 {
            let sum = |role: usize| workers.iter().map(|worker| worker.sums[role]).sum::<f64>();
            let mean = |role| (100.0 * sum(role) / simulations as f64) as f32;
            let value = |role| if role == start.role.index() { candidates[0].value } else { mean(role) };
            self.report.values = (0..start.game.roles().len()).map(value).collect();
        }
        self.report.candidates = candidates;
        Some(self.report.candidates[0].action)
    }
}

impl Agent for Search {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        if start.limits.is_set() {
            self.ponder(&start.limits);
        }
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        self.belief.observe(observation);
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        let mut budget = Budget::new(limits);
        self.report = Report::default();
        if let Some(forced) = self.belief.forced_move(&budget) {
            return Some(forced);
        }
        self.belief.update(&mut budget.part(BELIEF_SHARE));
        let (legal, worlds) = (self.belief.legal(), self.belief.worlds());
        if legal.len() < 2 {
            return legal.first().copied();
        }
        if let Some(origin) = self.origin.take().filter(|_| worlds.iter().any(|world| !world.decisions.is_empty())) {
            let scene = Scene { worlds: &[origin], legal: None, doubts: None };
            budget.spend(self.crew.search(scene, &budget.part(HINDSIGHT_SHARE), limits.threads));
        }
        let scene = Scene { worlds, legal: Some(&legal), doubts: self.belief.doubts() };
        self.report.playouts = budget.spent() + self.crew.search(scene, &budget, limits.threads);
        self.verdict(&legal).or_else(|| self.crew.rng.choose(&legal).copied())
    }

    /// Searches from the worlds of the last update. Another, cut short by the flag, would lose worlds.
    fn ponder(&mut self, limits: &Limits) {
        let scene = Scene { worlds: self.belief.worlds(), legal: None, doubts: self.belief.doubts() };
        self.crew.search(scene, &Budget::new(limits), limits.threads);
    }

    fn report(&self) -> Report {
        self.report.clone()
    }

    fn shortfall(&self) -> Option<String> {
        self.belief.shortfall()
    }
}

impl Crew {
    /// Gives the simulations run.
    fn search(&mut self, scene: Scene<'_>, budget: &Budget, threads: usize) -> u64 {
        let Self { options, start, workers, rng } = self;
        let threads = threads.clamp(1, MOST_THREADS);
        while workers.len() < threads {
            workers.push(Worker::new(start, options.exploration, rng.fork()));
        }
        let memory = options.memory / workers.len();
        workers.iter_mut().for_each(|worker| worker.prepare(memory));
        let jobs = workers[..threads].iter_mut().enumerate().map(|(index, worker)| {
            let mut share = budget.for_thread(index, threads);
            move || {
                worker.search(scene, &mut share);
                share.spent()
            }
        });
        run_all(jobs).into_iter().sum()
    }
}

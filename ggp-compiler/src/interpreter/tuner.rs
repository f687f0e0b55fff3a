//! Improves the order of joins by trial, while a machine plays.
//!
//! Estimates go wrong: a first state is often empty, and what a call costs depends on the tables that
//! other rules have filled. So the tuner records a few states with the questions asked in them, reorders
//! one busy clause at random, asks again, and keeps the change if the whole took less work. It spends
//! only a share of the work of play, and that share shrinks while it finds nothing.
//!
//! No order changes an answer, and no clock is read.

use ggp_core::Rng;
use rustc_hash::FxHashSet;

use super::database::Position;
use super::limits::Limits;
use super::shape::ShapeId;
use super::solver::{ClauseId, Solver};
use super::terms::TermId;

/// States that a round is judged on.
const SAMPLES: usize = 8;

/// One state in this many is recorded, so that a round's states differ.
const SAMPLE_SPACING: usize = 12;

const TRIALS_PER_ROUND: usize = 48;

/// The work of play that pays for a unit of tuning, at first and after many fruitless rounds.
const PRICES: std::ops::RangeInclusive<u64> = 2..=256;

/// The steps that a trial may take beyond a multiple of the usual, to fill the static tables of a new order.
const WARM_UP_STEPS: u64 = 200_000;

type Question = (ShapeId, Vec<TermId>);

struct RecordedStep {
    position: Position,
    questions: Vec<Question>,
    /// The work that they take with the present plans.
    cost: u64,
}

impl RecordedStep {
    /// The work that the questions take once all that lasts is done, unless one passes `limits`.
    fn measure(&self, solver: &mut Solver, limits: Limits) -> Option<u64> {
        let mut ask = || {
            let before = solver.work;
            solver.database.restore(&self.position);
            self.questions.iter().try_for_each(|(shape, key)| solver.solve(*shape, key, limits).map(drop)).ok()?;
            Some((solver.work.total - before.total, solver.work.lasting == before.lasting))
        };
        let (cost, was_warm) = ask()?;
        Some(if was_warm { cost } else { ask()?.0 })
    }
}

/// Trials on one set of samples.
#[derive(Default)]
struct Round {
    samples: Vec<RecordedStep>,
    /// Clauses that have a choice of orders, each with the running sum of their weights.
    busy: Vec<(ClauseId, u64)>,
    tried: FxHashSet<(ClauseId, Vec<usize>)>,
    trials: usize,
    /// The work of the samples at the start.
    first_cost: u64,
}

pub(super) struct Tuner {
    limits: Limits,
    rng: Rng,
    round: Round,
    /// The questions asked in the current state, if it is to be a sample.
    recording: Option<Vec<Question>>,
    /// The solver's total work at which play will have paid for the tuning so far.
    paid_at: u64,
    price: u64,
    has_changed_plans: bool,
}

impl Tuner {
    pub(super) fn new(limits: Limits) -> Self {
        Self {
            limits,
            rng: Rng::new(0),
            round: Round::default(),
            recording: None,
            paid_at: 0,
            price: *PRICES.start(),
            has_changed_plans: false,
        }
    }

    pub(super) fn has_changed_plans(&self) -> bool {
        self.has_changed_plans
    }

    /// Tells of a question that was answered in the current state.
    #[inline]
    pub(super) fn note(&mut self, shape: ShapeId, key: &[TermId]) {
        if let Some(questions) = &mut self.recording
            && !questions.iter().any(|(asked, asked_key)| *asked == shape && asked_key == key)
        {
            questions.push((shape, key.to_vec()));
        }
    }

    /// Takes a turn as the solver leaves a state. The caller must then give it the next.
    pub(super) fn between_states(&mut self, solver: &mut Solver) {
        if let Some(questions) = self.recording.take().filter(|questions| !questions.is_empty()) {
            self.round.samples.push(RecordedStep { position: solver.database.position(), questions, cost: 0 });
        }
        if self.round.samples.len() < SAMPLES {
            self.recording = (self.rng.below(SAMPLE_SPACING) == 0).then(Vec::new);
            return;
        }

        let before = solver.work.total;
        if before < self.paid_at {
            return;
        }
        if self.round.trials == 0 {
            self.round.first_cost = self.profile(solver);
        } else {
            self.try_an_order(solver);
        }
        self.paid_at = solver.work.total + (solver.work.total - before) * self.price;
        self.round.trials += 1;

        if self.round.trials > TRIALS_PER_ROUND || self.round.busy.is_empty() {
            let Round { samples, first_cost, .. } = std::mem::take(&mut self.round);
            let saved = first_cost.saturating_sub(samples.iter().map(|sample| sample.cost).sum());
            let price = if saved > first_cost / 20 { self.price / 4 } else { self.price * 2 };
            self.price = price.clamp(*PRICES.start(), *PRICES.end());
        }
    }

    /// Measures the samples and finds the clauses that they keep busy. Gives their whole cost.
    fn profile(&mut self, solver: &mut Solver) -> u64 {
        let Round { samples, busy, .. } = &mut self.round;
        solver.clauses().for_each(|(_, clause)| clause.heat.set(0));
        for sample in samples.iter_mut() {
            sample.cost = sample.measure(solver, self.limits).unwrap_or(0);
        }
        // Most trials fail, and the dearest sample shows it soonest.
        samples.sort_by_key(|sample| std::cmp::Reverse(sample.cost));

        busy.clear();
        let mut sum = 0;
        for (id, clause) in solver.clauses().filter(|(_, clause)| clause.heat.get() > 0 && clause.order.len() > 1) {
            // The root gives a chance to a clause that takes few steps itself, but makes dear calls.
            sum += clause.heat.get().isqrt() * (clause.order.len() as u64 - 1);
            busy.push((id, sum));
        }
        samples.iter().map(|sample| sample.cost).sum()
    }

    fn try_an_order(&mut self, solver: &mut Solver) {
        let Round { busy, tried, .. } = &mut self.round;
        let Some(&(_, sum)) = busy.last() else { return };
        let drawn = self.rng.below(sum as usize) as u64;
        let (id, _) = busy[busy.partition_point(|&(_, sum)| sum <= drawn)];

        let order = solver.clause(id).order.clone();
        let Some(clause) = solver.reorder(id, &vary(&order, &mut self.rng)) else { return };
        tried.insert((id, order));
        if !tried.insert((id, clause.order.clone())) {
            return;
        }
        let old = solver.replace(id, clause);
        if self.is_better(solver) {
            self.has_changed_plans = true;
            self.profile(solver);
        } else {
            solver.replace(id, old);
        }
    }

    /// Whether the plans in use take clearly less work than the samples' costs.
    fn is_better(&self, solver: &mut Solver) -> bool {
        let (mut old, mut new) = (0, 0);
        for (done, sample) in self.round.samples.iter().enumerate() {
            let limits = Limits { steps: self.limits.steps.min(4 * sample.cost + WARM_UP_STEPS), ..self.limits };
            let Some(cost) = sample.measure(solver, limits) else { return false };
            old += sample.cost;
            new += cost;
            if new > old + old / 8 || (done >= 2 && new >= old) {
                return false;
            }
        }
        new < old - old / 256
    }
}

/// The start of another order of at least two literals. The planner supplies the rest.
fn vary(order: &[usize], rng: &mut Rng) -> Vec<usize> {
    let mut varied = order.to_vec();
    let earlier = rng.below(order.len() - 1);
    let later = earlier + 1 + rng.below(order.len() - 1 - earlier);
    match rng.below(9) {
        // The author's.
        0 => varied.sort_unstable(),
        1 | 2 => varied[earlier..=later].rotate_left(1),
        3 | 4 => varied[earlier..=later].rotate_right(1),
        // The planner's, which has better estimates by now.
        5 => varied.clear(),
        // A literal brought forward may make a new order best for those after it.
        _ => {
            varied[earlier] = order[later];
            varied.truncate(earlier + 1);
        }
    }
    varied
}

//! Decides when the solver is worth trying in a match, and with how much of the budget.

use super::solver::Advice;
use super::{Budget, Seat, SolveError, Solver, Survey};
use crate::Move;

pub(super) const SURVEY_PLAYOUTS: u32 = 4;
/// The share of what is left in which to prove a solution that presumed a constant sum.
const PROOF_SHARE: f64 = 0.5;
/// The solver's states when only a flag ends the search, since a share of that would be all of it.
const SOLVER_STATES_UNLIMITED: u64 = 1 << 18;
const SURVEY_SHARE: f64 = 0.02;
/// Alpha-beta with a table visits about this power of the size of the whole tree.
const SOLVER_EXPONENT: f32 = 0.5;
/// The solver is tried when it seems to need no more than `e` to this power times the states it can visit.
const SOLVER_OPTIMISM: f32 = 2.0;
/// It is also tried when it can visit this many times the states of its last attempt.
const SOLVER_RETRY: f32 = 8.0;

/// A `share` of the budget that counts states, of which a playout has about `length`, and is sure to end.
fn states_within(budget: &Budget, share: f64, length: u64) -> Budget {
    let part = budget.part(share).in_states(length);
    if part.has_known_end() { part } else { part.capped(SOLVER_STATES_UNLIMITED) }
}

/// The solver, with what is known of its chances.
pub(super) struct SolverScheduler {
    pub seat: Seat,
    /// It presumes that a duel's sum is constant, which is nearly always so and reaches much further.
    solver: Solver,
    /// It presumes nothing, and is asked once the other has an answer that rests on that presumption.
    strict_solver: Solver,
    /// Whether the last advice is proved.
    pub is_proved: bool,
    /// The states visited by the last attempt, if it failed.
    last_reach: Option<f32>,
    /// The states visited by the last attempt, if it failed for a reason that more budget would not mend.
    ceiling: Option<f32>,
    states_a_second: Option<f32>,
}

impl SolverScheduler {
    /// Its two solvers take five sixteenths of `memory`.
    pub fn new(seat: Seat, memory: usize) -> Self {
        let solver = Solver::new(&*seat.game).for_play().presuming().with_memory(memory / 4);
        let strict_solver = Solver::new(&*seat.game).for_play().with_memory(memory / 16);
        Self { seat, solver, strict_solver, is_proved: false, last_reach: None, ceiling: None, states_a_second: None }
    }

    /// The line of best play behind the last advice, if `budget` is enough to read it.
    pub fn line(&mut self, budget: &mut Budget) -> Option<Vec<Vec<Move>>> {
        let is_strict = self.is_proved && self.solver.has_presumed();
        let solver = if is_strict { &mut self.strict_solver } else { &mut self.solver };
        solver.solve(&self.seat.state, budget).ok().map(|solution| solution.line)
    }

    /// The best moves from the seat's state, if a `share` of the budget seems enough to find them, and is.
    pub fn consult(&mut self, budget: &mut Budget, share: f64) -> Option<Advice> {
        let survey = Survey::take(&mut self.seat, None, SURVEY_PLAYOUTS, budget, SURVEY_SHARE);
        // Under a count, a playout's worth of states counts as one playout.
        let length = (survey.mean_length as u64).max(1);
        let mut part = states_within(budget, share, length);
        if !self.is_worth_trying(&survey, &part) {
            return None;
        }
        let time = part.time_left();
        let outcome = self.solver.advise(&self.seat.state, &mut part, true);
        budget.spend(part.spent() / length);
        let states = part.spent().max(1) as f32;
        if let Some((before, after)) = time.zip(part.time_left()).filter(|_| outcome.is_err()) {
            self.states_a_second = Some(states / before.saturating_sub(after).as_secs_f32().max(1e-6));
        }
        self.last_reach = outcome.is_err().then_some(states);
        self.ceiling = outcome.as_ref().is_err_and(|reason| *reason != SolveError::OutOfBudget).then_some(states);
        if outcome.as_ref().is_err_and(|reason| *reason == SolveError::OutOfMemory) {
            self.solver.forget();
        }
        let advice = outcome.ok()?;
        if !self.solver.has_presumed() {
            self.is_proved = true;
            return Some(advice);
        }
        let proved = self.prove(budget, length);
        self.is_proved = proved.is_some();
        proved.or(Some(advice))
    }

    /// The strict solver's advice, if a share of `budget` is enough. A playout has about `length` states.
    fn prove(&mut self, budget: &mut Budget, length: u64) -> Option<Advice> {
        let mut part = states_within(budget, PROOF_SHARE, length);
        let outcome = self.strict_solver.advise(&self.seat.state, &mut part, true);
        budget.spend(part.spent() / length);
        if outcome.as_ref().is_err_and(|reason| *reason == SolveError::OutOfMemory) {
            self.strict_solver.forget();
        }
        outcome.ok()
    }

    /// Whether the game now seems within reach of `budget`, or that reaches much further than the last attempt did.
    fn is_worth_trying(&self, survey: &Survey, budget: &Budget) -> bool {
        let Some(last_reach) = self.last_reach else { return true };
        let by_time = budget.time_left().zip(self.states_a_second).map(|(time, rate)| time.as_secs_f32() * rate);
        let limits = [by_time, budget.count_left().map(|count| count as f32), self.ceiling];
        let reach = limits.into_iter().flatten().fold(f32::INFINITY, f32::min).max(1.0);
        reach > SOLVER_RETRY * last_reach || SOLVER_EXPONENT * survey.log_tree_size <= reach.ln() + SOLVER_OPTIMISM
    }
}

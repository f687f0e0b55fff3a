//! Play against rivals or chance: from the solver's table where that can be had, and otherwise by the search that suits the game.

use super::learned::Learner;
use super::solver::Advice;
use super::survey::Survey;
use super::tactician::Tactician;
use super::{Budget, LanePlayouts, Mcts, RegretMatching, Seat, SolveError, Solver, Ucb1};
use crate::{Agent, Candidate, Declined, Limits, Move, Observation, Report, Start};

/// The shares of the start clock, and of a move's, in which to try to solve the game.
const SOLVER_START_SHARE: f64 = 0.25;
const SOLVER_SHARE: f64 = 0.2;
/// The share of what is left in which to prove a solution that presumed a constant sum.
const PROOF_SHARE: f64 = 0.5;
/// The shares of the two clocks in which to learn an evaluator, and the most steps of learning before a move.
const STUDY_START_SHARE: f64 = 0.75;
const STUDY_SHARE: f64 = 0.1;
const STUDY_STEPS: u32 = 200;
/// The solver's states when only a flag ends the search, since a share of that would be all of it.
const SOLVER_STATES_UNLIMITED: u64 = 1 << 18;
const EXPLORATION: f32 = 0.45;
/// With fewer moves a turn than this, tree search reads as deeply as alpha-beta does.
const LEAST_WIDTH_FOR_TACTICS: f32 = 7.0;
const SURVEY_PLAYOUTS: u32 = 4;
const SURVEY_SHARE: f64 = 0.02;
/// Alpha-beta with a table visits about this power of the size of the whole tree.
const SOLVER_EXPONENT: f32 = 0.5;
/// The solver is tried when it seems to need no more than `e` to this power times the states it can visit.
const SOLVER_OPTIMISM: f32 = 2.0;
/// It is also tried when it can visit this many times the states of its last attempt.
const SOLVER_RETRY: f32 = 8.0;

/// The player of a game with rivals or chance.
pub(super) struct Contest {
    mcts: Mcts,
    memory: usize,
    scheduler: Option<SolverScheduler>,
    tactician: Option<Tactician>,
    /// The mean length of a playout, at which a count of playouts becomes a count of states.
    length: u64,
    /// The start, if it left no time to survey the game. The first move then does that.
    hurried_start: Option<Start>,
    report: Report,
}

/// The solver, with what is known of its chances.
struct SolverScheduler {
    seat: Seat,
    /// It presumes that a duel's sum is constant, which is nearly always so and reaches much further.
    solver: Solver,
    /// It presumes nothing, and is asked once the other has an answer that rests on that presumption.
    strict_solver: Solver,
    /// Whether the last advice is proved.
    is_proved: bool,
    /// The states visited by the last attempt, if it failed.
    last_reach: Option<f32>,
    /// The states visited by the last attempt, if it failed for a reason that more budget would not mend.
    ceiling: Option<f32>,
    states_a_second: Option<f32>,
}

impl SolverScheduler {
    fn consult(&mut self, budget: &mut Budget, share: f64) -> Option<Advice> {
        let mut part = budget.part(SURVEY_SHARE);
        let survey = Survey::take(&mut self.seat, None, SURVEY_PLAYOUTS, &mut part);
        budget.spend(part.spent());
        // Under a count, a playout's worth of states counts as one playout.
        let length = (survey.mean_length as u64).max(1);
        let mut part = budget.part(share).in_states(length);
        if !part.has_known_end() {
            part = part.capped(SOLVER_STATES_UNLIMITED);
        }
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
        let mut part = budget.part(PROOF_SHARE).in_states(length);
        if !part.has_known_end() {
            part = part.capped(SOLVER_STATES_UNLIMITED);
        }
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

impl Contest {
    pub fn new(memory: usize) -> Self {
        Self {
            mcts: Mcts::new(),
            memory,
            scheduler: None,
            tactician: None,
            length: 1,
            hurried_start: None,
            report: Report::default(),
        }
    }

    fn tree_search() -> Mcts {
        Mcts::new()
            .with_selection(Ucb1::new(EXPLORATION))
            .with_simultaneous(RegretMatching::new(0.1))
            .with_lanes(LanePlayouts::new())
            .with_solver(true)
            .with_transpositions(true)
            .with_reuse(true)
    }

    /// Surveys the game, and sets up the searches that suit it.
    fn prepare(&mut self, start: &Start, budget: &mut Budget) -> Result<Survey, Declined> {
        let mut seat = Seat::new(start);
        let mut part = budget.part(SOLVER_START_SHARE);
        let survey = Survey::take(&mut seat, None, SURVEY_PLAYOUTS, &mut part);
        budget.spend(part.spent());
        self.mcts = Self::tree_search().with_memory(self.memory / 16 * 9);
        self.mcts.start(&start.clone().with_seed(seat.rng.next_u64()).with_limits(Limits::default()))?;
        self.length = (survey.mean_length as u64).max(1);
        let is_wide = survey.log_tree_size >= survey.mean_length * LEAST_WIDTH_FOR_TACTICS.ln();
        let may_suit = survey.saw_an_end && survey.is_duel && is_wide;
        self.tactician = may_suit.then(|| Tactician::new(start, self.memory / 8)).flatten();
        self.scheduler = Some(SolverScheduler {
            seat,
            solver: Solver::new(&*start.game).for_play().presuming().with_memory(self.memory / 4),
            strict_solver: Solver::new(&*start.game).for_play().with_memory(self.memory / 16),
            is_proved: false,
            last_reach: None,
            ceiling: None,
            states_a_second: None,
        });
        Ok(survey)
    }

    /// By the tactician if its evaluator fits, and otherwise by tree search.
    fn search(&mut self, budget: &mut Budget, threads: usize) -> Option<Move> {
        self.tactician.take_if(|tactician| tactician.is_hopeless());
        if let Some(tactician) = &mut self.tactician {
            tactician.study(budget, STUDY_SHARE, STUDY_STEPS);
            if tactician.is_ready() {
                let mut part = budget.part(1.0).in_states(self.length);
                self.report = tactician.analyse(&mut part, threads);
                budget.spend(part.spent() / self.length);
                // The rival's value is taken to be 100 minus this role's, which only a sample suggests.
                (self.report.playouts, self.report.solved) = (budget.spent(), false);
                // Where every move loses against best play, tree search finds the one that a rival may still miss.
                let best = self.report.candidates.first().filter(|best| best.value > 0.0);
                if let Some(best) = best {
                    return Some(best.action);
                }
            }
        }
        let chosen = self.mcts.search(budget, threads, |_| true);
        self.report = self.mcts.report();
        chosen
    }

    fn think(&mut self, budget: &mut Budget, threads: usize, solver_share: f64) -> Option<Move> {
        let scheduler = self.scheduler.as_mut()?;
        let advice = scheduler.consult(budget, solver_share);
        let Some(Advice { values, joint, mixes, ties }) = advice else {
            return self.search(budget, threads);
        };
        let role = scheduler.seat.role.index();
        let own_ties = ties.len() > 1 && scheduler.seat.legal().len() > 1;
        let chosen = if own_ties {
            // Of moves that are equal against best play, the search prefers those that give a rival room to err.
            let chosen = self.mcts.search(budget, threads, |action| ties.contains(&action));
            self.report = self.mcts.report();
            self.report.candidates.retain(|candidate| ties.contains(&candidate.action));
            self.report.candidates.iter_mut().for_each(|candidate| candidate.value = values[role]);
            chosen?
        } else {
            let chosen = match (mixes.get(role), &joint) {
                (Some(mix), _) => mix[scheduler.seat.rng.weighted(mix.iter().map(|&(_, p)| p))].0,
                (None, Some(joint)) => joint[role],
                (None, None) => scheduler.seat.random_move()?,
            };
            let candidates = vec![Candidate::new(chosen, values[role], 0)];
            let is_strict = scheduler.is_proved && scheduler.solver.has_presumed();
            let solver = if is_strict { &mut scheduler.strict_solver } else { &mut scheduler.solver };
            let line = solver.solve(&scheduler.seat.state, &mut budget.part(0.1)).map(|solution| solution.line);
            self.report = Report { line: line.unwrap_or(Vec::from_iter(joint)), candidates, ..Report::default() };
            chosen
        };
        (self.report.values, self.report.solved, self.report.playouts) = (values, scheduler.is_proved, budget.spent());
        Some(chosen)
    }
}

impl Agent for Contest {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        start.require_full_state()?;
        let mut budget = Budget::new(&start.limits);
        self.report = Report::default();
        let survey = self.prepare(start, &mut budget)?;
        self.hurried_start = (!survey.saw_an_end).then(|| start.clone());
        if start.limits.is_set() {
            if let Some(tactician) = &mut self.tactician {
                tactician.study(&mut budget, STUDY_START_SHARE, Learner::ENOUGH_STEPS);
            }
            self.think(&mut budget, start.limits.threads, SOLVER_START_SHARE);
        }
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        self.mcts.observe(observation);
        if let Some(scheduler) = &mut self.scheduler {
            scheduler.seat.observe(observation);
            self.tactician.iter_mut().for_each(|tactician| tactician.observe(observation, &scheduler.seat.state));
        }
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        let mut budget = Budget::new(limits);
        if let forced @ ([] | [_]) = self.scheduler.as_mut()?.seat.legal() {
            self.report = Report::default();
            return forced.first().copied();
        }
        if let Some(start) = self.hurried_start.take() {
            let start = start.with_state(&self.scheduler.as_ref()?.seat.state);
            self.prepare(&start, &mut budget).ok()?;
        }
        self.think(&mut budget, limits.threads, SOLVER_SHARE)
    }

    fn ponder(&mut self, limits: &Limits) {
        self.think(&mut Budget::new(limits), limits.threads, SOLVER_SHARE);
    }

    fn report(&self) -> Report {
        self.report.clone()
    }
}

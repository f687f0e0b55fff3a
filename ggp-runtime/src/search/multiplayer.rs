//! Play against rivals or chance: from the solver's table where that can be had, and otherwise by the search that suits the game.

use std::time::Duration;

use super::guidance::{Adviser, seek_hints};
use super::learned::Learner;
use super::learned_search::LearnedSearch;
use super::self_play::{self, NetworkPlayer, player_of, train_and_try};
use super::solver::Advice;
use super::solver_scheduler::{SURVEY_PLAYOUTS, SolverScheduler};
use super::{AlphaBeta, Budget, Evaluator, LanePlayouts, Mcts, RegretMatching, Seat, Survey, Ucb1};
use crate::{Agent, Candidate, Declined, Limits, Move, Observation, Report, Start, Weights};

/// The shares of the start clock, and of a move's, in which to try to solve the game.
const SOLVER_START_SHARE: f64 = 0.25;
const SOLVER_SHARE: f64 = 0.2;
/// The shares of the two clocks in which to learn an evaluator, and the most steps of learning before a move.
const STUDY_START_SHARE: f64 = 0.75;
const STUDY_SHARE: f64 = 0.1;
const STUDY_STEPS: u32 = 200;
/// With less time than this left of the start clock, a network would learn too little.
const SHORTEST_SELF_PLAY: Duration = Duration::from_millis(200);
/// The share of such a start clock in which to find out whether the game is small enough to need no network.
const FIRST_SOLVER_SHARE: f64 = 0.04;
/// A playout of a count pays for this many of a network's states at most, since each costs far more than a step in lanes.
const MOST_STATES_A_PLAYOUT: u64 = 200;
const EXPLORATION: f32 = 0.45;
/// With fewer moves a turn than this, tree search reads as deeply as alpha-beta does.
const LEAST_WIDTH_FOR_TACTICS: f32 = 7.0;

/// Tree search with the parts that win most.
pub(super) fn tree_search() -> Mcts {
    Mcts::new()
        .with_selection(Ucb1::new(EXPLORATION))
        .with_simultaneous(RegretMatching::new(0.1))
        .with_lanes(LanePlayouts::new())
        .with_solver(true)
        .with_transpositions(true)
        .with_reuse(true)
}

/// The player of a game with rivals or chance.
pub(super) struct MultiplayerSearch {
    mcts: Mcts,
    memory: usize,
    scheduler: Option<SolverScheduler>,
    learned: Option<LearnedSearch>,
    /// A network that was given, or has won its trial. It takes the place of the other two searches.
    network: Option<NetworkPlayer>,
    /// Why it has a network, or has none.
    reason: String,
    adviser: Adviser,
    /// Alpha-beta over an evaluator that the caller gave. It takes the place of the other two searches.
    guided: Option<AlphaBeta>,
    /// The mean length of a playout, at which a count of playouts becomes a count of states.
    length: u64,
    /// The start, if it left no time to survey the game. The first move then does that.
    hurried_start: Option<Start>,
    report: Report,
}

impl MultiplayerSearch {
    pub fn new(memory: usize, adviser: Adviser, evaluator: Option<Box<dyn Evaluator>>) -> Self {
        Self {
            mcts: Mcts::new(),
            memory,
            scheduler: None,
            learned: None,
            network: None,
            reason: String::new(),
            adviser,
            guided: evaluator.map(|evaluator| AlphaBeta::new().with_evaluator(evaluator).with_memory(memory / 8)),
            length: 1,
            hurried_start: None,
            report: Report::default(),
        }
    }

    /// Has it play the match of `start` with a trained network.
    pub fn take_network(&mut self, start: &Start, weights: &Weights) -> Result<(), Declined> {
        self.network = Some(player_of(start, weights, self.memory / 16 * 9)?);
        self.reason = format!("the network was trained beforehand, in {} matches", weights.matches);
        Ok(())
    }

    /// Surveys the game, and sets up the searches that suit it.
    fn prepare(&mut self, start: &Start, budget: &mut Budget) -> Result<Survey, Declined> {
        let mut seat = Seat::new(start);
        let survey = Survey::take(&mut seat, None, SURVEY_PLAYOUTS, budget, SOLVER_START_SHARE);
        self.start_searches(&start.clone().with_seed(seat.rng.next_u64()))?;
        self.length = (survey.mean_length as u64).max(1);
        let is_wide = survey.log_tree_size >= survey.mean_length * LEAST_WIDTH_FOR_TACTICS.ln();
        let may_suit =
            survey.saw_an_end && survey.is_duel && is_wide && self.guided.is_none() && self.network.is_none();
        self.learned = may_suit.then(|| LearnedSearch::new(start, self.memory / 8)).flatten();
        self.scheduler = Some(SolverScheduler::new(seat, self.memory));
        Ok(survey)
    }

    fn start_searches(&mut self, start: &Start) -> Result<(), Declined> {
        // Beside a network, tree search only chooses among moves that the solver finds equal, in the memory of `learned`.
        self.mcts =
            tree_search().with_memory(if self.network.is_some() { self.memory / 8 } else { self.memory / 16 * 9 });
        let start = start.clone().with_limits(Limits::default());
        self.network.iter_mut().try_for_each(|network| network.start(&start))?;
        self.mcts.start(&start)
    }

    /// Trains a network by self-play, and keeps it if it beats tree search. Gives the reason for what it did.
    fn try_network(&mut self, start: &Start, survey: &Survey, budget: &mut Budget) -> Result<String, Declined> {
        if budget.count_left().is_some() {
            return Ok("no network is trained under a count of playouts".to_owned());
        }
        let has_time = budget.time_left().is_some_and(|time| time >= SHORTEST_SELF_PLAY);
        let Some(scheduler) = self.scheduler.as_mut().filter(|_| has_time) else {
            let late = "a network needs a fifth of a second, and less of the start clock was left";
            return Ok(self_play::check(start).map_or_else(|unfit| unfit.to_string(), |()| late.to_owned()));
        };
        // The second attempt is made only if the first suggests that the end is within reach.
        if [FIRST_SOLVER_SHARE, SOLVER_START_SHARE].into_iter().any(|share| scheduler.consult(budget, share).is_some())
        {
            return Ok("the solver could reach the end at the start".to_owned());
        }
        let hints = |budget: &Budget| {
            seek_hints(Some(&self.adviser), &start.clone().with_limits(budget.rest_of(&start.limits))).0
        };
        let rival = |memory| Box::new(tree_search().with_memory(memory)) as Box<dyn Agent>;
        budget.forget_pace();
        let (network, reason) = train_and_try(start, hints, survey, self.memory / 16 * 9, &rival, budget);
        budget.forget_pace();
        if network.is_some() {
            (self.learned, self.network) = (None, network);
            self.start_searches(start)?;
        }
        Ok(reason)
    }

    /// Keeps the report of a search, and adds which it was.
    fn keep_report(&mut self, report: Report, method: &str) {
        self.report = report;
        self.report.method = Some(format!("{method}, since {}", self.reason));
    }

    /// By the evaluator that was given, the network, or the learned evaluator if it fits. Otherwise by tree search.
    fn search(&mut self, budget: &mut Budget, threads: usize) -> Option<Move> {
        if let Some(guided) = &mut self.guided {
            let chosen = guided.choose(&budget.part(1.0).in_states(self.length).limits_left());
            let report = guided.report();
            self.keep_report(report, "alpha-beta");
            return chosen;
        }
        if let Some(network) = &mut self.network {
            let length = self.length.min(MOST_STATES_A_PLAYOUT);
            network.catch_up(budget, threads);
            let mut part = budget.part(1.0).in_states(length);
            let report = network.analyse(&mut part, threads);
            budget.spend(part.spent() / length);
            if let Some(report) = report {
                let playouts = if network.blends() { " and playouts" } else { "" };
                self.keep_report(report, &format!("best-first search with a network{playouts}"));
                self.report.playouts = budget.spent();
                return self.report.candidates.first().map(|best| best.action);
            }
        }
        self.learned.take_if(|learned| learned.is_hopeless());
        if let Some(learned) = &mut self.learned {
            learned.study(budget, STUDY_SHARE, STUDY_STEPS);
            if learned.is_ready() {
                let mut part = budget.part(1.0).in_states(self.length);
                let report = learned.analyse(&mut part, threads);
                self.keep_report(report, "alpha-beta over an evaluator that fits random play");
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
        self.keep_report(self.mcts.report(), "tree search");
        if self.network.is_some() {
            self.report.method =
                Some("tree search, since this step has too many joint moves for its network".to_owned());
        }
        chosen
    }

    fn think(&mut self, budget: &mut Budget, threads: usize, solver_share: f64) -> Option<Move> {
        let advice = self.scheduler.as_mut()?.consult(budget, solver_share);
        self.follow(advice, budget, threads)
    }

    /// Plays by the solver's advice, and searches if there is none.
    fn follow(&mut self, advice: Option<Advice>, budget: &mut Budget, threads: usize) -> Option<Move> {
        let scheduler = self.scheduler.as_mut()?;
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
            let line = scheduler.line(&mut budget.part(0.1));
            self.report = Report::default();
            (self.report.line, self.report.candidates) = (line.unwrap_or(Vec::from_iter(joint)), candidates);
            chosen
        };
        (self.report.values, self.report.solved, self.report.playouts) = (values, scheduler.is_proved, budget.spent());
        self.report.method = Some("the solver, since it can reach the end".to_owned());
        Some(chosen)
    }
}

impl Agent for MultiplayerSearch {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        start.require_full_state()?;
        let mut budget = Budget::new(&start.limits);
        self.report = Report::default();
        self.guided.iter_mut().try_for_each(|guided| guided.start(start))?;
        let survey = self.prepare(start, &mut budget)?;
        self.hurried_start = (!survey.saw_an_end).then(|| start.clone());
        if self.guided.is_some() {
            "it was given an evaluator".clone_into(&mut self.reason);
        } else if self.network.is_none() && !survey.saw_an_end {
            "no random match ended in the start clock".clone_into(&mut self.reason);
        } else if self.network.is_none() {
            self.reason = self.try_network(start, &survey, &mut budget)?;
        }
        if start.limits.is_set() {
            if let Some(learned) = &mut self.learned {
                learned.study(&mut budget, STUDY_START_SHARE, Learner::ENOUGH_STEPS);
            }
            self.think(&mut budget, start.limits.threads, SOLVER_START_SHARE);
        }
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        self.mcts.observe(observation);
        self.network.iter_mut().for_each(|network| network.observe(observation));
        self.guided.iter_mut().for_each(|guided| guided.observe(observation));
        if let Some(scheduler) = &mut self.scheduler {
            scheduler.seat.observe(observation);
            self.learned.iter_mut().for_each(|learned| learned.observe(observation, &scheduler.seat.state));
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
        let mut budget = Budget::new(limits);
        let Some(scheduler) = &mut self.scheduler else { return };
        let advice = scheduler.consult(&mut budget, SOLVER_SHARE);
        let mut states = budget.part(1.0).in_states(self.length.min(MOST_STATES_A_PLAYOUT));
        let network = self.network.as_mut().filter(|_| advice.is_none());
        let Some(network) = network.and_then(|it| it.reflect(&mut states, limits.threads).map(|()| it)) else {
            self.follow(advice, &mut budget, limits.threads);
            return;
        };
        // Someone may be watching the search.
        if let Some(report) = network.analyse(&mut states.part(0.0).capped(0), 1) {
            self.keep_report(report, "best-first search with a network");
            self.report.playouts = states.spent().div_ceil(self.length.min(MOST_STATES_A_PLAYOUT));
        }
    }

    fn report(&self) -> Report {
        self.report.clone()
    }

    fn shortfall(&self) -> Option<String> {
        self.guided.as_ref().and_then(Agent::shortfall).or_else(|| self.network.as_ref()?.shortfall())
    }
}

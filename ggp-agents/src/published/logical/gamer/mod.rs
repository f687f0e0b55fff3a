//! Gamer, by Kissmann and Edelkamp: it solves a game with BDDs if it can, and otherwise plays UCT.

mod algebra;
mod encoding;
mod layers;
mod solution;

use ggp_runtime::search::{Budget, Mcts, RandomPlay, Seat};
use ggp_runtime::{Agent, Candidate, Declined, Limits, Move, Observation, Report, Start};

use self::layers::InvalidScores;
pub use self::solution::{SymbolicError, SymbolicSolution};
use crate::parts::{Explainer, require_no_chance};

/// The rest of the start clock is for freeing what a failed attempt has built.
const START_SHARE: f64 = 0.85;
/// The random steps in which it looks for roles that choose at once.
const SAMPLED_STEPS: usize = 200;

pub(super) struct Gamer {
    memory: usize,
    explainer: Explainer,
    fallback: Mcts,
    seat: Option<Seat>,
    solution: Option<SymbolicSolution>,
    /// Why there is no solution.
    failure: Option<String>,
    depth: usize,
    /// The report of a move that came from the solution.
    proof: Option<Report>,
}

impl Gamer {
    pub fn new(fallback: Mcts, memory: usize, explainer: Explainer) -> Self {
        Self { memory, explainer, fallback, seat: None, solution: None, failure: None, depth: 0, proof: None }
    }

    fn look_up(&mut self) -> Option<Report> {
        let seat = self.seat.as_mut()?;
        let (joint, scores) = self.solution.as_ref()?.best(seat.rewind(), self.depth)?;
        let (mut report, role) = (Report::default(), seat.role.index());
        report.candidates = vec![Candidate::new(joint[role], f32::from(scores[role]), 0)];
        (report.values, report.line, report.solved) = (scores.iter().map(|&it| it.into()).collect(), vec![joint], true);
        Some(report)
    }
}

/// Finds most games of the wrong kind, even if there is no time to solve them.
fn check_kind(start: &Start, budget: &mut Budget) -> Result<(), SymbolicError> {
    let roles = start.game.roles().len();
    if roles > 2 {
        return Err(SymbolicError::TooManyRoles(roles));
    }
    let mut play = RandomPlay::new(&*start.game, start.seed).starting_at(&start.state);
    for _ in 0..SAMPLED_STEPS {
        play.advance();
        if !budget.has_more() {
            break;
        }
    }
    if play.habits().is_simultaneous { Err(SymbolicError::Simultaneous) } else { Ok(()) }
}

impl Agent for Gamer {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        let budget = Budget::new(&start.limits);
        let decline = |error: SymbolicError| Declined::new(error.to_string());
        (self.seat, self.solution, self.failure, self.depth, self.proof) = Default::default();
        require_no_chance(&*start.game)?;
        check_kind(start, &mut budget.part(0.1)).map_err(decline)?;
        self.fallback.start(&start.clone().with_limits(Limits::default()))?;
        if start.limits.is_set() {
            let limits = budget.part(START_SHARE).rest_of(&start.limits);
            let invalid_scores = InvalidScores::CountTheNearest;
            match SymbolicSolution::in_plain_sight(&start.game, &start.state, &limits, self.memory, invalid_scores) {
                Ok(solution) => {
                    self.explainer.say(start, format_args!("solved, with the scores {:?}", solution.values()));
                    self.solution = Some(solution);
                }
                Err(error @ SymbolicError::Simultaneous) => return Err(decline(error)),
                Err(error) => self.failure = Some(format!("{error}, so plain UCT")),
            }
        } else {
            self.failure = Some("no start clock, so plain UCT".to_owned());
        }
        self.failure.iter().for_each(|failure| self.explainer.say(start, failure));
        self.seat = Some(Seat::new(start));
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        if let Some(seat) = &mut self.seat {
            seat.observe(observation);
            self.fallback.observe(observation);
            self.depth += 1;
        }
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        self.seat.as_ref()?;
        self.proof = self.look_up();
        self.proof.as_ref().map(|proof| proof.candidates[0].action).or_else(|| self.fallback.choose(limits))
    }

    fn report(&self) -> Report {
        self.proof.clone().unwrap_or_else(|| self.fallback.report())
    }

    fn is_deterministic(&self) -> bool {
        self.solution.is_some()
    }

    fn shortfall(&self) -> Option<String> {
        self.failure.clone()
    }
}

//! Solving games by exhaustive search.

mod duel;
mod expectimax;
mod induction;
mod matrix;

use self::duel::{ConstantSum, Duel};
use self::expectimax::Expectimax;
use self::induction::Induction;
use super::puzzle::{Hunt, PuzzleMethod};
use super::{Budget, DEEPEST, DEFAULT_MEMORY, Frame, Frames, SolveError};
use crate::{Game, Machine, Move, Rng, Role};

/// A search of so many states costs less than a proof that would shorten it.
const STATES_BEFORE_PROOF: u64 = 1 << 16;

/// Finds the value of a game under best play, and keeps what it has learned from call to call.
///
/// With one role that is the highest score. With two whose scores have a constant sum it is the
/// minimax value, in mixed strategies where they move together. Otherwise it is the result of one
/// equilibrium, found by backward induction. With chance, the values are expectations.
///
/// A result rests on nothing sampled, and states are compared whole. Unless [a proof](Solver::with_sum_prover) shows that
/// two roles' scores have a constant sum, it skips a role's other moves only when one gives that role 100.
///
/// It solves the game in which every role knows the state, whatever [percepts](Game::has_percepts) the sheet has.
pub struct Solver {
    machine: Box<dyn Machine>,
    frames: Frames,
    method: Approach,
    memory: usize,
    sum_prover: Option<SumProver>,
    /// The state that the prover was last asked about.
    asked_about: Option<Vec<u64>>,
    refuses_invalid_scores: bool,
}

type SumProver = Box<dyn Fn(&[u64], &Budget) -> bool + Send>;

enum Approach {
    Puzzle(Box<Hunt>),
    Duel(Duel),
    Induction(Induction),
    Expectimax(Expectimax),
}

/// The result of a game under best play.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// Each role's score, or its expectation where play is mixed or chance moves.
    pub values: Vec<f32>,
    /// Best play to the end of the game, or to the first step at which it is mixed or chance has a choice.
    pub line: Vec<Vec<Move>>,
    /// If play goes on after `line`, each role's moves there with their probabilities.
    pub mixes: Vec<Vec<(Move, f32)>>,
}

/// Best play in one state.
pub(crate) struct Advice {
    pub values: Vec<f32>,
    /// `None` if play is mixed, chance has a choice, or the game is over.
    pub joint: Option<Vec<Move>>,
    /// Where roles move together in a duel, or chance has a choice, the probability of each move.
    pub mixes: Vec<Vec<(Move, f32)>>,
    /// If asked for, and one role is to move and cannot get the top score: all its best moves.
    pub ties: Vec<Move>,
}

enum Halt {
    Unsolved(SolveError),
    SumVaries,
}

impl From<SolveError> for Halt {
    fn from(reason: SolveError) -> Self {
        Self::Unsolved(reason)
    }
}

/// A machine under the limits of one search.
struct Probe<'a> {
    machine: &'a mut dyn Machine,
    frames: &'a mut Frames,
    budget: &'a mut Budget,
    memory: usize,
    refuses_invalid_scores: bool,
}

impl Probe<'_> {
    /// The machine's position, or `None` if play ends there.
    fn open(&mut self, depth: u32, bytes_used: usize) -> Result<Option<Box<Frame>>, SolveError> {
        if depth >= DEEPEST {
            return Err(SolveError::TooDeep);
        }
        if bytes_used > self.memory {
            return Err(SolveError::OutOfMemory);
        }
        let frame = self.frames.open(self.machine);
        self.machine.failure().map_or(Ok(frame), |reason| Err(SolveError::Failure(reason.to_owned())))
    }

    /// The score of `role`, in a state in which play ends.
    #[inline]
    fn goal(&mut self, role: Role) -> Result<u8, SolveError> {
        let scores = self.machine.scores(role);
        if scores.is_adjusted() && self.refuses_invalid_scores {
            return Err(SolveError::InvalidScore { state: self.machine.state().to_vec() });
        }
        self.machine.failure().map_or(Ok(scores.goal()), |reason| Err(SolveError::Failure(reason.to_owned())))
    }

    fn goals(&mut self) -> Result<Vec<f32>, SolveError> {
        Role::all(self.machine.role_count()).map(|role| self.goal(role).map(f32::from)).collect()
    }

    #[inline]
    fn play(&mut self, frame: &mut Frame, number: usize) -> Result<(), SolveError> {
        if !self.budget.has_more() {
            return Err(SolveError::OutOfBudget);
        }
        self.budget.spend(1);
        frame.play(self.machine, number);
        Ok(())
    }
}

impl Solver {
    /// A solver for `game`.
    pub fn new(game: &dyn Game) -> Self {
        let method = match (game.roles().len(), game.chance()) {
            (_, Some(chance)) => Approach::Expectimax(Expectimax::new(chance)),
            (1, _) => Approach::Puzzle(Box::new(Hunt::new(game, PuzzleMethod::Portfolio, Rng::new(0)))),
            (2, _) => Approach::Duel(Duel::new(ConstantSum::Unknown)),
            _ => Approach::Induction(Induction::default()),
        };
        Self {
            machine: game.machine(),
            frames: Frames::default(),
            method,
            memory: DEFAULT_MEMORY,
            sum_prover: None,
            asked_about: None,
            refuses_invalid_scores: true,
        }
    }

    /// Sets who is asked for a proof that the two roles' scores have one sum at every end that can follow a state.
    ///
    /// With that proof the search prunes by alpha-beta. `prover` is asked about the state to solve, when a short search
    /// has not solved it, and is given what is left of the budget. A false proof makes the result wrong.
    #[must_use]
    pub fn with_sum_prover(self, prover: impl Fn(&[u64], &Budget) -> bool + Send + 'static) -> Self {
        Self { sum_prover: Some(Box::new(prover)), ..self }
    }

    /// Counts an invalid score as the nearest valid one, as a match does.
    pub(crate) fn for_play(self) -> Self {
        Self { refuses_invalid_scores: false, ..self }
    }

    /// Prunes as if the sum were constant until an end shows otherwise. Ask [`Self::has_presumed`] about each result.
    pub(crate) fn presuming(mut self) -> Self {
        if let Approach::Duel(duel) = &mut self.method {
            duel.constant_sum = ConstantSum::Presumed;
        }
        self
    }

    /// Whether its results rest on a constant sum that is not proved.
    pub(crate) fn has_presumed(&self) -> bool {
        matches!(&self.method, Approach::Duel(duel) if duel.has_presumed)
    }

    /// Sets the most memory to use, in bytes.
    #[must_use]
    pub fn with_memory(self, memory: usize) -> Self {
        Self { memory, ..self }
    }

    /// Solves the game from `state`, spending one from `budget` for each state visited.
    ///
    /// # Errors
    ///
    /// The game is beyond the limits, is of a kind that this search cannot solve, or gives an invalid score.
    pub fn solve(&mut self, state: &[u64], budget: &mut Budget) -> Result<Solution, SolveError> {
        if let Approach::Puzzle(hunt) = &mut self.method {
            let best = hunt.solve(state, budget, self.memory)?;
            let line = best.moves.iter().map(|&action| vec![action]).collect();
            return Ok(Solution { values: vec![f32::from(best.score)], line, mixes: Vec::new() });
        }
        if self.sum_prover.is_some() && self.asked_about.as_deref() != Some(state) {
            // A proof is only for the states that follow its own, and this one may have been set up from facts.
            if let (Approach::Duel(duel), Some(_)) = (&mut self.method, self.asked_about.take())
                && matches!(duel.constant_sum, ConstantSum::Proved)
            {
                *duel = Duel::new(ConstantSum::Unknown);
            }
            let mut trial = budget.part(1.0).capped(STATES_BEFORE_PROOF);
            let outcome = self.advise(state, &mut trial, false);
            budget.spend(trial.spent());
            if let (Err(SolveError::OutOfBudget), Approach::Duel(duel)) = (outcome, &mut self.method)
                && budget.part(1.0).has_more()
            {
                self.asked_about = Some(state.to_vec());
                if self.sum_prover.as_ref().is_some_and(|prover| prover(state, budget)) {
                    duel.constant_sum = ConstantSum::Proved;
                }
            }
            // The trial and the proof were long steps, which must not be taken for a sign that the next would overrun.
            budget.forget_pace();
        }
        'anew: loop {
            let mut advice = self.advise(state, budget, false)?;
            let was_duel = matches!(self.method, Approach::Duel(_));
            let (values, mut line, mut state) = (advice.values.clone(), Vec::new(), state.to_vec());
            while let Some(joint) = advice.joint {
                self.machine.load(&state);
                self.machine.advance(&joint);
                self.machine.state().clone_into(&mut state);
                line.push(joint);
                advice = self.advise(&state, budget, false)?;
                if was_duel != matches!(self.method, Approach::Duel(_)) {
                    continue 'anew;
                }
            }
            return Ok(Solution { values, line, mixes: advice.mixes });
        }
    }

    /// Best play in `state`, for a game of two or more roles.
    pub(crate) fn advise(
        &mut self,
        state: &[u64],
        budget: &mut Budget,
        lists_ties: bool,
    ) -> Result<Advice, SolveError> {
        loop {
            self.machine.load(state);
            let mut probe = Probe {
                machine: &mut *self.machine,
                frames: &mut self.frames,
                budget,
                memory: self.memory,
                refuses_invalid_scores: self.refuses_invalid_scores,
            };
            let outcome = match (probe.open(0, 0)?, &mut self.method) {
                (Some(frame), Approach::Duel(duel)) => duel.advise(&mut probe, *frame, lists_ties),
                (Some(frame), Approach::Induction(induction)) => induction.advise(&mut probe, *frame, lists_ties),
                (Some(frame), Approach::Expectimax(search)) => search.advise(&mut probe, *frame, lists_ties),
                _ => Ok(Advice { values: probe.goals()?, joint: None, mixes: Vec::new(), ties: Vec::new() }),
            };
            match outcome {
                Ok(advice) => return Ok(advice),
                Err(Halt::Unsolved(reason)) => return Err(reason),
                Err(Halt::SumVaries) => self.method = Approach::Induction(Induction::default()),
            }
        }
    }

    /// Empties the table.
    pub(crate) fn forget(&mut self) {
        match &mut self.method {
            Approach::Duel(duel) => *duel = Duel::new(duel.constant_sum),
            Approach::Induction(induction) => *induction = Induction::default(),
            Approach::Expectimax(search) => *search = Expectimax::new(search.chance),
            Approach::Puzzle(_) => {}
        }
    }
}

//! Counterfactual regret minimisation over the sequence form.

use std::sync::Arc;
use std::time::Duration;

use super::{Equilibrium, EquilibriumError, SequenceForm};
use crate::search::{Budget, DEFAULT_MEMORY};
use crate::{Game, Limits};

/// An iteration counts as one state for so many payoffs and sequences.
const ENTRIES_PER_STATE: usize = 256;
/// Measuring the exploitability costs about one iteration.
const ITERATIONS_PER_MEASURE: u64 = 16;

/// Finds an [`Equilibrium`] by discounted counterfactual regret minimisation.
///
/// It takes games of one player, or of two whose scores have a constant sum, if their whole tree can be walked.
/// They may have chance, percepts and simultaneous moves.
///
/// ```
/// use ggp_runtime::search::{Cfr, EquilibriumError};
/// use ggp_runtime::{Game, Limits};
///
/// fn values(game: &dyn Game) -> Result<Vec<f64>, EquilibriumError> {
///     let limits = Limits::time(std::time::Duration::from_secs(10));
///     Ok(Cfr::new().with_exploitability(0.01).solve(game, &limits)?.values().to_vec())
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Cfr {
    memory: usize,
    target: f64,
}

impl Default for Cfr {
    fn default() -> Self {
        Self { memory: DEFAULT_MEMORY, target: Self::DEFAULT_EXPLOITABILITY }
    }
}

impl Cfr {
    /// The [exploitability](Equilibrium::exploitability) at which it stops unless it is told otherwise.
    pub const DEFAULT_EXPLOITABILITY: f64 = 0.001;

    /// With the default memory and target.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the most memory to use, in bytes.
    #[must_use]
    pub fn with_memory(self, memory: usize) -> Self {
        Self { memory, ..self }
    }

    /// Sets the exploitability at which to stop, in points.
    #[must_use]
    pub fn with_exploitability(self, target: f64) -> Self {
        Self { target, ..self }
    }

    /// The strategies that it has when it reaches its target or its limits. Their exploitability tells which.
    ///
    /// A count is of states, and an iteration counts as a few. With no limit set, the count is 100,000.
    ///
    /// # Errors
    ///
    /// The game does not suit, or its tree cannot be walked within the limits.
    pub fn solve(&self, game: &dyn Game, limits: &Limits) -> Result<Equilibrium, EquilibriumError> {
        self.solve_from(game, game.initial(), limits)
    }

    /// The same for play that begins in `state`, which every role knows.
    ///
    /// # Errors
    ///
    /// As for [`Self::solve`].
    pub fn solve_from(&self, game: &dyn Game, state: &[u64], limits: &Limits) -> Result<Equilibrium, EquilibriumError> {
        let (form, mut budget) = SequenceForm::new(game, state, limits, self.memory)?;
        let mut regrets = Regrets::new(form);
        regrets.improve(self.target, &mut budget);
        Ok(regrets.best)
    }
}

/// A run of CFR, which can be put down and taken up again.
pub(super) struct Regrets {
    /// The least exploitable of the averages that were measured.
    pub best: Equilibrium,
    learners: [Learner; 2],
    iterations: u64,
    /// What the last iteration took, if a clock was running.
    pace: Duration,
}

/// One side's vectors, by sequence.
struct Learner {
    regrets: Vec<f64>,
    /// The current strategy.
    plan: Vec<f64>,
    /// The plans so far, weighted by the squares of their numbers.
    total: Vec<f64>,
}

impl Regrets {
    pub fn new(form: SequenceForm) -> Self {
        let zeros = |side| vec![0.0; form.sequences(side)];
        let learners = [0, 1].map(|side| {
            let mut learner = Learner { regrets: zeros(side), plan: zeros(side), total: zeros(side) };
            learner.match_regrets(&form, side);
            learner
        });
        let weights = [if form.players.len() == 1 { best_alone(&form) } else { zeros(0) }, zeros(1)];
        Self { best: Equilibrium::from_weights(Arc::new(form), weights), learners, iterations: 0, pace: Duration::ZERO }
    }

    pub fn improve(&mut self, target: f64, budget: &mut Budget) {
        let form = Arc::clone(&self.best.form);
        let cost = (form.payoffs().len() + form.sequences(0) + form.sequences(1)).div_ceil(ENTRIES_PER_STATE);
        let mut measured = self.iterations;
        while self.best.exploitability > target && budget.has_more() {
            let before = budget.time_left();
            // The last iteration must leave time to measure it.
            if before.is_some_and(|left| left < self.pace * 4) {
                break;
            }
            self.iterate(&form);
            budget.spend(cost as u64);
            if let Some((before, after)) = before.zip(budget.time_left()) {
                self.pace = before.saturating_sub(after);
            }
            if self.iterations - measured == ITERATIONS_PER_MEASURE {
                self.measure();
                measured = self.iterations;
            }
        }
        if measured < self.iterations {
            self.measure();
        }
    }

    /// The sides take turns. Old regrets fade: negative ones by half, and positive ones less and less.
    fn iterate(&mut self, form: &SequenceForm) {
        self.iterations += 1;
        let time = self.iterations as f64;
        let kept = 1.0 - 1.0 / (time * time.sqrt() + 1.0);
        for side in 0..2 {
            let mut worth = vec![0.0; form.sequences(side)];
            form.winnings(side, &self.learners[1 - side].plan, &mut worth);
            let learner = &mut self.learners[side];
            for choice in form.sides[side].choices.iter().rev() {
                let (regrets, worths) = (&mut learner.regrets[choice.sequences()], &worth[choice.sequences()]);
                let expected = expected(regrets, worths);
                for (regret, worth) in regrets.iter_mut().zip(worths) {
                    *regret += worth - expected;
                    *regret *= if *regret > 0.0 { kept } else { 0.5 };
                }
                worth[choice.parent as usize] += expected;
            }
            learner.match_regrets(form, side);
            learner.total.iter_mut().zip(&learner.plan).for_each(|(total, plan)| *total += time * time * plan);
        }
    }

    fn measure(&mut self) {
        let form = &self.best.form;
        let weights = [0, 1].map(|side| {
            let Learner { regrets, total, .. } = &self.learners[side];
            let mut weights = total.clone();
            // Where its own play never leads, a side still knows what does well.
            for choice in form.sides[side].choices.iter().filter(|choice| total[choice.parent as usize] == 0.0) {
                weights[choice.sequences()].copy_from_slice(&regrets[choice.sequences()]);
            }
            weights
        });
        let average = Equilibrium::from_weights(Arc::clone(form), weights);
        if average.exploitability < self.best.exploitability {
            self.best = average;
        }
    }
}

impl Learner {
    /// Plays each move in proportion to its positive regret.
    fn match_regrets(&mut self, form: &SequenceForm, side: usize) {
        self.plan.copy_from_slice(&self.regrets);
        form.sides[side].normalize(&mut self.plan);
        form.sides[side].realize(&mut self.plan);
    }
}

/// The mean of `worths` under the mix that matches `regrets`.
fn expected(regrets: &[f64], worths: &[f64]) -> f64 {
    let total: f64 = regrets.iter().map(|regret| regret.max(0.0)).sum();
    if total > 0.0 {
        regrets.iter().zip(worths).map(|(regret, worth)| regret.max(0.0) / total * worth).sum()
    } else {
        worths.iter().sum::<f64>() / worths.len() as f64
    }
}

/// Weights for the best moves of a player who has no opponent.
fn best_alone(form: &SequenceForm) -> Vec<f64> {
    let mut worth = form.best_response(0, &[1.0]).1;
    for choice in &form.sides[0].choices {
        let worths = &mut worth[choice.sequences()];
        let most = worths.iter().copied().fold(f64::MIN, f64::max);
        worths.iter_mut().for_each(|worth| *worth = f64::from(*worth >= most));
    }
    worth
}

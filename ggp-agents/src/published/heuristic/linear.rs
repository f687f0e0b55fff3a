//! A weighted sum of five heuristics that suit any game.

use std::fmt;

use ggp_runtime::search::{Evaluator, Studied};
use ggp_runtime::{Declined, Engine, Machine, Rng, Role, Start};

use super::parts::{Effort, Mobility, Record, Trials};
use super::sum_in_words;
use crate::Options;

const NAMES: [&str; 5] = ["action mobility", "state mobility", "action focus", "state focus", "goal value"];
const GOAL_ALONE: [f32; 5] = [0.0, 0.0, 0.0, 0.0, 1.0];
/// The sets of weights that play each other.
const ENTRANTS: usize = 16;
/// Stands for the number of a role's moves where the engine cannot list them.
const UNKNOWN_MOVES: usize = 100;

/// Action and state mobility, their focus, and goal value, with the random weights that did best in quick matches.
#[derive(Clone, Debug, Default)]
pub struct Linear {
    effort: Effort,
    studied: Studied,
    /// `None` until a trial has ended.
    weights: Option<[f32; 5]>,
    gauge: Gauge,
}

#[derive(Clone, Debug, Default)]
struct Gauge {
    /// By role, the number of moves that it could ever make.
    most_moves: Vec<usize>,
    /// On the interpreter, trying every move at a leaf could outlast a clock.
    counts_states: bool,
    mobility: Mobility,
}

impl Linear {
    /// An evaluator that chooses its weights at the start.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the weights that the start chose.
    #[cfg(test)]
    pub(super) fn with_weights(self, weights: [f32; 5]) -> Self {
        Self { weights: Some(normalised(weights)), ..self }
    }

    pub(super) fn of(options: &Options) -> Self {
        Self { effort: Effort::of(options), ..Self::new() }
    }

    fn best_weights(&mut self, start: &Start) -> Option<[f32; 5]> {
        let (mut budget, mut rng) = (self.effort.budget(start)?, Rng::new(start.seed));
        // A mobility and its focus cancel out, so half of the weights are 0.
        let mut random = || normalised([(); 5].map(|()| 2.0 * rng.fraction() as f32 - 1.0));
        let entrants: Vec<_> = [GOAL_ALONE].into_iter().chain((1..ENTRANTS).map(|_| random())).collect();
        let judge = |nth: usize, machine: &mut dyn Machine| self.gauge.value(entrants[nth], machine, start.role);
        let mut trials = Trials::new(start, vec![Record::seeded(0.0); ENTRANTS], judge);
        trials
            .knock_out((0..ENTRANTS).collect(), &mut budget)
            .filter(|_| trials.has_played())
            .map(|winner| entrants[winner])
    }
}

fn normalised(weights: [f32; 5]) -> [f32; 5] {
    let weights = weights.map(|weight| weight.max(0.0));
    let sum: f32 = weights.iter().sum();
    if sum > 0.0 { weights.map(|weight| weight / sum) } else { GOAL_ALONE }
}

impl Gauge {
    fn value(&mut self, weights: [f32; 5], machine: &mut dyn Machine, role: Role) -> f32 {
        let [_, state_mobility, _, state_focus, goal_value] = weights;
        let goal = if goal_value > 0.0 { f32::from(machine.goal(role)) } else { 0.0 };
        if goal_value == 1.0 {
            return goal;
        }
        let actions = self.mobility.actions(machine, role) as f32;
        let needs_states = self.counts_states && state_mobility != state_focus && actions > 1.0;
        let states = if needs_states { self.mobility.states(machine, role) } else { actions };
        let most = self.most_moves.get(role.index()).map_or(UNKNOWN_MOVES, |&most| most.max(1)) as f32;
        let [actions, states] = [actions, states].map(|count| (100.0 * count / most).min(100.0));
        let values = [actions, states, 100.0 - actions, 100.0 - states, goal];
        weights.iter().zip(values).map(|(weight, value)| weight * value).sum()
    }
}

impl Evaluator for Linear {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        let roles = Role::all(start.game.roles().len());
        self.gauge.most_moves = roles.map(|role| start.game.move_count(role).unwrap_or(UNKNOWN_MOVES)).collect();
        self.gauge.counts_states = start.game.engine() != Engine::Interpreter;
        if !self.studied.covers(start) {
            self.weights = self.best_weights(start);
            self.studied = Studied::of(start);
        }
        Ok(())
    }

    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, _: &mut Rng) -> f32 {
        self.gauge.value(self.weights.unwrap_or(GOAL_ALONE), machine, role)
    }

    fn shortfall(&self) -> Option<String> {
        let reason = "`linear` finished no trial of its weights at the start, so it judged by the goal values";
        self.weights.is_none().then(|| reason.to_owned())
    }
}

impl fmt::Display for Linear {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let weights = self.weights.unwrap_or(GOAL_ALONE);
        f.write_str(&sum_in_words(weights.into_iter().zip(NAMES).filter(|&(weight, _)| weight > 0.0)))
    }
}

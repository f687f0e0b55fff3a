//! An evaluator that learns what each fact is worth, from random playouts.

mod learner;

pub(super) use self::learner::Learner;
use super::{Budget, Evaluator, GoalValue, Studied};
use crate::{Declined, Machine, Mask, Rng, Role, Start};
use ggp_core::native::ones;

/// The share of the start clock in which it learns. The search that it serves gets the rest.
const START_SHARE: f64 = 0.8;
/// The least count in which it learns: 200 steps. A count that suits a move would hardly change a weight.
const LEAST_PLAYOUTS: u64 = 200 * Mask::LANES as u64;
/// Weights are whole numbers of this part of a logit, so that an estimate does not depend on the ones before it.
const UNIT: f32 = 1.0 / 4096.0;

/// A logistic model of the scores that random play gives, with a weight for each fact.
///
/// Facts that have arguments in common share a part of their weight, so it soon knows what a kind of
/// piece or a row is worth. It learns its own role's score during the start, and gives any other role
/// 100 minus that. Under a count, or with no start limits, it takes at least 102,400 playouts. A later start of
/// the same game and role that sets no limits keeps what it has learned.
///
/// It needs an engine with lanes. On the interpreter, or if the start clock ends before it has learned anything, it is
/// [`GoalValue`] and says so as its [shortfall](Evaluator::shortfall).
///
/// ```
/// use ggp_runtime::search::{AlphaBeta, Learned};
///
/// let agent = AlphaBeta::new().with_evaluator(Learned::new());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Learned {
    model: Option<Linear>,
    /// Why the last start gave no model.
    failure: Option<&'static str>,
    studied: Studied,
}

impl Learned {
    /// An evaluator that knows nothing yet.
    pub fn new() -> Self {
        Self::default()
    }
}

/// The model, or why there is none.
fn learn(start: &Start) -> Result<Linear, &'static str> {
    let mut learner = Learner::new(&*start.game, start.role).ok_or("it cannot learn on the interpreter")?;
    let mut limits = start.limits.clone();
    let count = Budget::new(&limits).count_left();
    limits.playouts = count.map(|count| count.max((LEAST_PLAYOUTS as f64 / START_SHARE) as u64));
    let (mut budget, mut rng) = (Budget::new(&limits).part(START_SHARE), Rng::new(start.seed));
    while learner.steps < Learner::ENOUGH_STEPS && learner.step(&start.state, &mut rng, &mut budget).is_some() {}
    (learner.steps > 0).then_some(learner.model).ok_or("it learned nothing in the start clock")
}

impl Evaluator for Learned {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        if !self.studied.covers(start) {
            let learned = learn(start);
            self.failure = learned.as_ref().err().copied();
            (self.model, self.studied) = (learned.ok(), Studied::of(start));
        }
        Ok(())
    }

    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, rng: &mut Rng) -> f32 {
        match &mut self.model {
            Some(model) => model.evaluate(machine, role, rng),
            None => GoalValue.evaluate(machine, role, rng),
        }
    }

    fn shortfall(&self) -> Option<String> {
        self.failure.map(|failure| format!("the evaluator `learned` judged by the goal values, since {failure}"))
    }
}

/// One role's score, from a weight for each bit of a state.
#[derive(Clone, Debug)]
pub(super) struct Linear {
    role: Role,
    weights: Vec<i32>,
    /// The last state judged, from which the next differs little, and its logit.
    state: Vec<u64>,
    logit: i32,
}

impl Linear {
    /// From 0 to 1.
    #[inline]
    fn estimate(&mut self, state: &[u64]) -> f32 {
        1.0 / (1.0 + (-self.logit(state)).exp())
    }

    #[inline]
    fn logit(&mut self, state: &[u64]) -> f32 {
        for ((last, &word), weights) in self.state.iter_mut().zip(state).zip(self.weights.as_chunks::<64>().0) {
            for bit in ones(std::mem::replace(last, word) ^ word) {
                let change = if word >> bit & 1 == 1 { weights[bit] } else { weights[bit].wrapping_neg() };
                self.logit = self.logit.wrapping_add(change);
            }
        }
        self.logit as f32 * UNIT
    }
}

impl Evaluator for Linear {
    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, _: &mut Rng) -> f32 {
        let estimate = self.estimate(machine.state());
        100.0 * if role == self.role { estimate } else { 1.0 - estimate }
    }
}

//! What the evaluators that fit a model to random play have in common.

use std::fmt;

use ggp_runtime::search::{Evaluator, GoalValue, Studied};
use ggp_runtime::{Declined, Machine, Rng, Role, Start};

use super::parts::Effort;
use super::{NOTHING_FOUND, found_nothing};
use crate::Options;

/// What a study of a game gives. It prints as what was found.
pub(super) trait Model: Evaluator + fmt::Display + Sized {
    /// The name of the agent that plays by it.
    const NAME: &str;

    /// `None` if it finds nothing to judge by.
    fn study(start: &Start, effort: Effort) -> Option<Self>;
}

/// An evaluator that makes a model of the game at the start. Without one it judges by the goal values.
#[derive(Clone)]
pub struct Studying<M> {
    effort: Effort,
    studied: Studied,
    pub(super) model: Option<M>,
}

impl<M> Studying<M> {
    /// An evaluator that knows nothing yet.
    pub fn new() -> Self {
        Self { effort: Effort::default(), studied: Studied::default(), model: None }
    }

    pub(super) fn of(options: &Options) -> Self {
        Self { effort: Effort::of(options), ..Self::new() }
    }
}

impl<M> Default for Studying<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: Model> Evaluator for Studying<M> {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        if !self.studied.covers(start) {
            (self.model, self.studied) = (M::study(start, self.effort), Studied::of(start));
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
        self.model.is_none().then(|| found_nothing(M::NAME))
    }
}

impl<M: Model> fmt::Display for Studying<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.model {
            Some(model) => model.fmt(f),
            None => f.write_str(NOTHING_FOUND),
        }
    }
}

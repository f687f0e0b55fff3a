//! Leaves that a [`Predictor`] judges, in place of playouts.

use std::time::Instant;

use super::batch::{Batch, Credits, Simulator};
use crate::search::{Budget, Predictor};
use crate::{Machine, Rng};

/// A small tree is given few leaves at once, since each result should steer the next descents.
const VISITS_FOR_A_LEAF: usize = 4;

/// A predictor that studies the game once, and is then copied for each thread.
pub(super) trait SharedPredictor: Predictor {
    fn copy(&self) -> Box<dyn SharedPredictor>;
}

impl<P: Predictor + Clone + 'static> SharedPredictor for P {
    fn copy(&self) -> Box<dyn SharedPredictor> {
        Box::new(self.clone())
    }
}

pub(super) struct Predicted {
    pub predictor: Box<dyn SharedPredictor>,
    pub most_leaves: usize,
    pub machine: Box<dyn Machine>,
    pub fault: Option<String>,
    /// The seconds that the last batch took for each leaf, if it was under a clock.
    pub pace: Option<f32>,
}

impl Simulator for Predicted {
    fn leaves_wanted(&mut self, budget: &Budget, visits: u32, _: usize) -> usize {
        let affordable =
            |time: std::time::Duration| self.pace.map_or(1, |pace| (time.as_secs_f32() / (2.0 * pace)) as usize);
        (visits as usize / VISITS_FOR_A_LEAF)
            .min(budget.time_left().map_or(usize::MAX, affordable))
            .clamp(1, self.most_leaves)
    }

    fn run(&mut self, batch: &mut Batch, _: &mut Rng, budget: &mut Budget) {
        for leaf in &batch.leaves {
            self.machine.load(&batch.words[leaf.state.range()]);
            batch.predictions.push(&mut *self.machine);
        }
        let began = budget.is_timed().then(Instant::now);
        self.predictor.predict(&mut batch.predictions);
        assert_eq!(batch.predictions.len(), batch.leaves.len(), "a predictor must not replace its batch");
        self.pace = began.map(|began| began.elapsed().as_secs_f32() / batch.leaves.len() as f32);
        let fault = batch.predictions.normalise();
        self.fault = self.fault.take().or(fault);
        for position in 0..batch.leaves.len() {
            batch.scores.extend(batch.predictions.values(position).iter().map(|value| value / 100.0));
        }
        budget.spend(batch.leaves.len() as u64);
    }

    fn credit(&self, _: &Batch, _: usize, credits: &mut Credits) {
        credits.values_mut().for_each(|samples| *samples = Default::default());
    }

    fn gives_priors(&self) -> bool {
        true
    }

    fn fault(&self) -> Option<String> {
        self.fault.clone()
    }

    fn prepare(&mut self, _: Option<u32>, _: bool) {}
}

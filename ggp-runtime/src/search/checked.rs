//! Holds an evaluator to its scale.

use std::sync::{Arc, OnceLock};

use super::Evaluator;
use crate::{Declined, Machine, Rng, Role, Start};

/// An estimate may pass either end of the scale by this much through rounding.
const ROUNDING: f32 = 1e-3;

/// Gives the nearest value from 0 to 100 for any other, or 50 for NaN, and reports the first as a shortfall.
///
/// Copies that are made after the start share that record.
#[derive(Clone)]
pub(super) struct Checked<E> {
    evaluator: E,
    first_stray: Arc<OnceLock<f32>>,
}

impl<E> Checked<E> {
    pub fn new(evaluator: E) -> Self {
        Self { evaluator, first_stray: Arc::default() }
    }

    #[inline]
    fn on_scale(&self, value: f32) -> f32 {
        if !(-ROUNDING..=100.0 + ROUNDING).contains(&value) {
            self.first_stray.get_or_init(|| value);
        }
        if value.is_nan() { 50.0 } else { value.clamp(0.0, 100.0) }
    }
}

impl<E: Evaluator> Evaluator for Checked<E> {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        self.first_stray = Arc::default();
        self.evaluator.start(start)
    }

    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, rng: &mut Rng) -> f32 {
        let value = self.evaluator.evaluate(machine, role, rng);
        self.on_scale(value)
    }

    fn exact(&mut self, state: &[u64], role: Role) -> Option<f32> {
        // A value that is off the scale is no certainty.
        self.evaluator.exact(state, role).filter(|&value| self.on_scale(value) == value)
    }

    fn shortfall(&self) -> Option<String> {
        let stray = self.first_stray.get().map(|&value| {
            format!(
                "its evaluator gave {value}, which is not from 0 to 100, and that counted as {}",
                self.on_scale(value)
            )
        });
        [self.evaluator.shortfall(), stray].into_iter().flatten().reduce(|one, other| format!("{one}; {other}"))
    }
}

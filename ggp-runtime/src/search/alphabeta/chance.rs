//! The steps in which chance has a choice.

use super::search::Search;
use crate::search::{Digit, Frame};

impl Search<'_> {
    /// Chance's digit, if it has a choice.
    #[inline]
    pub(super) fn dice(&self, frame: &Frame) -> Option<Digit> {
        let chance = self.memory.chance.filter(|&chance| chance != self.seat.role)?;
        Some(frame.digit(chance)).filter(|dice| dice.count > 1)
    }

    /// The mean value after the players' moves in the joint move `number`, over all of chance's. It is never a bound.
    pub(super) fn expectation(&mut self, frame: &mut Frame, number: usize, dice: Digit, depth: u32) -> Option<f32> {
        let mut sum = 0.0;
        for number in dice.variants(number) {
            self.play(frame, number)?;
            sum += f64::from(self.below(|this| this.value(depth - 1, [0.0, 100.0]))?);
        }
        // Rounding must not turn a mean into a certain win.
        let highest = if sum < 100.0 * dice.count as f64 { 100.0_f32.next_down() } else { 100.0 };
        Some(highest.min((sum / dice.count as f64) as f32))
    }
}

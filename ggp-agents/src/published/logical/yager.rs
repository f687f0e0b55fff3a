//! Fluxplayer's fuzzy logic: norms of the Yager family, with a threshold that keeps true and false apart.

use super::graded::Logic;
use super::nearness::Level;
use crate::parts::Operators;

/// What holds has a degree of at least `threshold`, and what does not has at most 1 minus that.
#[derive(Clone, Copy)]
pub(super) struct Yager {
    /// The degree of a fact that holds.
    pub truth: f64,
    pub threshold: f64,
    /// The higher it is, the nearer "and" is to the minimum.
    pub exponent: i32,
}

/// A degree, with the powers of it and of its complement that the norms add up.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Degree {
    value: f64,
    power: f64,
    rest_power: f64,
}

impl Yager {
    pub const DEFAULT: Self = Self { truth: 0.75, threshold: 0.55, exponent: 15 };

    fn degree(&self, value: f64) -> Degree {
        Degree { value, power: value.powi(self.exponent), rest_power: (1.0 - value).powi(self.exponent) }
    }
}

impl Operators for Yager {
    type Value = Degree;

    fn constant(&self, holds: bool) -> Degree {
        let value = f64::from(u8::from(holds));
        Degree { value, power: value, rest_power: 1.0 - value }
    }

    fn not(&self, Degree { value, power, rest_power }: Degree) -> Degree {
        Degree { value: 1.0 - value, power: rest_power, rest_power: power }
    }

    fn and(&self, parts: impl ExactSizeIterator<Item = Degree>) -> Degree {
        self.not(self.or(parts.map(|part| self.not(part))))
    }

    fn or(&self, parts: impl ExactSizeIterator<Item = Degree>) -> Degree {
        let (sum, holds) =
            parts.fold((0.0, false), |(sum, holds), part| (sum + part.power, holds | (part.value > 0.5)));
        let norm = f64::powf(sum, (self.exponent as f64).recip());
        self.degree(norm.min(if holds { 1.0 } else { 1.0 - self.threshold }))
    }
}

impl Logic for Yager {
    const READS_TERMINAL: bool = true;

    fn fact(&self, level: Level) -> Degree {
        let truth = self.truth.max(self.threshold);
        let near = 1.0 - truth + (truth - self.threshold) * level.closeness();
        self.degree(if level == Level::HOLDS { truth } else { near })
    }

    /// The end of the game is sought where the goal holds, and shunned where it does not.
    fn promise(&self, goal: Degree, terminal: Degree) -> f64 {
        let promise = if goal.value > 0.5 {
            self.or([goal, terminal].into_iter())
        } else {
            self.and([goal, self.not(terminal)].into_iter())
        };
        promise.value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SQUARES: Yager = Yager { truth: 0.9, threshold: 0.6, exponent: 2 };

    fn degrees(values: &[f64]) -> impl ExactSizeIterator<Item = Degree> {
        values.iter().map(|&value| SQUARES.degree(value))
    }

    fn assert_near(found: Degree, expected: f64) {
        assert!((found.value - expected).abs() < 1e-6, "{} is not {expected}", found.value);
    }

    #[test]
    fn with_an_exponent_of_two_the_norms_are_hypotenuses() {
        assert_near(SQUARES.or(degrees(&[0.15, 0.2])), 0.25);
        assert_near(SQUARES.or(degrees(&[0.6, 0.45])), 0.75);
        assert_near(SQUARES.and(degrees(&[0.85, 0.8])), 0.75);
        assert_near(SQUARES.and(degrees(&[0.4, 0.55])), 0.25);
        assert_near(SQUARES.and(degrees(&[0.1, 0.1])), 0.0);
    }

    #[test]
    fn the_threshold_keeps_long_formulas_on_their_side() {
        // Without it, these would be 1 - sqrt(49 / 100) and sqrt(49 / 100).
        assert_near(SQUARES.and(degrees(&[0.9; 49])), 0.6);
        assert_near(SQUARES.or(degrees(&[0.1; 49])), 0.4);
    }

    #[test]
    fn the_end_is_welcome_only_where_the_goal_holds() {
        let promise = |goal, terminal| SQUARES.promise(SQUARES.degree(goal), SQUARES.degree(terminal));
        assert!(promise(0.8, 0.4) > promise(0.8, 0.1));
        assert!(promise(0.3, 0.4) < promise(0.3, 0.1));
    }
}

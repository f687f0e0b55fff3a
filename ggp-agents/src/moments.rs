//! The sums from which a mean and a variance follow.

#[derive(Clone, Copy, Default)]
pub(crate) struct Moments {
    pub sum: f64,
    squares: f64,
}

impl Moments {
    pub(crate) fn add(&mut self, value: f64) {
        self.sum += value;
        self.squares += value * value;
    }

    /// The sum of the squared deviations from the mean. Samples that were not added count as 0.
    pub(crate) fn spread(self, samples: f64) -> f64 {
        self.squares - self.sum * self.sum / samples
    }

    pub(crate) fn scale(&mut self, factor: f64) {
        self.sum *= factor;
        self.squares *= factor;
    }
}

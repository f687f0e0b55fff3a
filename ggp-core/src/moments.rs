//! Running statistics.

/// The sums from which the mean and the spread of some numbers follow. Both are 0 while there are none.
///
/// ```
/// let moments: ggp_core::Moments = [1.0, 5.0].into_iter().collect();
/// assert_eq!((moments.mean(), moments.deviation()), (3.0, 2.0));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    /// How many numbers were added.
    pub count: u64,
    /// Their sum.
    pub sum: f64,
    /// The sum of their squares.
    pub squares: f64,
}

impl Moments {
    /// Takes in a number.
    #[inline]
    pub fn add(&mut self, value: f64) {
        self.count += 1;
        self.sum += value;
        self.squares += value * value;
    }

    /// The mean.
    #[inline]
    pub fn mean(&self) -> f64 {
        self.sum / self.count.max(1) as f64
    }

    /// The standard deviation of the numbers themselves, not of a population that they were drawn from.
    pub fn deviation(&self) -> f64 {
        let count = self.count.max(1) as f64;
        (self.scatter(count) / count).max(0.0).sqrt()
    }

    /// The sum of the squared distances from the mean, over `samples` numbers. Those that were not added count as 0.
    pub fn scatter(&self, samples: f64) -> f64 {
        self.squares - self.sum * self.sum / samples
    }

    /// Multiplies the weight of every number so far by `factor`. The caller must then keep the count.
    pub fn scale(&mut self, factor: f64) {
        self.sum *= factor;
        self.squares *= factor;
    }
}

impl FromIterator<f64> for Moments {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut moments = Self::default();
        values.into_iter().for_each(|value| moments.add(value));
        moments
    }
}

//! How numbers behave over a [`SampledSteps`], and weighted sums of features.

use ggp_core::Moments;

use super::{Feature, Row, SampledSteps};

/// The stability of a number that varies, but was never seen to change in a step.
const MOST_STABILITY: f32 = 1000.0;
/// Scores within this many points of either end are squeezed, so that a larger lead is always worth more.
const TAIL: f32 = 10.0;

/// A number for each row of a sample.
#[derive(Clone)]
pub(crate) struct Column {
    /// Less the mean.
    pub centred: Vec<f32>,
    pub mean: f32,
    pub variance: f32,
}

impl Column {
    pub fn new(sample: &SampledSteps, value: impl FnMut(&Row) -> f32) -> Self {
        let mut centred: Vec<_> = sample.rows.iter().map(value).collect();
        let mean = centred.iter().map(|&value| f64::from(value)).collect::<Moments>().mean() as f32;
        centred.iter_mut().for_each(|value| *value -= mean);
        let mut column = Self { centred, mean, variance: 0.0 };
        column.variance = column.covariance(&column);
        column
    }

    /// The values of a function of states, after each step.
    pub fn of(sample: &SampledSteps, value: impl Fn(&[u64]) -> f32) -> Self {
        Self::new(sample, |row| value(&row.after))
    }

    pub fn varies(&self) -> bool {
        self.variance > 1e-9
    }

    pub fn covariance(&self, other: &Self) -> f32 {
        self.centred.iter().zip(&other.centred).map(|(a, b)| a * b).sum::<f32>() / self.centred.len().max(1) as f32
    }

    /// It is 0 if either never varies.
    pub fn correlation(&self, other: &Self) -> f32 {
        if self.varies() && other.varies() { self.slope(other) * (self.variance / other.variance).sqrt() } else { 0.0 }
    }

    /// The slope of the least-squares line from this to `other`.
    pub fn slope(&self, other: &Self) -> f32 {
        if self.varies() { self.covariance(other) / self.variance } else { 0.0 }
    }

    /// Takes away `weight` times `other`.
    pub fn subtract(&mut self, weight: f32, other: &Self) {
        self.centred.iter_mut().zip(&other.centred).for_each(|(own, other)| *own -= weight * other);
        self.mean -= weight * other.mean;
        self.variance = self.covariance(self);
    }

    /// The total variance over the variance between adjacent states, for the function that made this column.
    ///
    /// It is about 1 for noise, more for what changes gradually, and 0 for a constant.
    pub fn stability(&self, sample: &SampledSteps, value: impl Fn(&[u64]) -> f32) -> f32 {
        if !self.varies() {
            return 0.0;
        }
        let changes = sample.rows.iter().zip(&self.centred).map(|(row, after)| after + self.mean - value(&row.before));
        let adjacent = changes.map(|change| change * change).sum::<f32>() / (2 * sample.rows.len()) as f32;
        (self.variance / adjacent).min(MOST_STABILITY)
    }
}

/// A constant, and features with weights.
#[derive(Clone, Debug, Default)]
pub(crate) struct Weighted {
    pub constant: f32,
    pub terms: Vec<(f32, Feature)>,
}

impl Weighted {
    #[inline]
    pub fn value(&self, words: &[u64]) -> f32 {
        self.terms.iter().fold(self.constant, |sum, (weight, feature)| sum + weight * feature.value(words))
    }
}

/// Brings any number between 0 and 100, and leaves the middle of that scale as it is.
pub(crate) fn soften(score: f32) -> f32 {
    let tail = |inside: f32| TAIL * TAIL / (2.0 * TAIL - inside);
    if score < TAIL {
        tail(score)
    } else if score > 100.0 - TAIL {
        100.0 - tail(100.0 - score)
    } else {
        score
    }
}

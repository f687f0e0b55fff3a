//! The observation of a role that is shown only its own moves and percepts.

use super::EncodingError;

const MOST_STEPS: usize = 10_000;
const MOST_ENTRIES: usize = 1 << 24;

/// The shape of an observation in a game with percepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recall {
    /// Row 0 has all that ever happened, and row `k` the step `k` ago.
    pub rows: usize,
    /// One for each action, and then one for each percept.
    pub columns: usize,
}

impl Recall {
    pub(super) fn new(columns: usize, steps: usize) -> Result<Self, EncodingError> {
        let most = MOST_STEPS.min((MOST_ENTRIES / columns.max(1)).saturating_sub(1));
        if !(1..=most).contains(&steps) {
            return Err(EncodingError::BadOption(format!("`recall` must be from 1 to {most} in this game")));
        }
        Ok(Self { rows: 1 + steps, columns })
    }

    /// The number of entries.
    pub fn entries(self) -> usize {
        self.rows * self.columns
    }

    /// The observation after some steps, given oldest first, each as its columns.
    ///
    /// # Panics
    ///
    /// There is no such column.
    pub fn observe(self, steps: impl DoubleEndedIterator<Item = impl IntoIterator<Item = usize>>) -> Vec<f32> {
        let mut observation = vec![0.0; self.entries()];
        for (age, columns) in (1..).zip(steps.rev()) {
            for column in columns {
                observation[..self.columns][column] = 1.0;
                if age < self.rows {
                    observation[age * self.columns + column] = 1.0;
                }
            }
        }
        observation
    }
}

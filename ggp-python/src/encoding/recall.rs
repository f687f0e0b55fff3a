//! The observation of a role that is shown only its own moves and percepts.

use pyo3::PyResult;

use super::Tables;
use crate::errors::bad_value;

const MOST_STEPS: usize = 10_000;
const MOST_ENTRIES: usize = 1 << 24;

/// A column for each action and then each percept. Row 0 has all that ever happened, and row `k` the step `k` ago.
#[derive(Clone, Copy)]
pub struct Recall {
    pub rows: usize,
    pub columns: usize,
}

impl Recall {
    pub fn new(tables: &Tables, steps: i64) -> PyResult<Self> {
        let columns = tables.actions.len() + tables.percepts.len();
        let most = MOST_STEPS.min((MOST_ENTRIES / columns.max(1)).saturating_sub(1));
        let steps = usize::try_from(steps).ok().filter(|steps| (1..=most).contains(steps));
        let steps = steps.ok_or_else(|| bad_value(format_args!("`recall` must be from 1 to {most} in this game")))?;
        Ok(Self { rows: 1 + steps, columns })
    }

    pub fn entries(self) -> usize {
        self.rows * self.columns
    }

    /// Writes the columns of the step `age` ago, where the last step has the age 1.
    pub fn mark(self, observation: &mut [u8], age: usize, columns: impl IntoIterator<Item = usize>) {
        for column in columns {
            observation[column] = 1;
            if age < self.rows {
                observation[age * self.columns + column] = 1;
            }
        }
    }

    /// Makes every step one older, and writes a new one.
    pub fn push(self, observation: &mut [u8], columns: impl IntoIterator<Item = usize>) {
        observation.copy_within(self.columns..self.entries() - self.columns, 2 * self.columns);
        observation[self.columns..][..self.columns].fill(0);
        self.mark(observation, 1, columns);
    }
}

//! Fits the tables of patterns to examples. Each number is the sum of a pattern's own and one that its family shares.

use std::collections::HashMap;

use super::{GROUP, Layout, Offsets};
use crate::Pattern;

/// The size of a step of the own numbers, and of the shared ones, as multiples of the rate. Each is for all patterns
/// together, since their errors add up, but for no fewer than the last.
const OWN_STEP: f32 = 40.0;
const SHARED_STEP: f32 = 110.0;
const FEWEST_PATTERNS: usize = 40;
/// What a step keeps of the mean of the squares of earlier gradients.
const MEMORY: f32 = 0.999;
/// Keeps the steps of a rare entry small.
const DAMPING: f32 = 0.3;
/// Keeps an unused entry's mean out of the denormal numbers, which are slow.
const TINY: f32 = 1e-20;

/// The numbers behind one output. They are empty until it is first learned from.
#[derive(Clone, Default)]
struct Tables {
    /// Few of these occur in a batch, so each follows its gradient at once.
    own: Vec<f32>,
    shared: Vec<f32>,
    /// For each shared number: its gradient since the last step, and the mean of the squares of those.
    gradients: Vec<f32>,
    squares: Vec<f32>,
}

pub(in super::super) struct TableFitter {
    outputs: Vec<Tables>,
    /// For each group: how far before each pattern's own table that of its family is.
    distances: Vec<[u32; GROUP]>,
    shared_size: usize,
    /// What the steps are divided by.
    patterns: f32,
    /// What is left of the initial squares, which were 0.
    bias_of_squares: f32,
}

impl TableFitter {
    /// The most bytes that it takes for each number of the tables.
    pub const BYTES_A_NUMBER: usize = 4 * size_of::<f32>();

    /// Goes on from the `joined` tables of each output.
    pub fn new(layout: &Layout, joined: &[Vec<i16>]) -> Self {
        let (mut firsts, mut shared_size) = (HashMap::new(), 1);
        let mut distances = vec![[0; GROUP]; layout.groups.len()];
        for ((pattern, span), distance) in layout.spans().zip(distances.as_flattened_mut()) {
            let first = *firsts.entry((pattern.family, span.len())).or_insert_with(|| {
                shared_size += span.len();
                shared_size - span.len()
            });
            *distance = (span.start - first) as u32;
        }
        let patterns = layout.patterns.len().max(FEWEST_PATTERNS) as f32;
        let mut fitter = Self {
            outputs: vec![Tables::default(); joined.len()],
            distances,
            shared_size,
            patterns,
            bias_of_squares: 1.0,
        };
        for (output, table) in joined.iter().enumerate().filter(|(_, table)| !table.is_empty()) {
            let own = &mut fitter.open(layout, output).own;
            own.iter_mut().zip(table).for_each(|(own, &number)| *own = f32::from(number) / Pattern::ONE);
        }
        fitter
    }

    #[inline(always)]
    fn open(&mut self, layout: &Layout, output: usize) -> &mut Tables {
        let tables = &mut self.outputs[output];
        if tables.own.is_empty() {
            let [shared, gradients, squares] = [(); 3].map(|()| vec![0.0; self.shared_size]);
            *tables = Tables { own: vec![0.0; layout.size], shared, gradients, squares };
        }
        tables
    }

    /// What the patterns add to an output, with all that has been learned so far.
    #[inline(always)]
    pub fn total(&mut self, layout: &Layout, output: usize, offsets: &[Offsets]) -> f32 {
        self.open(layout, output);
        let (Tables { own, shared, .. }, mut totals) = (&self.outputs[output], [0.0; GROUP]);
        for (places, distances) in layout.places(offsets).zip(&self.distances) {
            for at in 0..GROUP {
                totals[at] += own[places[at] as usize] + shared[(places[at] - distances[at]) as usize];
            }
        }
        totals.iter().sum()
    }

    /// Takes in that an output was too high by `error`, after [`TableFitter::total`].
    #[inline(always)]
    pub fn learn(&mut self, layout: &Layout, output: usize, offsets: &[Offsets], error: f32, rate: f32) {
        let Tables { own, gradients, .. } = &mut self.outputs[output];
        let step = error * rate * OWN_STEP / self.patterns;
        for (places, distances) in layout.places(offsets).zip(&self.distances) {
            for at in 0..GROUP {
                own[places[at] as usize] -= step;
                gradients[(places[at] - distances[at]) as usize] += error;
            }
        }
        (own[0], gradients[0]) = (0.0, 0.0);
    }

    /// Moves the shared numbers against the gradients that were added since the last step.
    #[inline(always)]
    pub fn step(&mut self, rate: f32) {
        self.bias_of_squares = (self.bias_of_squares * MEMORY).max(TINY);
        let scale = (1.0 - self.bias_of_squares).sqrt();
        let step = rate * scale * SHARED_STEP / self.patterns;
        for Tables { shared, gradients, squares, .. } in &mut self.outputs {
            for ((value, gradient), squares) in shared.iter_mut().zip(gradients).zip(squares) {
                let gradient = std::mem::take(gradient);
                *squares = MEMORY * *squares + (1.0 - MEMORY) * gradient * gradient + TINY;
                *value -= step * gradient / (squares.sqrt() + DAMPING * scale);
            }
        }
    }

    /// Writes the joined tables of each output, as whole numbers.
    #[inline(always)]
    pub fn write(&self, layout: &Layout, joined: &mut [Vec<i16>]) {
        for (Tables { own, shared, .. }, joined) in self.outputs.iter().zip(joined).filter(|(it, _)| !it.own.is_empty())
        {
            joined.resize(layout.size, 0);
            for ((_, span), &distance) in layout.spans().zip(self.distances.as_flattened()) {
                let sums = own[span.clone()].iter().zip(&shared[span.start - distance as usize..]);
                for (number, (own, shared)) in joined[span].iter_mut().zip(sums) {
                    *number = rounded((own + shared) * Pattern::ONE);
                }
            }
        }
    }
}

/// The nearest `i16`. Unlike a cast, this is done in vectors: the sum keeps the whole part in its lowest bits.
#[inline(always)]
fn rounded(number: f32) -> i16 {
    const SHIFT: f32 = (3 << 22) as f32;
    (number.clamp(i16::MIN.into(), i16::MAX.into()) + SHIFT).to_bits() as i16
}

#[cfg(test)]
mod tests {
    #[test]
    fn rounding_is_to_the_nearest_and_saturates() {
        assert_eq!([0.4, 0.6, -0.6, -1234.2, 1e9, -1e9].map(super::rounded), [0, 1, -1, -1234, i16::MAX, i16::MIN]);
    }
}

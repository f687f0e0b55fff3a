//! A small network from the bits of a state to each role's value, which is cheap to update from one state to the next.
//!
//! Every sum is taken in a fixed order and without fused operations, so all instruction sets give the same numbers.

use ggp_core::native::ones;

use crate::Role;

/// The number of hidden units.
pub(super) const WIDTH: usize = 64;
/// This unit is not rectified, so that material needs only one weight for each fact.
pub(super) const LINEAR_UNIT: usize = 0;
/// This unit is always 1, which gives each output its bias.
pub(super) const CONSTANT_UNIT: usize = 1;
const PARTIAL_SUMS: usize = 8;

/// A number for each hidden unit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(super) struct Row(pub [f32; WIDTH]);

impl Row {
    pub const ZERO: Self = Self([0.0; WIDTH]);

    #[inline(always)]
    pub fn add(&mut self, factor: f32, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own += factor * other);
    }

    #[inline(always)]
    pub fn dot(&self, other: &Self) -> f32 {
        let mut sums = [0.0; PARTIAL_SUMS];
        for (own, other) in self.0.as_chunks::<PARTIAL_SUMS>().0.iter().zip(other.0.as_chunks::<PARTIAL_SUMS>().0) {
            sums = std::array::from_fn(|at| sums[at] + own[at] * other[at]);
        }
        ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
    }

    /// The outputs of the hidden units, whose sums these are.
    #[inline(always)]
    pub fn activated(&self) -> Self {
        let mut units = Self::ZERO;
        units.0.iter_mut().zip(&self.0).for_each(|(unit, &sum)| *unit = if sum > 0.0 { sum } else { 0.0 });
        (units.0[LINEAR_UNIT], units.0[CONSTANT_UNIT]) = (self.0[LINEAR_UNIT], 1.0);
        units
    }
}

/// Values run from -1, for a score of 0, to 1, for a score of 100.
#[derive(Clone)]
pub(super) struct Network {
    /// The inputs are the bits in which a state differs from this one, which are few for most of a match.
    pub origin: Vec<u64>,
    /// A row for each bit of a state, then the bias, and then the outputs for each role that may be to move.
    pub rows: Vec<Row>,
    /// The outputs for one mover: one for each role, or one in all if the second role's value is minus the first's.
    pub outputs: usize,
}

impl Network {
    /// The place of the bias among the rows.
    #[inline(always)]
    pub fn bias(&self) -> usize {
        64 * self.origin.len()
    }

    /// The place of the first output for a state in which `mover` chooses.
    #[inline(always)]
    pub fn first_output(&self, mover: Role) -> usize {
        self.bias() + 1 + mover.index() * self.outputs
    }

    /// The sums of the hidden units in `state`.
    #[inline(always)]
    pub fn sums(&self, state: &[u64]) -> Row {
        self.shifted(self.rows[self.bias()], &self.origin, state)
    }

    /// The same for the state `to`, from the `sums` of the state `from`.
    #[inline(always)]
    pub fn shifted(&self, mut sums: Row, from: &[u64], to: &[u64]) -> Row {
        for_each_change(
            from,
            to,
            #[inline(always)]
            |bit, sign| sums.add(sign, &self.rows[bit]),
        );
        sums
    }

    /// Writes each role's value, in a state that has these `sums` and in which `mover` chooses.
    #[inline(always)]
    pub fn judge(&self, sums: &Row, mover: Role, values: &mut [f32]) {
        let (units, outputs) = (sums.activated(), &self.rows[self.first_output(mover)..][..self.outputs]);
        for (value, output) in values.iter_mut().zip(outputs) {
            *value = squash(units.dot(output));
        }
        if self.outputs < values.len() {
            values[1] = -values[0];
        }
    }
}

/// Calls `visit` with each bit in which two states differ, and with 1 if `to` has it, or else -1.
#[inline(always)]
pub(super) fn for_each_change(from: &[u64], to: &[u64], mut visit: impl FnMut(usize, f32)) {
    for (nth, (&from, &to)) in from.iter().zip(to).enumerate() {
        for bit in ones(from ^ to) {
            visit(64 * nth + bit, if to >> bit & 1 == 1 { 1.0 } else { -1.0 });
        }
    }
}

/// Brings any number between -1 and 1. Unlike `tanh`, it is rounded alike on every system.
#[inline(always)]
pub(super) fn squash(sum: f32) -> f32 {
    sum / (1.0 + sum * sum).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn shifted_sums_are_those_of_the_new_state() {
        let mut rng = Rng::new(1);
        // Whole numbers, so that the order of a sum does not matter.
        let rows = (0..=128).map(|_| Row(std::array::from_fn(|_| rng.below(9) as f32 - 4.0))).collect();
        let mut state = || vec![rng.next_u64(), rng.next_u64()];
        let network = Network { origin: state(), rows, outputs: 1 };
        for _ in 0..50 {
            let (from, to) = (state(), state());
            let has = |state: &[u64], bit: usize| (state[bit / 64] >> (bit % 64) & 1) as f32;
            let term =
                |bit: usize, unit: usize| (has(&to, bit) - has(&network.origin, bit)) * network.rows[bit].0[unit];
            let sum = |unit: usize| network.rows[128].0[unit] + (0..128).map(|bit| term(bit, unit)).sum::<f32>();
            assert_eq!(network.shifted(network.sums(&from), &from, &to), Row(std::array::from_fn(sum)));
        }
    }
}

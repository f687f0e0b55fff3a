//! A small network from the bits of a state to each role's value, which is cheap to update from one state to the next.
//!
//! Every sum is taken in a fixed order and without fused operations, so all instruction sets give the same numbers.

use ggp_core::native::ones;

use crate::{Game, Weights};

/// The hidden units of a block, whose sums fit the processor's registers.
pub(super) const WIDTH: usize = Weights::BLOCK;
/// This unit is not rectified, so that material needs only one weight for each fact.
pub(super) const LINEAR_UNIT: usize = 0;
/// This unit is always 1, which gives each output its bias.
pub(super) const CONSTANT_UNIT: usize = 1;
/// Any other unit gives 0 for a sum below 0, and above it a parabola, by which facts count for more together than apart.
/// These four are part of what a stored network means.
const SLOPE: f32 = 0.7;
const CURVE: f32 = 0.3;
const PARTIAL_SUMS: usize = 8;

/// A number for each unit of a block.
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
        units
            .0
            .iter_mut()
            .zip(&self.0)
            .for_each(|(unit, &sum)| *unit = if sum > 0.0 { sum * (SLOPE + CURVE * sum) } else { 0.0 });
        (units.0[LINEAR_UNIT], units.0[CONSTANT_UNIT]) = (self.0[LINEAR_UNIT], 1.0);
        units
    }

    /// How much the error grows with each of these sums, given how much it grows with each unit's output.
    #[inline(always)]
    pub fn blamed(&self, outputs: &Self) -> Self {
        let mut sums = *outputs;
        let slope = |sum: f32| if sum > 0.0 { SLOPE + 2.0 * CURVE * sum } else { 0.0 };
        sums.0.iter_mut().zip(&self.0).for_each(|(blame, &sum)| *blame *= slope(sum));
        (sums.0[LINEAR_UNIT], sums.0[CONSTANT_UNIT]) = (outputs.0[LINEAR_UNIT], 0.0);
        sums
    }
}

/// Values run from -1, for a score of 0, to 1, for a score of 100.
#[derive(Clone)]
pub(super) struct Network {
    /// The inputs are the bits in which a state differs from this one, which are few for most of a match.
    pub origin: Vec<u64>,
    /// Each has a row for each bit of a state, then the bias, and then the outputs for each [turn](super::steps::Choosers::turn).
    pub blocks: Vec<Vec<Row>>,
    /// The outputs for one turn: one for each player, or one in all if the second player's value is minus the first's.
    pub outputs: usize,
    /// The matches of self-play that it has learned from.
    pub matches: u64,
}

impl Network {
    /// A network whose weights are all 0.
    pub fn blank(game: &dyn Game, blocks: usize, outputs: usize) -> Self {
        let mut network = Self { origin: game.initial().to_vec(), blocks: Vec::new(), outputs, matches: 0 };
        network.blocks = vec![vec![Row::ZERO; network.first_output(game.roles().len() + 1)]; blocks];
        network
    }

    /// `None` if the weights do not fit the game.
    pub fn from_weights(game: &dyn Game, weights: &Weights) -> Option<Self> {
        weights.is_sound(game.roles().len(), game.player_roles().len()).then_some(())?;
        let blank = Self::blank(game, weights.bias.len() / WIDTH, weights.outputs[0].len());
        let (mut network, bias) = (Self { matches: weights.matches, ..blank }, 64 * game.initial().len());
        weights.facts.iter().all(|&(bit, _)| bit < bias).then_some(())?;
        let facts = weights.facts.iter().map(|(bit, list)| (*bit, list));
        for (place, list) in
            facts.chain((bias..).zip([&weights.bias].into_iter().chain(weights.outputs.iter().flatten())))
        {
            network.blocks.iter_mut().zip(list.as_chunks().0).for_each(|(rows, &row)| rows[place] = Row(row));
        }
        Some(network)
    }

    pub fn to_weights(&self, game: &dyn Game) -> Weights {
        let list = |place: usize| self.blocks.iter().flat_map(|rows| rows[place].0).collect();
        let outputs = |turn| (self.first_output(turn)..self.first_output(turn + 1)).map(list).collect();
        Weights {
            matches: self.matches,
            facts: game.fact_bits().into_iter().map(|(bit, _)| (bit, list(bit))).collect(),
            bias: list(self.bias()),
            outputs: (0..=game.roles().len()).map(outputs).collect(),
        }
    }

    /// The place of the bias among the rows.
    #[inline(always)]
    pub fn bias(&self) -> usize {
        64 * self.origin.len()
    }

    /// The place of the first output for a turn.
    #[inline(always)]
    pub fn first_output(&self, turn: usize) -> usize {
        self.bias() + 1 + turn * self.outputs
    }

    /// Puts the sums of each block's units in `state` into `sums`.
    #[inline(always)]
    pub fn sum(&self, state: &[u64], sums: &mut Vec<Row>) {
        sums.clear();
        for rows in &self.blocks {
            sums.push(shifted(rows, rows[self.bias()], &self.origin, state));
        }
    }

    /// Writes each player's value in the state `to`, given the `sums` of the state `from`.
    #[inline(always)]
    pub fn judge(&self, sums: &[Row], [from, to]: [&[u64]; 2], turn: usize, values: &mut [f32]) {
        let totals = &mut values[..self.outputs];
        for (block, (rows, &sums)) in self.blocks.iter().zip(sums).enumerate() {
            let units = shifted(rows, sums, from, to).activated();
            for (total, output) in totals.iter_mut().zip(&rows[self.first_output(turn)..]) {
                *total = units.dot(output) + if block > 0 { *total } else { 0.0 };
            }
        }
        totals.iter_mut().for_each(|total| *total = squash(*total));
        if self.outputs < values.len() {
            values[1] = -values[0];
        }
    }
}

/// The sums of a block in the state `to`, from its `sums` in the state `from`.
#[inline(always)]
fn shifted(rows: &[Row], mut sums: Row, from: &[u64], to: &[u64]) -> Row {
    for_each_change(
        from,
        to,
        #[inline(always)]
        |bit, sign| sums.add(sign, &rows[bit]),
    );
    sums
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
fn squash(sum: f32) -> f32 {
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
        let rows: Vec<_> = (0..=128).map(|_| Row(std::array::from_fn(|_| rng.below(9) as f32 - 4.0))).collect();
        let mut state = || vec![rng.next_u64(), rng.next_u64()];
        let origin = state();
        for _ in 0..50 {
            let (from, to) = (state(), state());
            let has = |state: &[u64], bit: usize| (state[bit / 64] >> (bit % 64) & 1) as f32;
            let term = |bit: usize, unit: usize| (has(&to, bit) - has(&origin, bit)) * rows[bit].0[unit];
            let sum = |unit: usize| rows[128].0[unit] + (0..128).map(|bit| term(bit, unit)).sum::<f32>();
            assert_eq!(
                shifted(&rows, shifted(&rows, rows[128], &origin, &from), &from, &to),
                Row(std::array::from_fn(sum))
            );
        }
    }
}

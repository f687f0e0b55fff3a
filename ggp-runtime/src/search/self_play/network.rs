//! From the bits of a state to each role's value, by a hidden layer and tables of patterns. Both are cheap to update from
//! one state to the next.
//!
//! Every sum is taken in a fixed order and without fused operations, so all instruction sets give the same numbers.

use std::sync::Arc;

use super::changes::{Change, Changes};
use super::patterns::{Layout, Offsets};
use crate::{Game, Pattern, Weights};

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
    /// Each has a row for each bit of a state, then the bias, and then the outputs of each [head](Network::head).
    pub blocks: Vec<Vec<Row>>,
    /// The outputs of one head: one for each player, or one in all if the second player's value is minus the first's.
    pub outputs: usize,
    /// The values that a [turn](super::steps::Choosers::turn) can have, and the steps of a turn that it tells apart.
    turns: usize,
    stages: usize,
    /// The matches of self-play that it has learned from.
    pub matches: u64,
    pub layout: Arc<Layout>,
    /// The patterns' joined tables for each output of each head.
    pub tables: Vec<Vec<i16>>,
    /// See [`Weights::playout_share`].
    pub playout_share: f32,
}

/// What the network makes of one state, from which it judges the states near it.
#[derive(Default)]
pub(super) struct Sums {
    /// For each block.
    pub units: Vec<Row>,
    pub offsets: Vec<Offsets>,
    /// Room for the offsets in another state.
    moved: Vec<Offsets>,
    /// After [`Network::sum`], how the state differs from the origin. [`Network::judge`] overwrites them.
    pub changes: Changes,
}

impl Network {
    /// A network whose hidden layer has only zeros. `None` if the patterns do not fit the game.
    pub fn blank(game: &dyn Game, blocks: usize, [outputs, stages]: [usize; 2], patterns: &[Pattern]) -> Option<Self> {
        let (origin, turns) = (game.initial().to_vec(), game.roles().len() + 1);
        let all_outputs = period(game).is_multiple_of(stages).then_some(turns * stages * outputs)?;
        let layout = Arc::new(Layout::new(patterns, 64 * origin.len())?);
        let blocks = vec![vec![Row::ZERO; 64 * origin.len() + 1 + all_outputs]; blocks];
        let tables = layout.join(patterns, all_outputs);
        Some(Self { origin, blocks, outputs, turns, stages, matches: 0, layout, tables, playout_share: 0.0 })
    }

    /// `None` if the weights do not fit the game.
    pub fn from_weights(game: &dyn Game, weights: &Weights) -> Option<Self> {
        weights.is_sound(game.roles().len(), game.player_roles().len()).then_some(())?;
        let shape = [weights.outputs[0].len(), weights.outputs.len() / (game.roles().len() + 1)];
        let blank = Self::blank(game, weights.bias.len() / WIDTH, shape, &weights.patterns)?;
        let mut network = Self { matches: weights.matches, playout_share: weights.playout_share, ..blank };
        let bias = network.bias();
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
        let outputs = |head| (self.first_output(head)..self.first_output(head + 1)).map(list).collect();
        Weights {
            matches: self.matches,
            facts: game.fact_bits().into_iter().map(|(bit, _)| (bit, list(bit))).collect(),
            bias: list(self.bias()),
            outputs: (0..self.turns * self.stages).map(outputs).collect(),
            patterns: self.layout.split(&self.tables),
            playout_share: self.playout_share,
        }
    }

    /// The same hidden layer alone.
    pub fn without_patterns(&self) -> Option<Self> {
        let layout = Arc::new(Layout::new(&[], self.bias())?);
        Some(Self { tables: layout.join(&[], self.tables.len()), layout, ..self.clone() })
    }

    /// About the bytes that a copy takes, once every output has been learned.
    pub fn bytes(&self) -> usize {
        self.blocks.len() * self.bias() * size_of::<Row>() + self.tables.len() * self.layout.size * size_of::<i16>()
    }

    /// The place of the bias among the rows.
    #[inline(always)]
    pub fn bias(&self) -> usize {
        64 * self.origin.len()
    }

    /// Which outputs judge a state. To place a piece and then turn the board, say, are steps that need their own.
    #[inline(always)]
    pub fn head(&self, turn: usize, state: &[u64]) -> usize {
        // With several phases, the last word of a state is its phase.
        if self.stages == 1 { turn } else { turn + self.turns * (state[state.len() - 1] as usize % self.stages) }
    }

    /// The place of the first output of a head.
    #[inline(always)]
    pub fn first_output(&self, head: usize) -> usize {
        self.bias() + 1 + head * self.outputs
    }

    /// Works out the `sums` of `state`.
    #[inline(always)]
    pub fn sum(&self, state: &[u64], sums: &mut Sums) {
        self.layout.locate(state, &mut sums.offsets);
        sums.changes.list(&self.origin, state);
        sums.units.clear();
        for rows in &self.blocks {
            sums.units.push(shifted(rows, rows[self.bias()], sums.changes.all()));
        }
    }

    /// Writes each player's value in the state `to`, given the `sums` of the state `from`.
    #[inline(always)]
    pub fn judge(&self, sums: &mut Sums, [from, to]: [&[u64]; 2], turn: usize, values: &mut [f32]) {
        let head = self.head(turn, to);
        sums.moved.clone_from(&sums.offsets);
        sums.changes.list(from, to);
        self.layout.relocate(sums.changes.all(), &mut sums.moved);
        for (total, table) in values[..self.outputs].iter_mut().zip(&self.tables[head * self.outputs..]) {
            *total = self.layout.total(table, &sums.moved);
        }
        self.finish(&sums.units, sums.changes.all(), head, values);
    }

    /// The rest of [`Network::judge`], once `values` has what the patterns give for each output.
    #[inline(always)]
    pub fn finish(&self, sums: &[Row], changes: &[Change], head: usize, values: &mut [f32]) {
        let totals = &mut values[..self.outputs];
        for (rows, &sums) in self.blocks.iter().zip(sums) {
            let units = shifted(rows, sums, changes).activated();
            for (total, output) in totals.iter_mut().zip(&rows[self.first_output(head)..]) {
                *total += units.dot(output);
            }
        }
        totals.iter_mut().for_each(|total| *total = squash(*total));
        if self.outputs < values.len() {
            values[1] = -values[0];
        }
    }
}

/// The steps after which the game's cycle of turns repeats.
pub(super) fn period(game: &dyn Game) -> usize {
    game.grounded(None).map_or(1, |game| game.program().period())
}

/// The `sums` of a block after some changes.
#[inline(always)]
fn shifted(rows: &[Row], mut sums: Row, changes: &[Change]) -> Row {
    for change in changes {
        sums.add(change.sign, &rows[change.bit as usize]);
    }
    sums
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
            let (mut changes, mut sums) = (Changes::default(), rows[128]);
            for (from, to) in [(&origin, &from), (&from, &to)] {
                changes.list(from, to);
                sums = shifted(&rows, sums, changes.all());
            }
            assert_eq!(sums, Row(std::array::from_fn(sum)));
        }
    }
}

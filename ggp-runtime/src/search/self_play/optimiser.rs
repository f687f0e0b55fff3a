//! Fits a [`Network`] to examples, by Adam.

use std::collections::HashMap;

use super::network::{CONSTANT_UNIT, LINEAR_UNIT, Network, Row, Sums, WIDTH};
use super::patterns::TableFitter;
use crate::{Game, Pattern, Rng, Term};

/// What a step keeps of the mean of earlier gradients, and of their squares.
const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.999;
/// Keeps the first steps of a rare fact small.
const DAMPING: f32 = 1e-3;
/// Keeps an unused weight's running means out of the denormal numbers, which are slow.
const TINY: f32 = 1e-20;
const DECAY: f32 = 0.01;
/// The size of a step of the hidden layer, as a multiple of the rate.
const STEP: f32 = 0.7;
/// The ranges of the first weights, from a fact and to an output, and the first bias.
const FIRST_INPUT: f32 = 0.1;
const FIRST_OUTPUT: f32 = 0.1;
const FIRST_BIAS: f32 = 0.1;
/// A fact with more arguments shares weights only by its last.
const MOST_ARGUMENTS: usize = 6;

#[derive(Clone, Copy)]
struct Parameter {
    value: Row,
    gradient: Row,
    mean: Row,
    squares: Row,
}

/// A fact's row in the network is the sum of its own weights and of those that it shares with facts like it.
pub(super) struct Optimiser {
    /// Its tables are as of the last [`Optimiser::write_tables`].
    pub network: Network,
    tables: TableFitter,
    /// For each block: one for each of its rows, and then the shared ones.
    parameters: Vec<Vec<Parameter>>,
    /// The parameters that are in use. Most states have bits that no fact lives in.
    used: Vec<usize>,
    /// A fact's bit, and a parameter that it shares.
    ties: Vec<(usize, usize)>,
    /// What is left of the initial squares, which were 0.
    bias_of_squares: f32,
    sums: Sums,
    errors: Vec<f32>,
}

/// A network with small random weights, this many outputs for each head, and this many stages.
pub(super) fn untrained(
    game: &dyn Game,
    blocks: usize,
    shape @ [outputs, _]: [usize; 2],
    patterns: &[Pattern],
    rng: &mut Rng,
) -> Network {
    let mut network = Network::blank(game, blocks, shape, patterns).expect("it was shaped for this game");
    let facts = game.fact_bits();
    let mut random = |range: f32| {
        let weight = |unit| if unit > CONSTANT_UNIT { (rng.fraction() as f32 - 0.5) * range } else { 0.0 };
        Row(std::array::from_fn(weight))
    };
    let bias = network.bias();
    for rows in &mut network.blocks {
        facts.iter().for_each(|&(bit, _)| rows[bit] = random(FIRST_INPUT));
        rows[bias].0[CONSTANT_UNIT + 1..].fill(FIRST_BIAS);
        for output in 0..outputs {
            let mut row = random(FIRST_OUTPUT / (blocks as f32).sqrt());
            row.0[LINEAR_UNIT] = if output == 0 { 1.0 / blocks as f32 } else { 0.0 };
            rows[bias + 1 + output..].iter_mut().step_by(outputs).for_each(|of_head| *of_head = row);
        }
    }
    network
}

impl Optimiser {
    /// About the bytes that it takes for each bit of a state and each block.
    pub const BYTES_A_BIT: usize = 2 * size_of::<Parameter>();

    /// Goes on from the weights of `network`.
    pub fn new(game: &dyn Game, network: Network) -> Self {
        let (facts, rows) = (game.fact_bits(), network.blocks[0].len());
        let (mut shared, mut ties) = (HashMap::new(), Vec::new());
        for (bit, fact) in &facts {
            for pattern in shared_patterns(fact) {
                let next = rows + shared.len();
                ties.push((*bit, *shared.entry(pattern).or_insert(next)));
            }
        }
        let parameters = |rows: &Vec<Row>| {
            let values = rows.iter().copied().chain(std::iter::repeat_n(Row::ZERO, shared.len()));
            values.map(|value| Parameter { value, gradient: Row::ZERO, mean: Row::ZERO, squares: Row::ZERO }).collect()
        };
        Self {
            parameters: network.blocks.iter().map(parameters).collect(),
            used: facts.iter().map(|&(bit, _)| bit).chain(network.bias()..rows + shared.len()).collect(),
            tables: TableFitter::new(&network.layout, &network.tables),
            network,
            ties,
            bias_of_squares: 1.0,
            sums: Sums::default(),
            errors: Vec::new(),
        }
    }

    /// Adds the gradient for one state, which should have a value of `targets` for each output.
    #[inline(always)]
    pub fn learn(&mut self, state: &[u64], turn: usize, targets: &[f32], rate: f32) {
        let Self { network, tables, parameters, sums, errors, .. } = self;
        network.sum(state, sums);
        errors.clear();
        let head = network.head(turn, state);
        for output in head * network.outputs..(head + 1) * network.outputs {
            errors.push(tables.total(&network.layout, output, &sums.offsets));
        }
        network.finish(&sums.units, &[], head, errors);
        for ((error, target), output) in errors.iter_mut().zip(targets).zip(head * network.outputs..) {
            *error -= target;
            tables.learn(&network.layout, output, &sums.offsets, *error, rate);
        }
        for ((rows, parameters), block) in network.blocks.iter().zip(parameters).zip(&sums.units) {
            let (units, mut blame) = (block.activated(), Row::ZERO);
            for (output, &error) in (network.first_output(head)..).zip(&*errors) {
                parameters[output].gradient.add(error, &units);
                blame.add(error, &rows[output]);
            }
            let blame = block.blamed(&blame);
            parameters[network.bias()].gradient.add(1.0, &blame);
            for change in sums.changes.all() {
                parameters[change.bit as usize].gradient.add(change.sign, &blame);
            }
        }
    }

    /// Brings the network's tables up to date, which costs as much as learning from an example for each hundred numbers.
    #[inline(always)]
    pub fn write_tables(&mut self) {
        self.tables.write(&self.network.layout, &mut self.network.tables);
    }

    /// Moves the weights against the gradients that were added since the last step.
    #[inline(always)]
    pub fn step(&mut self, rate: f32) {
        self.tables.step(rate);
        let Self { network, parameters, used, ties, bias_of_squares, .. } = self;
        *bias_of_squares = (*bias_of_squares * MEMORY).max(TINY);
        let rate = rate * STEP * (1.0 - *bias_of_squares).sqrt();
        for (rows, parameters) in network.blocks.iter_mut().zip(parameters) {
            for &(bit, shared) in &*ties {
                let gradient = parameters[bit].gradient;
                parameters[shared].gradient.add(1.0, &gradient);
            }
            for &place in &*used {
                let Parameter { value, gradient, mean, squares } = &mut parameters[place];
                for unit in 0..WIDTH {
                    let gradient = std::mem::take(&mut gradient.0[unit]);
                    mean.0[unit] = MOMENTUM * mean.0[unit] + (1.0 - MOMENTUM) * gradient + TINY;
                    squares.0[unit] = MEMORY * squares.0[unit] + (1.0 - MEMORY) * gradient * gradient + TINY;
                    value.0[unit] -= rate * (mean.0[unit] / (squares.0[unit].sqrt() + DAMPING) + DECAY * value.0[unit]);
                }
                if let Some(row) = rows.get_mut(place) {
                    *row = *value;
                }
            }
            for &(bit, shared) in &*ties {
                rows[bit].add(1.0, &parameters[shared].value);
            }
        }
    }
}

/// The patterns by which `fact` shares weights: its last argument alone, and with each other one.
///
/// On a board those are all the pieces of one kind, and those in one row or column.
fn shared_patterns(fact: &Term) -> Vec<Term> {
    let Some(last) = fact.args().len().checked_sub(1).filter(|&last| last > 0) else { return Vec::new() };
    let others = if (2..MOST_ARGUMENTS).contains(&last) { 0..last } else { 0..0 };
    others.chain([last]).map(|kept| fact.with_gaps(|at| at != kept && at != last)).collect()
}

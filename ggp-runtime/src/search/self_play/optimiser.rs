//! Fits a [`Network`] to examples, by Adam.

use std::collections::HashMap;

use super::network::{CONSTANT_UNIT, LINEAR_UNIT, Network, Row, WIDTH, for_each_change};
use crate::{Game, Rng, Term};

/// What a step keeps of the mean of earlier gradients, and of their squares.
const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.999;
/// Keeps the first steps of a rare fact small.
const DAMPING: f32 = 1e-3;
/// Keeps an unused weight's running means out of the denormal numbers, which are slow.
const TINY: f32 = 1e-20;
const DECAY: f32 = 0.01;
/// The ranges of the first weights, from a fact and to an output, and the first bias.
const FIRST_INPUT: f32 = 0.1;
const FIRST_OUTPUT: f32 = 0.3;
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
    pub network: Network,
    /// For each block: one for each of its rows, and then the shared ones.
    parameters: Vec<Vec<Parameter>>,
    /// The parameters that are in use. Most states have bits that no fact lives in.
    used: Vec<usize>,
    /// A fact's bit, and a parameter that it shares.
    ties: Vec<(usize, usize)>,
    /// What is left of the initial squares, which were 0.
    bias_of_squares: f32,
    sums: Vec<Row>,
    errors: Vec<f32>,
}

/// A network with small random weights, and this many outputs for each turn.
pub(super) fn untrained(game: &dyn Game, blocks: usize, outputs: usize, rng: &mut Rng) -> Network {
    let (mut network, facts) = (Network::blank(game, blocks, outputs), game.fact_bits());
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
            rows[bias + 1 + output..].iter_mut().step_by(outputs).for_each(|of_turn| *of_turn = row);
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
            network,
            ties,
            bias_of_squares: 1.0,
            sums: Vec::new(),
            errors: Vec::new(),
        }
    }

    /// Adds the gradient for one state, which should have a value of `targets` for each output.
    #[inline(always)]
    pub fn learn(&mut self, state: &[u64], turn: usize, targets: &[f32]) {
        let Self { network, parameters, sums, errors, .. } = self;
        network.sum(state, sums);
        errors.resize(network.outputs, 0.0);
        network.judge(sums, [&[], &[]], turn, errors);
        errors.iter_mut().zip(targets).for_each(|(error, target)| *error -= target);
        for ((rows, parameters), sums) in network.blocks.iter().zip(parameters).zip(&*sums) {
            let (units, mut blame) = (sums.activated(), Row::ZERO);
            for (output, &error) in (network.first_output(turn)..).zip(&*errors) {
                parameters[output].gradient.add(error, &units);
                blame.add(error, &rows[output]);
            }
            let blame = sums.blamed(&blame);
            parameters[network.bias()].gradient.add(1.0, &blame);
            for_each_change(
                &network.origin,
                state,
                #[inline(always)]
                |bit, sign| parameters[bit].gradient.add(sign, &blame),
            );
        }
    }

    /// Moves the weights against the gradients that were added since the last step.
    #[inline(always)]
    pub fn step(&mut self, rate: f32) {
        let Self { network, parameters, used, ties, bias_of_squares, .. } = self;
        *bias_of_squares = (*bias_of_squares * MEMORY).max(TINY);
        let rate = rate * (1.0 - *bias_of_squares).sqrt();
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

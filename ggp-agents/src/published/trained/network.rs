//! The one form of every learned evaluator: a feed-forward network. A linear function is a network of one node.

use ggp_analysis::features::PatternCounts;
use ggp_runtime::search::Evaluator;
use ggp_runtime::{Machine, Rng, Role};
use serde::{Deserialize, Serialize};

/// A source and its weight. Sources are numbered from the inputs on through the nodes.
pub(super) type Link = (usize, f32);

/// Nodes in the order of evaluation, each as its links. The last is the output, and the others are [`squash`]ed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Network(pub Vec<Vec<Link>>);

/// From any number to one between -1 and 1. It is cheaper than `tanh`, and keeps large numbers apart for longer.
pub(super) fn squash(sum: f32) -> f32 {
    sum / (1.0 + sum.abs())
}

impl Network {
    /// The weighted sum of the inputs.
    pub fn linear(weights: impl IntoIterator<Item = f32>) -> Self {
        Self(vec![weights.into_iter().enumerate().collect()])
    }

    pub fn weights(&self) -> impl Iterator<Item = f32> {
        self.0.iter().flatten().map(|&(_, weight)| weight)
    }

    pub fn weights_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.0.iter_mut().flatten().map(|(_, weight)| weight)
    }

    /// The output for the inputs in `values`, after which it leaves the values of the other nodes.
    pub fn output(&self, values: &mut Vec<f32>) -> f32 {
        let Some((output, hidden)) = self.0.split_last() else { return 0.0 };
        for links in hidden {
            values.push(squash(weighted_sum(links, values)));
        }
        weighted_sum(output, values)
    }

    /// The network whose output is `gain` times this one's, plus `offset`.
    pub fn scaled(mut self, gain: f32, offset: f32) -> Self {
        if let Some(output) = self.0.last_mut() {
            output.iter_mut().for_each(|(_, weight)| *weight *= gain);
            output.extend((offset != 0.0).then_some((0, offset)));
        }
        self
    }

    /// Whether every link comes from one of so many inputs, or from an earlier node.
    pub fn is_sound(&self, inputs: usize) -> bool {
        self.0.iter().zip(inputs..).all(|(links, own)| links.iter().all(|&(source, _)| source < own))
    }

    /// One step of normalised least squares, which moves a linear network's output by about `change` for `inputs`.
    pub fn nudge(&mut self, inputs: &[f32], change: f32) {
        let step = change / inputs.iter().map(|input| input * input).sum::<f32>();
        self.weights_mut().zip(inputs).for_each(|(weight, input)| *weight += step * input);
    }
}

/// In four sums, so that each addition need not wait for the last.
fn weighted_sum(links: &[Link], values: &[f32]) -> f32 {
    let term = |&(source, weight): &Link| values[source] * weight;
    let (fours, rest) = links.as_chunks::<4>();
    let mut sums = [rest.iter().map(term).sum(), 0.0, 0.0, 0.0];
    for [a, b, c, d] in fours {
        sums = [sums[0] + term(a), sums[1] + term(b), sums[2] + term(c), sums[3] + term(d)];
    }
    sums.iter().sum()
}

/// A network as an evaluator. It estimates the score of one role, and gives any other 100 minus that.
#[derive(Clone)]
pub(super) struct Judge {
    pub role: Role,
    pub inputs: PatternCounts,
    pub network: Network,
}

impl Judge {
    pub fn output(&mut self, state: &[u64]) -> f32 {
        self.network.output(self.inputs.read(state))
    }
}

impl Evaluator for Judge {
    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, _: &mut Rng) -> f32 {
        let lead = 50.0 * squash(self.output(machine.state()));
        if role == self.role { 50.0 + lead } else { 50.0 - lead }
    }
}

/// A score from 0 to 100 on the scale of [`squash`].
pub(super) fn signed(score: f32) -> f32 {
    score / 50.0 - 1.0
}

/// A number between `-most` and `most`.
pub(super) fn uniform(rng: &mut Rng, most: f32) -> f32 {
    most * (2.0 * rng.fraction() as f32 - 1.0)
}

/// A standard normal number, by the Box-Muller transform.
pub(super) fn normal(rng: &mut Rng) -> f32 {
    ((-2.0 * (1.0 - rng.fraction()).ln()).sqrt() * (std::f64::consts::TAU * rng.fraction()).cos()) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hidden_node_is_squashed_and_the_output_is_not() {
        // The hidden node has 1 + 2 = 3, which squashes to 3/4.
        let network = Network(vec![vec![(0, 1.0), (1, 1.0)], vec![(1, 0.5), (2, 4.0)]]);
        assert_eq!(network.output(&mut vec![1.0, 2.0]), 4.0);
        assert_eq!(network.clone().scaled(-2.0, 1.0).output(&mut vec![1.0, 2.0]), -7.0);
        assert!(network.is_sound(2) && !network.is_sound(1));
    }
}

//! Blondie24 (Chellapilla and Fogel): an evolution strategy in which each weight has its own, evolving, step size.

use std::cmp::Reverse;

use ggp_runtime::Rng;

use crate::published::trained::gym::Gym;
use crate::published::trained::network::{Network, normal, uniform};

const FIRST_WEIGHT: f32 = 0.2;
const FIRST_SIGMA: f32 = 0.05;
/// Sigmas walk at random, and in long training would otherwise overflow.
const LARGEST_SIGMA: f32 = 1.0;
/// The meetings of each network in a generation.
const ROUNDS: usize = 5;

struct Member {
    network: Network,
    sigmas: Vec<f32>,
}

impl Member {
    /// Two hidden layers. The counts of pieces also go straight to the output, as the piece difference did.
    fn random(inputs: usize, totals: usize, hidden: usize, rng: &mut Rng) -> Self {
        let (first, second) = (inputs..inputs + hidden, inputs + hidden..inputs + hidden + hidden.div_ceil(4));
        let mut sources = vec![(0..inputs).collect::<Vec<_>>(); first.len()];
        sources.extend(second.clone().map(|_| (0..1).chain(first.clone()).collect()));
        sources.push((0..=totals).chain(second).collect());
        let node =
            |sources: Vec<usize>| sources.into_iter().map(|source| (source, uniform(rng, FIRST_WEIGHT))).collect();
        let network = Network(sources.into_iter().map(node).collect());
        Self { sigmas: vec![FIRST_SIGMA; network.weights().count()], network }
    }

    /// Each sigma changes first, and then sets the size of its weight's change.
    fn offspring(&self, mut normal: impl FnMut() -> f32) -> Self {
        let tau = (2.0 * (self.sigmas.len() as f32).sqrt()).sqrt().recip();
        let (mut network, mut sigmas) = (self.network.clone(), self.sigmas.clone());
        for (weight, sigma) in network.weights_mut().zip(&mut sigmas) {
            *sigma = LARGEST_SIGMA.min(*sigma * (tau * normal()).exp());
            *weight += *sigma * normal();
        }
        Self { network, sigmas }
    }
}

/// A network is not told by how much it won or lost.
fn points(lead: f32) -> i32 {
    i32::from(lead > 0.0) - 2 * i32::from(lead < 0.0)
}

/// The better half of the parents and their offspring, the best first.
fn generation(gym: &mut Gym<'_>, parents: Vec<Member>) -> Option<Vec<Member>> {
    let size = parents.len();
    let mut members: Vec<(Member, i32)> = Vec::new();
    for parent in parents {
        gym.budget.has_more().then_some(())?;
        members.extend([(parent.offspring(|| normal(&mut gym.rng)), 0), (parent, 0)]);
    }
    for _ in 0..ROUNDS {
        gym.rng.shuffle(&mut members);
        for [first, second] in members.as_chunks_mut().0 {
            let lead = gym.meet(&first.0.network, &second.0.network)?;
            first.1 += points(lead);
            second.1 += points(-lead);
        }
    }
    members.sort_by_key(|&(_, points)| Reverse(points));
    Some(members.into_iter().take(size).map(|(member, _)| member).collect())
}

pub(super) fn evolve(gym: &mut Gym<'_>, size: usize, hidden: usize) -> Option<Network> {
    let member = |_| gym.budget.has_more().then(|| Member::random(gym.inputs, gym.totals, hidden, &mut gym.rng));
    let (mut parents, mut best) = ((0..size / 2).map(member).collect::<Option<Vec<_>>>()?, None);
    for number in 1_u64.. {
        let Some(survivors) = generation(gym, parents) else { break };
        best = Some(survivors[0].network.clone());
        parents = survivors;
        (gym.progress)(&format!("generation {number}"));
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weight_moves_by_its_new_sigma() {
        // With four weights tau is 1/2, so a draw of 2 multiplies a sigma by e.
        let parent = Member { network: Network::linear([1.0; 4]), sigmas: vec![0.1; 4] };
        let mut draws = [2.0, 1.0, 0.0, -1.0, -2.0, 1.0, 0.0, 0.0].into_iter();
        let child = parent.offspring(|| draws.next().unwrap());
        let rounded = |numbers: Vec<f32>| numbers.iter().map(|number| (number * 1e3).round()).collect::<Vec<_>>();
        assert_eq!(rounded(child.sigmas), [272.0, 100.0, 37.0, 100.0]);
        assert_eq!(rounded(child.network.weights().collect()), [1272.0, 900.0, 1037.0, 1000.0]);
    }

    #[test]
    fn only_the_sign_of_a_result_counts() {
        assert_eq!([100.0, 1.0, 0.0, -1.0, -100.0].map(points), [1, 1, 0, -2, -2]);
    }

    #[test]
    fn the_counts_of_pieces_reach_the_output_directly() {
        let network = Member::random(10, 2, 8, &mut Rng::new(0)).network;
        let sources: Vec<_> = network.0.last().unwrap().iter().map(|link| link.0).collect();
        assert_eq!((network.0.len(), sources), (8 + 2 + 1, vec![0, 1, 2, 18, 19]));
    }
}

//! Kendall and Whitwell's population dynamics (2001): a weight mutates by as much as the population disagrees on it.

use crate::published::trained::gym::Gym;
use crate::published::trained::network::{Network, uniform};
use ggp_core::Moments;

/// Each member's weights.
struct Population(Vec<Vec<f32>>);

impl Population {
    /// The mean and the deviation of each weight.
    fn spreads(&self) -> Vec<(f32, f32)> {
        let column = |at: usize| self.0.iter().map(|member| f64::from(member[at])).collect::<Moments>();
        (0..self.0[0].len()).map(column).map(|it| (it.mean() as f32, it.deviation() as f32)).collect()
    }

    /// Copies the winner of two matches over the loser, and mutates both. `draw` gives numbers from -1/2 to 1/2.
    fn settle(&mut self, [first, second]: [usize; 2], lead: f32, mut draw: impl FnMut() -> f32) {
        let spreads = self.spreads();
        let [winner, loser] = if lead < 0.0 { [second, first] } else { [first, second] };
        let scales = match lead.abs() {
            0.0 => [0.5, 0.5],
            100.0 => [0.0, 2.0],
            _ => [0.2, 1.0],
        };
        if lead != 0.0 {
            self.0[loser] = self.0[winner].clone();
        }
        for (member, scale) in [winner, loser].into_iter().zip(scales) {
            self.0[member].iter_mut().zip(&spreads).for_each(|(weight, spread)| *weight += draw() * scale * spread.1);
        }
    }

    /// A common factor changes no move, and keeps the weights in range however long they drift.
    fn rescale(&mut self) {
        let largest = self.0.iter().flatten().fold(f32::MIN_POSITIVE, |largest, weight| weight.abs().max(largest));
        self.0.iter_mut().flatten().for_each(|weight| *weight /= largest);
    }
}

/// Each member in turn meets one that is later in the line, so that a strong one may spread many times in a pass.
fn pass(gym: &mut Gym<'_>, population: &mut Population) -> Option<()> {
    let size = population.0.len();
    for first in 0..size - 1 {
        let pair = [first, first + 1 + gym.rng.below(size - first - 1)];
        let [a, b] = pair.map(|member| Network::linear(population.0[member].iter().copied()));
        let lead = gym.meet(&a, &b)?;
        population.settle(pair, lead, || uniform(&mut gym.rng, 0.5));
    }
    population.0.reverse();
    population.rescale();
    Some(())
}

pub(super) fn evolve(gym: &mut Gym<'_>, size: usize) -> Option<Network> {
    let member = |_| (0..gym.inputs).map(|input| if input == 0 { 0.0 } else { uniform(&mut gym.rng, 1.0) }).collect();
    let (mut population, mut passes) = (Population((0..size).map(member).collect()), 0_u64);
    while pass(gym, &mut population).is_some() {
        passes += 1;
        (gym.progress)(&format!("generation {passes}"));
    }
    (passes > 0).then(|| Network::linear(population.spreads().into_iter().map(|(mean, _)| mean)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mutation_follows_the_result_and_the_spread() {
        // The first weight has a deviation of 10. All agree on the second, so it never moves.
        let after = |lead| {
            let mut population = Population(vec![vec![10.0, 7.0], vec![30.0, 7.0]]);
            population.settle([0, 1], lead, || 0.5);
            population.0
        };
        assert_eq!(after(100.0), [[10.0, 7.0], [20.0, 7.0]]);
        assert_eq!(after(-50.0), [[35.0, 7.0], [31.0, 7.0]]);
        assert_eq!(after(0.0), [[12.5, 7.0], [32.5, 7.0]]);
    }
}

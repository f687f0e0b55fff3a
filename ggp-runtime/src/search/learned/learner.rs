//! Fits a [`Linear`] model: a machine finds states by random play, and lanes score them.

use std::collections::HashMap;

use super::{Linear, UNIT};
use crate::search::Budget;
use crate::search::playout::choose_at_random;
use crate::{Game, Lanes, MAX_PLAYOUT_LENGTH, Machine, Mask, Move, Rng, Role, Simd};
use ggp_core::native::ones;

/// An example is scored twice, by this many playouts each time, which tells the model's error from their chance.
const PLAYOUTS_EACH: usize = 4;
const EXAMPLES_A_STEP: usize = Mask::LANES / PLAYOUTS_EACH / 2;
/// The states of one match are much alike, so only one in this many becomes an example.
const STATES_AN_EXAMPLE: usize = 4;
/// Facts share weights by pairs among this many of their last arguments.
const MOST_ARGUMENTS: usize = 4;
/// The step of gradient descent, for a weight that facts share and for a fact's own.
const SHARED_RATE: f32 = 0.05;
const OWN_RATE: f32 = 0.02;
/// Keeps the first steps of a rare fact's weight small.
const DAMPING: f32 = 2.0;
/// What a step keeps of the squares of earlier gradients, so that the model can follow the match.
const MEMORY: f32 = 0.999;
/// The weight of the last step in the running measures of fit.
const FIT_RATE: f32 = 0.01;

#[derive(Clone, Copy, Default)]
struct Parameter {
    value: f32,
    gradient: f32,
    squares: f32,
}

pub(in crate::search) struct Learner {
    pub model: Linear,
    pub steps: u32,
    machine: Box<dyn Machine>,
    lanes: Lanes,
    /// The features are the bits in which a state differs from this one.
    initial: Vec<u64>,
    /// One for each bit, then the bias, then those that bits share.
    parameters: Vec<Parameter>,
    /// A bit, and a parameter that it shares.
    ties: Vec<(usize, usize)>,
    /// The mean square of the model's error, and the variance of its estimates.
    error: f32,
    spread: f32,
    /// The mean square of what a move does to the logit.
    shift: f32,
}

impl Learner {
    /// More steps from one state would change little.
    pub const ENOUGH_STEPS: u32 = 5_000;

    /// `None` if the engine has no lanes.
    pub fn new(game: &dyn Game, role: Role) -> Option<Self> {
        let (lanes, initial) = (game.lanes(Simd::best())?, game.initial().to_vec());
        let bits = 64 * initial.len();
        let ties = ties(game, bits);
        let parameters = 1 + ties.iter().map(|&(_, shared)| shared).fold(bits, usize::max);
        Some(Self {
            model: Linear { role, weights: vec![0; bits], state: initial.clone(), logit: 0 },
            steps: 0,
            machine: game.machine(),
            lanes,
            initial,
            parameters: vec![Parameter::default(); parameters],
            ties,
            error: 0.0,
            spread: 0.0,
            shift: 0.0,
        })
    }

    /// The share of the variance among the latest examples that the model explains, once it is fitted. Noise gives a half.
    pub fn fit(&self) -> f32 {
        self.spread / (self.spread + self.error.max(1e-6))
    }

    /// How far one move of random play shifts the estimate of an even position, in points, as a root mean square.
    pub fn swing(&self) -> f32 {
        25.0 * self.shift.sqrt()
    }

    /// Learns from a few states that random play reaches from `root`, and spends its playouts from `budget`.
    /// `None` if the budget ends first, or the game is over.
    pub fn step(&mut self, root: &[u64], rng: &mut Rng, budget: &mut Budget) -> Option<()> {
        budget.count_left().is_none_or(|left| left >= Mask::LANES as u64).then_some(())?;
        let states = self.sample_states(root, rng, budget)?;
        let examples: Vec<&[u64]> = states.chunks_exact(self.initial.len()).collect();
        let twice: Vec<&[u64]> = examples.iter().flat_map(|&state| [state; 2]).collect();
        let sums = self.lanes.evaluate_while(&twice, PLAYOUTS_EACH, rng, || budget.has_more())?;
        let sums = sums.into_iter().skip(self.model.role.index()).step_by(self.machine.role_count());
        let scores: Vec<f32> = sums.map(|sum| sum as f32 / (100 * PLAYOUTS_EACH) as f32).collect();
        self.measure(&examples, scores.as_chunks().0);
        self.descend();
        budget.spend(Mask::LANES as u64);
        Some(())
    }

    fn sample_states(&mut self, root: &[u64], rng: &mut Rng, budget: &mut Budget) -> Option<Vec<u64>> {
        let (mut joint, mut states) = (vec![Move::default(); self.machine.role_count()], Vec::new());
        while states.len() < EXAMPLES_A_STEP * self.initial.len() {
            self.machine.load(root);
            let mut length = 0;
            while length < MAX_PLAYOUT_LENGTH
                && states.len() < EXAMPLES_A_STEP * self.initial.len()
                && choose_at_random(&mut *self.machine, &mut joint, rng).is_some()
            {
                budget.has_more().then_some(())?;
                if rng.below(STATES_AN_EXAMPLE) == 0 {
                    states.extend_from_slice(self.machine.state());
                    let before = self.model.logit(self.machine.state());
                    self.machine.advance(&joint);
                    let shift = self.model.logit(self.machine.state()) - before;
                    self.shift += FIT_RATE / 16.0 * (shift * shift - self.shift);
                } else {
                    self.machine.advance(&joint);
                }
                length += 1;
            }
            (length > 0).then_some(())?;
        }
        Some(states)
    }

    /// Adds up the gradient of the cross-entropy, and the measures of fit.
    fn measure(&mut self, examples: &[&[u64]], scores: &[[f32; 2]]) {
        let (bias, mut error, mut sum, mut squares) = (self.model.weights.len(), 0.0, 0.0, 0.0);
        for (state, &[first, second]) in examples.iter().zip(scores) {
            let estimate = self.model.estimate(state);
            let miss = (first + second) / 2.0 - estimate;
            self.parameters[bias].gradient += miss;
            for (nth, (&word, &initial)) in state.iter().zip(&self.initial).enumerate() {
                for bit in ones(word ^ initial) {
                    self.parameters[64 * nth + bit].gradient += if word >> bit & 1 == 1 { miss } else { -miss };
                }
            }
            error += (first - estimate) * (second - estimate);
            (sum, squares) = (sum + estimate, squares + estimate * estimate);
        }
        self.steps = self.steps.saturating_add(1);
        let (count, rate) = (examples.len() as f32, FIT_RATE.max(2.0 / (self.steps as f32 + 1.0)));
        self.error += rate * (error / count - self.error);
        self.spread += rate * (squares / count - (sum / count).powi(2) - self.spread);
    }

    /// One step of AdaGrad.
    fn descend(&mut self) {
        let bias = self.model.weights.len();
        for &(bit, shared) in &self.ties {
            self.parameters[shared].gradient += self.parameters[bit].gradient;
        }
        for (nth, parameter) in self.parameters.iter_mut().enumerate() {
            let (gradient, rate) =
                (std::mem::take(&mut parameter.gradient), if nth < bias { OWN_RATE } else { SHARED_RATE });
            parameter.squares = MEMORY * parameter.squares + gradient * gradient;
            parameter.value += rate * gradient / (parameter.squares + DAMPING).sqrt();
        }
        let (model, units) = (&mut self.model, |parameter: &Parameter| (parameter.value / UNIT) as i32);
        model.weights.iter_mut().zip(&self.parameters).for_each(|(weight, own)| *weight = units(own));
        for &(bit, shared) in &self.ties {
            model.weights[bit] = model.weights[bit].saturating_add(units(&self.parameters[shared]));
        }
        model.state.clone_from(&self.initial);
        model.logit = units(&self.parameters[bias]);
    }
}

/// Ties each fact's bit to a parameter for its last argument, and one for each pair of its arguments.
fn ties(game: &dyn Game, bits: usize) -> Vec<(usize, usize)> {
    let (facts, mut shared, mut ties) = (game.fact_bits(), HashMap::new(), Vec::new());
    for (bit, fact) in facts.iter().filter(|(bit, _)| *bit < bits) {
        let arguments = fact.args();
        let Some(last) = arguments.len().checked_sub(1).filter(|&last| last > 0) else { continue };
        let columns = arguments.len().saturating_sub(MOST_ARGUMENTS)..=last;
        let pairs = columns.flat_map(|a| (a + 1..=last).map(move |b| (a, b)));
        for (a, b) in pairs.chain([(last, last)]) {
            let next = bits + 1 + shared.len();
            ties.push((*bit, *shared.entry(fact.with_gaps(|at| at != a && at != b)).or_insert(next)));
        }
    }
    ties
}

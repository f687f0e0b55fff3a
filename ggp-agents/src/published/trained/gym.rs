//! Where networks play each other.

use ggp_core::Moments;
use ggp_runtime::search::Budget;
use ggp_runtime::{Rng, Role};

use super::network::{Judge, Network};
use super::sample::SampledStates;
use crate::parts::Sparring;

/// The states by which an evolved network's scale is set, and the deviation that its output is given over them.
const CALIBRATION_STATES: usize = 256;
const CALIBRATED_DEVIATION: f32 = 0.25;

/// Every network here estimates the score of `role`. It plays either that role, or all the others against it.
pub(super) struct Gym<'a> {
    pub role: Role,
    /// How many inputs there are. After the constant come `totals` counts of pieces.
    pub inputs: usize,
    pub totals: usize,
    pub sample: &'a SampledStates,
    pub sparring: Sparring,
    pub judges: [Judge; 2],
    pub rng: Rng,
    pub budget: Budget,
    /// Takes a line on how far learning has come.
    pub progress: &'a mut dyn FnMut(&str),
}

/// What a method learned: the best network to play the gym's role, and the best to play against it.
pub(super) struct Champions {
    pub own: Network,
    pub rival: Network,
}

impl From<Network> for Champions {
    fn from(network: Network) -> Self {
        Self { own: network.clone(), rival: network }
    }
}

impl Gym<'_> {
    /// The scores of one match, or `None` once the budget has ended.
    pub fn play(&mut self, own: &Network, rival: &Network) -> Option<[f32; 2]> {
        let [first, second] = &mut self.judges;
        first.network.0.clone_from(&own.0);
        second.network.0.clone_from(&rival.0);
        self.sparring.play(self.role, first, second, &mut self.budget)
    }

    /// How much more `first` scores in the gym's role against `second` than `second` does against `first`.
    ///
    /// That is fair whoever moves first, and has a meaning for any number of roles.
    pub fn meet(&mut self, first: &Network, second: &Network) -> Option<f32> {
        Some(self.play(first, second)?[0] - self.play(second, first)?[0])
    }

    /// Gives a network's output a mean of zero and a set deviation in random play.
    ///
    /// Wins and losses say only how states are ordered, but quiescence and draws need a scale.
    pub fn calibrate(&mut self, network: Network) -> Network {
        let states = self.sample.states.iter().step_by(1 + self.sample.states.len() / CALIBRATION_STATES);
        let outputs: Moments =
            states.map(|seen| f64::from(network.output(self.judges[0].inputs.read(&seen.words)))).collect();
        let (mean, deviation) = (outputs.mean() as f32, outputs.deviation() as f32);
        let gain = CALIBRATED_DEVIATION / deviation.max(1e-6);
        network.scaled(gain, -mean * gain)
    }
}

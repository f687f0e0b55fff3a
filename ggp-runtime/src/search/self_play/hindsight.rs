//! What a search has seen of its network's errors. That sets how widely it looks, and which moves it tries first.
//!
//! A network that one more step seldom surprises is best followed down a few long lines. One that often errs needs its
//! second choices tried too. The same network may be of either kind, by the stage of the match.

use super::tree::Arm;
use crate::Role;
use crate::search::ByMove;

/// The surprise before any is seen, what is added to each so that none is 0, and the weight of the last in their mean.
const FIRST_SURPRISE: f32 = 0.15;
const LEAST_SURPRISE: f32 = 0.005;
const SURPRISE_RATE: f32 = 1.0 / 256.0;
/// The constant of PUCT, in surprises.
const EXPLORATION: f32 = 4.5;
/// A new node explores as if it had had so many more visits.
const HEAD_START: f32 = 5.0;
/// A move that seems so many surprises worse than the best gets a quarter of its prior.
const PRIOR_WIDTH: f32 = 1.5;
/// What an arm loses in urgency for each pending leaf below it, in surprises. It spreads the threads over the tree.
const PENDING_LOSS: f32 = 0.25;
/// The weight of a move's last gain in its mean gain, and the share of that mean which its next estimate gets.
const GAIN_RATE: f32 = 0.1;
const GAIN_SHARE: f32 = 0.8;

#[derive(Clone)]
pub(super) struct Hindsight {
    /// By how much the expansion of a leaf has lately changed its value, on average.
    surprise: f32,
    /// By how much search has beaten the estimates of each move, anywhere in the tree. A threat that the network
    /// overlooks in one state it tends to overlook in the next. `None` where trees are too small to tell.
    gains: Option<ByMove<f32>>,
}

impl Hindsight {
    pub fn new(learns_moves: bool) -> Self {
        Self { surprise: FIRST_SURPRISE, gains: learns_moves.then(ByMove::default) }
    }

    /// Takes in an arm of `mover` that has just had a visit.
    #[inline(always)]
    pub fn note(&mut self, mover: Role, arm: &Arm) {
        let gain = arm.value - arm.estimate;
        if arm.visits == 1 {
            self.surprise += SURPRISE_RATE * (gain.abs() + LEAST_SURPRISE - self.surprise);
        }
        // So that the most visited arms do not drown the others.
        if let Some(gains) = self.gains.as_mut().filter(|_| arm.visits.is_power_of_two()) {
            let mean = gains.get_mut(mover, arm.action);
            *mean += GAIN_RATE * (gain - *mean);
        }
    }

    /// Takes in a descent that came back to a state on its own path. It expands nothing, so without this the search
    /// would go on taking it.
    pub fn note_repeat(&mut self) {
        self.surprise += SURPRISE_RATE * (1.0 - self.surprise);
    }

    /// Gives the arms of a new node their priors, and their first means.
    #[inline(always)]
    pub fn rank(&self, mover: Role, arms: &mut [Arm]) {
        let (gains, mut best) = (self.gains.as_ref().map_or(&[][..], |gains| gains.row(mover)), f32::MIN);
        for arm in &mut *arms {
            let gain = gains.get(arm.action.index()).filter(|_| !arm.is_closed).unwrap_or(&0.0);
            arm.mean = arm.estimate + GAIN_SHARE * gain;
            best = best.max(arm.mean);
        }
        let (sharpness, mut total) = (1.0 / (PRIOR_WIDTH * self.surprise), 0.0);
        for arm in &mut *arms {
            let distance = 1.0 + sharpness * (best - arm.mean);
            arm.appeal = 1.0 / (distance * distance);
            total += arm.appeal;
        }
        let scale = 1.0 / total;
        arms.iter_mut().for_each(|arm| arm.appeal *= scale);
    }

    /// What is added to the worth of each arm, in a node of so many visits, to give its urgency.
    #[inline(always)]
    pub fn bonus(&self, visits: u32) -> impl Fn(&Arm) -> f32 + use<> {
        let reach = EXPLORATION * self.surprise * (visits as f32 + HEAD_START).sqrt();
        let loss = PENDING_LOSS * self.surprise;
        move |arm| reach * arm.appeal - loss * f32::from(arm.pending)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Move;

    const MOVER: Role = Role::new(0);

    fn arm(action: usize, estimate: f32) -> Arm {
        let mut arm = Arm::new(Move::new(action));
        (arm.estimate, arm.value) = (estimate, estimate);
        arm
    }

    /// The priors of two moves that seem 0.1 apart, once the second has gained this much many times.
    fn priors_after(gain: f32, learns_moves: bool) -> [f32; 2] {
        let (mut hindsight, mut searched) = (Hindsight::new(learns_moves), arm(1, 0.0));
        (searched.value, searched.visits) = (gain, 1);
        (0..2_000).for_each(|_| hindsight.note(MOVER, &searched));
        let mut arms = [arm(0, 0.1), arm(1, 0.0)];
        hindsight.rank(MOVER, &mut arms);
        arms.map(|arm| arm.appeal)
    }

    #[test]
    fn priors_are_sharp_while_the_network_is_right_and_even_while_it_errs() {
        let ([right, _], [wrong, other]) = (priors_after(0.0, false), priors_after(-1.0, false));
        assert!(right > 0.95 && (0.5..0.55).contains(&wrong), "{right} {wrong}");
        assert!((wrong + other - 1.0).abs() < 1e-6);
    }

    #[test]
    fn a_move_that_keeps_beating_its_estimate_is_tried_first() {
        let [first, second] = priors_after(0.5, true);
        assert!(second > first, "{first} {second}");
    }
}

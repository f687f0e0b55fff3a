//! Estimates of a position's worth, for searches that stop before the game does.

use crate::{Declined, Machine, Rng, Role, Start};

/// An estimate of the score that a role will get from a position that is not terminal.
pub trait Evaluator: Send {
    /// Prepares for a match, and may study the game within `start.limits`.
    ///
    /// # Errors
    ///
    /// The evaluator cannot judge this game, and says why. The agent that it serves then declines.
    fn start(&mut self, _start: &Start) -> Result<(), Declined> {
        Ok(())
    }

    /// The estimate, from 0 to 100, for the state that `machine` is in. It may leave the machine in any state.
    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, rng: &mut Rng) -> f32;

    /// The score that `role` can guarantee from `state`, if that is known for certain, as from an endgame table.
    ///
    /// Alpha-beta asks at every state below its root, and searches no further where there is an answer.
    fn exact(&mut self, _state: &[u64], _role: Role) -> Option<f32> {
        None
    }

    /// How it has failed, in this match, to do what its name and options say: it had no time to learn, say.
    ///
    /// A search passes this on as its [`Agent::shortfall`](crate::Agent::shortfall).
    fn shortfall(&self) -> Option<String> {
        None
    }
}

impl Evaluator for Box<dyn Evaluator + '_> {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        (**self).start(start)
    }

    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, rng: &mut Rng) -> f32 {
        (**self).evaluate(machine, role, rng)
    }

    fn exact(&mut self, state: &[u64], role: Role) -> Option<f32> {
        (**self).exact(state, role)
    }

    fn shortfall(&self) -> Option<String> {
        (**self).shortfall()
    }
}

impl<F: FnMut(&mut dyn Machine, Role) -> f32 + Send> Evaluator for F {
    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, _: &mut Rng) -> f32 {
        self(machine, role)
    }
}

/// Knows nothing: every position is worth 50.
#[derive(Clone, Copy, Debug)]
pub struct Constant;

impl Evaluator for Constant {
    fn evaluate(&mut self, _: &mut dyn Machine, _: Role, _: &mut Rng) -> f32 {
        50.0
    }
}

/// The score that the rules give now, as if the game ended here, or 50 if they give none.
#[derive(Clone, Copy, Debug)]
pub struct GoalValue;

impl Evaluator for GoalValue {
    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, _: &mut Rng) -> f32 {
        let scores = machine.scores(role);
        if scores.is_empty() { 50.0 } else { f32::from(scores.goal()) }
    }
}

/// The mean score of a number of uniform playouts.
#[derive(Clone, Debug)]
pub struct Sampled {
    playouts: u32,
    state: Vec<u64>,
}

impl Sampled {
    /// An evaluator that runs `playouts` playouts, and at least one.
    pub fn new(playouts: u32) -> Self {
        Self { playouts: playouts.max(1), state: Vec::new() }
    }
}

impl Evaluator for Sampled {
    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, rng: &mut Rng) -> f32 {
        machine.state().clone_into(&mut self.state);
        let mut sum = 0.0;
        for _ in 0..self.playouts {
            machine.load(&self.state);
            machine.playout(rng);
            sum += f32::from(machine.goal(role));
        }
        sum / self.playouts as f32
    }
}

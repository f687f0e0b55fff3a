//! Agents that do not search.

use super::{Belief, Budget, Seat};
use crate::{Agent, Declined, Limits, Move, Observation, Start};

/// Follows a match just far enough to know the role's legal moves.
struct Follower {
    seat: Seat,
    /// Stands in for the seat's state where the role is shown only percepts.
    belief: Option<Box<Belief>>,
}

impl Follower {
    const WORLDS: usize = 32;

    fn new(start: &Start) -> Self {
        let belief = start.percepts_only.then(|| Box::new(Belief::new(start).with_capacity(Self::WORLDS)));
        Self { seat: Seat::new(start), belief }
    }

    fn observe(&mut self, observation: Observation<'_>) {
        match &mut self.belief {
            Some(belief) => belief.observe(observation),
            None => self.seat.observe(observation),
        }
    }

    fn legal(&mut self, limits: &Limits) -> Vec<Move> {
        let Some(belief) = &mut self.belief else { return self.seat.legal().to_vec() };
        belief.update(&mut Budget::new(limits));
        belief.legal()
    }
}

/// Plays a uniformly random legal move.
#[derive(Default)]
pub struct Random(Option<Follower>);

impl Random {
    /// The agent.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Agent for Random {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        self.0 = Some(Follower::new(start));
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        if let Some(follower) = &mut self.0 {
            follower.observe(observation);
        }
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        let follower = self.0.as_mut()?;
        let legal = follower.legal(limits);
        follower.seat.rng.choose(&legal).copied()
    }

    fn shortfall(&self) -> Option<String> {
        self.0.as_ref()?.belief.as_ref()?.shortfall()
    }
}

/// Plays the legal move whose name sorts first, which is the same move on every engine.
#[derive(Default)]
pub struct FirstLegal(Option<Follower>);

impl FirstLegal {
    /// The agent.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Agent for FirstLegal {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        self.0 = Some(Follower::new(start));
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        if let Some(follower) = &mut self.0 {
            follower.observe(observation);
        }
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        let follower = self.0.as_mut()?;
        follower
            .legal(limits)
            .into_iter()
            .min_by_key(|&action| follower.seat.game.move_term(follower.seat.role, action))
    }

    /// A belief is a random sample, but that makes no difference while its worlds agree on the legal moves.
    fn is_deterministic(&self) -> bool {
        self.0.as_ref().and_then(|follower| follower.belief.as_deref()).is_none_or(Belief::has_been_sure)
    }

    fn shortfall(&self) -> Option<String> {
        self.0.as_ref()?.belief.as_ref()?.shortfall()
    }
}

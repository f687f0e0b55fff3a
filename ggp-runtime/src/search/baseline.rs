//! Agents that do not search.

use std::sync::Arc;

use super::{Belief, Budget, Seat};
use crate::{Agent, Declined, Game, Limits, Move, Observation, Rng, Role, Start};

/// Follows a match just far enough to know the role's legal moves.
enum Follower {
    State(Seat),
    Belief(Box<Belief>, Arc<dyn Game>, Role, Rng),
}

impl Follower {
    const WORLDS: usize = 32;

    fn new(start: &Start) -> Self {
        if !start.percepts_only {
            return Self::State(Seat::new(start));
        }
        let belief = Box::new(Belief::new(start).with_capacity(Self::WORLDS));
        Self::Belief(belief, Arc::clone(&start.game), start.role, Rng::new(start.seed))
    }

    fn observe(&mut self, observation: Observation<'_>) {
        match self {
            Self::State(seat) => seat.observe(observation),
            Self::Belief(belief, ..) => belief.observe(observation),
        }
    }

    fn belief(&self) -> Option<&Belief> {
        if let Self::Belief(belief, ..) = self { Some(belief) } else { None }
    }

    fn random_move(&mut self, limits: &Limits) -> Option<Move> {
        match self {
            Self::State(seat) => seat.random_move(),
            Self::Belief(belief, _, _, rng) => {
                belief.update(&mut Budget::new(limits));
                rng.choose(&belief.legal()).copied()
            }
        }
    }

    fn first_move(&mut self, limits: &Limits) -> Option<Move> {
        let (legal, game, role) = match self {
            Self::State(seat) => (seat.legal().to_vec(), &seat.game, seat.role),
            Self::Belief(belief, game, role, _) => {
                belief.update(&mut Budget::new(limits));
                (belief.legal(), &*game, *role)
            }
        };
        legal.into_iter().min_by_key(|&action| game.move_name(role, action))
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
        self.0.as_mut()?.random_move(limits)
    }

    fn shortfall(&self) -> Option<String> {
        self.0.as_ref()?.belief()?.shortfall()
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
        self.0.as_mut()?.first_move(limits)
    }

    /// A belief is a random sample, but that makes no difference while its worlds agree on the legal moves.
    fn is_deterministic(&self) -> bool {
        self.0.as_ref().and_then(Follower::belief).is_none_or(Belief::has_been_sure)
    }

    fn shortfall(&self) -> Option<String> {
        self.0.as_ref()?.belief()?.shortfall()
    }
}

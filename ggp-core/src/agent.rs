//! What a referee, a server or a game's main loop asks of a player.

use std::fmt;
use std::sync::Arc;

use crate::{Game, Limits, Move, Percept, Role};

/// A player of one role.
///
/// An agent is told of the [`Start`], then [observes](Agent::observe) every step of the match and
/// [chooses](Agent::choose) when asked. It follows the match on a machine of its own, and never
/// sees the referee's state. Starting it again begins a new match.
pub trait Agent: Send {
    /// Begins a match, and may study the game within `start.limits`.
    ///
    /// # Errors
    ///
    /// The agent cannot play this game, and says why.
    fn start(&mut self, start: &Start) -> Result<(), Declined>;

    /// Learns what happened in one step, whatever it chose itself. This returns quickly.
    fn observe(&mut self, observation: Observation<'_>);

    /// A legal move, chosen within `limits`. `None` if the role has no move, or no match has started.
    fn choose(&mut self, limits: &Limits) -> Option<Move>;

    /// Thinks while others do, until `limits` end it or there is nothing left to learn.
    fn ponder(&mut self, _limits: &Limits) {}

    /// What the last [`Agent::choose`] found. It may be lost at the next observation.
    fn report(&self) -> Report {
        Report::default()
    }

    /// Whether it carries what it has learned, or worked out, into its next match.
    ///
    /// A referee asks this when a match is over. It then keeps such an agent for the next match of the same game
    /// against the same opponents, and shows it the last steps first.
    fn remembers(&self) -> bool {
        false
    }

    /// Whether it is known to use no chance, so that its seed makes no difference to its moves.
    ///
    /// When such agents repeat a match, the repeat is no new evidence of their strength.
    fn is_deterministic(&self) -> bool {
        false
    }

    /// How it has failed, in this match, to do what its name and options say: a learner that had no time to learn, say.
    ///
    /// A referee asks this when a match is over, and reports the answer as a problem.
    fn shortfall(&self) -> Option<String> {
        None
    }
}

impl<A: Agent + ?Sized> Agent for Box<A> {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        (**self).start(start)
    }

    fn observe(&mut self, observation: Observation<'_>) {
        (**self).observe(observation);
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        (**self).choose(limits)
    }

    fn ponder(&mut self, limits: &Limits) {
        (**self).ponder(limits);
    }

    fn report(&self) -> Report {
        (**self).report()
    }

    fn remembers(&self) -> bool {
        (**self).remembers()
    }

    fn is_deterministic(&self) -> bool {
        (**self).is_deterministic()
    }

    fn shortfall(&self) -> Option<String> {
        (**self).shortfall()
    }
}

/// What an agent is told before a match.
#[derive(Clone)]
#[non_exhaustive]
pub struct Start {
    /// The rules.
    pub game: Arc<dyn Game>,
    /// The role to play.
    pub role: Role,
    /// The state in which play begins, which every role knows.
    pub state: Vec<u64>,
    /// Whether the agent will be shown [`Observation::Percepts`], and not [`Observation::Joint`].
    pub percepts_only: bool,
    /// The source of all the agent's chance.
    pub seed: u64,
    /// The start clock. With no limit set, only an agent that cannot play without study does any, by a count of its own.
    pub limits: Limits,
}

impl Start {
    /// A match from the initial state, with seed 0 and no start clock. Only percepts are shown if the game has any.
    pub fn new(game: Arc<dyn Game>, role: Role) -> Self {
        let (state, percepts_only) = (game.initial().to_vec(), game.has_percepts());
        Self { game, role, state, percepts_only, seed: 0, limits: Limits::default() }
    }

    /// For an agent that follows the state by the joint moves.
    ///
    /// # Errors
    ///
    /// It will not be shown them.
    pub fn require_full_state(&self) -> Result<(), Declined> {
        if self.percepts_only {
            return Err(Declined::new("it needs the full state, and this game shows a role only its percepts"));
        }
        Ok(())
    }

    /// Sets whether the agent will be shown percepts in place of joint moves.
    #[must_use]
    pub fn with_percepts_only(self, percepts_only: bool) -> Self {
        Self { percepts_only, ..self }
    }

    /// Begins in `state`, a state of the same game.
    #[must_use]
    pub fn with_state(self, state: &[u64]) -> Self {
        Self { state: state.to_vec(), ..self }
    }

    /// Sets the seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the start clock.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }
}

/// What a role learns of one step of a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Observation<'a> {
    /// Every role's move.
    Joint(&'a [Move]),
    /// Its own move, as it was played, and its percepts in ascending order.
    Percepts(Move, &'a [Percept]),
}

/// Why an agent will not play a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declined(String);

impl Declined {
    /// A refusal, such as "this agent needs a game of one role, and this game has 2".
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }
}

impl fmt::Display for Declined {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Declined {}

/// What a search found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The joint moves expected from here on, as far as nothing is left to chance or hidden.
    pub line: Vec<Vec<Move>>,
    /// The score expected for each role, from 0 to 100. Empty if the agent has no opinion.
    pub values: Vec<f32>,
    /// Whether `values` are proved.
    pub solved: bool,
    /// The agent's own moves, best first.
    pub candidates: Vec<Candidate>,
    /// The playouts run, or the states visited by a search that has none.
    pub playouts: u64,
    /// The depth that a depth-first search completed.
    pub depth: Option<u32>,
    /// From an agent that chooses its method: which it used and why, in words that may change.
    pub method: Option<String>,
}

/// What a search thinks of one move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The move.
    pub action: Move,
    /// The score expected after it, from 0 to 100.
    pub value: f32,
    /// How often the search tried it.
    pub visits: u64,
}

impl Candidate {
    /// A move with its value and visits.
    pub fn new(action: Move, value: f32, visits: u64) -> Self {
        Self { action, value, visits }
    }
}

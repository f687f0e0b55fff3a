//! Information-set Monte Carlo tree search.

mod search;
mod tree;
mod worker;

use self::search::Search;
use super::{Belief, DEFAULT_MEMORY, Mcts, RegretMatching};
use crate::{Agent, Declined, Limits, Move, Observation, Report, Start};

const LEAST_MEMORY: usize = 1 << 16;

/// A player for games of hidden information, with any number of players, who may move together.
///
/// This is the multiple-observer information-set MCTS of Cowling, Powley and Whitehouse, 2012. Each simulation
/// begins in a world of a [`Belief`], and each player chooses in a tree of its own, by its [`View`](super::View) alone.
/// It goes beyond that in three ways:
///
/// - The rivals learn in the worlds that *they* cannot rule out, and so do not play as if they saw this role's cards.
/// - Players select by Smooth UCT (Heinrich and Silver, 2015), and it mixes the moves that come out nearly equal.
/// - A world counts for more if the rivals' moves so far are those that their trees favour in it.
///
/// Where joint moves are shown, every information set is one state, and it runs [`Mcts`].
///
/// ```
/// use ggp_runtime::search::Ismcts;
///
/// let agent = Ismcts::new().with_worlds(256).with_memory(64 << 20);
/// ```
pub struct Ismcts {
    options: Options,
    /// The search of the match in hand.
    agent: Option<Box<dyn Agent>>,
}

#[derive(Clone, Copy)]
struct Options {
    exploration: f32,
    worlds: usize,
    memory: usize,
}

impl Default for Ismcts {
    fn default() -> Self {
        Self::new()
    }
}

impl Ismcts {
    /// The exploration constant unless it is told otherwise.
    #[doc(hidden)]
    pub const EXPLORATION: f32 = 1.25;

    /// The agent, with a belief of [`Belief::DEFAULT_CAPACITY`] worlds.
    pub fn new() -> Self {
        let options =
            Options { exploration: Self::EXPLORATION, worlds: Belief::DEFAULT_CAPACITY, memory: DEFAULT_MEMORY };
        Self { options, agent: None }
    }

    /// Sets the exploration constant, in standard deviations of the scores met.
    #[must_use]
    pub fn with_exploration(mut self, exploration: f32) -> Self {
        self.options.exploration = exploration.max(1e-4);
        self
    }

    /// Sets the most worlds in its belief. It takes no more than one for each 64 KiB of its memory.
    #[must_use]
    pub fn with_worlds(mut self, worlds: usize) -> Self {
        self.options.worlds = worlds;
        self
    }

    /// Sets the most memory to use, in bytes. A tree that is full stops growing, and is emptied before the next move.
    #[must_use]
    pub fn with_memory(mut self, memory: usize) -> Self {
        self.options.memory = memory.max(LEAST_MEMORY);
        self
    }
}

impl Agent for Ismcts {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        let mcts = || Mcts::new().with_simultaneous(RegretMatching::new(0.1)).with_reuse(true);
        let agent: Box<dyn Agent> = if start.percepts_only {
            Box::new(Search::new(start, self.options))
        } else {
            Box::new(mcts().with_memory(self.options.memory))
        };
        self.agent.insert(agent).start(start)
    }

    fn observe(&mut self, observation: Observation<'_>) {
        if let Some(agent) = &mut self.agent {
            agent.observe(observation);
        }
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        self.agent.as_mut()?.choose(limits)
    }

    fn ponder(&mut self, limits: &Limits) {
        if let Some(agent) = &mut self.agent {
            agent.ponder(limits);
        }
    }

    fn report(&self) -> Report {
        self.agent.as_ref().map(Agent::report).unwrap_or_default()
    }

    fn shortfall(&self) -> Option<String> {
        self.agent.as_ref()?.shortfall()
    }
}

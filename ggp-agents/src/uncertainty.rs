//! Refusing games of chance and of hidden information.

use ggp_runtime::search::Deducing;
use ggp_runtime::{Agent, Declined, Game, Limits, Move, Observation, Report, Start};

/// For an agent whose method has no place for chance.
pub(crate) fn require_no_chance(game: &dyn Game) -> Result<(), Declined> {
    match game.chance() {
        Some(_) => Err(Declined::new("it plays no games of chance, and this one has `random`; try `default` or `uct`")),
        None => Ok(()),
    }
}

/// A registered agent that needs the full state. Where it cannot have it, the refusal names agents that do without.
pub(crate) struct FullState<A>(Deducing<A>);

/// What sets the refusal of [`Deducing`] apart from those of the agent within.
const NEEDS_STATE: &str = "needs the full state";

impl<A: Agent> FullState<A> {
    pub(crate) fn new(agent: A) -> Self {
        Self(Deducing::new(agent))
    }
}

impl<A: Agent> Agent for FullState<A> {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        self.0.start(start).map_err(|declined| {
            if declined.to_string().contains(NEEDS_STATE) {
                Declined::new(format!("{declined}; try `default` or `ismcts`"))
            } else {
                declined
            }
        })
    }

    fn observe(&mut self, observation: Observation<'_>) {
        self.0.observe(observation);
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        self.0.choose(limits)
    }

    fn ponder(&mut self, limits: &Limits) {
        self.0.ponder(limits);
    }

    fn report(&self) -> Report {
        self.0.report()
    }

    fn remembers(&self) -> bool {
        self.0.remembers()
    }
}

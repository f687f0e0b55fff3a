//! Ending the searches of many agents at once.

use ggp_runtime::{Agent, Declined, Limits, Move, Observation, Report, Start, Stop};

use super::engagement::release_halted_players;
use crate::{Entrant, Player};

/// A flag that ends searches under way, even those that have a [`Stop`] of their own. Its clones are the same flag.
///
/// A halted agent still gives a move, so throw away any match that was in play.
#[derive(Clone, Debug, Default)]
pub struct Halt {
    flag: Stop,
}

impl Halt {
    /// A flag that is not raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends every search that it covers, now and from now on. The remote players that it guards get ABORT.
    pub fn raise(&self) {
        self.flag.raise();
        release_halted_players();
    }

    /// Whether it was raised.
    pub fn is_raised(&self) -> bool {
        self.flag.is_raised()
    }

    /// A flag that is raised with this one, for work that has none of its own.
    pub fn flag(&self) -> Stop {
        self.flag.clone()
    }

    /// Calls `search` with `limits` that this flag ends too. Limits that are not set stay so.
    pub fn cover<T>(&self, limits: &Limits, search: impl FnOnce(&Limits) -> T) -> T {
        match &limits.stop {
            Some(own) => search(&limits.clone().with_stop(own.or(&self.flag))),
            None if limits.is_set() => search(&limits.clone().with_stop(self.flag())),
            None => search(limits),
        }
    }

    /// The same player under this flag. A local agent has all its searches covered, and a remote player is released.
    pub fn guard(&self, player: Player) -> Player {
        let entrant = match player {
            Player::Agent(entrant) => entrant,
            Player::Remote(mut address) => {
                address.halt = Some(self.flag());
                return Player::Remote(address);
            }
            player => return player,
        };
        let (name, budget, halt) = (entrant.name().to_owned(), entrant.budget.clone(), self.clone());
        let mut guarded = Entrant::new(name, move || Guarded { agent: entrant.agent(), halt: halt.clone() });
        guarded.budget = budget;
        guarded.into()
    }
}

struct Guarded {
    agent: Box<dyn Agent>,
    halt: Halt,
}

#[deny(clippy::missing_trait_methods, reason = "a default would hide the inner agent's answer")]
impl Agent for Guarded {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        self.halt.cover(&start.limits, |limits| self.agent.start(&start.clone().with_limits(limits.clone())))
    }

    fn observe(&mut self, observation: Observation<'_>) {
        self.agent.observe(observation);
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        self.halt.cover(limits, |limits| self.agent.choose(limits))
    }

    fn ponder(&mut self, limits: &Limits) {
        self.halt.cover(limits, |limits| self.agent.ponder(limits));
    }

    fn report(&self) -> Report {
        self.agent.report()
    }

    fn remembers(&self) -> bool {
        self.agent.remembers()
    }

    fn is_deterministic(&self) -> bool {
        self.agent.is_deterministic()
    }

    fn shortfall(&self) -> Option<String> {
        self.agent.shortfall()
    }
}

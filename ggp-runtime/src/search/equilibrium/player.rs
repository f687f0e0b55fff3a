//! The agent that plays an equilibrium.

use std::sync::Arc;

use super::cfr::Regrets;
use super::form::MODEST_COUNT;
use super::side::Side;
use super::walk::Walk;
use super::{Cfr, EquilibriumError};
use crate::search::{Budget, DEFAULT_MEMORY, Random};
use crate::{Agent, Declined, Game, Limits, Move, Observation, Rng, Role, Start};

/// The share of the start clock in which the tree must be walked.
const WALK_SHARE: f64 = 0.5;

/// Solves the game by [`Cfr`] before the match, and plays the mixed strategy.
///
/// It declines a game that does not suit, or whose tree it cannot walk in half of the start clock. With no start
/// clock, or a smaller count, it takes a count of 100,000. Until it reaches [`Cfr::DEFAULT_EXPLOITABILITY`] it goes on
/// solving on the play clock. It keeps the solution for the next match of the same [`Game`], in either role.
/// After an observation that the rules do not allow, it plays random legal moves, and reports that as a
/// [shortfall](Agent::shortfall).
///
/// ```
/// use ggp_runtime::search::EquilibriumPlayer;
///
/// let agent = EquilibriumPlayer::new().with_memory(64 << 20);
/// ```
pub struct EquilibriumPlayer {
    memory: usize,
    solved: Option<Box<Solved>>,
    session: Option<Box<Session>>,
}

struct Solved {
    game: Arc<dyn Game>,
    state: Vec<u64>,
    percepts_only: bool,
    regrets: Regrets,
}

struct Session {
    role: Role,
    /// `None` once the match has ended, or has left the game's tree.
    place: Option<u32>,
    has_fallen_back: bool,
    rng: Rng,
    fallback: Random,
}

impl Default for EquilibriumPlayer {
    fn default() -> Self {
        Self { memory: DEFAULT_MEMORY, solved: None, session: None }
    }
}

impl EquilibriumPlayer {
    /// With the default memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the most memory to use, in bytes.
    #[must_use]
    pub fn with_memory(self, memory: usize) -> Self {
        Self { memory, ..self }
    }

    fn prepare(&self, start: &Start, budget: &mut Budget) -> Result<Box<Solved>, Declined> {
        let mut part = budget.part(WALK_SHARE);
        let form = Walk::new(&*start.game, start.percepts_only, self.memory, &mut part)
            .and_then(|walk| walk.for_play().run(&start.state))
            .map_err(|error| match error {
                EquilibriumError::OutOfBudget => Declined::new(format!("{error}; try a longer start clock")),
                _ => Declined::new(error.to_string()),
            })?;
        budget.spend(part.spent());
        let (game, state) = (Arc::clone(&start.game), start.state.clone());
        Ok(Box::new(Solved { game, state, percepts_only: start.percepts_only, regrets: Regrets::new(form) }))
    }
}

impl Solved {
    /// Another copy of the same rules may number its moves differently.
    fn is_for(&self, start: &Start) -> bool {
        Arc::ptr_eq(&self.game, &start.game) && self.state == start.state && self.percepts_only == start.percepts_only
    }
}

impl Agent for EquilibriumPlayer {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        self.session = None;
        let mut budget = Budget::new(&start.limits);
        if budget.count_left().is_some_and(|count| count < MODEST_COUNT) {
            budget = Budget::new(&start.limits.clone().with_playouts(MODEST_COUNT));
        }
        let known = self.solved.take().filter(|solved| solved.is_for(start));
        let solved = known.map_or_else(|| self.prepare(start, &mut budget), Ok)?;
        let regrets = &mut self.solved.insert(solved).regrets;
        regrets.improve(Cfr::DEFAULT_EXPLOITABILITY, &mut budget);
        let place = regrets.best.side(start.role).and_then(Side::start);

        let (mut fallback, rng) = (Random::default(), Rng::new(start.seed));
        fallback.start(start)?;
        self.session = Some(Box::new(Session { role: start.role, place, has_fallen_back: false, rng, fallback }));
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        if let (Some(session), Some(solved)) = (&mut self.session, &self.solved) {
            let side = solved.regrets.best.side(session.role);
            session.place = session.place.and_then(|place| side?.after(place, observation));
            session.fallback.observe(observation);
        }
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        let (session, regrets) = (self.session.as_mut()?, &mut self.solved.as_mut()?.regrets);
        let Some(place) = session.place else {
            let chosen = session.fallback.choose(limits);
            session.has_fallen_back |= chosen.is_some();
            return chosen;
        };
        let mut mix = regrets.best.mix_at(session.role, place)?;
        if mix.len() > 1 {
            regrets.improve(Cfr::DEFAULT_EXPLOITABILITY, &mut Budget::new(limits));
            mix = regrets.best.mix_at(session.role, place)?;
        }
        let drawn = session.rng.weighted(mix.iter().map(|&(_, probability)| probability as f32));
        mix.get(drawn).map(|&(action, _)| action)
    }

    fn remembers(&self) -> bool {
        self.solved.is_some()
    }

    fn shortfall(&self) -> Option<String> {
        let reason = "it was shown something that the rules do not allow, and played at random from there";
        self.session.as_ref()?.has_fallen_back.then(|| reason.to_owned())
    }
}

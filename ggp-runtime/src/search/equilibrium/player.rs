//! The agent that plays an equilibrium.

use std::sync::Arc;

use super::cfr::Regrets;
use super::form::MODEST_COUNT;
use super::side::view_after;
use super::walk::Walk;
use super::{Cfr, EquilibriumError};
use crate::search::{Budget, DEFAULT_MEMORY, Random, View};
use crate::{Agent, Declined, Game, Limits, Move, Observation, Rng, Role, Start};

/// The share of the start clock in which the tree must be walked.
const WALK_SHARE: f64 = 0.5;

/// Solves the game by [`Cfr`] before the match, and plays the mixed strategy.
///
/// It declines a game that does not suit, or whose tree it cannot walk in half of the start clock. With no start
/// clock, or a smaller count, it takes a count of 100,000. Until it reaches [`Cfr::DEFAULT_EXPLOITABILITY`] it goes on
/// solving on the play clock. It keeps the solution for the next match of the same [`Game`], in either role.
/// After an observation that the rules do not allow, it plays random legal moves.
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
    view: View,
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
            .and_then(|walk| walk.run(&start.state))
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
        self.solved.insert(solved).regrets.improve(Cfr::DEFAULT_EXPLOITABILITY, &mut budget);

        let (mut fallback, rng) = (Random::default(), Rng::new(start.seed));
        fallback.start(start)?;
        self.session = Some(Box::new(Session { role: start.role, view: View::START, rng, fallback }));
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        if let Some(session) = &mut self.session {
            session.view = view_after(session.view, observation);
            session.fallback.observe(observation);
        }
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        let (session, regrets) = (self.session.as_mut()?, &mut self.solved.as_mut()?.regrets);
        let Some(mut mix) = regrets.best.mix_at(session.role, session.view) else {
            return session.fallback.choose(limits);
        };
        if mix.len() > 1 {
            regrets.improve(Cfr::DEFAULT_EXPLOITABILITY, &mut Budget::new(limits));
            mix = regrets.best.mix_at(session.role, session.view)?;
        }
        let drawn = session.rng.weighted(mix.iter().map(|&(_, probability)| probability as f32));
        mix.get(drawn).map(|&(action, _)| action)
    }

    fn remembers(&self) -> bool {
        self.solved.is_some()
    }
}

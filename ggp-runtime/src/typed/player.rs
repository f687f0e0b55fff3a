//! Agents that speak a generated game's types.

use super::{Generated, Move, Percepts, State};
use crate::{Agent, Declined, Limits, Observation, Rng, Start};

/// An [`Agent`] seated in a generated game that hides nothing. The `player` method of such a game makes one.
///
/// It can be asked about any state, so undoing moves and starting again need no care.
#[derive(Debug)]
pub struct Player<G: Generated, A> {
    agent: A,
    role: G::Role,
    /// Where the agent believes the match to be.
    state: State<G>,
    seeds: Rng,
}

impl<G: Generated, A: Agent> Player<G, A> {
    /// Seats `agent` as `role`. `seed` is the source of all its chance.
    ///
    /// # Errors
    ///
    /// The agent cannot play this game, the role is chance, or the game has percepts and needs a [`PerceptPlayer`].
    pub fn new(role: G::Role, agent: A, seed: u64) -> Result<Self, Declined> {
        if G::default().has_percepts() {
            return Err(Declined::new("this game shows a role only its percepts, so it needs a `PerceptPlayer`"));
        }
        let state = G::default().initial();
        let mut player = Self { agent, role, state, seeds: Rng::new(seed) };
        player.start(state).map(|()| player)
    }

    /// A legal move, chosen within `limits`. `None` if the role has none, or the agent declines to play from here.
    pub fn choose(&mut self, state: &State<G>, limits: &Limits) -> Option<Move<G>> {
        let legal = G::default().legal(state, self.role);
        // The agent is asked even when the move is forced, so that its report is about this state.
        let is_ready = *state == self.state || self.start(*state).is_ok();
        let chosen = if is_ready { self.agent.choose(limits) } else { None };
        if legal.len() <= 1 {
            return legal.get(0);
        }
        Move::from_dyn(self.role, chosen?).filter(|&action| legal.contains(action))
    }

    /// Tells the agent of a joint move that was played. This is optional: an agent that hears of
    /// every move keeps what it has learnt, and any other starts afresh at each choice.
    pub fn observe(&mut self, joint: &G::ByRole<Move<G>>) {
        if G::default().play(&mut self.state, joint).is_ok() {
            self.agent.observe(Observation::Joint(G::by_role(|role| crate::Move::from(joint[role])).as_ref()));
        }
    }

    /// The agent, as for its [`report`](Agent::report) and its [`shortfall`](Agent::shortfall).
    pub fn agent(&self) -> &A {
        &self.agent
    }

    fn start(&mut self, state: State<G>) -> Result<(), Declined> {
        self.agent.start(&start::<G>(self.role, &mut self.seeds)?.with_state(state.as_words()))?;
        self.state = state;
        Ok(())
    }
}

/// An [`Agent`] seated in a generated game with `sees`. The `player` method of such a game makes one.
///
/// No method takes a state, so the agent cannot learn what the rules hide. It must
/// [observe](Self::observe) every step of a match, from the first.
#[derive(Debug)]
pub struct PerceptPlayer<G: Generated, A> {
    agent: A,
    role: G::Role,
    seeds: Rng,
}

impl<G: Generated, A: Agent> PerceptPlayer<G, A> {
    /// Seats `agent` as `role`. `seed` is the source of all its chance.
    ///
    /// # Errors
    ///
    /// The agent cannot play this game, the role is chance, or the game has no percepts and needs a [`Player`].
    pub fn new(role: G::Role, agent: A, seed: u64) -> Result<Self, Declined> {
        if !G::default().has_percepts() {
            return Err(Declined::new("this game shows every move and has no percepts, so it needs a `Player`"));
        }
        let mut player = Self { agent, role, seeds: Rng::new(seed) };
        player.restart().map(|()| player)
    }

    /// A move that is legal as far as the role can tell, chosen within `limits`. `None` if it has none.
    pub fn choose(&mut self, limits: &Limits) -> Option<Move<G>> {
        Move::from_dyn(self.role, self.agent.choose(limits)?)
    }

    /// Tells the agent of one step: the move that was played for its role, and what the role was shown.
    ///
    /// # Panics
    ///
    /// If the move or the percepts are another role's.
    #[track_caller]
    pub fn observe(&mut self, action: Move<G>, percepts: &Percepts<G>) {
        assert!(action.role() == self.role, "{} may not be shown the move of {}", self.role, action.role());
        assert!(percepts.role() == self.role, "{} may not be shown the percepts of {}", self.role, percepts.role());
        let percepts: Vec<_> = percepts.iter().map(crate::Percept::from).collect();
        self.agent.observe(Observation::Percepts(action.into(), &percepts));
    }

    /// Begins a new match.
    ///
    /// # Errors
    ///
    /// The agent declines it.
    pub fn restart(&mut self) -> Result<(), Declined> {
        self.agent.start(&start::<G>(self.role, &mut self.seeds)?)
    }

    /// The agent, as for its [`report`](Agent::report) and its [`shortfall`](Agent::shortfall).
    pub fn agent(&self) -> &A {
        &self.agent
    }
}

fn start<G: Generated>(role: G::Role, seeds: &mut Rng) -> Result<Start, Declined> {
    if G::default().chance() == Some(role) {
        return Err(Declined::new("`random` has no player: draw its move with `Moves::choose`"));
    }
    Ok(Start::new(G::default().to_dyn(), role.into()).with_seed(seeds.next_u64()))
}

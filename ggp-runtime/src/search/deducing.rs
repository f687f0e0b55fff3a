//! Lets an agent that needs the state play games whose percepts give it away.

use super::belief::Fork;
use super::playout::choose_at_random;
use super::{Belief, Budget, Seat};
use crate::{Agent, Declined, Limits, Move, Observation, Percept, Report, Role, Start};

/// Works out each joint move from the role's percepts, and shows it to an agent that needs the full state.
///
/// It declines a game in which a few random matches show that something stays hidden from the role. Should that
/// show only in play, the agent goes on from a state that fits the percepts, drawn anew for each move,
/// and says so as its [shortfall](Agent::shortfall).
/// Where joint moves are shown anyway, it does nothing.
///
/// ```
/// use ggp_runtime::search::{Deducing, Mcts};
///
/// let agent = Deducing::new(Mcts::new());
/// ```
pub struct Deducing<A> {
    agent: A,
    fallback: Option<Box<dyn Agent>>,
    session: Option<Box<Session>>,
}

struct Session {
    /// As the agent is told it.
    start: Start,
    seat: Seat,
    belief: Belief,
    knows_state: bool,
    /// Whether a move was chosen after the state was lost.
    has_guessed: bool,
}

/// The joint moves tried before a match, and in one step of it.
const MOST_TRIES: u64 = 1 << 15;
const TRIAL_MATCHES: usize = 16;

impl<A: Agent> Deducing<A> {
    /// Wraps `agent`.
    pub fn new(agent: A) -> Self {
        Self { agent, fallback: None, session: None }
    }

    /// Sets an agent for percepts, which takes over should something turn out to be hidden.
    pub(super) fn with_fallback(self, fallback: impl Agent + 'static) -> Self {
        Self { fallback: Some(Box::new(fallback)), ..self }
    }
}

/// Tries up to `most` joint moves. Those that show the seat's role `percepts` after its `action` are given to `go_on`,
/// with the state that they lead to. `None` if that says no, or `action` cannot be played.
fn explain(
    seat: &mut Seat,
    (action, percepts): (Move, &[Percept]),
    most: u64,
    mut go_on: impl FnMut(&[Move], &[u64]) -> bool,
) -> Option<Fork> {
    seat.rewind();
    let mut fork = Fork::open(&mut *seat.machine, Some((seat.role, action)), &mut seat.rng)?;
    while fork.tried() < most && fork.step() {
        if seat.machine.percepts(seat.role, &fork.joint) == percepts {
            seat.machine.advance(&fork.joint);
            go_on(&fork.joint, seat.machine.state()).then_some(())?;
            seat.rewind();
        }
    }
    Some(fork)
}

/// The one joint move that fits, or one of several that lead to the same state.
fn deduce(seat: &mut Seat, action: Move, percepts: &[Percept]) -> Option<Vec<Move>> {
    let mut found: Option<(Vec<Move>, Vec<u64>)> = None;
    let agrees = |joint: &[Move], state: &[u64]| found.get_or_insert_with(|| (joint.into(), state.into())).1 == state;
    // A joint move that was not tried might fit too.
    explain(seat, (action, percepts), MOST_TRIES, agrees).filter(Fork::is_spent)?;
    found.map(|(joint, _)| joint)
}

/// Whether a few random matches have a step after which play goes on, and `role` cannot tell the state.
///
/// "No" proves nothing.
pub(super) fn hides_state(start: &Start, role: Role, budget: Budget) -> bool {
    let (mut seat, mut tries, mut budget) = (Seat { role, ..Seat::new(start) }, 0, budget.without_count());
    let mut joint = vec![Move::default(); seat.machine.role_count()];
    for _ in 0..TRIAL_MATCHES {
        seat.state.clone_from(&start.state);
        seat.rewind();
        while tries < MOST_TRIES
            && budget.has_more()
            && choose_at_random(&mut *seat.machine, &mut joint, &mut seat.rng).is_some()
            && let Some(&action) = joint.get(role.index())
        {
            let percepts = seat.machine.percepts(role, &joint).to_vec();
            seat.machine.advance(&joint);
            if seat.machine.is_terminal() {
                tries += 1;
                break;
            }
            let truth = seat.machine.state().to_vec();
            match explain(&mut seat, (action, &percepts), MOST_TRIES / 16, |_, state| state == truth) {
                Some(fork) => tries += fork.tried(),
                None => return true,
            }
            seat.state = truth;
            seat.rewind();
        }
    }
    false
}

impl<A: Agent> Agent for Deducing<A> {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        self.session = None;
        if !start.percepts_only {
            return self.agent.start(start);
        }
        let budget = Budget::new(&start.limits);
        if hides_state(start, start.role, budget.part(0.25)) {
            let role = start.game.roles().get(start.role.index()).map_or("its role", String::as_str);
            let reason = format!("it needs the full state, and this game hides part of it from {role}");
            return Err(Declined::new(reason + "; try `default` or `ismcts`"));
        }
        if let Some(fallback) = &mut self.fallback {
            fallback.start(&start.clone().with_limits(Limits::default()))?;
        }
        let (seat, belief) = (Seat::new(start), Belief::new(start));
        let told = start.clone().with_percepts_only(false).with_limits(budget.rest_of(&start.limits));
        self.agent.start(&told)?;
        let start = told.with_limits(Limits::default());
        self.session = Some(Box::new(Session { start, seat, belief, knows_state: true, has_guessed: false }));
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        let (Some(session), Observation::Percepts(action, percepts)) = (&mut self.session, observation) else {
            return self.agent.observe(observation);
        };
        session.belief.observe(observation);
        self.fallback.iter_mut().for_each(|fallback| fallback.observe(observation));
        match session.knows_state.then(|| deduce(&mut session.seat, action, percepts)).flatten() {
            Some(joint) => {
                session.seat.observe(Observation::Joint(&joint));
                self.agent.observe(Observation::Joint(&joint));
            }
            None => session.knows_state = false,
        }
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        let Some(session) = self.session.as_mut().filter(|session| !session.knows_state) else {
            return self.agent.choose(limits);
        };
        session.has_guessed = true;
        if let Some(fallback) = &mut self.fallback {
            return fallback.choose(limits);
        }
        let (budget, Session { start, seat, belief, .. }) = (Budget::new(limits), &mut **session);
        belief.update(&mut budget.part(0.5));
        let (legal, state) = (belief.legal(), &belief.sample(&mut seat.rng).state);
        let started = self.agent.start(&start.clone().with_state(state).with_seed(seat.rng.next_u64()));
        let chosen = started.ok().and_then(|()| self.agent.choose(&budget.rest_of(limits)));
        chosen.filter(|action| legal.contains(action)).or_else(|| seat.rng.choose(&legal).copied())
    }

    fn ponder(&mut self, limits: &Limits) {
        if self.session.as_ref().is_none_or(|session| session.knows_state) {
            self.agent.ponder(limits);
        }
    }

    fn report(&self) -> Report {
        match (&self.fallback, &self.session) {
            (Some(fallback), Some(session)) if !session.knows_state => fallback.report(),
            _ => self.agent.report(),
        }
    }

    fn remembers(&self) -> bool {
        self.agent.remembers()
    }

    fn is_deterministic(&self) -> bool {
        self.agent.is_deterministic() && self.session.as_ref().is_none_or(|session| !session.has_guessed)
    }

    fn shortfall(&self) -> Option<String> {
        let Some(session) = self.session.as_ref().filter(|session| session.has_guessed) else {
            return self.agent.shortfall();
        };
        if let Some(fallback) = &self.fallback {
            return fallback.shortfall();
        }
        let guessed = "it needs the full state, which its percepts ceased to tell, so it played from guesses";
        session.belief.shortfall().or_else(|| Some(guessed.to_owned()))
    }
}

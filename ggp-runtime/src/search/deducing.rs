//! Lets an agent that needs the state play games whose percepts give it away.

use super::belief::Fork;
use super::{Belief, Budget, Seat};
use crate::{Agent, Declined, Limits, Move, Observation, Percept, Report, Role, Start};

/// Works out each joint move from the role's percepts, and shows it to an agent that needs the full state.
///
/// It declines a game in which a few random matches show that something stays hidden from the role. Should that
/// show only in play, the agent goes on from a state that fits the percepts, drawn anew for each move.
/// Where joint moves are shown anyway, it does nothing.
///
/// ```
/// use ggp_runtime::search::{Deducing, Mcts};
///
/// let agent = Deducing::new(Mcts::new());
/// ```
pub struct Deducing<A> {
    agent: A,
    session: Option<Box<Session>>,
}

struct Session {
    /// As the agent is told it.
    start: Start,
    seat: Seat,
    belief: Belief,
    knows_state: bool,
}

/// The joint moves tried before a match, and in one step of it.
const MOST_TRIES: u64 = 1 << 15;
const TRIAL_MATCHES: usize = 16;

impl<A: Agent> Deducing<A> {
    /// Wraps `agent`.
    pub fn new(agent: A) -> Self {
        Self { agent, session: None }
    }
}

/// The one joint move that fits, or one of several that lead to the same state. It tries no more than `most`.
fn deduce(seat: &mut Seat, action: Move, percepts: &[Percept], most: u64) -> Deduction {
    seat.rewind();
    let Some(mut fork) = Fork::open(&mut *seat.machine, seat.role, action, &mut seat.rng) else {
        return Deduction::default();
    };
    let (mut deduction, mut next) = (Deduction::default(), None);
    while deduction.tries < most && fork.step() {
        deduction.tries += 1;
        if seat.machine.percepts(seat.role, &fork.joint) == percepts {
            seat.machine.advance(&fork.joint);
            if *next.get_or_insert_with(|| seat.machine.state().to_vec()) != seat.machine.state() {
                return Deduction { joint: None, is_ambiguous: true, ..deduction };
            }
            deduction.joint = Some(fork.joint.clone());
            seat.rewind();
        }
    }
    deduction
}

#[derive(Default)]
struct Deduction {
    joint: Option<Vec<Move>>,
    is_ambiguous: bool,
    tries: u64,
}

/// Whether a few random matches have a step after which the role cannot tell the state. "No" proves nothing.
pub(crate) fn hides_state(start: &Start, budget: &mut Budget) -> bool {
    let (mut seat, mut tries) = (Seat::new(start), 0);
    for _ in 0..TRIAL_MATCHES {
        seat.state.clone_from(&start.state);
        while tries < MOST_TRIES && budget.has_more() && !seat.rewind().is_terminal() {
            let roles = Role::all(seat.machine.role_count());
            let joint: Option<Vec<_>> = roles.map(|role| seat.rng.choose(seat.machine.legal(role)).copied()).collect();
            let Some(joint) = joint.filter(|joint| seat.role.index() < joint.len()) else { break };
            let action = joint[seat.role.index()];
            let percepts = seat.machine.percepts(seat.role, &joint).to_vec();
            let deduction = deduce(&mut seat, action, &percepts, MOST_TRIES / 16);
            if deduction.is_ambiguous {
                return true;
            }
            tries += deduction.tries.max(1);
            seat.observe(Observation::Joint(&joint));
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
        if hides_state(start, &mut budget.part(0.25)) {
            let role = start.game.roles().get(start.role.index()).map_or("its role", String::as_str);
            return Err(Declined::new(format!("it needs the full state, and this game hides part of it from {role}")));
        }
        let mut told = start.clone().with_percepts_only(false);
        told.limits.time = budget.time_left();
        self.agent.start(&told)?;
        let (seat, belief) = (Seat::new(start), Belief::new(start));
        let start = told.with_limits(Limits::default());
        self.session = Some(Box::new(Session { start, seat, belief, knows_state: true }));
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        let (Some(session), Observation::Percepts(action, percepts)) = (&mut self.session, observation) else {
            return self.agent.observe(observation);
        };
        session.belief.observe(observation);
        match session.knows_state.then(|| deduce(&mut session.seat, action, percepts, MOST_TRIES).joint).flatten() {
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
        let (budget, Session { start, seat, belief, .. }) = (Budget::new(limits), &mut **session);
        belief.update(&mut budget.part(0.5));
        let (legal, state) = (belief.legal(), &belief.sample(&mut seat.rng).state);
        let started = self.agent.start(&start.clone().with_state(state).with_seed(seat.rng.next_u64()));
        let chosen =
            started.ok().and_then(|()| self.agent.choose(&Limits { time: budget.time_left(), ..limits.clone() }));
        chosen.filter(|action| legal.contains(action)).or_else(|| seat.rng.choose(&legal).copied())
    }

    fn ponder(&mut self, limits: &Limits) {
        if self.session.as_ref().is_none_or(|session| session.knows_state) {
            self.agent.ponder(limits);
        }
    }

    fn report(&self) -> Report {
        self.agent.report()
    }

    fn remembers(&self) -> bool {
        self.agent.remembers()
    }
}

//! Keeps what a search makes the interpreter remember within the agent's memory.
//!
//! The interpreter never drops a term, since any state may name it, and in some games a search meets new terms without
//! end. So the agent gets a fork of the game. A search stops when the fork's terms fill their share of the memory, and
//! the agent then starts again on a new fork, and is shown the match so far.

use std::sync::Arc;
use std::time::Instant;

use ggp_runtime::{Agent, Declined, Game, Limits, Move, Observation, Percept, Report, Role, Start, TermBudget};

/// The terms get one part in so many of the memory. Searches leave that much beside their trees and tables.
const MEMORY_SHARE: usize = 8;
/// Starting again takes at most one part in so many of a move's time.
const RESTART_SHARE: u32 = 4;

/// An agent that has a store of terms to itself on the interpreter. On other engines this changes nothing.
pub(crate) struct OwnTerms {
    agent: Box<dyn Agent>,
    memory: usize,
    session: Option<Session>,
}

struct Session {
    /// In the caller's game, as `history` is.
    start: Start,
    history: Vec<Step>,
    fork: Fork,
    /// What the last search spent of the budget. The next is likely to need as much.
    last_cost: usize,
    was_cut_short: bool,
}

struct Fork {
    game: Arc<dyn Game>,
    budget: Arc<TermBudget>,
}

enum Step {
    Joint(Vec<Move>),
    Percepts(Move, Vec<Percept>),
}

impl Fork {
    fn of(game: &dyn Game, memory: usize) -> Option<Self> {
        let budget = Arc::new(TermBudget::new(memory / MEMORY_SHARE));
        Some(Self { game: game.fork(&budget)?, budget })
    }

    /// `limits`, which the end of the budget ends too.
    fn cover(&self, limits: &Limits) -> Limits {
        let exhausted = &self.budget.exhausted;
        let stop = limits.stop.as_ref().map_or_else(|| exhausted.clone(), |stop| stop.or(exhausted));
        limits.clone().or_default_count().with_stop(stop)
    }

    /// Starts `agent` on this game. Limits that are not set stay so, or it would study the game.
    fn start(&self, agent: &mut dyn Agent, start: &Start, limits: &Limits) -> Result<(), Declined> {
        let mut start = start.clone().with_limits(if limits.is_set() { self.cover(limits) } else { limits.clone() });
        start.game = Arc::clone(&self.game);
        agent.start(&start)
    }

    /// Shows `agent` a step of the match that `start` began.
    fn show(&self, agent: &mut dyn Agent, start: &Start, step: &Step) {
        let (from, to, role) = (&*start.game, &*self.game, start.role);
        match step {
            Step::Joint(joint) => agent.observe(Observation::Joint(&same_joint(from, to, joint))),
            Step::Percepts(action, percepts) => {
                let same = |&percept| to.percept_with_term(role, &from.percept_term(role, percept)?);
                let mut percepts: Vec<_> = percepts.iter().filter_map(same).collect();
                percepts.sort_unstable();
                agent.observe(Observation::Percepts(same_move(from, to, role, *action), &percepts));
            }
        }
    }
}

/// The move of the same term in another game. A number that is no move stays as it is.
fn same_move(from: &dyn Game, to: &dyn Game, role: Role, action: Move) -> Move {
    from.move_term(role, action).and_then(|term| to.move_with_term(role, &term)).unwrap_or(action)
}

fn same_joint(from: &dyn Game, to: &dyn Game, joint: &[Move]) -> Vec<Move> {
    Role::all(joint.len()).zip(joint).map(|(role, &action)| same_move(from, to, role, action)).collect()
}

impl Session {
    /// Frees the terms of earlier searches, if the next one may need their room. Gives what is left of `limits`.
    fn make_room(&mut self, agent: &mut dyn Agent, memory: usize, limits: &Limits) -> Result<Limits, Declined> {
        let mut limits = limits.clone();
        if self.fork.budget.left() <= self.last_cost
            && let Some(fork) = Fork::of(&*self.start.game, memory)
        {
            let begun = limits.time.map(|_| Instant::now());
            let mut brief = limits.clone().with_playouts(1);
            brief.time = limits.time.map(|time| time / RESTART_SHARE);
            (self.fork, self.last_cost, self.was_cut_short) = (fork, 0, true);
            let seed = self.start.seed.wrapping_add(self.history.len() as u64);
            self.fork.start(agent, &self.start.clone().with_seed(seed), &brief)?;
            self.history.iter().for_each(|step| self.fork.show(agent, &self.start, step));
            limits.time = limits.time.zip(begun).map(|(time, begun)| time.saturating_sub(begun.elapsed()));
        }
        Ok(limits)
    }
}

impl OwnTerms {
    /// `memory` is all that the agent may use, in bytes.
    pub(crate) fn new(agent: Box<dyn Agent>, memory: usize) -> Self {
        Self { agent, memory, session: None }
    }
}

#[deny(clippy::missing_trait_methods, reason = "a default would hide the inner agent's answer")]
impl Agent for OwnTerms {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        // What an agent has studied or remembers of a game is in the numbers of its fork.
        let kept = self.session.take().filter(|last| {
            let is_same = Arc::ptr_eq(&last.start.game, &start.game) && last.start.state == start.state;
            is_same && last.fork.budget.left() > 0 && (self.agent.remembers() || !start.limits.is_set())
        });
        let Some(fork) = kept.map(|last| last.fork).or_else(|| Fork::of(&*start.game, self.memory)) else {
            return self.agent.start(start);
        };
        fork.start(&mut *self.agent, start, &start.limits)?;
        self.session =
            Some(Session { start: start.clone(), history: Vec::new(), fork, last_cost: 0, was_cut_short: false });
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        let (session, step) = match (&mut self.session, observation) {
            (Some(session), Observation::Joint(joint)) => (session, Step::Joint(joint.to_vec())),
            (Some(session), Observation::Percepts(action, seen)) => (session, Step::Percepts(action, seen.to_vec())),
            _ => return self.agent.observe(observation),
        };
        session.fork.show(&mut *self.agent, &session.start, &step);
        session.history.push(step);
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        let Some(session) = &mut self.session else { return self.agent.choose(limits) };
        let limits = session.make_room(&mut *self.agent, self.memory, limits).ok()?;
        let Fork { game, budget } = &session.fork;
        let room = budget.left();
        let chosen = self.agent.choose(&session.fork.cover(&limits));
        session.last_cost = room - budget.left();
        session.was_cut_short |= budget.left() == 0;
        Some(same_move(&**game, &*session.start.game, session.start.role, chosen?))
    }

    fn ponder(&mut self, limits: &Limits) {
        match &self.session {
            Some(session) => self.agent.ponder(&session.fork.cover(limits)),
            None => self.agent.ponder(limits),
        }
    }

    fn report(&self) -> Report {
        let mut report = self.agent.report();
        if let Some(Session { start, fork, .. }) = &self.session {
            let (from, to) = (&*fork.game, &*start.game);
            report.line.iter_mut().for_each(|joint| *joint = same_joint(from, to, joint));
            report.candidates.iter_mut().for_each(|it| it.action = same_move(from, to, start.role, it.action));
        }
        report
    }

    fn remembers(&self) -> bool {
        self.agent.remembers()
    }

    fn is_deterministic(&self) -> bool {
        self.agent.is_deterministic()
    }

    fn shortfall(&self) -> Option<String> {
        let was_cut_short = self.session.as_ref().is_some_and(|session| session.was_cut_short);
        let reason = "it stopped a search early or had to start afresh, because the interpreter's terms filled their share of its `memory`";
        was_cut_short.then(|| reason.to_owned()).or_else(|| self.agent.shortfall())
    }
}

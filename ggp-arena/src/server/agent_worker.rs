//! The agent, on a thread that nobody waits for.

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use ggp_runtime::{Agent, Engine, Limits, Move, Start, Stop};

use super::shared::Shared;
use super::turn::{Offer, Turn};
use crate::hosting::memory;
use crate::players::{STACK_BYTES, StepSeen};
use crate::protocol::Term;

type Job = Box<dyn FnOnce(&mut AgentState) + Send>;

/// What the agent's thread holds.
struct AgentState {
    shared: Arc<Shared>,
    agent: Box<dyn Agent>,
    /// Of the match.
    id: String,
    /// An agent that has declined keeps its thread, so that it is not replaced at every move.
    is_playing: bool,
    has_fallen_short: bool,
}

impl AgentState {
    fn log_shortfall(&mut self) {
        if !self.has_fallen_short
            && let Some(reason) = self.agent.shortfall()
        {
            self.has_fallen_short = true;
            self.shared.log.trouble(&self.id, format_args!("the agent falls short: {reason}"));
        }
    }
}

/// Dropping it stops the agent, which is then dropped on its own thread.
pub(super) struct AgentWorker {
    jobs: Sender<Job>,
    /// Ends the jobs sent since the last interruption.
    stop: Stop,
    threads: usize,
    remembers: Arc<AtomicBool>,
}

impl AgentWorker {
    /// Makes an agent. Whether it [remembers](Agent::remembers) is kept up to date in `remembers`.
    pub(super) fn new(shared: Arc<Shared>, id: String, engine: Engine, remembers: Arc<AtomicBool>) -> io::Result<Self> {
        let (jobs, inbox) = mpsc::channel::<Job>();
        let threads = shared.server.threads_on(engine);
        memory::spawn("agent", STACK_BYTES, move || {
            let mut state = None;
            let work = AssertUnwindSafe(|| {
                let (shared, agent) = (Arc::clone(&shared), shared.server.entrant.agent());
                let state = state.insert(AgentState {
                    shared,
                    agent,
                    id: id.clone(),
                    is_playing: false,
                    has_fallen_short: false,
                });
                inbox.into_iter().for_each(|job| job(state));
            });
            if panic::catch_unwind(work).is_err() {
                let id = state.as_ref().map_or(&id, |state| &state.id);
                shared.log.trouble(id, "the agent panicked, and will be replaced");
            }
        })?;
        Ok(Self { jobs, stop: Stop::new(), threads, remembers })
    }

    /// Starts the agent, or starts it again. It studies the game for the rest of `opening`, or else for `time`.
    pub(super) fn start(&self, id: String, start: Start, opening: Option<Turn>, time: Duration) {
        let (limits, remembers) = (self.limits(), Arc::clone(&self.remembers));
        self.send(move |state| {
            (state.id, state.has_fallen_short) = (id, false);
            let limits = limits.with_time(opening.as_ref().map_or(time, Turn::time_left));
            let started = state.agent.start(&start.with_limits(limits));
            state.is_playing = started.is_ok();
            remembers.store(state.is_playing && state.agent.remembers(), Ordering::Relaxed);
            if let Err(reason) = started {
                state.shared.log.trouble(&state.id, format_args!("the agent declines, so moves are random: {reason}"));
            }
        });
    }

    pub(super) fn has_crashed(&self) -> bool {
        self.jobs.send(Box::new(|_| {})).is_err()
    }

    /// Ends all thinking that has been asked for so far.
    pub(super) fn interrupt(&mut self) {
        std::mem::take(&mut self.stop).raise();
    }

    pub(super) fn observe(&self, seen: StepSeen) {
        self.send(move |state| {
            if state.is_playing {
                state.agent.observe(seen.observation());
            }
        });
    }

    /// Offers the agent's move, if `vet` gives a term for it.
    pub(super) fn choose(&self, turn: Turn, vet: impl FnOnce(Move) -> Option<Term> + Send + 'static) {
        let remembers = Arc::clone(&self.remembers);
        self.think(move |agent, limits| {
            let action = agent.choose(&limits.with_time(turn.time_left()));
            remembers.store(agent.remembers(), Ordering::Relaxed);
            if let Some(action) = action.and_then(vet) {
                turn.offer(Offer::Choice(action));
            }
        });
    }

    pub(super) fn ponder(&self) {
        self.think(|agent, limits| agent.ponder(&limits));
    }

    fn limits(&self) -> Limits {
        Limits::default().with_stop(self.stop.clone()).with_threads(self.threads)
    }

    /// An agent that has fallen behind skips what was interrupted before it began.
    fn think(&self, job: impl FnOnce(&mut dyn Agent, Limits) + Send + 'static) {
        let (stop, limits) = (self.stop.clone(), self.limits());
        self.send(move |state| {
            if state.is_playing && !stop.is_raised() {
                job(&mut *state.agent, limits);
                state.log_shortfall();
            }
        });
    }

    /// After a crash the job is dropped, and with it any turn, which lets the fallback leave.
    fn send(&self, job: impl FnOnce(&mut AgentState) + Send + 'static) {
        let _ = self.jobs.send(Box::new(job));
    }
}

impl Drop for AgentWorker {
    fn drop(&mut self) {
        self.stop.raise();
    }
}

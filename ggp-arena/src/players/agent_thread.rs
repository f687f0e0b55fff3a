//! An agent at work.
//!
//! It runs on a thread of its own, so that neither a panic nor an endless loop can take the referee
//! with it. That thread works only while the referee waits for it, so agents never compete for cores.

use std::any::Any;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use ggp_runtime::{Agent, Declined, Game, Limits, Move, Position, Role, Start, Stop};

use super::agent_view::{AgentView, StepSeen};
use crate::{Entrant, Lapse, Settings};

/// Searches recurse, and expect the stack that a main thread has.
pub(crate) const STACK_BYTES: usize = 16 << 20;

type Job = Box<dyn FnOnce(&mut dyn Agent) + Send>;

pub(crate) struct AgentThread {
    /// The agent's thread, or why it is gone.
    worker: Result<Worker, String>,
    view: AgentView,
    /// Steps that the agent is told of when it is next asked for a move.
    unseen: Vec<StepSeen>,
    patience: Duration,
    budget: Option<Limits>,
    /// In the latest match.
    pub(crate) effort: Effort,
    /// Of the latest match, once that is over.
    pub(crate) review: Review,
}

/// What an agent says of itself after a match.
#[derive(Default)]
pub(crate) struct Review {
    pub(crate) is_deterministic: bool,
    pub(crate) shortfall: Option<String>,
}

/// What an agent used in a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Effort {
    /// Those in which it had a choice, and answered.
    pub(crate) moves: u32,
    pub(crate) playouts: u64,
    pub(crate) move_time: Duration,
    pub(crate) start_time: Duration,
}

struct Worker {
    jobs: Sender<Job>,
    /// Nothing is sent on this. It closes once the agent has been dropped.
    gone: Receiver<()>,
    thread: JoinHandle<()>,
}

/// What an agent said, and whether its clock had run out by then.
pub(crate) struct Answer<T> {
    pub(crate) value: T,
    pub(crate) late: bool,
}

/// Why a player's move does not count, with its text if it is illegal but could be read.
pub(crate) type Rejection = (Lapse, Option<String>);

impl AgentThread {
    pub(crate) fn new(entrant: &Entrant, game: &Arc<dyn Game>, settings: &Settings) -> Self {
        let (jobs, inbox) = mpsc::channel::<Job>();
        let (alive, gone) = mpsc::channel();
        let (budget, entrant) = (entrant.budget.clone(), entrant.clone());
        let thread = thread::Builder::new().name("agent".to_owned()).stack_size(STACK_BYTES).spawn(move || {
            let _alive = alive;
            let mut agent = entrant.agent();
            inbox.into_iter().for_each(|job| job(&mut *agent));
        });
        let worker = thread.map(|thread| Worker { jobs, gone, thread }).map_err(|error| error.to_string());
        Self {
            worker,
            view: AgentView::new(game, settings.simd),
            unseen: Vec::new(),
            patience: settings.patience,
            budget,
            effort: Effort::default(),
            review: Review::default(),
        }
    }

    /// Why the agent no longer answers, if it does not.
    pub(crate) fn crash(&self) -> Option<&str> {
        self.worker.as_ref().err().map(String::as_str)
    }

    /// Begins a match, always from its first state: a later one might hold what the role may not see.
    pub(crate) fn start(
        &mut self,
        position: &Position,
        role: Role,
        seed: u64,
        limits: Limits,
    ) -> Option<Answer<Result<(), Declined>>> {
        self.unseen.clear();
        self.review = Review::default();
        let start =
            Start::new(Arc::clone(&self.view.game), role).with_state(&self.view.start(position)).with_seed(seed);
        // Without a start clock, an agent studies for as long as it may think about a move.
        let limits = if limits.playouts.is_some() { self.own(limits) } else { limits };
        self.effort = Effort::default();
        let Answer { value: (value, time), late } =
            self.ask(limits, |agent, limits| timed(|| agent.start(&start.with_limits(limits))))?;
        self.effort.start_time = time;
        Some(Answer { value, late })
    }

    /// Notes the step by which `joint` led to `position`.
    pub(crate) fn observe(&mut self, position: &Position, role: Role, joint: &[Move]) {
        self.unseen.push(self.view.seen(position, role, joint));
    }

    pub(crate) fn choose(&mut self, position: &Position, role: Role, limits: Limits) -> Result<Move, Rejection> {
        let question = |agent: &mut dyn Agent, limits| (timed(|| agent.choose(&limits)), agent.report().playouts);
        let answer = self.ask(self.own(limits), question).ok_or((Lapse::Missing, None))?;
        let Answer { value: ((action, time), playouts), late } = answer;
        if position.legal(role).len() > 1 {
            self.effort.moves += 1;
            self.effort.playouts = self.effort.playouts.saturating_add(playouts);
            self.effort.move_time += time;
        }
        match action {
            _ if late => Err((Lapse::Late, None)),
            Some(action) => self.view.vet(position, role, action).map_err(|name| (Lapse::Illegal, Some(name))),
            None => Err((Lapse::Missing, None)),
        }
    }

    /// Asks for the agent's [`Review`]. `limits` bound only the wait.
    pub(crate) fn conclude(&mut self, limits: Limits) {
        // Only an agent that remembers is shown the last steps.
        let unseen = std::mem::take(&mut self.unseen);
        let answer = self.ask(limits, |agent, _| Review {
            is_deterministic: agent.is_deterministic(),
            shortfall: agent.shortfall(),
        });
        (self.review, self.unseen) = (answer.map(|answer| answer.value).unwrap_or_default(), unseen);
    }

    /// The method in the agent's last report. `limits` bound only the wait.
    pub(crate) fn method(&mut self, limits: Limits) -> Option<String> {
        let unseen = std::mem::take(&mut self.unseen);
        let answer = self.ask(limits, |agent, _| agent.report().method);
        self.unseen = unseen;
        answer?.value
    }

    /// This thread, if its agent remembers. The agent is then shown the last steps. `limits` bound only the wait.
    pub(crate) fn keep(mut self, limits: Limits) -> Option<Self> {
        let unseen = std::mem::take(&mut self.unseen);
        let answer = self.ask(limits, move |agent, _| {
            agent.remembers().then(|| unseen.iter().for_each(|seen| agent.observe(seen.observation())))
        });
        answer?.value.map(|()| self)
    }

    /// The limits for a move, given those of the match.
    fn own(&self, limits: Limits) -> Limits {
        self.budget.clone().map(|budget| budget.with_threads(limits.threads)).unwrap_or(limits)
    }

    /// Puts a question to the agent and waits. `None` if the agent has crashed, now or before.
    fn ask<T: Send + 'static>(
        &mut self,
        limits: Limits,
        question: impl FnOnce(&mut dyn Agent, Limits) -> T + Send + 'static,
    ) -> Option<Answer<T>> {
        let worker = self.worker.as_ref().ok()?;
        let (clock, stop) = (limits.time, Stop::new());
        let limits = if clock.is_some() { limits.with_stop(stop.clone()) } else { limits };
        let unseen = std::mem::take(&mut self.unseen);
        let (begin, begun) = mpsc::channel();
        let (reply, answer) = mpsc::channel();
        // A send fails only when the other side has given up, which the receiving side finds out.
        let _ = worker.jobs.send(Box::new(move |agent| {
            unseen.iter().for_each(|seen| agent.observe(seen.observation()));
            let _ = begin.send(());
            // Timed here, so that the agent does not pay for the waking of threads.
            let asked = Instant::now();
            let value = question(agent, limits);
            let _ = reply.send(Answer { value, late: clock.is_some_and(|clock| asked.elapsed() > clock) });
        }));
        let answer = match clock {
            None => answer.recv().map_err(RecvTimeoutError::from),
            Some(clock) => begun.recv_timeout(self.patience).and_then(|()| {
                answer.recv_timeout(clock).or_else(|_| {
                    stop.raise();
                    answer.recv_timeout(self.patience)
                })
            }),
        };
        answer.map_err(|error| self.give_up(error)).ok()
    }

    fn give_up(&mut self, error: RecvTimeoutError) {
        let silent = Err(format!("no answer {} s after its clock ran out", self.patience.as_secs_f64()));
        if let (Ok(worker), RecvTimeoutError::Disconnected) = (std::mem::replace(&mut self.worker, silent), error) {
            drop(worker.jobs);
            self.worker = Err(worker.thread.join().err().map_or_else(String::new, |panic| panic_message(&*panic)));
        }
    }
}

impl Drop for AgentThread {
    /// Waits while the agent frees its memory, which would otherwise slow the next match's first clock.
    fn drop(&mut self) {
        if let Ok(Worker { jobs, gone, .. }) = std::mem::replace(&mut self.worker, Err(String::new())) {
            drop(jobs);
            let _ = gone.recv_timeout(self.patience);
        }
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let began = Instant::now();
    (work(), began.elapsed())
}

pub(crate) fn panic_message(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<&str>().copied().or_else(|| panic.downcast_ref::<String>().map(String::as_str));
    text.unwrap_or("it panicked").to_owned()
}

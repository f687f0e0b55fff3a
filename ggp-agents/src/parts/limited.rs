//! Options by which one agent's limits differ from the match's.

use ggp_runtime::{Agent, Declined, Limits, Move, Observation, Report, Start};

use crate::{Entry, Options, Setting};

/// An agent with its own count of threads, or its own cap on playouts.
struct Limited {
    agent: Box<dyn Agent>,
    threads: Option<usize>,
    playouts: Option<u64>,
}

pub(crate) fn settings() -> [Setting; 2] {
    [
        Setting::count("threads", 0, 0..=1024, "Threads to search on; 0 takes the match's"),
        Setting::count("playouts", 0, 0..=u64::MAX, "Playouts a move, in place of the match's count; 0 sets none"),
    ]
}

/// The same options for an agent that cannot use a second thread.
pub(crate) fn one_thread_settings() -> [Setting; 2] {
    let [_, playouts] = settings();
    let threads = Setting::count("threads", 0, 0..=1024, "This agent searches on one thread");
    [threads.needs("threads", &["0", "1"]), playouts]
}

impl Entry {
    /// Declares `settings`, which include `threads` and `playouts`, and holds its agents to those two.
    pub(crate) fn limited(self, settings: impl IntoIterator<Item = Setting>) -> Self {
        self.with(settings).wrapped(Limited::new)
    }
}

impl Limited {
    fn new(agent: Box<dyn Agent>, options: &Options) -> Self {
        let given = |name| Some(options.count(name)).filter(|&count| count > 0);
        Self { agent, threads: given("threads").map(|threads| threads as usize), playouts: given("playouts") }
    }

    fn narrow(&self, limits: &Limits) -> Limits {
        let mut limits = limits.clone();
        limits.threads = self.threads.unwrap_or(limits.threads);
        limits.playouts = self.playouts.or(limits.playouts);
        limits
    }
}

impl Agent for Limited {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        if start.limits.is_set() {
            self.agent.start(&start.clone().with_limits(self.narrow(&start.limits)))
        } else {
            self.agent.start(start)
        }
    }

    fn observe(&mut self, observation: Observation<'_>) {
        self.agent.observe(observation);
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        self.agent.choose(&self.narrow(limits))
    }

    fn ponder(&mut self, limits: &Limits) {
        // Each call would get the whole count again, and a search that is watched makes many.
        if self.playouts.is_none() {
            self.agent.ponder(&self.narrow(limits));
        }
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

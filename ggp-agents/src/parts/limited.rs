//! Options by which one agent's limits differ from the match's.

use ggp_runtime::{Agent, Declined, Limits, Move, Observation, Report, Start};

use crate::{Options, Setting};

/// An agent with its own count of threads, or its own cap on playouts.
pub(crate) struct Limited<A> {
    agent: A,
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
    [
        Setting::count("threads", 0, 0..=1024, "This agent searches on one thread").needs("threads", &["0", "1"]),
        playouts,
    ]
}

impl<A> Limited<A> {
    pub(crate) fn new(agent: A, options: &Options) -> Self {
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

impl<A: Agent> Agent for Limited<A> {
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
        self.agent.ponder(&self.narrow(limits));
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

//! How many matches a machine can play at once.

use std::num::NonZeroUsize;
use std::thread;

use sysinfo::System;

use super::Plan;

impl Plan {
    /// How many matches this machine has the threads and the free memory for, within its container's limits.
    pub fn default_jobs(&self) -> NonZeroUsize {
        let mut system = System::new();
        system.refresh_memory();
        // A container's own figure for free memory leaves out the file cache, which it gives up when it must.
        let in_container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
        let memory = system.available_memory().min(in_container.unwrap_or(u64::MAX));
        self.jobs_within(thread::available_parallelism().map_or(1, NonZeroUsize::get), memory)
    }

    /// How many matches fit in so many threads and bytes of memory. It is never less than one.
    pub fn jobs_within(&self, threads: usize, memory: u64) -> NonZeroUsize {
        let by_memory = memory.checked_div(self.memory()).and_then(|jobs| usize::try_from(jobs).ok());
        NonZeroUsize::new((threads / self.threads()).min(by_memory.unwrap_or(usize::MAX))).unwrap_or(NonZeroUsize::MIN)
    }

    /// The most threads on which any agent searches.
    pub fn threads(&self) -> usize {
        self.agents.iter().map(|agent| agent.own_threads().unwrap_or(self.terms.threads)).fold(1, usize::max)
    }

    /// The most bytes that the agents of one match may take. The greedier of two has every seat but one.
    fn memory(&self) -> u64 {
        let seats = self.games.iter().map(|game| game.players.len() as u64).fold(1, u64::max);
        let mut appetites: Vec<_> = self.agents.iter().map(|agent| agent.memory).collect();
        appetites.sort_unstable();
        let (most, next) = (appetites.pop().unwrap_or(0), appetites.pop().unwrap_or(0));
        if seats == 1 { most } else { most.saturating_mul(seats - 1).saturating_add(next) }
    }
}

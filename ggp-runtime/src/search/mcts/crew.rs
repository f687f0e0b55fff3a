//! Several threads on one search.
//!
//! Only the caller's thread touches the tree, which so stays in its cache and needs no lock. It gathers batches of leaves,
//! sends them to the others to be played out, and plays out its own when they all have work.

use std::time::Instant;

use super::tree::Tree;
use super::worker::{Gathered, Rules, Worker, is_over};
use crate::search::Budget;
use crate::search::threads::{Helpers, with_helpers};

/// A helper has the next batch at hand when it finishes one.
const WORKERS_A_HELPER: usize = 2;

/// The workers that so many threads need.
pub(super) fn workers_for(threads: usize) -> usize {
    1 + WORKERS_A_HELPER * (threads - 1)
}

/// A worker, with its share of the budget, on its way between the tree and a helper.
struct Job<'w> {
    worker: &'w mut Worker,
    budget: Budget,
    helper: usize,
    /// When it was last passed on, if there is a clock.
    passed: Option<Instant>,
}

impl Job<'_> {
    fn pass(&mut self) {
        self.passed = self.budget.is_timed().then(Instant::now);
    }

    fn take_up(&mut self) {
        self.passed.take().into_iter().for_each(|passed| self.worker.simulator.has_waited(passed.elapsed()));
        self.budget.forget_pace();
    }

    fn play_out(&mut self) {
        self.take_up();
        // The search may have ended while it waited.
        if self.budget.has_more() {
            self.worker.play_out(&mut self.budget);
        }
        self.pass();
    }
}

/// Searches until the budget ends or the root is proved.
pub(super) fn search(workers: &mut [Worker], tree: &mut Tree, rules: Rules<'_>, budget: &mut Budget) {
    if let [alone] = workers {
        let mut own = budget.part(1.0);
        alone.search(tree, rules, &mut own);
        return budget.spend(own.spent());
    }
    let spent = with_helpers(
        1..rules.threads,
        |_, job| Job::play_out(job),
        |helpers| {
            let count = workers_for(1 + helpers.count());
            let job = |(nth, worker)| Job {
                worker,
                budget: budget.for_thread(nth, count),
                helper: nth % helpers.count().max(1),
                passed: None,
            };
            lead(workers.iter_mut().take(count).enumerate().map(job).collect(), tree, rules, helpers)
        },
    );
    budget.spend(spent.unwrap_or(0));
}

/// Gives what the jobs have spent, or `None` if a helper has panicked.
fn lead<'w>(mut idle: Vec<Job<'w>>, tree: &mut Tree, rules: Rules<'_>, helpers: &mut Helpers<Job<'w>>) -> Option<u64> {
    let (mut own, mut spent, mut has_leaves) = (idle.pop()?, 0, false);
    loop {
        // Recycling would lose the leaves that are out, so it waits for them.
        let mut may_gather = !tree.is_full();
        if !may_gather && !has_leaves && helpers.away() == 0 {
            if idle.iter_mut().chain([&mut own]).any(|job| !is_over(tree, &mut job.budget)) {
                tree.recycle();
            }
            may_gather = true;
        }
        while may_gather && let Some(mut job) = idle.pop() {
            match job.worker.gather(tree, rules, &mut job.budget) {
                Gathered::Leaves => {
                    job.pass();
                    helpers.send(job.helper, job)?;
                }
                Gathered::Ended => spent += job.budget.spent(),
                // The leaves that are out turn descents away. More would only pile visits on moves whose results are known.
                Gathered::Nothing => {
                    idle.push(job);
                    may_gather = false;
                }
            }
        }
        // Its own batch goes in two parts, between which it sees to the helpers.
        let mut job = match helpers.collect()? {
            Some(job) => job,
            None if std::mem::take(&mut has_leaves) => {
                own.play_out();
                own.worker.deliver(tree, rules);
                continue;
            }
            None => {
                own.take_up();
                let gathered = may_gather.then(|| own.worker.gather(tree, rules, &mut own.budget));
                own.pass();
                has_leaves = gathered == Some(Gathered::Leaves);
                match helpers.away() {
                    0 if gathered == Some(Gathered::Ended) && idle.is_empty() => {
                        return Some(spent + own.budget.spent());
                    }
                    1.. if !has_leaves => helpers.wait()?,
                    _ => continue,
                }
            }
        };
        job.take_up();
        job.worker.deliver(tree, rules);
        idle.push(job);
    }
}

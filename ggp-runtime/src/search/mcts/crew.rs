//! Several threads on one search.
//!
//! Only the caller's thread touches the tree, which so stays in its cache and needs no lock. It gathers batches of leaves,
//! sends them to the others to be played out, and plays out its own when they all have work.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::Instant;

use super::tree::Tree;
use super::worker::{Rules, Worker};
use crate::search::Budget;
use crate::search::threads::{Outbox, receive};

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
        self.worker.play_out(&mut self.budget);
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
    let spent = thread::scope(|scope| {
        let (done, finished) = channel();
        let spawn = |_| {
            let ((sender, jobs), done) = (channel(), Outbox::new(done.clone()));
            thread::Builder::new().spawn_scoped(scope, move || help(&jobs, &done)).ok().map(|_| sender)
        };
        let senders: Vec<_> = (1..rules.threads).map_while(spawn).collect();
        drop(done);
        let count = workers_for(1 + senders.len());
        let job = |(nth, worker)| Job {
            worker,
            budget: budget.for_thread(nth, count),
            helper: nth % senders.len().max(1),
            passed: None,
        };
        let jobs = workers.iter_mut().take(count).enumerate().map(job).collect();
        lead(jobs, tree, rules, &senders, &finished)
    });
    budget.spend(spent.unwrap_or(0));
}

/// Gives what the jobs have spent, or `None` if a helper has panicked.
fn lead<'w>(
    mut idle: Vec<Job<'w>>,
    tree: &mut Tree,
    rules: Rules<'_>,
    senders: &[Sender<Job<'w>>],
    finished: &Receiver<Option<Job<'w>>>,
) -> Option<u64> {
    let (mut own, mut spent, mut away, mut is_gathered) = (idle.pop()?, 0, 0, false);
    loop {
        if let Some(mut job) = idle.pop() {
            if job.worker.gather(tree, rules, &mut job.budget) {
                job.pass();
                senders[job.helper].send(job).ok()?;
                away += 1;
            } else {
                spent += job.budget.spent();
            }
            continue;
        }
        // Its own batch goes in two parts, between which it sees to the helpers.
        let returned = match finished.try_recv() {
            Ok(job) => job,
            Err(_) if std::mem::take(&mut is_gathered) => {
                own.play_out();
                own.worker.deliver(tree, rules);
                continue;
            }
            Err(_) => {
                own.take_up();
                is_gathered = own.worker.gather(tree, rules, &mut own.budget);
                own.pass();
                match (is_gathered, away) {
                    (true, _) => continue,
                    (false, 0) => return Some(spent + own.budget.spent()),
                    (false, _) => receive(finished)?,
                }
            }
        };
        let mut job = returned?;
        job.take_up();
        job.worker.deliver(tree, rules);
        idle.push(job);
        away -= 1;
    }
}

fn help<'w>(jobs: &Receiver<Job<'w>>, done: &Outbox<Job<'w>>) -> Option<()> {
    loop {
        let mut job = receive(jobs)?;
        job.play_out();
        done.send(job)?;
    }
}

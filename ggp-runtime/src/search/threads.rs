//! Running a search's jobs side by side.

use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::{panic, thread};

pub(super) const MOST_THREADS: usize = 1024;
/// Work changes hands every few microseconds, which is less than it takes to sleep and wake.
const SPINS_BEFORE_SLEEP: u32 = 5_000;

/// Runs the first job on this thread, and each of the others on its own, if the system gives it one.
pub(super) fn run_all<T: Send>(mut jobs: impl ExactSizeIterator<Item = impl FnOnce() -> T + Send>) -> Vec<T> {
    let Some(own) = jobs.next() else { return Vec::new() };
    if jobs.len() == 0 {
        return vec![own()];
    }
    thread::scope(|scope| {
        let others: Vec<_> = jobs.map_while(|job| thread::Builder::new().spawn_scoped(scope, job).ok()).collect();
        let first = own();
        let others = others.into_iter().map(|other| other.join().unwrap_or_else(|panic| panic::resume_unwind(panic)));
        [first].into_iter().chain(others).collect()
    })
}

/// Threads that each take jobs in turn, and give them back done. A method gives `None` if one of them has panicked.
pub(super) struct Helpers<J> {
    senders: Vec<Sender<J>>,
    finished: Receiver<Option<J>>,
    away: usize,
}

/// Runs `lead` with a helper for each of `tools`, as far as the system gives threads. A helper's panic is passed on.
pub(super) fn with_helpers<T: Send, J: Send, R>(
    tools: impl IntoIterator<Item = T>,
    work: impl Fn(&mut T, &mut J) + Sync,
    lead: impl FnOnce(&mut Helpers<J>) -> R,
) -> R {
    thread::scope(|scope| {
        let ((done, finished), work) = (channel(), &work);
        let spawn = |mut tool| {
            let ((sender, jobs), done) = (channel(), Outbox(done.clone()));
            let help = move || {
                while let Some(mut job) = receive(&jobs) {
                    work(&mut tool, &mut job);
                    _ = done.send(job);
                }
            };
            Some((sender, thread::Builder::new().spawn_scoped(scope, help).ok()?))
        };
        let (senders, threads): (_, Vec<_>) = tools.into_iter().map_while(spawn).unzip();
        let result = lead(&mut Helpers { senders, finished, away: 0 });
        threads.into_iter().for_each(|thread| thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic)));
        result
    })
}

impl<J> Helpers<J> {
    pub fn count(&self) -> usize {
        self.senders.len()
    }

    /// The jobs that were sent and have not come back.
    pub fn away(&self) -> usize {
        self.away
    }

    pub fn send(&mut self, helper: usize, job: J) -> Option<()> {
        self.away += 1;
        self.senders[helper].send(job).ok()
    }

    /// A job that is done already, if there is one.
    pub fn collect(&mut self) -> Option<Option<J>> {
        let Ok(job) = self.finished.try_recv() else { return Some(None) };
        self.away -= 1;
        job.map(Some)
    }

    /// Waits for a job. One must be away.
    pub fn wait(&mut self) -> Option<J> {
        self.away -= 1;
        receive(&self.finished)?
    }
}

/// Where a helper sends what it has done. If it panics this sends `None`, so that nobody waits for it.
struct Outbox<T>(Sender<Option<T>>);

impl<T> Outbox<T> {
    /// `None` if nobody listens any more.
    fn send(&self, item: T) -> Option<()> {
        self.0.send(Some(item)).ok()
    }
}

impl<T> Drop for Outbox<T> {
    fn drop(&mut self) {
        if thread::panicking() {
            _ = self.0.send(None);
        }
    }
}

/// Waits for the next item. `None` once all senders are gone.
fn receive<T>(receiver: &Receiver<T>) -> Option<T> {
    for _ in 0..SPINS_BEFORE_SLEEP {
        match receiver.try_recv() {
            Err(TryRecvError::Empty) => std::hint::spin_loop(),
            outcome => return outcome.ok(),
        }
    }
    receiver.recv().ok()
}

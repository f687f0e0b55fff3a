//! Running a search's jobs side by side.

use std::sync::mpsc::{Receiver, Sender, TryRecvError};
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

/// Where a helper sends what it has done. If it panics this sends `None`, so that nobody waits for it.
pub(super) struct Outbox<T>(Sender<Option<T>>);

impl<T> Outbox<T> {
    pub fn new(sender: Sender<Option<T>>) -> Self {
        Self(sender)
    }

    /// `None` if nobody listens any more.
    pub fn send(&self, item: T) -> Option<()> {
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
pub(super) fn receive<T>(receiver: &Receiver<T>) -> Option<T> {
    for _ in 0..SPINS_BEFORE_SLEEP {
        match receiver.try_recv() {
            Err(TryRecvError::Empty) => std::hint::spin_loop(),
            outcome => return outcome.ok(),
        }
    }
    receiver.recv().ok()
}

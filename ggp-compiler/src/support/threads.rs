//! Runs independent parts of a compilation side by side. The results do not depend on whether it does.

use std::sync::Mutex;
use std::{panic, thread};

/// For fewer ground rules than this, a thread saves too little.
const LEAST_RULES: usize = 5_000;
/// As much as a main thread has, since unoptimised code takes much.
const STACK_BYTES: usize = 8 << 20;

#[derive(Clone, Copy)]
pub(crate) enum Threads {
    One,
    Several,
}

impl Threads {
    /// What suits work on so many ground rules.
    pub(crate) fn for_rules(count: usize) -> Self {
        if count >= LEAST_RULES && thread::available_parallelism().is_ok_and(|cores| cores.get() > 1) {
            Self::Several
        } else {
            Self::One
        }
    }

    /// `own` runs on this thread. So does `other`, if the system has none to spare.
    pub(crate) fn both<A, B: Send>(self, own: impl FnOnce() -> A, other: impl FnOnce() -> B + Send) -> (A, B) {
        let other = Mutex::new(Some(other));
        let run_other = || other.lock().ok().and_then(|mut other| other.take()).expect("it runs once")();
        thread::scope(|scope| {
            let spawn = || thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run_other).ok();
            let thread = matches!(self, Self::Several).then(spawn).flatten();
            (own(), thread.map_or_else(run_other, |it| it.join().unwrap_or_else(|cause| panic::resume_unwind(cause))))
        })
    }

    /// The same for work that may fail. With one thread, `other` starts only once `own` has succeeded.
    pub(crate) fn try_both<A, B: Send, E: Send>(
        self,
        own: impl FnOnce() -> Result<A, E>,
        other: impl FnOnce() -> Result<B, E> + Send,
    ) -> Result<(A, B), E> {
        if matches!(self, Self::One) {
            return Ok((own()?, other()?));
        }
        let (own, other) = self.both(own, other);
        Ok((own?, other?))
    }

    /// `work` for each number below `count`, in order. It works ahead by one at most, so that little waits in memory.
    pub(crate) fn map<R: Send>(self, count: usize, work: impl Fn(usize) -> R + Sync) -> impl Iterator<Item = R> {
        let mut ahead = None;
        (0..count).map(move |nth| match (ahead.take(), self) {
            (Some(result), _) => result,
            (None, Self::Several) if nth + 1 < count => {
                let (result, next) = self.both(|| work(nth), || work(nth + 1));
                ahead = Some(next);
                result
            }
            (None, _) => work(nth),
        })
    }
}

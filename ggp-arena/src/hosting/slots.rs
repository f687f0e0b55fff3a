//! A bound on how many of something there are at once.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use ggp_runtime::Stop;

/// How often a waiting thread looks at flags, clocks and memory, none of which can wake it.
pub const TICK: Duration = Duration::from_millis(10);

/// So many places, which its clones share.
#[derive(Clone)]
pub struct Slots(Arc<AtomicUsize>);

/// One of the places. It is free again once dropped.
pub struct Slot(Arc<AtomicUsize>);

impl Slots {
    /// Places that are all free.
    pub fn new(count: usize) -> Self {
        Self(Arc::new(AtomicUsize::new(count)))
    }

    /// Waits for a slot, unless `stop` is raised first.
    pub fn wait(&self, stop: &Stop) -> Option<Slot> {
        while !stop.is_raised() {
            if self.0.fetch_update(Ordering::AcqRel, Ordering::Acquire, |free| free.checked_sub(1)).is_ok() {
                return Some(Slot(Arc::clone(&self.0)));
            }
            thread::sleep(TICK);
        }
        None
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.0.fetch_add(1, Ordering::AcqRel);
    }
}

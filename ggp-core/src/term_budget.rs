//! The memory that one agent may make the interpreter keep.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::Stop;

/// The bytes for the new terms of a [forked](crate::Game::fork) game.
#[derive(Debug)]
pub struct TermBudget {
    bytes: usize,
    spent: AtomicUsize,
    /// Raised once the bytes are spent, to end the searches that spend them.
    pub exhausted: Stop,
}

impl TermBudget {
    /// A budget of which nothing is spent.
    pub fn new(bytes: usize) -> Self {
        Self { bytes, spent: AtomicUsize::new(0), exhausted: Stop::new() }
    }

    /// Records that `bytes` more are kept.
    pub fn spend(&self, bytes: usize) {
        if self.spent.fetch_add(bytes, Ordering::Relaxed) + bytes >= self.bytes {
            self.exhausted.raise();
        }
    }

    /// The bytes that are not spent.
    pub fn left(&self) -> usize {
        self.bytes.saturating_sub(self.spent.load(Ordering::Relaxed))
    }
}

//! What the player server and the page both need in order to host a game: a listener, and a loader.
//!
//! These serve ggp's own programs, and may change in any release.

mod engine_choice;
mod listener;
mod loader;
pub(crate) mod memory;
mod slots;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use self::engine_choice::EngineChoice;
pub use self::listener::{accept_connections, respond_and_close};
pub use self::loader::{LoadOrder, Loader};
pub use self::slots::{Slot, Slots, TICK};

/// Locks `mutex` even if its last holder panicked. So use it only for data that a panic leaves whole.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! What the player server and the page both need in order to host a game: a listener, and a loader.
//!
//! These serve ggp's own programs, and may change in any release.

pub(crate) mod engine_choice;
pub(crate) mod listener;
mod loader;
pub(crate) mod memory;
pub(crate) mod slots;

pub use self::listener::{accept_connections, respond_and_close};
pub use self::loader::{LoadOrder, Loader};
pub use self::slots::{Slots, TICK};

//! The server behind `ggp web`.
//!
//! The page holds the editor's text and the tree of moves, and each request names a sheet and a line of play. So the
//! server's [`shelf`] of games and its [`seats`] for agents are only caches, and can be lost at any time. The exception
//! is a game with percepts, whose joint moves stay in the [`vault`].

mod assets;
mod cancel;
mod diagnostic;
mod document;
mod drawing;
mod hexagons;
mod http;
mod line;
mod listener;
mod play;
mod referee;
mod results;
mod routes;
mod rules;
mod seats;
mod shelf;
mod thought;
mod vault;

use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use ggp_runtime::Rng;

pub use self::document::Document;
use self::seats::Seats;
use self::shelf::Shelf;
use self::vault::Vault;

/// Compiling and agents recurse. Only what is used of a stack takes memory.
const STACK_BYTES: usize = 64 << 20;

/// The game that the page shows first.
pub enum Opening {
    Nothing,
    Bundled(&'static str),
    File(Document),
}

/// All that the page can reach.
pub struct Site {
    opening: Opening,
    results: Vec<PathBuf>,
    shelf: Shelf,
    seats: Seats,
    vault: Vault,
    /// Draws the moves of chance, and the agents' seeds.
    rng: Mutex<Rng>,
}

impl Site {
    pub fn new(opening: Opening, results: Vec<PathBuf>, seed: u64) -> io::Result<Self> {
        let rng = Mutex::new(Rng::new(seed));
        Ok(Self { opening, results, shelf: Shelf::new()?, seats: Seats::default(), vault: Vault::new(), rng })
    }
}

/// Everything that is locked here stays whole if its holder panics.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

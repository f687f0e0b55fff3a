//! All that the page can reach.

use std::path::PathBuf;
use std::sync::Mutex;

use ggp_runtime::Rng;

use crate::Document;
use crate::agents::AgentCache;
use crate::cancel::Workers;
use crate::game_cache::GameCache;
use crate::hidden_moves::HiddenMoves;
use crate::training::Trainings;

/// The game that the page shows first.
pub enum Opening {
    /// None: it offers the bundled games.
    Nothing,
    /// The bundled game of this name.
    Bundled(&'static str),
    /// A file, which the page may save.
    File(Document),
}

/// A page's server, before it [serves](Site::serve).
pub struct Site {
    pub(crate) opening: Opening,
    pub(crate) results: Vec<PathBuf>,
    pub(crate) games: GameCache,
    pub(crate) agents: AgentCache,
    pub(crate) hidden: HiddenMoves,
    pub(crate) trainings: Trainings,
    pub(crate) workers: Workers,
    /// Draws the moves of chance, and the agents' seeds.
    pub(crate) rng: Mutex<Rng>,
}

impl Site {
    /// A site that also shows the tournaments' `results`. All its random numbers start at `seed`.
    pub fn new(opening: Opening, results: Vec<PathBuf>, seed: u64) -> Self {
        let (games, agents, rng) = (GameCache::new(), AgentCache::default(), Mutex::new(Rng::new(seed)));
        let (hidden, trainings) = (HiddenMoves::new(), Trainings::default());
        Self { opening, results, games, agents, hidden, trainings, workers: Workers::new(), rng }
    }
}

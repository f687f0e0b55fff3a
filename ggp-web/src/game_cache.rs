//! The games that the page has loaded lately. Each starts on the interpreter, and moves to the tape if it grounds.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use ggp_arena::hosting::{LoadOrder, Loader, Slots};
use ggp_compiler::{Allowance, Error, Sheet};
use ggp_runtime::{Game, Stop};

use crate::document::revision;
use crate::http::{Refusal, Status};
use crate::lock;
use crate::study::Study;

const MOST_GAMES: usize = 4;
/// For one question.
const INTERPRETER_MEMORY: usize = 64 << 20;
const COMPILER_MEMORY: usize = 1 << 30;
const COMPILER_TIME: Duration = Duration::from_secs(30);

pub struct GameCache {
    /// The latest last.
    games: Mutex<Vec<Arc<CachedGame>>>,
    compilers: Slots,
}

pub struct CachedGame {
    pub id: String,
    /// The same for sheets that differ only in their names, comments, spacing and the order of their rules.
    pub rules_id: String,
    pub sheet: Sheet,
    pub loader: Loader,
    pub study: OnceLock<Study>,
}

impl GameCache {
    pub fn new() -> Self {
        Self { games: Mutex::default(), compilers: Slots::new(1) }
    }

    /// Keeps a game, and has it compiled in place of any other.
    pub fn add(&self, sheet: Sheet) -> Arc<CachedGame> {
        let id = revision(&(sheet.name(), sheet.text()));
        let mut games = lock(&self.games);
        let known = games.extract_if(.., |game| game.id == id).last();
        games.iter().for_each(|other| other.loader.cancel());
        let is_usable = |game: &Arc<CachedGame>| game.loader.is_pending() || game.loader.outcome().is_some();
        let game = known.filter(is_usable).unwrap_or_else(|| {
            let allowance = Allowance::new().with_memory(COMPILER_MEMORY).with_deadline(Instant::now() + COMPILER_TIME);
            let compilers = self.compilers.clone();
            let order = LoadOrder { sheet: sheet.clone(), allowance, stop: Stop::new(), compilers, simd: None };
            let loader = Loader::start(order, |_| None, drop);
            let rules_id = revision(&(sheet.roles(), BTreeSet::from_iter(sheet.to_string().lines())));
            Arc::new(CachedGame { id, rules_id, sheet, loader, study: OnceLock::new() })
        });
        if games.len() == MOST_GAMES {
            games.remove(0);
        }
        games.push(Arc::clone(&game));
        game
    }

    pub fn find(&self, id: &str) -> Result<Arc<CachedGame>, Refusal> {
        let found = lock(&self.games).iter().find(|game| game.id == id).cloned();
        found.ok_or_else(not_loaded)
    }
}

fn not_loaded() -> Refusal {
    Refusal::new(Status::Gone, "this sheet is not loaded")
}

impl CachedGame {
    pub fn studied(&self) -> Result<&Study, Refusal> {
        self.study.get().ok_or_else(not_loaded)
    }

    pub fn on_tape(&self) -> Option<Arc<dyn Game>> {
        self.loader.outcome()?.ok()
    }

    /// The game on the fastest engine that is ready. `stop` ends the interpreter's questions for good.
    pub fn game(&self, stop: &Stop) -> Result<Arc<dyn Game>, Error> {
        let allowance = Allowance::new().with_memory(INTERPRETER_MEMORY).with_stop(stop.clone());
        self.on_tape().map_or_else(|| self.sheet.interpret_within(&allowance), Ok)
    }
}

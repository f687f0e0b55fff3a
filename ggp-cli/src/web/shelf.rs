//! The games that the page has loaded lately. Each starts on the interpreter, and moves to the tape if it grounds.

use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::thread;
use std::time::{Duration, Instant};

use ggp_compiler::{Allowance, Compilation, Error, Sheet};
use ggp_runtime::{Game, Stop};

use super::cancel::TICK;
use super::document::revision;
use super::drawing::Drawing;
use super::http::{Refusal, Status};
use super::{STACK_BYTES, lock};

const MOST_GAMES: usize = 4;
/// For one question.
const INTERPRETER_MEMORY: usize = 64 << 20;
const COMPILER_MEMORY: usize = 1 << 30;
const COMPILER_TIME: Duration = Duration::from_secs(30);

pub struct Shelf {
    /// The latest last.
    games: Mutex<Vec<Arc<Shelved>>>,
    /// The game that the compiler was last given, and the flag that cancels it.
    compiling: Mutex<(String, Stop)>,
    compiler: Sender<(Weak<Shelved>, Stop)>,
}

pub struct Shelved {
    pub id: String,
    pub sheet: Sheet,
    pub tape: OnceLock<Result<Arc<dyn Game>, Error>>,
    pub drawing: OnceLock<Drawing>,
}

impl Shelf {
    pub fn new() -> io::Result<Self> {
        let (compiler, jobs) = mpsc::channel();
        thread::Builder::new().name("compiler".to_owned()).stack_size(STACK_BYTES).spawn(|| compile(jobs))?;
        Ok(Self { games: Mutex::default(), compiling: Mutex::default(), compiler })
    }

    /// Puts a game on the shelf, and has it compiled in place of any other.
    pub fn add(&self, sheet: Sheet) -> Arc<Shelved> {
        let id = revision(&(sheet.name(), sheet.text()));
        let mut games = lock(&self.games);
        let game = match games.iter().position(|game| game.id == id) {
            Some(place) => games.remove(place),
            None => Arc::new(Shelved { id, sheet, tape: OnceLock::new(), drawing: OnceLock::new() }),
        };
        if games.len() == MOST_GAMES {
            games.remove(0);
        }
        games.push(Arc::clone(&game));

        let mut compiling = lock(&self.compiling);
        if compiling.0 != game.id {
            compiling.1.raise();
            *compiling = (game.id.clone(), Stop::new());
            // If the compiler has died, the interpreter plays.
            let _ = self.compiler.send((Arc::downgrade(&game), compiling.1.clone()));
        }
        game
    }

    pub fn find(&self, id: &str) -> Result<Arc<Shelved>, Refusal> {
        let found = lock(&self.games).iter().find(|game| game.id == id).cloned();
        found.ok_or_else(|| Refusal::new(Status::Gone, "this sheet is not loaded"))
    }
}

fn compile(jobs: Receiver<(Weak<Shelved>, Stop)>) {
    for (game, stop) in jobs {
        let Some(game) = game.upgrade().filter(|game| game.tape.get().is_none() && !stop.is_raised()) else { continue };
        let allowance = Allowance::new().with_memory(COMPILER_MEMORY).with_deadline(Instant::now() + COMPILER_TIME);
        let outcome = game.sheet.compile_within(&allowance.with_stop(stop.clone()), &mut |_| {});
        if outcome.is_ok() || !stop.is_raised() {
            game.tape.get_or_init(|| outcome.map(Compilation::into_game));
        }
    }
}

impl Shelved {
    pub fn on_tape(&self) -> Option<Arc<dyn Game>> {
        self.tape.get()?.as_ref().ok().cloned()
    }

    /// The game on the fastest engine that is ready. `stop` ends the interpreter's questions for good.
    pub fn game(&self, stop: &Stop) -> Result<Arc<dyn Game>, Error> {
        let allowance = Allowance::new().with_memory(INTERPRETER_MEMORY).with_stop(stop.clone());
        self.on_tape().map_or_else(|| self.sheet.interpret_within(&allowance), Ok)
    }

    pub fn wait_for_tape(&self, time: Duration, stop: &Stop) {
        let deadline = Instant::now() + time;
        while self.tape.get().is_none() && !stop.is_raised() && Instant::now() < deadline {
            thread::sleep(TICK);
        }
    }
}

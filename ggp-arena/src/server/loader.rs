//! The fast engine for a match, found or compiled while the match goes on.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use ggp_compiler::{Allowance, Error, Sheet};
use ggp_runtime::{Game, Simd, Stop};

use super::desk::Shared;
use super::memory;
use super::slots::TICK;
use crate::fixed_simd::FixedSimd;

pub(super) struct Loader {
    shared: Arc<Shared>,
    /// `None` once the game has been handed over, or none will come.
    game: Option<Receiver<Arc<dyn Game>>>,
    stop: Stop,
    race: Arc<Race>,
}

/// Stops the interpreter when the match waits for it although the game is ready.
///
/// Delivery alone must not, as the agent may be choosing a move on the interpreter.
struct Race {
    interpreting: Stop,
    standing: Mutex<Standing>,
}

#[derive(Default)]
struct Standing {
    is_delivered: bool,
    is_match_waiting: bool,
}

impl Race {
    fn update(&self, change: impl FnOnce(&mut Standing)) {
        let mut standing = self.standing.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut standing);
        if standing.is_delivered && standing.is_match_waiting {
            self.interpreting.raise();
        }
    }
}

impl Loader {
    pub(super) fn start(shared: Arc<Shared>, id: String, sheet: Sheet, stop: Stop, interpreting: Stop) -> Self {
        let race = Arc::new(Race { interpreting, standing: Mutex::default() });
        let (done, game) = mpsc::channel();
        let loader =
            Self { shared: Arc::clone(&shared), game: Some(game), stop: stop.clone(), race: Arc::clone(&race) };
        // If the system has no thread to give, the channel closes and the interpreter plays.
        let _ = memory::spawn("loader", memory::COMPILER_STACK_BYTES, move || {
            match (shared.server.games)(&sheet).map_or_else(|| compile(&shared, &sheet, &stop), Ok) {
                _ if stop.is_raised() => {}
                Ok(game) => {
                    let game = FixedSimd::wrap(game, shared.server.simd);
                    // An engine assembles its code on first use, which should not fall in a move's time.
                    drop((game.machine(), game.lanes(Simd::best())));
                    let _ = done.send(game);
                    race.update(|standing| standing.is_delivered = true);
                }
                Err(error) => shared.log.trouble(&id, format_args!("staying on the interpreter: {error}")),
            }
        });
        loader
    }

    pub(super) fn is_pending(&self) -> bool {
        self.game.is_some()
    }

    pub(super) fn cancel(&self) {
        self.stop.raise();
    }

    /// Runs `questions`, and stops the interpreter for good if the game comes first. So [`Loader::wait`] must follow.
    pub(super) fn race<T>(&self, questions: impl FnOnce() -> T) -> T {
        self.race.update(|standing| standing.is_match_waiting = self.is_pending());
        let answers = questions();
        self.race.update(|standing| standing.is_match_waiting = false);
        answers
    }

    /// Ends the questions that an agent may still have open on the interpreter.
    pub(super) fn stop_interpreter(&self) {
        self.race.interpreting.raise();
    }

    /// The game, if it comes within `time`. This minds the memory meanwhile.
    pub(super) fn wait(&mut self, time: Duration) -> Option<Arc<dyn Game>> {
        let begun = Instant::now();
        loop {
            match self.game.as_ref()?.recv_timeout(time.saturating_sub(begun.elapsed()).min(TICK)) {
                Err(RecvTimeoutError::Timeout) if !self.stop.is_raised() => {}
                outcome => {
                    self.game = None;
                    return outcome.ok();
                }
            }
            if begun.elapsed() >= time {
                return None;
            }
            if self.shared.server.is_short_of_memory() {
                self.cancel();
            }
        }
    }
}

fn compile(shared: &Shared, sheet: &Sheet, stop: &Stop) -> Result<Arc<dyn Game>, Error> {
    // Without a slot the flag is raised, and the compiler returns at once.
    let _slot = shared.compilers.wait(stop);
    let allowance = Allowance::new().with_memory(shared.server.memory / 2).with_stop(stop.clone());
    Ok(sheet.compile_within(&allowance, &mut |_| {})?.into_game())
}

//! The change from the interpreter to the fast engine, in the middle of a match.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use ggp_compiler::{Allowance, Sheet};
use ggp_runtime::{Game, Stop};

use super::shared::Shared;
use crate::hosting::{LoadOrder, Loader, lock};

pub(super) struct Handover {
    shared: Arc<Shared>,
    /// `None` once the game has been handed over, or none will come.
    loader: Option<Loader>,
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
        let mut standing = lock(&self.standing);
        change(&mut standing);
        if standing.is_delivered && standing.is_match_waiting {
            self.interpreting.raise();
        }
    }
}

impl Handover {
    pub(super) fn start(shared: Arc<Shared>, id: String, sheet: Sheet, stop: Stop, interpreting: Stop) -> Self {
        let race = Arc::new(Race { interpreting, standing: Mutex::default() });
        let allowance = Allowance::new().with_memory(shared.server.memory / 2);
        let order = LoadOrder { sheet, allowance, stop, compilers: shared.compilers.clone(), simd: shared.server.simd };
        let (finder, log, own_race) = (Arc::clone(&shared), shared.log.clone(), Arc::clone(&race));
        let then = move |outcome| match outcome {
            Ok(()) => own_race.update(|standing| standing.is_delivered = true),
            Err(error) => log.trouble(&id, format_args!("staying on the interpreter: {error}")),
        };
        Self { shared, loader: Some(Loader::start(order, move |sheet| (finder.server.games)(sheet), then)), race }
    }

    pub(super) fn is_pending(&self) -> bool {
        self.loader.is_some()
    }

    pub(super) fn cancel(&self) {
        self.loader.iter().for_each(Loader::cancel);
    }

    /// Runs `questions`, and stops the interpreter for good if the game comes first. So [`Self::wait`] must follow.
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
        let loader = self.loader.as_ref()?;
        loader.wait(time, || {
            if self.shared.server.is_short_of_memory() {
                loader.cancel();
            }
            true
        });
        self.loader.take_if(|loader| !loader.is_pending())?.outcome()?.ok()
    }
}

//! Compiles a game on a thread of its own, so that play can begin on the interpreter and move to the tape.

use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use ggp_compiler::{Allowance, Compilation, Error, Sheet};
use ggp_runtime::{Game, Simd, Stop};

use super::{Slots, TICK, lock, memory};

/// What to load, and within what bounds.
pub struct LoadOrder {
    /// The rules.
    pub sheet: Sheet,
    /// What compiling may cost. Its flag is replaced by `stop`.
    pub allowance: Allowance,
    /// Cancels the order.
    pub stop: Stop,
    /// Compiling waits for one of these. Work that was cancelled takes a moment to notice, and must not pile up.
    pub compilers: Slots,
    /// The instructions to hold the game's lanes to, if any.
    pub simd: Option<Simd>,
}

/// The fast engine for one sheet, on its way.
pub struct Loader {
    shared: Arc<SharedProgress>,
    stop: Stop,
}

#[derive(Default)]
struct SharedProgress {
    progress: Mutex<Progress>,
    changed: Condvar,
}

#[derive(Default)]
struct Progress {
    outcome: Option<Result<Arc<dyn Game>, Error>>,
    is_over: bool,
}

/// Ends the wait when dropped, as it also is by a panic, or if the system has no thread to give.
struct EndGuard(Arc<SharedProgress>);

impl Drop for EndGuard {
    fn drop(&mut self) {
        lock(&self.0.progress).is_over = true;
        self.0.changed.notify_all();
    }
}

impl Loader {
    /// Asks `find` for a game that is ready made, and otherwise compiles one. `then` is told of the outcome, once others
    /// can see it. An order that was cancelled has none.
    pub fn start(
        LoadOrder { sheet, allowance, stop, compilers, simd }: LoadOrder,
        find: impl FnOnce(&Sheet) -> Option<Arc<dyn Game>> + Send + 'static,
        then: impl FnOnce(Result<(), Error>) + Send + 'static,
    ) -> Self {
        let loader = Self { shared: Arc::default(), stop: stop.clone() };
        let guard = EndGuard(Arc::clone(&loader.shared));
        let _ = memory::spawn("loader", memory::COMPILER_STACK_BYTES, move || {
            let compile = || {
                // Without a slot the flag is raised, and the compiler returns at once.
                let _slot = compilers.wait(&stop);
                sheet.compile_if_faster(&allowance.with_stop(stop.clone()), &mut |_| {}).map(Compilation::into_game)
            };
            let game = find(&sheet).map_or_else(compile, Ok);
            if !stop.is_raised() {
                let game = game.map(|game| simd.into_iter().fold(game, |game, simd| simd.pin(game)));
                // An engine assembles its code on first use, which should not fall in a move's time.
                game.iter().for_each(|game| drop((game.machine(), game.lanes(Simd::best()))));
                lock(&guard.0.progress).outcome = Some(game.clone());
                drop(guard);
                then(game.map(drop));
            }
        });
        loader
    }

    /// The game, or why it could not be compiled. `None` if that is not known yet, or the order was cancelled.
    pub fn outcome(&self) -> Option<Result<Arc<dyn Game>, Error>> {
        lock(&self.shared.progress).outcome.clone()
    }

    /// Whether an outcome may still come.
    pub fn is_pending(&self) -> bool {
        !lock(&self.shared.progress).is_over && !self.stop.is_raised()
    }

    /// Gives up, unless there is an outcome already.
    pub fn cancel(&self) {
        self.stop.raise();
    }

    /// The game, if it is there or comes within `time`. At every [`TICK`] it asks `goes_on` whether to wait further.
    pub fn wait(&self, time: Duration, mut goes_on: impl FnMut() -> bool) -> Option<Arc<dyn Game>> {
        let begun = Instant::now();
        while self.is_pending() && begun.elapsed() < time {
            let pause = time.saturating_sub(begun.elapsed()).min(TICK);
            drop(self.shared.changed.wait_timeout_while(lock(&self.shared.progress), pause, |it| !it.is_over));
            if !goes_on() {
                break;
            }
        }
        self.outcome()?.ok()
    }
}

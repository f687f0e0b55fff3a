//! Says what the compiler is doing, once that has taken long enough for someone to wonder.

use std::time::{Duration, Instant};

use ggp_compiler::Event;

use crate::output::note;

const PATIENCE: Duration = Duration::from_secs(1);

pub struct Progress {
    started: Instant,
    last_note: Instant,
    verbose: bool,
}

impl Progress {
    pub fn new(verbose: bool) -> Self {
        Self { started: Instant::now(), last_note: Instant::now(), verbose }
    }

    pub fn show(&mut self, event: Event) {
        let is_slow = self.started.elapsed() > PATIENCE;
        match event {
            Event::Grounding { budget_spent, .. } if self.last_note.elapsed() > PATIENCE => {
                note(format_args!("grounding: {:.0}% of the budget spent", 100.0 * budget_spent));
            }
            Event::Optimising if is_slow => note("optimising"),
            Event::Building => note("building with rustc; the result is cached"),
            Event::FallingBack(refusal) if self.verbose => {
                note(format_args!("note: the tape is not used, as {}", refusal.reason()));
            }
            Event::FallingBack(_) if is_slow => {
                note("the game does not ground to faster code, so it runs on the interpreter")
            }
            _ => return,
        }
        self.last_note = Instant::now();
    }
}

//! The option `explain`, by which a player says what it made of the start clock.

use std::fmt::Display;
use std::io::{Write, stderr};

use ggp_runtime::search::Evaluator;
use ggp_runtime::{Declined, Machine, Rng, Role, Start};

use crate::parts::alpha_beta;
use crate::{Entry, Options, Setting};

pub(crate) fn setting() -> Setting {
    Setting::flag("explain", false, "Say on standard error what was found at the start")
}

/// The standard alpha-beta over an evaluator that prints as what it found.
pub(crate) fn entry<E: Evaluator + Display + 'static>(
    name: &'static str,
    about: &'static str,
    make: impl Fn(&Options) -> E + Send + Sync + 'static,
) -> Entry {
    alpha_beta::entry(name, about, move |options| Explained(make(options), Explainer::of(name, options)))
        .with([setting()])
}

/// The name under which a player says what it found, if it was asked to.
#[derive(Clone, Copy)]
pub(crate) struct Explainer(Option<&'static str>);

impl Explainer {
    pub(crate) fn of(name: &'static str, options: &Options) -> Self {
        Self(options.flag("explain").then_some(name))
    }

    pub(crate) fn say(self, start: &Start, findings: impl Display) {
        if let Some(name) = self.0 {
            // A closed stream is no reason to lose a match.
            let _ = writeln!(stderr().lock(), "{name} as {}: {findings}", start.game.roles()[start.role.index()]);
        }
    }
}

pub(crate) struct Explained<E>(pub E, pub Explainer);

impl<E: Evaluator + Display> Evaluator for Explained<E> {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        self.0.start(start).map(|()| self.1.say(start, &self.0))
    }

    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, rng: &mut Rng) -> f32 {
        self.0.evaluate(machine, role, rng)
    }

    fn exact(&mut self, state: &[u64], role: Role) -> Option<f32> {
        self.0.exact(state, role)
    }

    fn shortfall(&self) -> Option<String> {
        self.0.shortfall()
    }
}

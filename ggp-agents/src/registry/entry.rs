//! A kind of agent.

use std::fmt;
use std::sync::Arc;

use ggp_runtime::{Agent, Start};

use super::own_terms::OwnTerms;
use super::training::Trainer;
use crate::{Options, Setting, TrainError};

pub(super) type Factory = Arc<dyn Fn(&Options) -> Box<dyn Agent> + Send + Sync>;

/// A kind of agent: its name, its options and the way to make one.
#[derive(Clone)]
pub struct Entry {
    /// The name that selects it.
    pub name: &'static str,
    /// What it is, in a line.
    pub about: &'static str,
    /// Its options.
    pub settings: Vec<Setting>,
    pub(crate) trainer: Option<Trainer>,
    pub(super) factory: Factory,
    takes_percepts: bool,
}

impl Entry {
    /// An entry with no options.
    pub fn new<A: Agent + 'static>(
        name: &'static str,
        about: &'static str,
        make: impl Fn(&Options) -> A + Send + Sync + 'static,
    ) -> Self {
        Self {
            name,
            about,
            settings: Vec::new(),
            trainer: None,
            factory: Arc::new(move |options| Box::new(make(options))),
            takes_percepts: false,
        }
    }

    /// Declares options.
    #[must_use]
    pub fn with(mut self, settings: impl IntoIterator<Item = Setting>) -> Self {
        self.settings.extend(settings);
        self
    }

    /// Declares that its agents can play from percepts. Any other is wrapped in
    /// [`Deducing`](ggp_runtime::search::Deducing), and so declines a game that hides something from it.
    #[must_use]
    pub fn with_percepts(self) -> Self {
        Self { takes_percepts: true, ..self }
    }

    /// Whether it plays games of hidden information.
    pub fn takes_percepts(&self) -> bool {
        self.takes_percepts
    }

    /// Whether [`Spec::train`](crate::Spec::train) can train it.
    pub fn is_trainable(&self) -> bool {
        self.trainer.is_some()
    }

    /// Makes the option `memory`, if it has that, cover the interpreter's terms.
    pub(crate) fn with_own_terms(self) -> Self {
        if self.settings.iter().all(|setting| setting.name != Setting::memory().name) {
            return self;
        }
        self.wrapped(|agent, options| OwnTerms::new(agent, options.memory()))
    }

    /// Puts each agent that it makes inside another.
    pub(crate) fn wrapped<A: Agent + 'static>(self, wrap: fn(Box<dyn Agent>, &Options) -> A) -> Self {
        let make = self.factory;
        Self { factory: Arc::new(move |options| Box::new(wrap(make(options), options))), ..self }
    }

    pub(crate) fn trained_by(
        self,
        trainer: impl Fn(&Options, &Start, &mut dyn FnMut(&str)) -> Result<String, TrainError> + Send + Sync + 'static,
    ) -> Self {
        Self { trainer: Some(Trainer { run: Arc::new(trainer), can_resume: false, takes_chance: false }), ..self }
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entry").field("name", &self.name).finish_non_exhaustive()
    }
}

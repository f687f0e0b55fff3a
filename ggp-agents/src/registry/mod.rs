//! Finding an agent from text such as `uct:c=0.4`.

pub(crate) mod entry;
pub(crate) mod error;
pub(crate) mod options;
mod own_terms;
pub(crate) mod trained_file;
pub(crate) mod training;

use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use ggp_compiler::trained::{checksum, contents};
use ggp_runtime::search::Deducing;
use ggp_runtime::{Agent, Game, Limits, Role, Start};

use self::entry::Factory;
use self::trained_file::CHECKSUM;
use self::training::Trainer;
use crate::{Entry, Options, SpecError, TrainError, Value};

/// Agents by name. The default registry holds every agent of this crate.
///
/// ```
/// use ggp_agents::{Entry, Registry};
/// use ggp_runtime::search::Random;
///
/// let registry = Registry::default().with(Entry::new("mine", "My own player", |_| Random::default()));
/// let agent = registry.parse("mine")?.build();
/// # Ok::<(), ggp_agents::SpecError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Registry {
    entries: Vec<Entry>,
    allows_idle_options: bool,
}

impl Registry {
    pub(crate) fn of(entries: Vec<Entry>) -> Self {
        Self { entries, allows_idle_options: false }
    }

    /// Adds an agent, in place of any that has its name.
    #[must_use]
    pub fn with(mut self, entry: Entry) -> Self {
        self.entries.retain(|known| known.name != entry.name);
        self.entries.push(entry);
        self
    }

    /// Makes [`Registry::parse`] accept an option that has no effect. The caller must report [`Spec::idle_option`].
    #[must_use]
    pub fn allowing_idle_options(self) -> Self {
        Self { allows_idle_options: true, ..self }
    }

    /// Every agent.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The agent called `name`.
    ///
    /// # Errors
    ///
    /// There is none. The message lists those there are.
    pub fn find(&self, name: &str) -> Result<&Entry, SpecError> {
        self.entries.iter().find(|entry| entry.name == name).ok_or_else(|| SpecError::UnknownAgent {
            name: name.to_owned(),
            known: self.entries.iter().map(|entry| entry.name).collect(),
        })
    }

    /// Reads `name` or `name:key=value,key=value`.
    ///
    /// # Errors
    ///
    /// The name, a key or a value is wrong. The message lists the right ones.
    pub fn parse(&self, text: &str) -> Result<Spec, SpecError> {
        let (name, given) = text.split_once(':').unwrap_or((text, ""));
        let entry = self.find(name.trim())?;
        let agent = entry.name;
        let (mut values, mut files) = (vec![None; entry.settings.len()], Vec::new());
        for pair in given.split(',').filter(|pair| !pair.trim().is_empty()) {
            let (key, value) =
                pair.split_once('=').map_or((pair.trim(), ""), |(key, value)| (key.trim(), value.trim()));
            let index = entry.settings.iter().position(|setting| setting.name == key).ok_or_else(|| {
                let known = entry.settings.iter().map(|setting| setting.name).collect();
                SpecError::UnknownOption { agent, option: key.to_owned(), known }
            })?;
            let setting = &entry.settings[index];
            let option = setting.name;
            let bad_value =
                || SpecError::BadValue { agent, option, value: value.to_owned(), accepts: setting.accepts() };
            if values[index].replace(setting.parse(value).ok_or_else(bad_value)?).is_some() {
                return Err(SpecError::Repeated { agent, option });
            }
            if setting.is_file() && !value.is_empty() {
                files.push((option, value.into()));
            }
        }
        let values =
            entry.settings.iter().zip(values).map(|(setting, value)| (setting.name, value.unwrap_or(setting.default)));
        let options = Options { values: values.collect(), files };
        let idle_option = match entry.settings.iter().try_for_each(|setting| setting.check_needs(agent, &options)) {
            Err(error) if !self.allows_idle_options => return Err(error),
            checked => checked.err(),
        };
        let make = Arc::clone(&entry.factory);
        let factory: Factory =
            if entry.takes_percepts() { make } else { Arc::new(move |options| Box::new(Deducing::new(make(options)))) };
        Ok(Spec { text: text.to_owned(), options, idle_option, trainer: entry.trainer.clone(), factory })
    }
}

/// A checked name with options, from which any number of agents can be built. It prints as it was written.
#[derive(Clone)]
pub struct Spec {
    text: String,
    pub(crate) options: Options,
    idle_option: Option<SpecError>,
    trainer: Option<Trainer>,
    factory: Factory,
}

impl Spec {
    /// A new agent, not yet started.
    pub fn build(&self) -> Box<dyn Agent> {
        (self.factory)(&self.options)
    }

    /// The first option that has no effect, if the registry [allows that](Registry::allowing_idle_options).
    pub fn idle_option(&self) -> Option<&SpecError> {
        self.idle_option.as_ref()
    }

    /// The files that its agents will read. Refuse a spec that has any, if its text comes from a stranger.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.options.files.iter().map(|(_, path)| &**path)
    }

    /// Text for the same agent that means the same from any folder, and only while its file is unchanged.
    ///
    /// Relative paths start at `folder`. An agent that has the option `checksum` is given its file's.
    ///
    /// # Errors
    ///
    /// A file cannot be read, or its full path cannot be written as an option.
    pub fn anchored(&self, folder: &Path) -> io::Result<String> {
        let Some((name, given)) = self.text.split_once(':').filter(|_| !self.options.files.is_empty()) else {
            return Ok(self.text.clone());
        };
        let mut changed = Vec::new();
        for (option, path) in &self.options.files {
            let path = folder.join(path);
            let named =
                |error: io::Error| io::Error::new(error.kind(), format!("cannot use `{}`: {error}", path.display()));
            let full = path.canonicalize().map_err(named)?;
            let text = full.to_str().filter(|text| !text.contains(','));
            let text = text.ok_or_else(|| named(io::Error::other("its full path has a comma, or is not UTF-8")))?;
            changed.push((*option, text.to_owned()));
            if self.options.get(CHECKSUM) == Some(Value::Count(0)) {
                changed.push((CHECKSUM, checksum(&contents(&full).map_err(named)?).to_string()));
            }
        }
        let is_kept = |pair: &&str| changed.iter().all(|(key, _)| pair.split('=').next().map(str::trim) != Some(key));
        let kept = given.split(',').filter(is_kept).map(str::to_owned);
        let pairs: Vec<_> = kept.chain(changed.iter().map(|(key, value)| format!("{key}={value}"))).collect();
        Ok(format!("{name}:{}", pairs.join(",")))
    }

    /// Whether [`Spec::train`] goes on from the option `file`, and gives its best result so far when it is stopped.
    pub fn can_resume_training(&self) -> bool {
        self.trainer.as_ref().is_some_and(|trainer| trainer.can_resume)
    }

    /// Trains the agent for every role of a game, and gives the text of a file for its option `file`.
    ///
    /// A count in `limits` is of states visited, and with it a seed gives the same text on every run.
    /// `progress` is given a line, often, on how far training has come.
    ///
    /// # Errors
    ///
    /// The agent is not one that [can be trained](Entry::is_trainable), it cannot learn this game, or nothing
    /// was learned within the limits.
    pub fn train(
        &self,
        game: Arc<dyn Game>,
        limits: &Limits,
        seed: u64,
        mut progress: impl FnMut(&str),
    ) -> Result<String, TrainError> {
        let trainer = self.trainer.as_ref().ok_or(TrainError::NotTrainable)?;
        if !self.options.files.is_empty() && !trainer.can_resume {
            return Err(TrainError::HasFile);
        }
        if game.has_percepts() {
            return Err(TrainError::Percepts);
        }
        if game.chance().is_some() && !trainer.takes_chance {
            return Err(TrainError::Chance);
        }
        let start = Start::new(game, Role::new(0)).with_seed(seed).with_limits(limits.clone());
        (trainer.run)(&self.options, &start, &mut progress)
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl fmt::Debug for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Spec").field(&self.text).finish()
    }
}

//! The options of an agent: what each accepts, and the values given.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use ggp_runtime::search::DEFAULT_MEMORY;

use crate::SpecError;

/// The value of an option.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A real number.
    Number(f64),
    /// A whole number.
    Count(u64),
    /// `true` or `false`.
    Flag(bool),
    /// One of a list of words.
    Word(&'static str),
    /// The default of an option that names a file: there is none. It prints as nothing.
    NoFile,
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Count(count) => count.fmt(f),
            Self::Flag(flag) => flag.fmt(f),
            Self::Word(word) => word.fmt(f),
            Self::NoFile => f.pad(""),
        }
    }
}

#[derive(Clone, Debug)]
enum Domain {
    Number(RangeInclusive<f64>),
    Count(RangeInclusive<u64>),
    Flag,
    Word(&'static [&'static str]),
    File,
}

/// One option of an agent, as its [`Entry`](crate::Entry) declares it.
///
/// ```
/// use ggp_agents::{Entry, Registry, Setting};
/// use ggp_runtime::search::AlphaBeta;
///
/// let entry = Entry::new("mine", "My search", |options| AlphaBeta::new().with_depth(options.count("depth") as u32))
///     .with([Setting::count("depth", 4, 1..=20, "How far to look")]);
/// let registry = Registry::default().with(entry);
/// assert!(registry.parse("mine:depth=9").is_ok() && registry.parse("mine:depth=99").is_err());
/// ```
#[derive(Clone, Debug)]
pub struct Setting {
    /// The key in `agent:key=value`.
    pub name: &'static str,
    /// What it does, in a line.
    pub about: &'static str,
    /// Its value when none is given.
    pub default: Value,
    domain: Domain,
    needs: Vec<Need>,
}

/// Another option, and the values of it with which a setting has any effect.
type Need = (&'static str, &'static [&'static str]);

impl Setting {
    fn new(name: &'static str, about: &'static str, default: Value, domain: Domain) -> Self {
        Self { name, about, default, domain, needs: Vec::new() }
    }

    /// An option that takes a real number.
    pub fn number(name: &'static str, default: f64, range: RangeInclusive<f64>, about: &'static str) -> Self {
        Self::new(name, about, Value::Number(default), Domain::Number(range))
    }

    /// An option that takes a whole number.
    pub fn count(name: &'static str, default: u64, range: RangeInclusive<u64>, about: &'static str) -> Self {
        Self::new(name, about, Value::Count(default), Domain::Count(range))
    }

    /// An option that is on or off.
    pub fn flag(name: &'static str, default: bool, about: &'static str) -> Self {
        Self::new(name, about, Value::Flag(default), Domain::Flag)
    }

    /// An option that takes one of `words`.
    pub fn word(
        name: &'static str,
        default: &'static str,
        words: &'static [&'static str],
        about: &'static str,
    ) -> Self {
        Self::new(name, about, Value::Word(default), Domain::Word(words))
    }

    /// An option that takes the path of a file for the agent to read. There is none unless one is given.
    pub fn file(name: &'static str, about: &'static str) -> Self {
        Self::new(name, about, Value::NoFile, Domain::File)
    }

    /// The option `memory`, which many agents have.
    pub(crate) fn memory() -> Self {
        Self::count("memory", (DEFAULT_MEMORY >> 20) as u64, 1..=1 << 20, "The most memory for the search, in MiB")
    }

    /// Declares that it has an effect only while `option` has one of `values`, as they are written in a spec.
    /// If that option names a file, any file will do.
    ///
    /// A spec that moves it from its default at any other time is refused. Several such needs must all be met.
    #[must_use]
    pub fn needs(mut self, option: &'static str, values: &'static [&'static str]) -> Self {
        self.needs.push((option, values));
        self
    }

    /// Refuses a value for this option that `options` leave with no effect.
    pub(crate) fn check_needs(&self, agent: &'static str, options: &Options) -> Result<(), SpecError> {
        let has_file = |option: &str| options.files.iter().any(|file| file.0 == option);
        let is_met = |(option, values): &&Need| {
            has_file(option) || options.get(option).is_some_and(|it| values.contains(&&*it.to_string()))
        };
        let is_moved = has_file(self.name) || options.get(self.name) != Some(self.default);
        match self.needs.iter().find(|need| !is_met(need)) {
            Some((other, values)) if is_moved => {
                let choices: Vec<_> = values.iter().map(|value| format!("`{other}={value}`")).collect();
                Err(SpecError::NoEffect { agent, option: self.name, needs: choices.join(" or ") })
            }
            _ => Ok(()),
        }
    }

    /// Whether it is a [`Setting::file`].
    pub fn is_file(&self) -> bool {
        matches!(self.domain, Domain::File)
    }

    /// The values it takes, in words.
    pub fn accepts(&self) -> String {
        match &self.domain {
            Domain::Number(range) => format!("a number from {} to {}", range.start(), range.end()),
            Domain::Count(range) if *range.end() == u64::MAX => format!("a whole number from {}", range.start()),
            Domain::Count(range) => format!("a whole number from {} to {}", range.start(), range.end()),
            Domain::Flag => "true or false".to_owned(),
            Domain::Word(words) => format!("one of {}", words.join(", ")),
            Domain::File => "the path of a file".to_owned(),
        }
    }

    pub(crate) fn parse(&self, text: &str) -> Option<Value> {
        match &self.domain {
            Domain::Number(range) => text.parse().ok().filter(|number| range.contains(number)).map(Value::Number),
            Domain::Count(range) => text.parse().ok().filter(|count| range.contains(count)).map(Value::Count),
            Domain::Flag => text.parse().ok().map(Value::Flag),
            Domain::Word(words) => words.iter().find(|&&word| word == text).map(|&word| Value::Word(word)),
            Domain::File => Some(Value::NoFile),
        }
    }
}

/// A checked value for each of an agent's options.
///
/// # Panics
///
/// The getters panic if the agent's [`Entry`](crate::Entry) declares no option of that name and kind.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) values: Vec<(&'static str, Value)>,
    pub(crate) files: Vec<(&'static str, PathBuf)>,
}

impl Options {
    pub(crate) fn defaults(settings: impl IntoIterator<Item = Setting>) -> Self {
        let values = settings.into_iter().map(|setting| (setting.name, setting.default)).collect();
        Self { values, files: Vec::new() }
    }

    /// The value of a [`Setting::number`].
    pub fn number(&self, name: &str) -> f64 {
        let Some(Value::Number(number)) = self.get(name) else { panic!("no number `{name}` was declared") };
        number
    }

    /// The value of a [`Setting::count`].
    pub fn count(&self, name: &str) -> u64 {
        let Some(Value::Count(count)) = self.get(name) else { panic!("no count `{name}` was declared") };
        count
    }

    /// The value of a [`Setting::flag`].
    pub fn flag(&self, name: &str) -> bool {
        let Some(Value::Flag(flag)) = self.get(name) else { panic!("no flag `{name}` was declared") };
        flag
    }

    /// The value of a [`Setting::word`].
    pub fn word(&self, name: &str) -> &'static str {
        let Some(Value::Word(word)) = self.get(name) else { panic!("no word `{name}` was declared") };
        word
    }

    /// The path given for a [`Setting::file`], if any.
    pub fn file(&self, name: &str) -> Option<&Path> {
        assert_eq!(self.get(name), Some(Value::NoFile), "no file `{name}` was declared");
        self.files.iter().find(|(key, _)| *key == name).map(|(_, path)| &**path)
    }

    /// The bytes that [`Setting::memory`] allows.
    pub(crate) fn memory(&self) -> usize {
        usize::try_from(self.count("memory") << 20).unwrap_or(usize::MAX)
    }

    pub(crate) fn get(&self, name: &str) -> Option<Value> {
        self.values.iter().find(|(key, _)| *key == name).map(|&(_, value)| value)
    }
}

//! A tournament's TOML file, as it is written.

use serde_json::Value;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::fs;
use std::io::{self, Read};
use std::marker::PhantomData;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use ggp_runtime::MAX_PLAYOUT_LENGTH;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::job::Terms;
use super::{Error, Sprt};
use crate::EngineChoice;

const VERSION: u32 = 1;
const LARGEST_FILE: u64 = 1 << 20;
pub(super) const PLAYOUTS: RangeInclusive<u64> = 1..=i64::MAX as u64;
pub(super) const CLOCKS: RangeInclusive<f64> = 0.001..=86_400.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct File {
    /// [`Heading`] has checked it.
    #[serde(rename = "version")]
    _version: Option<u32>,
    pub(super) games: List<GameEntry>,
    pub(super) agents: List<AgentEntry>,
    pub(super) matches: Spanned<u32>,
    #[serde(default)]
    pub(super) pairing: Pairing,
    pub(super) results: Option<PathBuf>,
    pub(super) sprt: Option<Spanned<Sprt>>,
    #[serde(default)]
    seed: u64,
    playouts: Option<Spanned<u64>>,
    start_clock: Option<Spanned<f64>>,
    play_clock: Option<Spanned<f64>>,
    threads: Option<Spanned<usize>>,
    max_steps: Option<Spanned<usize>>,
    opening: Option<Spanned<usize>>,
    #[serde(default)]
    engine: EngineChoice,
    #[serde(default)]
    scramble: bool,
}

/// What is read first, since a later version may have keys that this one does not know.
#[derive(Deserialize)]
struct Heading {
    version: Option<Spanned<u32>>,
}

/// Who meets whom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Pairing {
    #[default]
    RoundRobin,
    /// The agents of the first entry meet each of the others.
    Gauntlet,
}

pub(super) type List<T> = Spanned<Vec<Spanned<Listed<T>>>>;

/// A game or an agent: a string, which stands for the table that has only `from`, or a table.
pub(super) struct Listed<T>(pub(super) T);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GameEntry {
    pub(super) name: Option<String>,
    pub(super) from: String,
    pub(super) positions: Option<Spanned<PathBuf>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct AgentEntry {
    pub(super) name: Option<String>,
    pub(super) from: String,
    /// Each of these has a value, or a list of values to sweep.
    #[serde(default)]
    pub(super) options: BTreeMap<String, Spanned<Value>>,
    pub(super) playouts: Option<Spanned<Value>>,
    pub(super) play_clock: Option<Spanned<Value>>,
}

/// What is wrong with some bytes of the file.
pub(super) struct Mistake {
    span: Range<usize>,
    cause: String,
}

impl Mistake {
    pub(super) fn at<T>(place: &Spanned<T>, cause: impl Display) -> Self {
        Self { span: place.span(), cause: cause.to_string() }
    }

    pub(super) fn locate(self, path: &Path, text: &str) -> Error {
        let before = text.get(..self.span.start).unwrap_or_default();
        let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;
        Error::Mistake { path: path.to_owned(), line: before.split('\n').count(), column, cause: self.cause }
    }
}

/// The text of a file that has no reason to be large.
pub(super) fn read_small(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if fs::File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 > LARGEST_FILE {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", LARGEST_FILE >> 20)));
    }
    Ok(ggp_compiler::Sheet::decode(&bytes))
}

impl File {
    pub(super) fn parse(text: &str) -> Result<Self, Mistake> {
        let mistake = |error: toml::de::Error| Mistake {
            span: error.span().unwrap_or_default(),
            cause: error.message().to_owned(),
        };
        match toml::from_str::<Heading>(text).map_err(mistake)?.version {
            Some(version) if *version.get_ref() != VERSION => {
                Err(Mistake::at(&version, format_args!("this ggp knows only version {VERSION} of this file")))
            }
            _ => toml::from_str(text).map_err(mistake),
        }
    }

    pub(super) fn terms(&self, has_remote: bool) -> Result<Terms, Mistake> {
        let clock = |key, given: &Option<Spanned<f64>>| match given {
            Some(given) if has_remote && given.get_ref().fract() > 0.0 => {
                Err(Mistake::at(given, "a remote player needs clocks in whole seconds"))
            }
            _ => within(key, given.as_ref(), CLOCKS),
        };
        let playouts = within("playouts", self.playouts.as_ref(), PLAYOUTS)?;
        let play_clock = clock("play-clock", &self.play_clock)?;
        if play_clock.is_none() && has_remote {
            return Err(Mistake::at(&self.agents, "a remote player needs `play-clock`"));
        }
        if play_clock.is_none() && playouts.is_none() {
            return Err(Mistake::at(&self.agents, "these agents need a limit: set `playouts` or `play-clock`"));
        }
        let max_steps =
            within("max-steps", self.max_steps.as_ref(), 1..=1_000_000)?.unwrap_or(MAX_PLAYOUT_LENGTH as usize);
        Ok(Terms {
            seed: self.seed,
            playouts,
            start_clock: clock("start-clock", &self.start_clock)?.or(play_clock),
            start_clock_binds_all: (playouts.is_some() && self.start_clock.is_some()).then_some(true),
            play_clock,
            threads: within("threads", self.threads.as_ref(), 1..=1024)?.unwrap_or(1),
            max_steps,
            opening: within("opening", self.opening.as_ref(), 0..=max_steps - 1)?.filter(|&length| length > 0),
            engine: self.engine,
            scramble: self.scramble,
        })
    }
}

pub(super) fn within<T: Copy + Display + PartialOrd>(
    key: &str,
    given: Option<&Spanned<T>>,
    range: RangeInclusive<T>,
) -> Result<Option<T>, Mistake> {
    match given {
        Some(given) if !range.contains(given.get_ref()) => {
            Err(Mistake::at(given, format_args!("`{key}` must be from {} to {}", range.start(), range.end())))
        }
        _ => Ok(given.map(|given| *given.get_ref())),
    }
}

// By hand, since an untagged enum would hide what is wrong inside the table.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Listed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(StringOrTable(PhantomData)).map(Self)
    }
}

struct StringOrTable<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for StringOrTable<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string, or a table with `from`")
    }

    fn visit_str<E: de::Error>(self, from: &str) -> Result<T, E> {
        T::deserialize(Value::from_iter([("from", from)])).map_err(E::custom)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map))
    }
}

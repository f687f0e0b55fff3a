//! The agents that the entries of a tournament's file stand for.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use ggp_agents::Registry;
use serde_json::Value;
use toml::Spanned;

use super::file::{AgentEntry, CLOCKS, List, Listed, Mistake, PLAYOUTS, within};
use super::job::{Budget, Contestant, given_count};
use super::plan::claim;
use crate::Player;

const MOST_AGENTS: usize = 256;

type Entry = Spanned<Listed<AgentEntry>>;

/// One value of an option or a budget.
#[derive(Clone)]
struct Setting {
    key: String,
    value: Value,
    is_swept: bool,
    /// `None` if it is an option.
    budget: Option<Budget>,
}

/// The agents of each entry: one for every way to combine the values that it lists.
pub(super) fn all(
    list: &List<AgentEntry>,
    registry: &Registry,
    base: &Path,
) -> Result<Vec<Vec<Arc<Contestant>>>, Mistake> {
    let (mut entries, mut names, mut addresses) = (Vec::new(), HashSet::new(), HashSet::new());
    let wrong_count = || Mistake::at(list, format_args!("list from 1 to {MOST_AGENTS} agents, with those of sweeps"));
    for entry in list.get_ref() {
        let mut combinations = vec![Vec::new()];
        for values in axes(entry)? {
            let extend = |before: &Vec<Setting>| {
                Vec::from_iter(values.iter().map(|it| [&before[..], std::slice::from_ref(it)].concat()))
            };
            (combinations.len() * values.len() <= MOST_AGENTS).then_some(()).ok_or_else(wrong_count)?;
            combinations = combinations.iter().flat_map(extend).collect();
        }
        let mut agents = Vec::new();
        for settings in combinations {
            let agent = contestant(entry, &settings, registry, base)?;
            claim(&mut names, &agent.name, entry)?;
            if agent.is_remote && !addresses.insert(agent.spec.clone()) {
                return Err(Mistake::at(entry, "this player is listed twice, but can hold only one seat at a time"));
            }
            (names.len() <= MOST_AGENTS).then_some(()).ok_or_else(wrong_count)?;
            agents.push(Arc::new(agent));
        }
        entries.push(agents);
    }
    if entries.is_empty() { Err(wrong_count()) } else { Ok(entries) }
}

/// The values of each of the entry's options, and then of its budget.
fn axes(entry: &Entry) -> Result<Vec<Vec<Setting>>, Mistake> {
    let Listed(AgentEntry { options, playouts, play_clock, .. }) = entry.get_ref();
    let mut axes: Vec<_> =
        options.iter().map(|(key, given)| axis(key, given, |_| Ok(None))).collect::<Result<_, _>>()?;
    match (playouts, play_clock) {
        (Some(_), Some(clock)) => {
            return Err(Mistake::at(clock, "give an agent `playouts` or `play-clock`, but not both"));
        }
        (Some(given), None) => axes.push(axis("playouts", given, |value| {
            let count = Spanned::new(given.span(), value.as_u64().unwrap_or(0));
            Ok(within("playouts", Some(&count), PLAYOUTS)?.map(Budget::Playouts))
        })?),
        (None, Some(given)) => axes.push(axis("play-clock", given, |value| {
            let seconds = Spanned::new(given.span(), value.as_f64().unwrap_or(0.0));
            Ok(within("play-clock", Some(&seconds), CLOCKS)?.map(Budget::PlayClock))
        })?),
        (None, None) => {}
    }
    Ok(axes)
}

fn axis(
    key: &str,
    given: &Spanned<Value>,
    budget: impl Fn(&Value) -> Result<Option<Budget>, Mistake>,
) -> Result<Vec<Setting>, Mistake> {
    let is_swept = given.get_ref().is_array();
    let values = given.get_ref().as_array().map_or(std::slice::from_ref(given.get_ref()), Vec::as_slice);
    // A comma would begin another option.
    let is_plain =
        |value: &Value| value.is_number() || value.is_boolean() || value.as_str().is_some_and(|it| !it.contains(','));
    if values.is_empty() || !values.iter().all(is_plain) || key.contains([',', '=']) {
        return Err(Mistake::at(given, format_args!("`{key}` must be a number, a flag or a word, or a list of those")));
    }
    let setting =
        |value: &Value| Ok(Setting { key: key.to_owned(), value: value.clone(), is_swept, budget: budget(value)? });
    values.iter().map(setting).collect()
}

fn contestant(entry: &Entry, settings: &[Setting], registry: &Registry, base: &Path) -> Result<Contestant, Mistake> {
    let Listed(AgentEntry { name, from, .. }) = entry.get_ref();
    let is_remote = Player::parse(from, registry).is_ok_and(|player| player.address().is_some());
    if is_remote && !settings.is_empty() {
        return Err(Mistake::at(entry, "a remote player takes no options, and no budget of its own"));
    }
    let text = settings.iter().filter(|setting| setting.budget.is_none()).fold(from.clone(), with_setting);
    let player = Player::parse(&text, registry).map_err(|error| Mistake::at(entry, error))?;
    if player.is_human() {
        return Err(Mistake::at(entry, "a tournament has no seat for a person; use `ggp match`"));
    }
    let spec = match registry.parse(&text) {
        Ok(spec) => spec.anchored(base).map_err(|error| Mistake::at(entry, error))?,
        Err(_) => player.to_string(),
    };
    // The name tells all that the agent's text, or the name that it was given, does not.
    let told = settings.iter().filter(|it| if name.is_some() { it.is_swept } else { it.budget.is_some() });
    let swept = settings.iter().filter(|setting| setting.is_swept).map(|it| (it.key.clone(), it.value.clone()));
    let fixed = settings.iter().filter(|setting| !setting.is_swept);
    Ok(Contestant {
        name: told.fold(name.as_ref().unwrap_or(&text).clone(), |name, setting| format!("{name} {}", setting.text())),
        // Two entries that differ only in what they keep fixed are two curves, and are dropped one by one.
        family: name.clone().unwrap_or_else(|| fixed.fold(from.clone(), with_setting)),
        swept: BTreeMap::from_iter(swept),
        budget: settings.iter().find_map(|setting| setting.budget),
        memory: memory(&text, registry),
        spec,
        is_remote,
    })
}

/// The text of an agent, with one more option or with its budget.
fn with_setting(agent: String, setting: &Setting) -> String {
    let separator = match setting.budget {
        Some(_) => ' ',
        None if agent.contains(':') => ',',
        None => ':',
    };
    format!("{agent}{separator}{}", setting.text())
}

impl Setting {
    fn text(&self) -> String {
        setting_text(&self.key, &self.value)
    }
}

/// Such as `c=0.5`, with no quotes round a word.
pub(super) fn setting_text(key: &str, value: &Value) -> String {
    format!("{key}={}", value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

/// The bytes that an agent's option `memory` allows it, or 0 if it has no such option.
fn memory(spec: &str, registry: &Registry) -> u64 {
    let entry = registry.find(spec.split(':').next().unwrap_or_default().trim()).ok();
    match entry.and_then(|entry| entry.settings.iter().find(|setting| setting.name == "memory")).map(|it| it.default) {
        Some(ggp_agents::Value::Count(mebibytes)) => {
            given_count(spec, "memory").unwrap_or(mebibytes).saturating_mul(1 << 20)
        }
        _ => 0,
    }
}

//! Tournaments: run here, or a job at a time for a driver that plays them elsewhere.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use ggp_agents::{Entry, Registry};
use ggp_arena::tournament::{self as arena, Outcome, Plan, Progress, Results, Schedule};
use pyo3::prelude::*;

use crate::errors::{TournamentError, bad_value};
use crate::interrupt::{interruptible, lock};
use crate::party::Party;
use crate::python_agent::Factory;
use crate::report::Report;

/// Matches mostly come game by game, so a worker seldom needs an older one again.
const GAMES_KEPT: usize = 8;

/// The factories of Python agents, by name.
type Agents = BTreeMap<String, Py<PyAny>>;

/// A tournament's file, with its results open.
#[pyclass(module = "ggp._native", frozen)]
pub struct Tournament(Arc<Opened>);

struct Opened {
    plan: Plan,
    registry: Registry,
    factories: Factories,
    party: Party,
    results: Mutex<Results>,
    /// Made when a driver first asks for it. It is locked after the results.
    schedule: Mutex<Option<Schedule>>,
}

#[derive(FromPyObject)]
enum Source {
    File(PathBuf),
    /// Each key of a dict, with its value in TOML.
    Settings(Vec<(String, String)>),
}

impl Source {
    fn plan(&self, registry: &Registry) -> PyResult<Plan> {
        let settings = match self {
            Self::File(path) => return Plan::read(path, registry).map_err(failure),
            Self::Settings(settings) => settings,
        };
        // The first line is left empty for the mistakes that are in no setting.
        let text: String = settings.iter().map(|(key, value)| format!("\n{key} = {value}")).collect();
        Plan::parse(&text, "tournament.toml", registry).map_err(|error| match error {
            arena::Error::Mistake { line, cause, .. } => match line.checked_sub(2).and_then(|nth| settings.get(nth)) {
                Some((key, _)) => failure(format_args!("in {key}: {cause}")),
                None => failure(cause),
            },
            _ => failure(error),
        })
    }
}

/// One match that is yet to be played.
#[pyclass(module = "ggp._native", frozen)]
pub struct Job {
    job: arena::Job,
    /// What [`Venue::play`] takes.
    #[pyo3(get)]
    text: String,
    /// The files that its agents read.
    #[pyo3(get)]
    files: Vec<PathBuf>,
}

impl Tournament {
    fn with_schedule<T: Send>(
        &self,
        py: Python<'_>,
        action: impl FnOnce(&mut Schedule, &mut Results) -> Result<T, arena::Error> + Send,
    ) -> PyResult<T> {
        let act = || {
            let (mut results, mut schedule) = (lock(&self.0.results), lock(&self.0.schedule));
            let known = schedule.take().map_or_else(|| Schedule::new(&self.0.plan, &results), Ok)?;
            action(schedule.insert(known), &mut results)
        };
        py.detach(act).map_err(failure)
    }
}

#[pymethods]
impl Tournament {
    #[new]
    fn new(
        py: Python<'_>,
        source: Source,
        agents: Agents,
        results: Option<PathBuf>,
        seed: Option<u64>,
        redo: Vec<String>,
    ) -> PyResult<Self> {
        let party = Party::new()?;
        let factories = Factories::new(agents, party)?;
        // This one serves only to read the agents' names.
        let registry = factories.registry("");
        interruptible(py, move |_| {
            let mut plan = source.plan(&registry)?;
            if let Some(seed) = seed {
                plan.set_seed(seed);
            }
            let own_path = matches!(source, Source::File(_)).then(|| plan.results_path());
            let results = match results.as_deref().or(own_path) {
                Some(path) => Results::prepare_to_redo(path, &plan, &redo),
                None if redo.is_empty() => Results::in_memory(&plan),
                None => return Err(bad_value("`redo` needs `results`, since without them no match is kept")),
            };
            let results = results.map_err(failure)?;
            Ok(Self(Arc::new(Opened {
                plan,
                registry,
                factories,
                party,
                results: Mutex::new(results),
                schedule: Mutex::default(),
            })))
        })
    }

    /// The most threads on which any agent searches.
    #[getter]
    fn threads(&self) -> usize {
        self.0.plan.threads()
    }

    /// Plays what is left on this machine.
    fn run(&self, py: Python<'_>, jobs: Option<usize>, progress: Option<Py<PyAny>>) -> PyResult<()> {
        let jobs = jobs.map_or_else(|| Some(self.0.plan.default_jobs()), NonZeroUsize::new);
        let (jobs, opened) = (jobs.ok_or_else(|| bad_value("`jobs` must be at least 1"))?, Arc::clone(&self.0));
        let party = opened.party;
        let outcome = interruptible(py, move |halt| {
            let mut watched = Ok(());
            let mut watch = |Progress { done, total, .. }: Progress| {
                if let Some(Err(error)) = progress.as_ref().map(|it| party.attach(|py| it.call1(py, (done, total)))) {
                    watched = Err(error);
                    halt.raise();
                }
            };
            let Opened { plan, registry, factories, results, .. } = &*opened;
            let venue = factories.clone().install(arena::Venue::for_run(plan, registry.clone(), jobs));
            arena::run_until(plan, &mut lock(results), &venue, jobs, halt, &mut watch).map_err(failure)?;
            watched
        });
        party.dismiss(py).and(outcome)
    }

    /// The next match that may be played now.
    fn take(&self, py: Python<'_>) -> PyResult<Option<Job>> {
        let Some(job) = self.with_schedule(py, |schedule, results| schedule.take(results))? else { return Ok(None) };
        Ok(Some(Job { text: serde_json::to_string(&job).map_err(failure)?, files: job.files(&self.0.registry), job }))
    }

    /// Records what [`Venue::play`] gave.
    fn finish(&self, py: Python<'_>, job: &Job, outcome: &str) -> PyResult<()> {
        let outcome = serde_json::from_str(outcome).map_err(failure)?;
        self.with_schedule(py, |schedule, results| schedule.finish(results, &job.job, &outcome))
    }

    /// Records that a match could not be played.
    fn fail(&self, py: Python<'_>, job: &Job, reason: &str) -> PyResult<()> {
        self.with_schedule(py, |schedule, results| schedule.finish(results, &job.job, &Outcome::failed(reason)))
    }

    /// Whether a sequential test has ended the run.
    fn is_decided(&self, py: Python<'_>) -> PyResult<bool> {
        self.with_schedule(py, |schedule, results| schedule.is_decided(results))
    }

    /// The matches that are dealt with, and those that were pending at first.
    fn progress(&self, py: Python<'_>) -> PyResult<(usize, usize)> {
        self.with_schedule(py, |schedule, _| Ok(schedule.progress())).map(|progress| (progress.done, progress.total))
    }

    fn report(&self, py: Python<'_>) -> PyResult<Report> {
        py.detach(|| Report::of(&lock(&self.0.results)))
    }
}

/// Where a worker plays its jobs.
#[pyclass(module = "ggp._native", frozen)]
pub struct Venue(Arc<arena::Venue>);

#[pymethods]
impl Venue {
    #[new]
    fn new(agents: Agents) -> PyResult<Self> {
        let factories = Factories::new(agents, Party::new()?)?;
        Ok(Self(Arc::new(factories.install(arena::Venue::new(Registry::default(), GAMES_KEPT)))))
    }

    /// Plays the text of a job, given a copy here of each of its files. Gives the outcome as text.
    fn play(&self, py: Python<'_>, job: &str, copies: BTreeMap<PathBuf, PathBuf>) -> PyResult<String> {
        let mut job: arena::Job = serde_json::from_str(job).map_err(failure)?;
        copies.iter().for_each(|(file, copy)| job.replace_file(file, copy));
        let venue = Arc::clone(&self.0);
        interruptible(py, move |halt| serde_json::to_string(&venue.play_until(&job, halt)).map_err(failure))
    }
}

/// The Python agents of a tournament, each with its name.
#[derive(Clone)]
struct Factories(Vec<(&'static str, Arc<Factory>)>);

impl Factories {
    fn new(agents: Agents, party: Party) -> PyResult<Self> {
        let built_in = Registry::default();
        let check = |(name, make): (String, _)| {
            let is_word = !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it));
            if !is_word {
                return Err(bad_value(format_args!(
                    "an agent's name has only letters, digits and `-_.`, unlike {name:?}"
                )));
            }
            // Results tell agents apart by this name, so they could mix the two.
            if name == "human" || built_in.find(&name).is_ok() {
                return Err(bad_value(format_args!("the name `{name}` is taken by an agent of ggp")));
            }
            // The results have each exception, as the agent's crash.
            Ok((intern(name), Factory::new(make, party, None, drop)))
        };
        agents.into_iter().map(check).collect::<PyResult<_>>().map(Self)
    }

    /// The agents of ggp, and these, which will know their game by this name.
    fn registry(&self, game_name: &str) -> Registry {
        self.0.iter().cloned().fold(Registry::default(), |registry, (name, factory)| {
            let game_name = game_name.to_owned();
            registry.with(Entry::new(name, "Written in Python", move |_| factory.agent(&game_name)).with_percepts())
        })
    }

    fn install(self, venue: arena::Venue) -> arena::Venue {
        venue.with_registry_by_game(move |game_name| self.registry(game_name))
    }
}

/// The registry wants names that live for ever, so each is leaked once.
fn intern(name: String) -> &'static str {
    static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut names = lock(&NAMES);
    let name = names.get(&*name).copied().unwrap_or_else(|| name.leak());
    names.insert(name);
    name
}

pub fn failure(cause: impl Display) -> PyErr {
    TournamentError::new_err(cause.to_string())
}

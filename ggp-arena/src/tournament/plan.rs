//! A checked tournament, and the matches that it calls for.

mod positions;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ggp_agents::Registry;
use ggp_compiler::Warning;
use ggp_runtime::{Engine, Game, Simd};
use toml::Spanned;

use super::file::{self, File, GameEntry, List, Listed, Mistake, Pairing};
use super::job::{Contestant, Opening, Rulebook, Terms};
use super::sheets::{self, Found, Places, Source};
use super::{Error, Job, Sprt, entrants};

const MOST_MATCHES: usize = 10_000_000;

/// What a tournament's file asks for, with every rule sheet read.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) terms: Arc<Terms>,
    pub(super) games: Vec<Arc<Rulebook>>,
    /// The names of the games that cannot be played, each with its fault.
    pub(super) faulty: Vec<(String, String)>,
    pub(super) agents: Vec<Arc<Contestant>>,
    pub(super) sprt: Option<Sprt>,
    pub(super) simd: Option<Simd>,
    /// In a gauntlet, how many of the first agents meet the others.
    hosts: Option<usize>,
    matches: u32,
    results: PathBuf,
}

/// The agents of one match: two in the order of their names, or one if the game has one player.
type Sides<'a> = (&'a Arc<Contestant>, Option<&'a Arc<Contestant>>);

impl Plan {
    /// Reads a TOML file, whose agents are those of `registry`. Paths in it start at its own folder.
    pub fn read(path: impl AsRef<Path>, registry: &Registry) -> Result<Self, Error> {
        Self::read_with_games(path, registry, None)
    }

    /// As [`Plan::read`], but a game's name is looked for in the folder `games` before the bundled games.
    pub fn read_with_games(path: impl AsRef<Path>, registry: &Registry, games: Option<&Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        if let Some(folder) = games {
            folder.read_dir().map_err(|cause| Error::Read { path: folder.to_owned(), cause })?;
        }
        let text = file::read_small(path).map_err(|cause| Error::Read { path: path.to_owned(), cause })?;
        Self::parse_with_games(&text, path, registry, games)
    }

    /// As [`Plan::read`], for the text that a file at `path` would have. There need be no such file.
    pub fn parse(text: &str, path: impl AsRef<Path>, registry: &Registry) -> Result<Self, Error> {
        Self::parse_with_games(text, path.as_ref(), registry, None)
    }

    fn parse_with_games(text: &str, path: &Path, registry: &Registry, games: Option<&Path>) -> Result<Self, Error> {
        let plan = File::parse(text).and_then(|file| Self::check(&file, path, registry, games));
        plan.map_err(|mistake| mistake.locate(path, text))
    }

    /// Where the file asks for its results to go.
    pub fn results_path(&self) -> &Path {
        &self.results
    }

    /// Replaces the file's seed.
    pub fn set_seed(&mut self, seed: u64) {
        Arc::make_mut(&mut self.terms).seed = seed;
    }

    /// Has [`run`](super::run) hold the agents' lanes to these instructions. `None` leaves the choice to each agent.
    pub fn set_simd(&mut self, simd: Option<Simd>) {
        self.simd = simd;
    }

    /// What is doubtful in the sheets of its games.
    pub fn warnings(&self) -> impl Iterator<Item = &Warning> {
        self.games.iter().flat_map(|game| &game.warnings)
    }

    /// The test that may end the run early.
    pub(super) fn stopping_rule(&self) -> Option<&Sprt> {
        self.sprt.as_ref().filter(|test| test.stop)
    }

    /// Every match, in the order of play.
    pub(super) fn jobs(&self) -> Vec<Job> {
        let mut jobs = Vec::new();
        for game in &self.games {
            let sides = self.sides(game);
            for number in 0..self.matches {
                jobs.extend(sides.iter().map(|&(first, second)| Job {
                    terms: Arc::clone(&self.terms),
                    game: Arc::clone(game),
                    first: Arc::clone(first),
                    second: second.cloned(),
                    number,
                    opening: game.opening(number),
                }));
            }
        }
        // Game by game, few need to be in memory at once. But a test that may stop needs all games in each round.
        if self.stopping_rule().is_some() {
            jobs.sort_by_key(|job| job.number / 2);
        }
        jobs
    }

    fn sides(&self, game: &Rulebook) -> Vec<Sides<'_>> {
        if game.players.len() == 1 {
            return self.agents.iter().map(|agent| (agent, None)).collect();
        }
        let hosts = self.agents.iter().enumerate().take(self.hosts.unwrap_or(usize::MAX));
        let pairs = hosts.flat_map(|(nth, a)| self.agents[self.hosts.unwrap_or(nth + 1)..].iter().map(move |b| (a, b)));
        // By name, so that reordering the file changes no match.
        pairs.map(|(a, b)| if a.name < b.name { (a, Some(b)) } else { (b, Some(a)) }).collect()
    }

    fn check(file: &File, path: &Path, registry: &Registry, collection: Option<&Path>) -> Result<Self, Mistake> {
        let base = path.parent().unwrap_or(path);
        // To refuse an option that has no effect would leave results that were begun with it unfinished for good.
        let entries = entrants::all(&file.agents, &registry.clone().allowing_idle_options(), base)?;
        let (hosts, agents) = ((file.pairing == Pairing::Gauntlet).then(|| entries[0].len()), entries.concat());
        let mut plan = Self {
            terms: Arc::new(file.terms(agents.iter().any(|agent| agent.is_remote))?),
            games: Vec::new(),
            faulty: Vec::new(),
            agents,
            sprt: file.sprt.clone().map(Spanned::into_inner),
            simd: None,
            hosts,
            matches: *file.matches.get_ref(),
            results: file.results.as_ref().map_or_else(|| path.with_extension("sqlite"), |given| base.join(given)),
        };
        if let Some(test) = &file.sprt {
            plan.check_test(test.get_ref()).map_err(|cause| Mistake::at(test, cause))?;
        }
        plan.add_games(&file.games, Places { base, collection })?;
        if let Some(game) = plan.games.iter().find(|game| plan.sides(game).is_empty()) {
            let cause = format_args!("`{}` has {} roles, so it needs two agents", game.name, game.players.len());
            return Err(Mistake::at(&file.agents, cause));
        }
        let meetings: usize = plan.games.iter().map(|game| plan.sides(game).len()).sum();
        match meetings.saturating_mul(plan.matches as usize) {
            _ if plan.matches == 0 => Err(Mistake::at(&file.matches, "`matches` must be at least 1")),
            ..=MOST_MATCHES => Ok(plan),
            total => Err(Mistake::at(&file.matches, format_args!("that makes {total}; the limit is {MOST_MATCHES}"))),
        }
    }

    fn check_test(&self, test: &Sprt) -> Result<(), String> {
        test.check(&self.agents.iter().map(|agent| agent.name.clone()).collect::<Vec<_>>())?;
        let tested_hosts = |hosts| self.agents[..hosts].iter().filter(|it| test.agents.contains(&it.name)).count();
        if self.hosts.is_some_and(|hosts| tested_hosts(hosts) != 1) {
            return Err("the agents of the test do not meet in this gauntlet".to_owned());
        }
        Ok(())
    }

    fn openings(
        &self,
        path: &Spanned<PathBuf>,
        base: &Path,
        game: &Arc<dyn Game>,
    ) -> Result<Vec<Arc<Opening>>, Mistake> {
        if self.terms.opening.is_some() {
            return Err(Mistake::at(path, "matches begin in `positions` or with a random `opening`, but not both"));
        }
        positions::read(&base.join(path.get_ref()), game, self.terms.max_steps)
            .map_err(|cause| Mistake::at(path, cause))
    }

    fn add_games(&mut self, list: &List<GameEntry>, places: Places<'_>) -> Result<(), Mistake> {
        let mut names = HashSet::new();
        for entry in list.get_ref() {
            let Listed(GameEntry { name: given, from, positions }) = entry.get_ref();
            let (found, is_one) = match sheets::find(places, from).map_err(|cause| Mistake::at(entry, cause))? {
                Source::Game(game) => (vec![game], true),
                Source::Folder(games) => (games, false),
            };
            if let Some(path) = positions.as_ref().filter(|_| !is_one) {
                return Err(Mistake::at(path, "`positions` are for one game, and this entry is a folder"));
            }
            for Found { name, sheet } in found {
                let name = match given {
                    None => name,
                    Some(given) if is_one => given.clone(),
                    Some(folder) => format!("{folder}/{name}"),
                };
                claim(&mut names, &name, entry)?;
                let warnings = sheet.as_ref().map(|sheet| sheet.warnings().to_vec()).unwrap_or_default();
                // The interpreter knows the roles without grounding anything.
                match sheet.and_then(|sheet| sheet.load(Some(Engine::Interpreter)).map_err(|error| error.reason())) {
                    Ok(game) if game.player_roles().is_empty() => {
                        self.faulty.push((name, "its only role is `random`, which the referee plays".to_owned()));
                    }
                    Ok(game) => {
                        let openings = positions.as_ref().map(|path| self.openings(path, places.base, &game));
                        let openings = openings.transpose()?.unwrap_or_default();
                        self.games.push(Arc::new(Rulebook::new(name, &*game, warnings, openings)));
                    }
                    Err(fault) => self.faulty.push((name, fault)),
                }
            }
        }
        if names.is_empty() { Err(Mistake::at(list, "list at least one game")) } else { Ok(()) }
    }
}

pub(super) fn claim<T>(taken: &mut HashSet<String>, name: &str, entry: &Spanned<T>) -> Result<(), Mistake> {
    if name.trim().is_empty() || name.contains(char::is_control) {
        Err(Mistake::at(entry, format_args!("the name {name:?} is blank or has a control character")))
    } else if !taken.insert(name.to_owned()) {
        let help = r#"give one of them another, as in { name = "other", from = "..." }"#;
        Err(Mistake::at(entry, format_args!("the name `{name}` is used twice; {help}")))
    } else {
        Ok(())
    }
}

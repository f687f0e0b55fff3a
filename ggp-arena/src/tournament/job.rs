//! One match of a tournament: what it needs, and what comes of it.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ggp_agents::Registry;
use ggp_compiler::Warning;
use ggp_runtime::{Game, Limits, Role};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::players::Effort;
use crate::series::repeats::Chance;
use crate::{EngineChoice, Pace, Settings};

/// Everything needed to play one match, on any machine.
///
/// It and its [`Outcome`] serialise for the journey to the same version of ggp, and not for keeping.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub(super) terms: Arc<Terms>,
    pub(super) game: Arc<Rulebook>,
    pub(super) first: Arc<Contestant>,
    /// `None` in a game of one player.
    pub(super) second: Option<Arc<Contestant>>,
    /// Counts the matches of these agents in this game, from 0.
    pub(super) number: u32,
    /// The position in which it begins, if its game has a file of those.
    pub(super) opening: Option<Arc<Opening>>,
}

/// A position from a file.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Opening {
    /// The joint moves that lead to it.
    pub(super) steps: Vec<Vec<String>>,
}

/// The settings that all matches of one results file share. The names are those of the TOML file.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) struct Terms {
    pub(super) seed: u64,
    pub(super) playouts: Option<u64>,
    pub(super) start_clock: Option<f64>,
    /// Whether the start clock binds local agents, though there are `playouts`. It does if the file gives it, and is
    /// `false` only in results that version 1 began.
    pub(super) start_clock_binds_all: Option<bool>,
    pub(super) play_clock: Option<f64>,
    pub(super) threads: usize,
    pub(super) max_steps: usize,
    pub(super) opening: Option<usize>,
    pub(super) engine: EngineChoice,
    pub(super) scramble: bool,
}

/// A game whose sheet passed the static checks.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Rulebook {
    pub(super) name: String,
    pub(super) roles: Vec<String>,
    /// The places among `roles` of all but chance.
    pub(super) players: Vec<u32>,
    pub(super) rules: String,
    pub(super) sha256: String,
    #[serde(skip)]
    pub(super) warnings: Vec<Warning>,
    /// The rounds take these in turn.
    #[serde(skip)]
    pub(super) openings: Vec<Arc<Opening>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Contestant {
    pub(super) name: String,
    /// An agent with its options, or an address.
    pub(super) spec: String,
    pub(super) is_remote: bool,
    /// The most bytes that one of its searches may take on this machine.
    pub(super) memory: u64,
    pub(super) budget: Option<Budget>,
    /// The name of its entry in the file.
    pub(super) family: String,
    /// Its values of what that entry sweeps.
    pub(super) swept: BTreeMap<String, Value>,
}

/// What one agent gets for each move, in place of the tournament's count or clock.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Budget {
    Playouts(u64),
    PlayClock(f64),
}

/// What came of a [`Job`]: a match, or the reason why there was none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome(pub(super) Result<Played, String>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Played {
    pub(super) version: String,
    pub(super) engine: String,
    pub(super) ending: String,
    pub(super) fault: Option<String>,
    /// By role, without chance.
    pub(super) seats: Vec<SeatResult>,
    /// By step and role: the move, and the lapse that it stands in for.
    pub(super) steps: Vec<Vec<(String, Option<String>)>>,
    pub(super) opening_length: usize,
    pub(super) chance: Chance,
    /// What else went wrong, by topic. A report has one line for each topic in a game.
    pub(super) problems: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct SeatResult {
    pub(super) goal: u8,
    pub(super) late: u32,
    pub(super) illegal: u32,
    pub(super) crash: Option<String>,
    /// A remote player's is not known.
    pub(super) effort: Option<Effort>,
}

impl Job {
    /// The match's key in the results. It depends only on the names of the game and the agents, and on the number.
    pub fn id(&self) -> String {
        match_id(&self.game.name, &self.first.name, self.second_name(), self.number)
    }

    /// The name of the game.
    pub fn game(&self) -> &str {
        &self.game.name
    }

    /// The addresses of the remote players. Two jobs that share one must not be played at once.
    pub fn remote_players(&self) -> impl Iterator<Item = &str> {
        self.sides().filter(|agent| agent.is_remote).map(|agent| &*agent.spec)
    }

    /// The files that its agents read. They are the one thing that a job does not hold.
    pub fn files(&self, registry: &Registry) -> Vec<PathBuf> {
        let specs = self.sides().filter_map(|agent| registry.parse(&agent.spec).ok());
        specs.flat_map(|spec| spec.files().map(Path::to_owned).collect::<Vec<_>>()).collect()
    }

    /// Has its agents read `copy` in place of `file`. Record the outcome with the job as it was.
    pub fn replace_file(&mut self, file: &Path, copy: &Path) {
        let replace = |option: &str| match option.split_once('=') {
            Some((key, value)) if Path::new(value.trim()) == file => format!("{key}={}", copy.display()),
            _ => option.to_owned(),
        };
        for agent in [&mut self.first].into_iter().chain(&mut self.second) {
            Arc::make_mut(agent).spec = agent.spec.split(',').map(replace).collect::<Vec<_>>().join(",");
        }
    }

    pub(super) fn second_name(&self) -> Option<&str> {
        self.second.as_ref().map(|agent| &*agent.name)
    }

    pub(super) fn sides(&self) -> impl Iterator<Item = &Arc<Contestant>> {
        [&self.first].into_iter().chain(&self.second)
    }

    /// It has 53 bits, so that any reader of JSON keeps it whole.
    pub(super) fn seed(&self) -> u64 {
        digest(&format!("{}\n{}", self.terms.seed, self.id())) >> 11
    }

    /// The same for all the matches of one round of a game, whoever plays them.
    pub(super) fn opening_seed(&self) -> u64 {
        digest(&format!("{}\n{}\n{}", self.terms.seed, self.game.name, round(self.number, self.second.is_none())))
    }

    /// The agent in each role but chance. One agent has a role to itself, and the other has all the rest. An odd match
    /// is the one before it with the agents exchanged, and then the lone role moves on.
    pub(super) fn seats(&self) -> Vec<&Contestant> {
        let (number, roles) = (self.number as usize, self.game.players.len());
        let sides = [&*self.first, self.second.as_deref().unwrap_or(&self.first)];
        (0..roles).map(|role| sides[(number + usize::from(role != number / 2 % roles)) % 2]).collect()
    }

    /// The name of the agent that plays `role`. Chance has none.
    pub(super) fn agent_in(&self, role: Role) -> &str {
        let seat = self.game.players.iter().position(|&place| place as usize == role.index());
        seat.map_or("", |seat| &self.seats()[seat].name)
    }

    /// 1 if the first agent's mean goal is the higher, 0.5 for a draw and else 0. `None` if it played alone.
    pub(super) fn score(&self, played: &Played) -> Option<f64> {
        let seats = self.seats();
        let total = |agent: &Contestant| {
            let own = seats.iter().zip(&played.seats).filter(|(seated, _)| seated.name == agent.name);
            own.fold((0, 0), |(sum, count), (_, seat)| (sum + usize::from(seat.goal), count + 1))
        };
        let ((first, first_seats), (second, second_seats)) = (total(&self.first), total(self.second.as_ref()?));
        Some(0.5 + 0.5 * f64::from((first * second_seats).cmp(&(second * first_seats)) as i8))
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.sides().map(|agent| &*agent.name).collect();
        write!(f, "match {} of {} in {}", self.number, names.join(" and "), self.game.name)
    }
}

impl Outcome {
    /// The outcome of a match that could not be played, such as one whose machine was lost.
    pub fn failed(reason: impl Into<String>) -> Self {
        Self(Err(reason.into()))
    }

    /// Why the match could not be played, if it could not.
    pub fn failure(&self) -> Option<&str> {
        self.0.as_ref().err().map(String::as_str)
    }
}

impl Terms {
    pub(super) fn settings(&self) -> Option<Settings> {
        let duration = |seconds: Option<f64>| Duration::try_from_secs_f64(seconds?).ok();
        let clocks = duration(self.start_clock).zip(duration(self.play_clock));
        let by_clock = clocks.map(|(start, play)| Pace::Clocks { start, play });
        let mut settings = Settings::new(self.playouts.map(Pace::Playouts).or(by_clock)?);
        if let Some((start, play)) = clocks {
            settings = settings.with_remote_clocks(start, play);
        }
        settings.start_clock = duration(self.start_clock).filter(|_| self.start_clock_binds_all == Some(true));
        settings.opening = self.opening.unwrap_or(0);
        Some(Settings { threads: self.threads, max_steps: self.max_steps, scramble: self.scramble, ..settings })
    }
}

impl Budget {
    pub(super) fn limits(self) -> Limits {
        match self {
            Self::Playouts(count) => Limits::playouts(count),
            Self::PlayClock(seconds) => Limits::time(Duration::try_from_secs_f64(seconds).unwrap_or_default()),
        }
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Playouts(count) => write!(f, "playouts={count}"),
            Self::PlayClock(seconds) => write!(f, "play-clock={seconds}"),
        }
    }
}

impl Contestant {
    /// The count in its option `threads`, unless it leaves that to the match.
    pub(super) fn own_threads(&self) -> Option<usize> {
        given_count(&self.spec, "threads").map(|count| count as usize).filter(|&count| count > 0)
    }
}

/// The count that the text of an agent gives to one of its options.
pub(super) fn given_count(spec: &str, option: &str) -> Option<u64> {
    let mut options = spec.split_once(':')?.1.split(',').filter_map(|option| option.split_once('='));
    options.find(|(key, _)| key.trim() == option)?.1.trim().parse().ok()
}

impl Rulebook {
    /// The position for the match of this number, if the game has any.
    pub(super) fn opening(&self, number: u32) -> Option<Arc<Opening>> {
        let place = (round(number, self.players.len() == 1) as usize).checked_rem(self.openings.len())?;
        Some(Arc::clone(&self.openings[place]))
    }

    pub(super) fn new(name: String, game: &dyn Game, warnings: Vec<Warning>, openings: Vec<Arc<Opening>>) -> Self {
        let sha256 = format!("{:x}", Sha256::digest(game.rules()));
        let players = game.player_roles().iter().map(|role| role.index() as u32).collect();
        Self { name, roles: game.roles().to_vec(), players, rules: game.rules().to_owned(), sha256, warnings, openings }
    }
}

/// Names have no control characters, so line ends keep the parts apart.
pub(super) fn match_id(game: &str, first: &str, second: Option<&str>, number: u32) -> String {
    format!("{:016x}", digest(&format!("{game}\n{first}\n{}\n{number}", second.unwrap_or_default())))
}

/// The round of a match. Two agents play each round twice, with their seats exchanged.
pub(super) fn round(number: u32, is_alone: bool) -> u32 {
    if is_alone { number } else { number / 2 }
}

pub(super) fn digest(text: &str) -> u64 {
    Sha256::digest(text)[..8].iter().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

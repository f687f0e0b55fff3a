//! Playing one match of a tournament.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, OnceLock};

use ggp_agents::Registry;
use ggp_compiler::Sheet;
use ggp_runtime::{Ending, Engine, Game, Role, Simd};

use super::job::{Budget, Contestant, Played, SeatResult};
use super::{Job, Outcome, Plan};
use crate::hosting::lock;
use crate::players::panic_message;
use crate::{EngineChoice, Halt, Lapse, Match, MatchError, Play, Player, Record, Settings, SheetFault, Standing};

/// Where [`Job`]s are played. It keeps the latest games compiled, and threads may share it.
pub struct Venue {
    /// Gives the agents for the game of this name.
    registry: Box<dyn Fn(&str) -> Registry + Send + Sync>,
    capacity: usize,
    /// This is a matter of the machine, so no job holds it.
    simd: Option<Simd>,
    /// The most recently used is first.
    games: Mutex<VecDeque<Arc<Slot>>>,
}

struct Slot {
    sha256: String,
    engine: EngineChoice,
    loaded: OnceLock<Result<Loaded, String>>,
}

type Loaded = (Sheet, Arc<dyn Game>);

impl Venue {
    /// A venue for the agents of `registry`, which keeps up to `games` games compiled.
    pub fn new(registry: Registry, games: usize) -> Self {
        Self { registry: Box::new(move |_| registry.clone()), capacity: games, simd: None, games: Mutex::default() }
    }

    /// A venue for playing `plan` on this machine, `workers` matches at once.
    pub fn for_run(plan: &Plan, registry: Registry, workers: NonZeroUsize) -> Self {
        let games = if plan.stopping_rule().is_some() { plan.games.len() } else { workers.get().saturating_add(1) };
        Self { simd: plan.simd, ..Self::new(registry, games) }
    }

    /// Replaces the registry by one for each match, which is made from the name of its game.
    #[must_use]
    pub fn with_registry_by_game(self, registry: impl Fn(&str) -> Registry + Send + Sync + 'static) -> Self {
        Self { registry: Box::new(registry), ..self }
    }

    /// Plays one match. Whatever goes wrong is part of the outcome, even a panic.
    pub fn play(&self, job: &Job) -> Outcome {
        self.play_until(job, &Halt::new())
    }

    /// The same, but the match fails if `halt` is raised before it is over.
    pub fn play_until(&self, job: &Job, halt: &Halt) -> Outcome {
        // Nothing that a panic could leave half done outlives the match.
        let result = panic::catch_unwind(AssertUnwindSafe(|| self.referee(job, halt)));
        Outcome(result.unwrap_or_else(|panic| Err(format!("the referee crashed: {}", panic_message(&*panic)))))
    }

    fn referee(&self, job: &Job, halt: &Halt) -> Result<Played, String> {
        let settings = Settings { simd: self.simd, ..job.terms.settings().ok_or("the job has no limit on thinking")? };
        if let Some(agent) = job.sides().find(|agent| agent.is_remote && job.game.players.len() > 2) {
            return Err(format!("`{}` is remote, and cannot hold the several seats that this game needs", agent.name));
        }
        let (seats, registry) = (job.seats(), (self.registry)(&job.game.name).allowing_idle_options());
        let seat = |agent: &&Contestant| {
            let mut player = Player::parse(&agent.spec, &registry).map_err(|error| error.to_string())?;
            if let Player::Agent(entrant) = &mut player {
                entrant.budget = agent.budget.map(Budget::limits);
            }
            Ok((halt.guard(player), None))
        };
        let players = seats.iter().map(seat).collect::<Result<_, String>>()?;
        let in_words = |error: MatchError| match error {
            MatchError::Absent { role, reason, .. } => format!("`{}` did not play: {reason}", job.agent_in(role)),
            _ => error.to_string(),
        };
        let mut contest =
            Match::start_with(self.game(job)?, players, settings, job.seed(), job.opening_seed()).map_err(in_words)?;
        let mut opening = job.opening.iter().flat_map(|opening| &opening.steps);
        while contest.ending().is_none() && !halt.is_raised() {
            let joint = opening.next().map(|joint| contest.position().parse_joint(joint)).transpose();
            let given = contest.position().roles().zip(joint.map_err(|error| error.to_string())?.unwrap_or_default());
            contest.step(&Vec::from_iter(given)).map_err(in_words)?;
        }
        // Even if the match is over, since the search for its last move may have been cut short.
        if halt.is_raised() {
            return Err("the run was stopped".to_owned());
        }
        let mut played = describe(job, &contest, &contest.record().map_err(in_words)?);
        played.problems.extend(job.sides().filter_map(|agent| {
            let what = format!("`{}`: {}", agent.name, registry.parse(&agent.spec).ok()?.idle_option()?);
            Some((what.clone(), what))
        }));
        Ok(played)
    }

    fn game(&self, job: &Job) -> Result<Arc<dyn Game>, String> {
        let slot = self.slot(&job.game.sha256, job.terms.engine);
        let load = || {
            let sheet = Sheet::parse(&job.game.name, &job.game.rules)?;
            sheet.load(slot.engine.engine()).map(|game| (sheet, game))
        };
        let (sheet, game) = slot.loaded.get_or_init(|| load().map_err(|error| error.reason())).clone()?;
        // The interpreter numbers moves and terms as it meets them, so sharing it would let one match sway another.
        match game.engine() {
            Engine::Interpreter => sheet.load(Some(Engine::Interpreter)).map_err(|error| error.reason()),
            _ => Ok(game),
        }
    }

    fn slot(&self, sha256: &str, engine: EngineChoice) -> Arc<Slot> {
        let mut games = lock(&self.games);
        let known = games.iter().position(|slot| slot.sha256 == sha256 && slot.engine == engine);
        let new = || Arc::new(Slot { sha256: sha256.to_owned(), engine, loaded: OnceLock::new() });
        let slot = known.and_then(|index| games.remove(index)).unwrap_or_else(new);
        games.push_front(Arc::clone(&slot));
        games.truncate(self.capacity);
        slot
    }
}

fn describe(job: &Job, contest: &Match, record: &Record) -> Played {
    let position = contest.position();
    let seat = |role: Role| {
        let mut standing = Standing::default();
        standing.count(record, role);
        SeatResult {
            goal: record.goals[role.index()],
            late: standing.late as u32,
            illegal: standing.illegal as u32,
            effort: contest.effort(role),
            crash: record.crashes.iter().find(|(crashed, _)| *crashed == role).map(|(_, reason)| reason.clone()),
        }
    };
    let lapse = |lapse| match lapse {
        Lapse::Late => "late".to_owned(),
        Lapse::Illegal => "illegal".to_owned(),
        Lapse::Missing => "missing".to_owned(),
    };
    let play = |(role, play): (Role, &Play)| (position.move_name(role, play.action), play.lapse.map(lapse));
    let ending = match record.ending {
        Ending::Terminal => "terminal",
        Ending::Stuck => "stuck",
        _ => "cut off",
    };
    let shortfall = |(role, reason): &(Role, String)| {
        let topic = format!("`{}` fell short", job.agent_in(*role));
        (topic.clone(), format!("{topic}: {reason}"))
    };
    let invalid_score = record.faults.iter().find(|fault| matches!(fault, SheetFault::InvalidScore(_)));
    let invalid_score = invalid_score.map(|fault| ("invalid score".to_owned(), fault.to_string()));
    let given = job.opening.as_ref().map(|opening| opening.steps.len());
    Played {
        opening_length: given.unwrap_or(record.opening_length),
        chance: contest.chance(given.unwrap_or(0)),
        problems: record.shortfalls.iter().map(shortfall).chain(invalid_score).collect(),
        version: env!("CARGO_PKG_VERSION").to_owned(),
        engine: position.game().engine().to_string(),
        ending: ending.to_owned(),
        fault: record.faults.first().map(ToString::to_string),
        seats: position.game().player_roles().into_iter().map(seat).collect(),
        steps: record.steps.iter().map(|plays| position.roles().zip(plays).map(play).collect()).collect(),
    }
}

//! Self-play training that the page has asked for: one run at a time, and the last few networks.

use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use ggp_agents::TrainError;
use ggp_compiler::network;
use ggp_runtime::search::{SelfPlay, TrainingProgress};
use ggp_runtime::{Game, Limits, Role, Start, Stop, Weights};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::cancel::Cancel;
use crate::game_cache::CachedGame;
use crate::http::{Refusal, Reply, Status};
use crate::rules::Loaded;
use crate::{Site, lock};

pub const UNTRAINED: &str = "this run of ggp web has trained no network for these rules";
const LONGEST: Duration = Duration::from_secs(3600);
const MEMORY: usize = 512 << 20;
const MOST_RUNS: usize = 8;
/// The longest wait for a game that is still compiling.
const WAIT_FOR_TAPE: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
pub struct Order {
    sheet: String,
    seconds: f64,
}

/// The latest run for each set of rules, and the latest of them last.
#[derive(Default)]
pub struct Trainings(Mutex<Vec<Arc<Run>>>);

struct Run {
    /// A [`CachedGame::rules_id`].
    rules: String,
    game: Arc<dyn Game>,
    stop: Stop,
    state: Mutex<State>,
}

#[derive(Clone, Default, Serialize)]
struct State {
    running: bool,
    /// The time and the matches of self-play so far, with those of the runs that this one goes on from.
    seconds: f64,
    matches: u64,
    curve: Vec<Trial>,
    failure: Option<String>,
    #[serde(skip)]
    network: Option<Arc<Weights>>,
}

/// Weights, and the game whose bits they read.
pub struct Network {
    pub weights: Arc<Weights>,
    pub game: Arc<dyn Game>,
}

/// How the best network so far did against tree search.
#[derive(Clone, Serialize)]
struct Trial {
    seconds: f64,
    score: f64,
    matches: u64,
}

impl Trainings {
    /// The network that was last trained for the rules of a sheet.
    pub fn network(&self, sheet: &CachedGame) -> Option<Network> {
        let run = self.find(sheet)?;
        let weights = lock(&run.state).network.clone()?;
        Some(Network { weights, game: Arc::clone(&run.game) })
    }

    fn find(&self, sheet: &CachedGame) -> Option<Arc<Run>> {
        lock(&self.0).iter().find(|run| run.rules == sheet.rules_id).cloned()
    }

    /// Enters a run that goes on from the last one for its rules.
    fn begin(&self, sheet: &CachedGame, game: Arc<dyn Game>) -> Result<Arc<Run>, Refusal> {
        let mut runs = lock(&self.0);
        if runs.iter().any(|run| lock(&run.state).running) {
            return Err(Refusal::new(Status::Conflict, "ggp web is training already, and trains one game at a time"));
        }
        let earlier = runs.extract_if(.., |run| run.rules == sheet.rules_id).last();
        // The weights are by bit, and another text of these rules may have other bits.
        let game = earlier.as_ref().map_or(game, |run| Arc::clone(&run.game));
        let earlier = earlier.map(|run| lock(&run.state).clone());
        let state =
            State { running: true, failure: None, ..earlier.filter(|it| it.network.is_some()).unwrap_or_default() };
        let run = Arc::new(Run { rules: sheet.rules_id.clone(), game, stop: Stop::new(), state: Mutex::new(state) });
        if runs.len() == MOST_RUNS {
            runs.remove(0);
        }
        runs.push(Arc::clone(&run));
        Ok(run)
    }
}

impl Run {
    fn train(&self, time: Duration, seed: u64) {
        // One core is left for the page.
        let threads = thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
        let limits = Limits::time(time).with_threads(threads).with_stop(self.stop.clone());
        let start = Start::new(Arc::clone(&self.game), Role::new(0)).with_limits(limits).with_seed(seed);
        let (earlier, started, mut last_trial) = (lock(&self.state).clone(), Instant::now(), None);
        let note = |progress: &TrainingProgress| {
            let (mut state, seconds) = (lock(&self.state), earlier.seconds + started.elapsed().as_secs_f64());
            // Each attempt of an audition counts from the start, and the page shows the furthest.
            let matches =
                if progress.attempt.is_some() { progress.matches.max(state.matches) } else { progress.matches };
            (state.seconds, state.matches) = (seconds, matches);
            if progress.against_search != std::mem::replace(&mut last_trial, progress.against_search) {
                state.curve.extend(last_trial.map(|it| Trial { seconds, score: it.score, matches: it.matches }));
            }
        };
        let trained = SelfPlay::new().with_memory(MEMORY).train(&start, earlier.network.as_deref(), note);
        let mut state = lock(&self.state);
        match trained.map_err(TrainError::from).and_then(|weights| weights.ok_or(TrainError::NothingLearned)) {
            Ok(weights) => state.network = Some(Arc::new(weights)),
            Err(error) => state.failure = Some(error.to_string()),
        }
        state.running = false;
    }
}

pub fn start(site: &Site, Order { sheet, seconds }: &Order, cancel: &Cancel) -> Reply {
    let time = Duration::try_from_secs_f64(*seconds).ok().filter(|it| !it.is_zero() && *it <= LONGEST);
    let time = time.ok_or_else(|| Refusal::new(Status::BadRequest, format!("training takes up to {LONGEST:?}")))?;
    let sheet = &site.games.find(sheet)?;
    let game = sheet.loader.wait(WAIT_FOR_TAPE, || !cancel.stop.is_raised());
    let game = game.ok_or_else(|| Refusal::faulty("training needs a compiled game, and this one is interpreted"))?;
    if game.has_percepts() {
        return Err(Refusal::faulty(TrainError::Percepts));
    }
    let (run, seed) = (site.trainings.begin(sheet, game)?, lock(&site.rng).next_u64());
    let reply = describe(site, sheet);
    thread::spawn(move || run.train(time, seed));
    Ok(reply)
}

pub fn status(site: &Site, Loaded { sheet }: &Loaded) -> Reply {
    Ok(describe(site, &*site.games.find(sheet)?))
}

/// Stops whatever is being trained, since an edit of the rules leaves a run under other rules.
pub fn stop(site: &Site) -> serde_json::Value {
    lock(&site.trainings.0).iter().for_each(|run| run.stop.raise());
    json!({})
}

/// The text of a file for `default:file=FILE`.
pub fn file(site: &Site, Loaded { sheet }: &Loaded) -> Reply {
    let Network { weights, game } =
        site.trainings.network(&*site.games.find(sheet)?).ok_or_else(|| Refusal::faulty(UNTRAINED))?;
    let text = network::to_text(&weights, &*game);
    Ok(json!({ "text": text.ok_or_else(|| Refusal::faulty("the network is too large for a file"))? }))
}

fn describe(site: &Site, sheet: &CachedGame) -> serde_json::Value {
    let state = site.trainings.find(sheet).map(|run| lock(&run.state).clone()).unwrap_or_default();
    let is_busy = lock(&site.trainings.0).iter().any(|run| lock(&run.state).running);
    json!({ "run": state, "ready": state.network.is_some(), "busy": is_busy })
}

//! The agents that play on the page. Each is kept, with what it has learnt, for as long as play goes forward.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use ggp_agents::{Registry, Setting, Spec};
use ggp_runtime::search::Auto;
use ggp_runtime::{Agent, Engine, Game, Limits, Role, Start, Stop, Weights};
use serde::Deserialize;
use serde_json::json;

use crate::cancel::Cancel;
use crate::game_cache::CachedGame;
use crate::http::{Refusal, Reply, Status};
use crate::line::{Played, RequestedLine};
use crate::thought::Thought;
use crate::training::{Network, UNTRAINED};
use crate::{Site, lock};

/// The page's name for `default` with the network that it last trained for the rules. Without one it plays, and says so.
const TRAINED: &str = "trained";
const MOST_AGENTS: usize = 8;
const MEBIBYTES_AN_AGENT: usize = 192;
const MOST_THINKING: Duration = Duration::from_secs(30);
/// A new agent studies the game for as long as it thinks about a move, up to this.
const MOST_STUDY: Duration = Duration::from_secs(5);
/// The longest that an agent takes over one move.
pub const LONGEST: Duration = MOST_THINKING.saturating_add(MOST_STUDY);

pub struct Turn<'a> {
    pub line: &'a RequestedLine,
    pub role: Role,
    pub agent: &'a str,
    pub seconds: f64,
}

#[derive(Deserialize)]
pub struct Named {
    agent: String,
}

/// What an agent is built from.
enum Recipe {
    Listed(Box<Spec>),
    Trained(Option<Network>),
}

#[derive(Default)]
pub struct AgentCache {
    /// Those that are not thinking, the latest last.
    idle: Mutex<Vec<CachedAgent>>,
}

struct CachedAgent {
    /// The sheet's id, the role and the agent's spec.
    key: (String, Role, String),
    game: Arc<dyn Game>,
    /// Ends the agent's search and its interpreter, and so its place in the cache.
    stop: Stop,
    /// `None` before the first move.
    agent: Option<Box<dyn Agent>>,
    seen: Vec<Played>,
    /// What the page had trained when the agent was built, if it plays with that.
    network: Option<Arc<Weights>>,
}

/// Whether the page may set an option. The others would reach files, or lift the limits.
pub fn is_open(setting: &Setting) -> bool {
    !setting.is_file() && !["threads", "memory"].contains(&setting.name)
}

/// An agent's move at the end of a line, if it gives one, and what it thinks. It is shown only what its role observes.
pub fn think(site: &Site, turn: &Turn<'_>, cancel: &Cancel) -> Result<Option<Thought>, Refusal> {
    let &Turn { line, role, agent: name, seconds } = turn;
    let cached = site.games.find(&line.sheet)?;
    let recipe = Recipe::new(site, &cached, name).map_err(|refusal| refusal.of_role(role))?;
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|it| !it.is_zero() && *it <= MOST_THINKING);
    let long = || Refusal::new(Status::BadRequest, format!("an agent thinks for up to {MOST_THINKING:?}"));
    let time = time.ok_or_else(long)?;
    let mut kept = site.agents.take(&cached, recipe.network(), turn, cancel)?;
    let (position, steps) = line.follow(Arc::clone(&kept.game), &site.hidden, cancel)?;
    if position.is_terminal() || kept.game.chance() == Some(role) {
        return Err(Refusal::faulty("this role has no move for an agent to choose"));
    }

    let limits = |time| Limits::time(time).with_stop(kept.stop.clone());
    // Compared by what the role observed, since a new start would otherwise tell of a change that is hidden from it.
    let goes_on = kept.seen.len() <= steps.len()
        && kept.seen.iter().zip(&steps).all(|(seen, step)| seen.observation(role) == step.observation(role));
    let lacks_network = matches!(recipe, Recipe::Trained(None));
    let mut agent = match kept.agent.take() {
        Some(agent) if goes_on => agent,
        _ => {
            let start = Start::new(Arc::clone(&kept.game), role).with_limits(limits(time.min(MOST_STUDY)));
            let start = start.with_seed(lock(&site.rng).next_u64());
            let mut agent = recipe.build();
            agent
                .start(&start)
                .map_err(|why| Refusal::faulty(format_args!("`{name}` declines: {why}")).of_role(role))?;
            kept.seen.clear();
            agent
        }
    };
    steps[kept.seen.len()..].iter().for_each(|step| agent.observe(step.observation(role)));
    let mut thought = agent.choose(&limits(time)).map(|chosen| Thought::new(&position, role, name, chosen, &agent));
    if let Some(thought) = thought.as_mut().filter(|_| lacks_network) {
        thought.shortfall = Some(format!("{UNTRAINED}, so it played as `default`"));
    }
    site.agents.put_back(CachedAgent { agent: Some(agent), seen: steps, ..kept });
    Ok(thought)
}

/// Refuses an agent that the page could not seat, as play would.
pub fn check(Named { agent }: &Named) -> Reply {
    confine(agent).map(|_| json!({}))
}

impl Recipe {
    fn new(site: &Site, sheet: &CachedGame, name: &str) -> Result<Self, Refusal> {
        match name {
            TRAINED => Ok(Self::Trained(site.trainings.network(sheet))),
            _ => confine(name).map(|spec| Self::Listed(spec.into())),
        }
    }

    fn build(self) -> Box<dyn Agent> {
        let auto = || Auto::new().with_memory(MEBIBYTES_AN_AGENT << 20);
        match self {
            Self::Listed(spec) => spec.build(),
            Self::Trained(None) => Box::new(auto()),
            Self::Trained(Some(Network { weights, .. })) => {
                Box::new(auto().with_network(move |_| Ok((*weights).clone())))
            }
        }
    }

    fn network(&self) -> Option<&Network> {
        if let Self::Trained(network) = self { network.as_ref() } else { None }
    }
}

impl AgentCache {
    /// An agent with a `network` plays on the game that this was trained on.
    fn take(
        &self,
        cached: &CachedGame,
        network: Option<&Network>,
        turn: &Turn<'_>,
        cancel: &Cancel,
    ) -> Result<CachedAgent, Refusal> {
        let key = (cached.id.clone(), turn.role, turn.agent.to_owned());
        let is_current = |kept: &CachedAgent| {
            !kept.stop.is_raised()
                && kept.network.as_ref().map(Arc::as_ptr) == network.map(|it| Arc::as_ptr(&it.weights))
                && (kept.game.engine() != Engine::Interpreter || cached.on_tape().is_none())
        };
        let kept = lock(&self.idle).extract_if(.., |kept| kept.key == key).last().filter(is_current);
        let stop = kept.as_ref().map_or_else(Stop::new, |kept| kept.stop.clone());
        cancel.also(&stop);
        kept.map(Ok).unwrap_or_else(|| {
            let game = network.map_or_else(|| cached.game(&stop), |it| Ok(Arc::clone(&it.game)))?;
            let network = network.map(|it| Arc::clone(&it.weights));
            Ok(CachedAgent { key, game, stop, agent: None, seen: Vec::new(), network })
        })
    }

    fn put_back(&self, kept: CachedAgent) {
        let mut idle = lock(&self.idle);
        // Each holds on to its game, and so those of other games go at once.
        idle.retain(|other| other.key.0 == kept.key.0);
        if idle.len() == MOST_AGENTS {
            idle.remove(0);
        }
        idle.push(kept);
    }
}

/// The agent that `text` names, within the page's limits.
fn confine(text: &str) -> Result<Spec, Refusal> {
    let forbidden = |what: &str| Refusal::new(Status::Forbidden, format!("the page may not {what}; `ggp match` can"));
    let (name, options) = text.split_once(':').unwrap_or((text, ""));
    if options.starts_with("//") {
        return Err(forbidden("reach a remote player"));
    }
    let registry = Registry::default();
    let settings = &registry.find(name.trim()).map_err(Refusal::faulty)?.settings;
    let is_given = |name| options.split(',').any(|pair| pair.split('=').next().unwrap_or_default().trim() == name);
    if let Some(closed) = settings.iter().find(|setting| !is_open(setting) && is_given(setting.name)) {
        return Err(forbidden(&format!("set `{}`", closed.name)));
    }
    let memory = settings.iter().find(|it| it.name == "memory").map(|_| format!("memory={MEBIBYTES_AN_AGENT}"));
    registry.parse(&format!("{name}:{options},{}", memory.unwrap_or_default())).map_err(Refusal::faulty)
}

//! An agent of the registry, driven from Python.

use std::sync::{Arc, Mutex};

use ggp_agents::{Entry, Registry, Spec, Value};
use ggp_arena::Halt;
use ggp_runtime::{Agent, Move, Observation, PlayError, Role, Start};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{self, Declined, Error, bad_value};
use crate::game::{Game, RoleRef};
use crate::interrupt::{interruptible, lock};
use crate::limits::Limits;
use crate::view::{Position, unknown_term};

/// The fields of a `ggp.AgentInfo`.
#[derive(IntoPyObject)]
pub struct AgentInfo {
    name: &'static str,
    about: &'static str,
    options: Py<PyDict>,
    takes_percepts: bool,
}

#[pyfunction]
pub fn agents(py: Python<'_>) -> PyResult<Vec<AgentInfo>> {
    let describe = |entry: &Entry| {
        let options = PyDict::new(py);
        for setting in &entry.settings {
            match setting.default {
                Value::Number(number) => options.set_item(setting.name, number),
                Value::Count(count) => options.set_item(setting.name, count),
                Value::Flag(flag) => options.set_item(setting.name, flag),
                Value::NoFile => options.set_item(setting.name, py.None()),
                word => options.set_item(setting.name, word.to_string()),
            }?;
        }
        let (name, about, takes_percepts) = (entry.name, entry.about, entry.takes_percepts());
        Ok(AgentInfo { name, about, options: options.unbind(), takes_percepts })
    };
    Registry::default().entries().iter().map(describe).collect()
}

/// An agent that can be asked about any state or view of its game.
#[pyclass(module = "ggp._native", frozen)]
pub struct Searcher {
    game: Game,
    role: Role,
    follower: Arc<Mutex<Follower>>,
}

struct Follower {
    spec: Spec,
    agent: Box<dyn Agent>,
    /// With no start clock.
    start: Start,
    /// The steps that the agent has been told of.
    seen: Vec<Step>,
}

#[derive(PartialEq)]
enum Step {
    Joint(Vec<Move>),
    /// A move and percepts of a view. Finding their numbers is slow, so that is done only once.
    Seen(String, Vec<String>),
}

/// The words of a state, and the steps from there.
type Line = (Vec<u64>, Vec<Step>);

/// The fields of a `ggp.SearchReport`.
#[derive(IntoPyObject)]
pub struct SearchReport {
    values: Vec<f32>,
    solved: bool,
    /// The move, the value and the visits of each.
    candidates: Vec<(String, f32, u64)>,
    line: Vec<Vec<String>>,
    playouts: u64,
    method: Option<String>,
}

impl Follower {
    fn restart(&mut self, limits: &ggp_runtime::Limits) -> PyResult<()> {
        self.seen.clear();
        let started = self.agent.start(&self.start.clone().with_limits(limits.clone()));
        started.map_err(|reason| Declined::new_err(format!("`{}` declines this game: {reason}", self.spec)))
    }

    /// Tells the agent of a match. If that goes on from the last one, it keeps what it has learned.
    fn follow(&mut self, (origin, steps): Line, halt: &Halt) -> PyResult<()> {
        if origin != self.start.state || !steps.starts_with(&self.seen) {
            self.start.state = origin;
            self.restart(&ggp_runtime::Limits::default())?;
        }
        for step in steps.into_iter().skip(self.seen.len()) {
            if halt.is_raised() {
                return Err(Error::new_err("interrupted"));
            }
            self.observe(&step)?;
            self.seen.push(step);
        }
        Ok(())
    }

    fn observe(&mut self, step: &Step) -> PyResult<()> {
        let Start { game, role, .. } = &self.start;
        match step {
            Step::Joint(joint) => self.agent.observe(Observation::Joint(joint)),
            Step::Seen(played, seen) => {
                let played = game.find_move(*role, played).ok_or_else(|| unknown_term("move", played))?;
                let find = |term: &String| game.find_percept(*role, term).ok_or_else(|| unknown_term("percept", term));
                let mut percepts = seen.iter().map(find).collect::<PyResult<Vec<_>>>()?;
                percepts.sort_unstable();
                self.agent.observe(Observation::Percepts(played, &percepts));
            }
        }
        Ok(())
    }
}

impl Searcher {
    fn steps(&self, py: Python<'_>, position: Position) -> PyResult<Line> {
        match position {
            Position::State(state) => {
                let state = self.game.adopt(py, state.get())?;
                state.check_running()?;
                Ok((
                    state.origin().to_vec(),
                    state.joints().into_iter().map(|joint| Step::Joint(joint.to_vec())).collect(),
                ))
            }
            Position::View(view) => {
                view.check(&self.game, self.role)?;
                if view.legal.is_empty() {
                    return Err(errors::from_play(PlayError::GameOver));
                }
                let steps = view.moves.into_iter().zip(view.percepts).map(|(played, seen)| Step::Seen(played, seen));
                Ok((self.game.core.initial().to_vec(), steps.collect()))
            }
        }
    }
}

#[pymethods]
impl Searcher {
    #[new]
    fn new(py: Python<'_>, spec: &str, game: &Game, role: RoleRef, seed: u64) -> PyResult<Self> {
        let (spec, role) = (spec.parse::<Spec>().map_err(bad_value)?, game.player(&role)?);
        let start = Start::new(Arc::clone(&game.core), role).with_seed(seed);
        let follower = interruptible(py, |_| {
            let mut follower = Follower { agent: spec.build(), spec, start, seen: Vec::new() };
            follower.restart(&ggp_runtime::Limits::default()).map(|()| follower)
        })?;
        Ok(Self { game: game.clone(), role, follower: Arc::new(Mutex::new(follower)) })
    }

    fn start(&self, py: Python<'_>, limits: &Limits) -> PyResult<()> {
        let (follower, limits) = (Arc::clone(&self.follower), limits.0.clone());
        interruptible(py, move |halt| halt.cover(&limits, |limits| lock(&follower).restart(limits)))
    }

    /// How the agent has failed to do what its name says, if it has.
    fn shortfall(&self, py: Python<'_>) -> Option<String> {
        py.detach(|| lock(&self.follower).agent.shortfall())
    }

    /// In a game with percepts, `position` must be a view.
    fn choose(&self, py: Python<'_>, position: Position, limits: &Limits) -> PyResult<(String, SearchReport)> {
        let (game, role, steps) = (self.game.clone(), self.role, self.steps(py, position)?);
        let (follower, limits) = (Arc::clone(&self.follower), limits.0.clone());
        interruptible(py, move |halt| {
            let mut follower = lock(&follower);
            follower.follow(steps, halt)?;
            let chosen = halt.cover(&limits, |limits| follower.agent.choose(limits));
            let chosen = chosen.ok_or_else(|| Error::new_err(format!("`{}` gave no move", follower.spec)))?;
            let ggp_runtime::Report { values, solved, candidates, line, playouts, method, .. } =
                follower.agent.report();
            let mut candidates: Vec<_> =
                candidates.iter().map(|it| (game.move_name(role, it.action), it.value, it.visits)).collect();
            let chosen = game.move_name(role, chosen);
            if candidates.is_empty() {
                candidates.extend(values.get(role.index()).map(|&value| (chosen.clone(), value, 0)));
            }
            // A solver visits no move, but visits must serve as a target for learning.
            if candidates.iter().all(|&(.., visits)| visits == 0) {
                candidates.iter_mut().for_each(|(action, _, visits)| *visits = u64::from(*action == chosen));
            }
            let line = line.iter().map(|joint| game.joint_names(joint)).collect();
            Ok((chosen, SearchReport { values, solved, candidates, line, playouts, method }))
        })
    }
}

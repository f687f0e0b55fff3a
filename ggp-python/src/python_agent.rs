//! An agent that is written in Python, as the referee sees it.

use std::panic;
use std::sync::{Arc, Mutex, Weak};

use ggp_runtime::search::{Belief, Budget};
use ggp_runtime::{Agent, Move, Observation, Percept, Report, Role, Start};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::errors::Declined;
use crate::game::Game;
use crate::interrupt::lock;
use crate::limits::Limits;
use crate::party::Party;
use crate::state::State;
use crate::view::View;

/// No game has a move of this number, so the referee counts it as illegal.
const ILLEGAL: Move = Move::new(u32::MAX as usize);
/// The belief serves only to know the legal moves, and on a sound sheet any one world does.
const WORLDS: usize = 32;

/// A callable that makes an agent of a game, a role and a seed. Usually it is a class.
pub struct Factory {
    make: Py<PyAny>,
    party: Party,
    /// Matches of one game share it, and with it its encodings.
    latest_game: Mutex<Option<Game>>,
    /// Games under a referee's names, each with the user's own, which has the same states and move numbers.
    renamed: Mutex<Vec<(Weak<dyn ggp_runtime::Game>, Game)>>,
    /// Is shown every exception, before the referee learns of it.
    witness: Box<dyn Fn(PyErr) + Send + Sync>,
}

impl Factory {
    pub fn new(
        make: Py<PyAny>,
        party: Party,
        game: Option<Game>,
        witness: impl Fn(PyErr) + Send + Sync + 'static,
    ) -> Arc<Self> {
        Arc::new(Self {
            make,
            party,
            latest_game: Mutex::new(game),
            renamed: Mutex::default(),
            witness: Box::new(witness),
        })
    }

    /// Has its agents play `own` when they are started on `renamed`.
    pub fn know_as(&self, renamed: &Arc<dyn ggp_runtime::Game>, own: Game) {
        let mut known = lock(&self.renamed);
        known.retain(|(game, _)| game.strong_count() > 0);
        known.push((Arc::downgrade(renamed), own));
    }

    pub fn agent(self: &Arc<Self>, game_name: &str) -> PythonAgent {
        PythonAgent { factory: Arc::clone(self), game_name: game_name.to_owned(), seated: None, playouts: 0 }
    }

    fn game(&self, name: &str, start: &Start) -> Game {
        if let Some((_, own)) = lock(&self.renamed).iter().find(|(game, _)| game.ptr_eq(&Arc::downgrade(&start.game))) {
            return own.clone();
        }
        let mut latest = lock(&self.latest_game);
        latest.take_if(|game| !Arc::ptr_eq(&game.core, &start.game) || game.name != name);
        latest.get_or_insert_with(|| Game::new(name, Arc::clone(&start.game), Vec::new())).clone()
    }

    /// Ends the agent's thread. The referee records that as a crash, and unlike a panic it prints nothing.
    fn crash(&self, error: PyErr) -> ! {
        let reason = self.party.attach(|py| Ok(describe(py, &error))).unwrap_or_default();
        (self.witness)(error);
        panic::resume_unwind(Box::new(reason))
    }
}

pub struct PythonAgent {
    factory: Arc<Factory>,
    game_name: String,
    seated: Option<Seated>,
    /// Those of its last choice, if it reports them.
    playouts: u64,
}

struct Seated {
    agent: Py<PyAny>,
    /// The agent's `choose` or `choose_hidden`.
    choose: Py<PyAny>,
    game: Game,
    role: Role,
    knowledge: Knowledge,
}

enum Knowledge {
    State(State),
    /// The role's own moves and percepts, and what follows from them.
    View(Vec<(Move, Vec<Percept>)>, Box<Belief>),
}

impl Agent for PythonAgent {
    fn start(&mut self, start: &Start) -> Result<(), ggp_runtime::Declined> {
        let (game, role, party) = (self.factory.game(&self.game_name, start), start.role, self.factory.party);
        let seat = |py: Python<'_>| {
            let agent = self.factory.make.call1(py, (game.clone(), game.role_name(role), start.seed))?;
            let arguments = (&agent, start.percepts_only, Limits(start.limits.clone()));
            let choose = py.import("ggp._agents")?.call_method1("started", arguments)?.unbind();
            let knowledge = if start.percepts_only {
                Knowledge::View(Vec::new(), Box::new(Belief::new(start).with_capacity(WORLDS)))
            } else {
                Knowledge::State(State::at(py, &game, &start.state)?)
            };
            PyResult::Ok(Seated { agent, choose, game, role, knowledge })
        };
        self.seated = Some(party.attach(seat).map_err(|error| {
            let refusal =
                party.attach(|py| Ok(error.is_instance_of::<Declined>(py).then(|| error.value(py).to_string())));
            ggp_runtime::Declined::new(refusal.ok().flatten().unwrap_or_else(|| self.factory.crash(error)))
        })?);
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        match (self.seated.as_mut().map(|seated| &mut seated.knowledge), observation) {
            (Some(Knowledge::State(state)), Observation::Joint(joint)) => {
                let played = self.factory.party.attach(|py| state.play(py, joint));
                *state = played.unwrap_or_else(|error| self.factory.crash(error));
            }
            (Some(Knowledge::View(steps, belief)), Observation::Percepts(action, percepts)) => {
                steps.push((action, percepts.to_vec()));
                belief.observe(observation);
            }
            _ => {}
        }
    }

    fn choose(&mut self, limits: &ggp_runtime::Limits) -> Option<Move> {
        let (Seated { agent, choose, game, role, knowledge }, mut limits) = (self.seated.as_mut()?, limits.clone());
        let legal = match knowledge {
            Knowledge::State(state) => state.moves(*role).to_vec(),
            Knowledge::View(_, belief) => {
                let budget = Budget::new(&limits);
                belief.update(&mut budget.part(0.5));
                limits.time = budget.time_left();
                Some(belief.legal()).filter(|legal| !legal.is_empty())?
            }
        };
        let ask = |py: Python<'_>| {
            let position = match &*knowledge {
                Knowledge::State(state) => Bound::new(py, state.clone())?.into_any(),
                Knowledge::View(steps, _) => {
                    View::create(py, game, *role, steps.iter().map(|(action, seen)| (*action, &seen[..])), &legal)?
                }
            };
            let playouts_since = py.import("ggp._agents")?.call_method1("playout_counter", (&*agent,))?;
            let answer = choose.bind(py).call1((position, Limits(limits)))?;
            let wrong_type = |_| PyTypeError::new_err(format!("an agent must return a move as a str, not {answer:?}"));
            Ok((answer.extract::<String>().map_err(wrong_type)?, playouts_since.call0()?.extract()?))
        };
        let (text, playouts) = self.factory.party.attach(ask).unwrap_or_else(|error| self.factory.crash(error));
        self.playouts = playouts;
        Some(game.parse_move(*role, &text, &legal).unwrap_or_else(|error| {
            (self.factory.witness)(error);
            ILLEGAL
        }))
    }

    fn report(&self) -> Report {
        let mut report = Report::default();
        report.playouts = self.playouts;
        report
    }
}

/// An exception in one line, with the place where it was raised.
fn describe(py: Python<'_>, error: &PyErr) -> String {
    let traceback = error.traceback(py).and_then(|traceback| traceback.format().ok()).unwrap_or_default();
    let place = traceback.lines().map(str::trim).rfind(|line| line.starts_with("File "));
    place.map_or_else(|| error.to_string(), |place| format!("{error} ({place})"))
}

//! A game in numbers: actions, observations and rewards, one state at a time.

mod conduct;
mod planes;
mod recall;
mod tables;

use std::collections::BTreeMap;
use std::sync::Arc;

use ggp_runtime::{Move, Role};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyTuple};

pub use self::recall::Recall;
pub use self::tables::Tables;
use self::tables::Terms;
use crate::errors::IllegalMove;
use crate::game::{Game, RoleRef};
use crate::interrupt::interruptible;
use crate::pickles;
use crate::state::State;
use crate::view::{Position, View, unknown_term};

/// A game in numbers: actions, observations and rewards.
#[pyclass(module = "ggp", frozen)]
pub struct Encoding {
    /// The game that it encodes.
    #[pyo3(get)]
    pub game: Game,
    pub tables: Arc<Tables>,
    /// In a game with percepts.
    pub recall: Option<Recall>,
    /// As they were asked for.
    options: (bool, i64),
}

impl Encoding {
    /// The entries of one observation.
    pub fn size(&self) -> usize {
        self.recall.map_or(self.tables.layout.entries.len(), Recall::entries)
    }

    fn dimensions(&self) -> Vec<usize> {
        match (self.recall, self.options) {
            (Some(Recall { rows, columns }), (true, _)) => vec![rows, columns],
            (Some(recall), _) => vec![recall.entries()],
            (None, _) => self.tables.layout.shape.clone(),
        }
    }

    fn choose(&self, state: &State, role: Role, action: Option<i64>) -> PyResult<Move> {
        let tables = &self.tables;
        match (action, state.moves(role)) {
            (None, &[only]) => Ok(only),
            (None, _) => {
                Err(IllegalMove::new_err(format!("{} has a choice, but no action", self.game.role_name(role))))
            }
            (Some(action), moves) => {
                let terms = if tables.player(role).is_some() { &tables.actions } else { &tables.outcomes };
                let found = moves.iter().find(|&&played| usize::try_from(action) == Ok(tables.action(role, played)));
                found.copied().ok_or_else(|| self.game.illegal(role, &terms.describe(action), moves))
            }
        }
    }

    fn observe_state(&self, state: &State, role: Role) -> Vec<u8> {
        let tables = &self.tables;
        if let Some(recall) = self.recall {
            let mut observation = vec![0; recall.entries()];
            for (age, (played, percepts)) in (1..).zip(state.seen_by(role).rev()) {
                recall.mark(&mut observation, age, tables.columns(role, played, percepts));
            }
            return observation;
        }
        let mut holds = vec![0; tables.facts.len()];
        let facts = self.game.core.facts(state.words());
        facts.iter().filter_map(|term| tables.facts.find(term)).for_each(|fact| holds[fact] = 1);
        tables.layout.entries.iter().map(|entry| entry.map_or(0, |fact| holds[fact])).collect()
    }

    fn observe_view(&self, view: &View, role: Role) -> PyResult<Vec<u8>> {
        view.check(&self.game, role)?;
        let recall = self.recall.expect("a game that has views has percepts");
        let (Tables { actions, percepts, .. }, mut observation) = (&*self.tables, vec![0; recall.entries()]);
        for (age, (played, seen)) in (1..).zip(view.moves.iter().zip(&view.percepts).rev()) {
            recall.mark(&mut observation, age, [number(actions, "move", played)?]);
            for percept in seen {
                recall.mark(&mut observation, age, [actions.len() + number(percepts, "percept", percept)?]);
            }
        }
        Ok(observation)
    }

    fn legal_actions(&self, py: Python<'_>, position: &Position, role: Role) -> PyResult<Vec<usize>> {
        let mut actions: Vec<_> = match position {
            Position::State(state) => {
                let state = self.game.adopt(py, state.get())?;
                state.moves(role).iter().map(|&played| self.tables.action(role, played)).collect()
            }
            Position::View(view) => {
                view.check(&self.game, role)?;
                view.legal.iter().map(|term| number(&self.tables.actions, "move", term)).collect::<PyResult<_>>()?
            }
        };
        actions.sort_unstable();
        Ok(actions)
    }
}

#[pymethods]
impl Encoding {
    /// Without `planes` an observation is flat. In a game with percepts it has the last `recall` steps in order.
    #[new]
    #[pyo3(signature = (game, *, planes=true, recall=16))]
    fn new(py: Python<'_>, game: &Bound<'_, PyAny>, planes: bool, recall: i64) -> PyResult<Self> {
        let game = py.import("ggp._games")?.call_method1("as_game", (game,))?.cast_into::<Game>()?;
        let game = game.get();
        let cache = &game.tables[usize::from(planes)];
        let tables = match cache.get() {
            Some(tables) => tables,
            None => {
                let core = Arc::clone(&game.core);
                let tables = interruptible(py, move |halt| Tables::new(&*core, planes, halt.flag()))?;
                cache.get_or_init(|| Arc::new(tables))
            }
        };
        let options = (planes, recall);
        let recall = game.core.has_percepts().then(|| Recall::new(tables, recall)).transpose()?;
        Ok(Self { game: game.clone(), tables: Arc::clone(tables), recall, options })
    }

    /// The move for each action number. All players share the numbers.
    #[getter]
    fn actions(&self) -> Vec<String> {
        self.tables.actions.names.clone()
    }

    /// The moves of chance, which have numbers of their own.
    #[getter]
    fn outcomes(&self) -> Vec<String> {
        self.tables.outcomes.names.clone()
    }

    /// The shape of an observation.
    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.dimensions())
    }

    /// What is behind each entry of a flattened observation: a fact, or `None` where that is always 0.
    /// In a game with percepts it is `(does MOVE)` or `(sees PERCEPT)`.
    #[getter]
    fn entries(&self) -> Vec<Option<String>> {
        let Tables { actions, percepts, facts, layout, .. } = &*self.tables;
        let Some(recall) = self.recall else {
            return layout.entries.iter().map(|entry| entry.map(|fact| facts.names[fact].clone())).collect();
        };
        let does = actions.names.iter().map(|term| Some(format!("(does {term})")));
        let sees = percepts.names.iter().map(|term| Some(format!("(sees {term})")));
        does.chain(sees).cycle().take(recall.entries()).collect()
    }

    /// Whether no two players ever had a choice at once, in a sample of random matches.
    #[getter]
    fn takes_turns(&self) -> bool {
        self.tables.conduct.takes_turns
    }

    /// Whether the rewards always summed to 0, in a sample of random matches.
    #[getter]
    fn is_zero_sum(&self) -> bool {
        self.tables.conduct.is_zero_sum
    }

    /// What a player may see of a state or of its view, as ones and zeros.
    #[pyo3(signature = (position, /, role))]
    fn observe<'py>(&self, py: Python<'py>, position: Position, role: RoleRef) -> PyResult<Bound<'py, PyAny>> {
        let role = self.game.player(&role)?;
        let observation = match position {
            Position::State(state) => self.observe_state(&self.game.adopt(py, state.get())?, role),
            Position::View(view) => self.observe_view(&view, role)?,
        };
        int8_array(py, &observation, &self.dimensions())
    }

    /// A role's legal actions in a state or in its view, in ascending order. Those of chance are outcomes.
    #[pyo3(signature = (position, /, role))]
    fn legal(&self, py: Python<'_>, position: Position, role: RoleRef) -> PyResult<Vec<usize>> {
        self.legal_actions(py, &position, self.game.role(&role)?)
    }

    /// A one for each legal action of a player.
    #[pyo3(signature = (position, /, role))]
    fn mask<'py>(&self, py: Python<'py>, position: Position, role: RoleRef) -> PyResult<Bound<'py, PyAny>> {
        let (role, mut mask) = (self.game.player(&role)?, vec![0; self.tables.actions.len()]);
        self.legal_actions(py, &position, role)?.into_iter().for_each(|action| mask[action] = 1);
        int8_array(py, &mask, &[mask.len()])
    }

    /// The numbers of the roles that have a choice, with chance last. If none has, the first player that does not
    /// merely wait, or nobody in a game with percepts. Nobody once play has ended.
    fn movers(&self, py: Python<'_>, state: &State) -> PyResult<Vec<usize>> {
        let (state, tables) = (self.game.adopt(py, state)?, &self.tables);
        let roles = tables.players.iter().copied().chain(self.game.core.chance());
        let mut movers: Vec<_> = roles.filter(|&role| state.moves(role).len() > 1).collect();
        // Who waits rests on the moves of others, which percepts may hide.
        if movers.is_empty() && !state.is_terminal() && self.recall.is_none() {
            let mut players = tables.players.iter().copied().zip(&tables.conduct.waiting);
            let acting = players.find(|&(role, &waiting)| waiting != Some(tables.action(role, state.moves(role)[0])));
            movers.push(acting.map_or(tables.players[0], |(role, _)| role));
        }
        Ok(movers.into_iter().map(Role::index).collect())
    }

    /// The state after these actions, by role. A role that has no choice may be left out.
    fn next(&self, py: Python<'_>, state: &State, actions: BTreeMap<RoleRef, i64>) -> PyResult<State> {
        let state = self.game.adopt(py, state)?;
        state.check_running()?;
        let mut given = vec![None; self.game.all_roles().len()];
        for (role, action) in actions {
            given[self.game.role(&role)?.index()] = Some(action);
        }
        let joint = self.game.all_roles().zip(given).map(|(role, action)| self.choose(&state, role, action));
        state.play(py, &joint.collect::<PyResult<Vec<_>>>()?)
    }

    /// Each player's reward for ending in a state: `goal / 50 - 1`, or `goal / 100` in a game of one player.
    fn rewards(&self, py: Python<'_>, state: &State) -> PyResult<Vec<f64>> {
        let goals = self.game.adopt(py, state)?.goals(py)?;
        Ok(self.tables.players.iter().map(|role| self.tables.reward(goals[role.index()])).collect())
    }

    fn __repr__(&self) -> String {
        let (actions, shape) = (self.tables.actions.len(), self.dimensions());
        format!("<ggp.Encoding of {}: {actions} actions, observations of {shape:?}>", self.game.name)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let (planes, recall) = self.options;
        pickles::reduce(py, ("Encoding", self.game.clone(), planes, recall))
    }

    fn __deepcopy__<'py>(this: Bound<'py, Self>, _memo: &Bound<'py, PyAny>) -> Bound<'py, Self> {
        this
    }
}

fn number(terms: &Terms, kind: &str, term: &str) -> PyResult<usize> {
    terms.find(term).ok_or_else(|| unknown_term(kind, term))
}

/// Through Python, so that the wheel is tied to no version of NumPy.
fn int8_array<'py>(py: Python<'py>, bytes: &[u8], shape: &[usize]) -> PyResult<Bound<'py, PyAny>> {
    py.import("numpy")?.call_method1("ndarray", (shape, "int8", PyByteArray::new(py, bytes)))
}

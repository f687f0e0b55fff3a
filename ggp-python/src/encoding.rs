//! A game in numbers: actions, observations and rewards, one state at a time.

use std::collections::BTreeMap;
use std::sync::Arc;

use ggp_analysis::Evidence;
use ggp_analysis::encoding::{Options, Permutations, Source, Terms};
use ggp_runtime::{Move, Role};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyTuple};

use crate::errors::IllegalMove;
use crate::game::{Game, RoleRef};
use crate::pickles;
use crate::state::State;
use crate::tables::{Tables, describe};
use crate::view::{Position, View, unknown_term};

/// A game in numbers: actions, observations and rewards.
#[pyclass(module = "ggp", frozen)]
pub struct Encoding {
    /// The game that it encodes.
    #[pyo3(get)]
    pub game: Game,
    pub tables: Arc<Tables>,
}

impl Encoding {
    fn choose(&self, state: &State, role: Role, action: Option<i64>) -> PyResult<Move> {
        let tables = &self.tables;
        match (action, state.moves(role)) {
            (None, &[only]) => Ok(only),
            (None, _) => {
                Err(IllegalMove::new_err(format!("{} has a choice, but no action", self.game.role_name(role))))
            }
            (Some(action), moves) => {
                let found = moves.iter().find(|&&played| usize::try_from(action) == Ok(tables.action(role, played)));
                found.copied().ok_or_else(|| self.game.illegal(role, &describe(tables.moves_of(role), action), moves))
            }
        }
    }

    fn observe_state(&self, state: &State, role: Role) -> Vec<f32> {
        match self.tables.recall() {
            Some(_) => self.tables.observe_steps(role, state.seen_by(role)),
            None => self.tables.observe(state.words(), role),
        }
    }

    fn observe_view(&self, view: &View, role: Role) -> PyResult<Vec<f32>> {
        view.check(&self.game, role)?;
        let (actions, percepts) = (self.tables.actions(), self.tables.percepts());
        let columns = |(played, seen): (&String, &Vec<String>)| {
            let seen = seen.iter().map(|percept| Ok(actions.len() + number(percepts, "percept", percept)?));
            [number(actions, "move", played)].into_iter().chain(seen).collect::<PyResult<Vec<_>>>()
        };
        let steps = view.moves.iter().zip(&view.percepts).map(columns).collect::<PyResult<Vec<_>>>()?;
        Ok(self.tables.recall().expect("a game that has views has percepts").observe(steps.into_iter()))
    }

    fn entry_names(&self, player: usize) -> Vec<Option<String>> {
        let tables = &self.tables;
        let Some(recall) = tables.recall() else {
            let name = |source: &Source| match *source {
                Source::Nothing => None,
                Source::Fact(fact) => Some(tables.facts().names()[fact].clone()),
                Source::Amount(nth) => Some(tables.amounts()[nth].pattern.to_string()),
                Source::Side(side) => Some(format!("(role {})", self.game.role_name(tables.players()[side]))),
            };
            return tables.sources(player).iter().map(name).collect();
        };
        let does = tables.actions().names().iter().map(|term| Some(format!("(does {term})")));
        let sees = tables.percepts().names().iter().map(|term| Some(format!("(sees {term})")));
        does.chain(sees).cycle().take(recall.entries()).collect()
    }

    fn legal_actions(&self, py: Python<'_>, position: &Position, role: Role) -> PyResult<Vec<usize>> {
        let mut actions: Vec<_> = match position {
            Position::State(state) => {
                let state = self.game.adopt(py, state.get())?;
                state.moves(role).iter().map(|&played| self.tables.action(role, played)).collect()
            }
            Position::View(view) => {
                view.check(&self.game, role)?;
                view.legal.iter().map(|term| number(self.tables.actions(), "move", term)).collect::<PyResult<_>>()?
            }
        };
        actions.sort_unstable();
        Ok(actions)
    }
}

#[pymethods]
impl Encoding {
    /// Without `planes` an observation is flat. In a game with percepts it has the last `recall` steps in order.
    ///
    /// `compact` makes one number of each counter, and keeps helper facts from hiding the board. `relative` shows each
    /// player its own things first, and its side. `facts` chooses relations by name, or facts by patterns.
    #[new]
    #[pyo3(signature = (game, *, planes=true, recall=16, compact=false, relative=false, facts=None))]
    fn new(
        game: &Bound<'_, PyAny>,
        planes: bool,
        recall: i64,
        compact: bool,
        relative: bool,
        facts: Option<Vec<String>>,
    ) -> PyResult<Self> {
        let py = game.py();
        let game = py.import("ggp._games")?.call_method1("as_game", (game,))?.cast_into::<Game>()?.get().clone();
        let mut options = Options::default().with_planes(planes).with_compact(compact).with_relative(relative);
        (options.recall, options.facts) = (usize::try_from(recall).unwrap_or(0), facts);
        Ok(Self { tables: Tables::of(py, &game, options)?, game })
    }

    /// The keywords that make this encoding of its game.
    #[getter]
    fn options<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        #[derive(IntoPyObject)]
        struct Keywords {
            planes: bool,
            recall: usize,
            compact: bool,
            relative: bool,
            facts: Option<Vec<String>>,
        }
        let Options { planes, recall, compact, relative, facts, .. } = self.tables.options().clone();
        Ok(Keywords { planes, recall, compact, relative, facts }.into_pyobject(py)?.into_any())
    }

    /// The move for each action number. All players share the numbers.
    #[getter]
    fn actions(&self) -> &[String] {
        self.tables.actions().names()
    }

    /// The number of actions.
    #[getter]
    fn action_count(&self) -> usize {
        self.tables.actions().len()
    }

    /// For each action, the places that it names, each as its cells within a flattened plane.
    #[getter]
    fn action_cells(&self) -> Vec<Vec<Vec<usize>>> {
        (0..self.action_count()).map(|action| self.tables.cells(action)).collect()
    }

    /// The moves of chance, which have numbers of their own.
    #[getter]
    fn outcomes(&self) -> &[String] {
        self.tables.outcomes().names()
    }

    /// The shape of an observation.
    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.tables.shape())
    }

    /// The type of an observation's entries: `float32` if it is compact, and otherwise `int8`.
    #[getter]
    fn dtype<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("numpy")?.call_method1("dtype", (self.tables.dtype(),))
    }

    /// What is behind each entry of the first player's flattened observation: a fact, or `None` where that is always 0.
    /// An amount is like `(step _)`, and a side is `(role NAME)`. With percepts it is `(does MOVE)` or `(sees PERCEPT)`.
    #[getter]
    fn entries(&self) -> Vec<Option<String>> {
        self.entry_names(0)
    }

    /// The `entries` of any player. They differ only in a relative encoding.
    fn entries_of(&self, role: RoleRef) -> PyResult<Vec<Option<String>>> {
        Ok(self.entry_names(self.tables.player(self.game.player(&role)?).unwrap_or_default()))
    }

    /// The relations that a compact observation leaves out.
    #[getter]
    fn omitted(&self) -> Vec<&str> {
        self.tables.omitted().iter().map(|shape| shape.as_str()).collect()
    }

    /// The identity, and then the other symmetries that were found and that observations can show.
    #[getter]
    fn symmetries<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let make = py.import("ggp._symmetry")?.getattr("symmetry")?;
        let convert = |Permutations { players, observations, actions, outcomes, keeps_start, evidence, .. }: &_| {
            make.call1((players, observations, actions, outcomes, keeps_start, *evidence == Evidence::Proved))
        };
        self.tables.permutations(py)?.iter().map(convert).collect()
    }

    /// Whether no two players ever had a choice at once, in a sample of random matches.
    #[getter]
    fn takes_turns(&self) -> bool {
        self.tables.takes_turns()
    }

    /// Whether the rewards always summed to 0, in a sample of random matches.
    #[getter]
    fn is_zero_sum(&self) -> bool {
        self.tables.is_zero_sum()
    }

    /// What a player may see of a state or of its view, as numbers from 0 to 1.
    #[pyo3(signature = (position, /, role))]
    fn observe<'py>(&self, py: Python<'py>, position: Position, role: RoleRef) -> PyResult<Bound<'py, PyAny>> {
        let role = self.game.player(&role)?;
        let observation = match position {
            Position::State(state) => self.observe_state(&self.game.adopt(py, state.get())?, role),
            Position::View(view) => self.observe_view(&view, role)?,
        };
        let mut bytes = Vec::new();
        self.tables.append(observation.into_iter(), &mut bytes);
        array(py, &bytes, self.tables.shape(), self.tables.dtype())
    }

    /// A role's legal actions in a state or in its view, in ascending order. Those of chance are outcomes.
    #[pyo3(signature = (position, /, role))]
    fn legal(&self, py: Python<'_>, position: Position, role: RoleRef) -> PyResult<Vec<usize>> {
        self.legal_actions(py, &position, self.game.role(&role)?)
    }

    /// A one for each legal action of a player.
    #[pyo3(signature = (position, /, role))]
    fn mask<'py>(&self, py: Python<'py>, position: Position, role: RoleRef) -> PyResult<Bound<'py, PyAny>> {
        let (role, mut mask) = (self.game.player(&role)?, vec![0; self.action_count()]);
        self.legal_actions(py, &position, role)?.into_iter().for_each(|action| mask[action] = 1);
        array(py, &mask, &[mask.len()], "int8")
    }

    /// The numbers of the roles that have a choice, with chance last. If none has, the first player that does not
    /// merely wait, or nobody in a game with percepts. Nobody once play has ended.
    fn movers(&self, py: Python<'_>, state: &State) -> PyResult<Vec<usize>> {
        let (state, tables) = (self.game.adopt(py, state)?, &self.tables);
        let roles = tables.players().iter().copied().chain(self.game.core.chance());
        let mut movers: Vec<_> = roles.filter(|&role| state.moves(role).len() > 1).collect();
        // Who waits rests on the moves of others, which percepts may hide.
        if movers.is_empty() && !state.is_terminal() && tables.recall().is_none() {
            let mut players = tables.players().iter().copied().zip(tables.waiting());
            let acting = players.find(|&(role, &waiting)| waiting != Some(tables.action(role, state.moves(role)[0])));
            movers.push(acting.map_or(tables.players()[0], |(role, _)| role));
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
        Ok(self.tables.players().iter().map(|role| self.tables.reward(goals[role.index()].into())).collect())
    }

    fn __repr__(&self) -> String {
        let (actions, shape) = (self.action_count(), self.tables.shape());
        format!("<ggp.Encoding of {}: {actions} actions, observations of {shape:?}>", self.game.name)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let Options { planes, recall, compact, relative, facts, .. } = self.tables.options();
        pickles::reduce(py, ("Encoding", self.game.clone(), planes, recall, compact, relative, facts))
    }

    fn __deepcopy__<'py>(this: Bound<'py, Self>, _memo: &Bound<'py, PyAny>) -> Bound<'py, Self> {
        this
    }
}

fn number(terms: &Terms, kind: &str, term: &str) -> PyResult<usize> {
    terms.find(term).ok_or_else(|| unknown_term(kind, term))
}

/// Through Python, so that the wheel is tied to no version of NumPy.
fn array<'py>(py: Python<'py>, bytes: &[u8], shape: &[usize], dtype: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("numpy")?.call_method1("ndarray", (shape, dtype, PyByteArray::new(py, bytes)))
}

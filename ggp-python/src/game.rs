//! A loaded rule sheet.

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use ggp_arena::Diagram;
use ggp_compiler::{Allowance, Compilation, Sheet};
use ggp_runtime::{Engine, Machine, Move, Percept, PlayError, Role, Term};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyString;

use crate::errors::{self, Unsupported, WrongGame, bad_value};
use crate::interrupt::{interruptible, lock};
use crate::state::State;
use crate::tables::TableCache;
use crate::{pickles, terms};

const TIME_TO_FIND_A_BOARD: Duration = Duration::from_secs(1);

/// The rules of a game. Two games are equal if their sheets have the same text.
#[pyclass(module = "ggp", frozen, eq, from_py_object)]
#[derive(Clone)]
pub struct Game(Arc<Loaded>);

pub struct Loaded {
    pub name: String,
    pub core: Arc<dyn ggp_runtime::Game>,
    pub tables: TableCache,
    warnings: Vec<String>,
    hash: u64,
    machine: Mutex<Box<dyn Machine>>,
    board: OnceLock<Diagram>,
    /// One object for all who ask, so that a pickle of many states holds the text once.
    rules: PyOnceLock<Py<PyString>>,
}

/// A role as Python names it.
#[derive(FromPyObject, PartialEq, Eq, PartialOrd, Ord)]
pub enum RoleRef {
    #[pyo3(annotation = "int")]
    Index(isize),
    #[pyo3(annotation = "str")]
    Name(String),
}

impl Game {
    pub fn new(name: &str, core: Arc<dyn ggp_runtime::Game>, warnings: Vec<String>) -> Self {
        let (name, hash, machine) = (name.to_owned(), terms::hash([core.rules()]), Mutex::new(core.machine()));
        let (tables, board, rules) = (Default::default(), OnceLock::new(), PyOnceLock::new());
        Self(Arc::new(Loaded { name, core, tables, warnings, hash, machine, board, rules }))
    }

    /// Whether the two come from one loading, and so agree on the words of states and the numbers of moves.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.core, &other.core)
    }

    pub fn all_roles(&self) -> impl ExactSizeIterator<Item = Role> + Clone + use<> {
        Role::all(self.core.roles().len())
    }

    pub fn role_name(&self, role: Role) -> &str {
        &self.core.roles()[role.index()]
    }

    pub fn role(&self, given: &RoleRef) -> PyResult<Role> {
        let roles = self.core.roles();
        let (index, text) = match given {
            RoleRef::Index(index) => (usize::try_from(*index).ok().filter(|&at| at < roles.len()), index.to_string()),
            RoleRef::Name(name) => (self.core.find_role(name).map(Role::index), format!("`{name}`")),
        };
        let unknown = || bad_value(format_args!("there is no role {text}; the roles are {}", roles.join(", ")));
        index.map(Role::new).ok_or_else(unknown)
    }

    /// As [`Self::role`], but not chance.
    pub fn player(&self, given: &RoleRef) -> PyResult<Role> {
        let role = self.role(given)?;
        if self.core.chance() == Some(role) {
            return Err(bad_value(format_args!("`{}` is chance, which is no player", self.role_name(role))));
        }
        Ok(role)
    }

    pub fn check_percepts(&self) -> PyResult<()> {
        if self.core.has_percepts() {
            return Ok(());
        }
        Err(Unsupported::new_err(format!("`{}` has no percepts, so no views: its players see the state", self.name)))
    }

    /// Refuses a `thing` of the game `other`, unless that has the same rules.
    pub fn check_same(&self, thing: &str, other: &Self) -> PyResult<()> {
        if self == other {
            return Ok(());
        }
        let (own, other) = (&self.name, &other.name);
        Err(WrongGame::new_err(format!("this {thing} is of `{other}`, whose rules are not those of `{own}`")))
    }

    /// The one of the `legal` moves that `text` spells.
    pub fn parse_move(&self, role: Role, text: &str, legal: &[Move]) -> PyResult<Move> {
        let terms = legal.iter().filter_map(|&action| self.core.move_term(role, action));
        let place = Term::parse(text).and_then(|term| term.find_in(terms));
        place.map(|place| legal[place]).ok_or_else(|| self.illegal(role, text, legal))
    }

    pub fn illegal(&self, role: Role, action: &str, legal: &[Move]) -> PyErr {
        let (legal, role) = (self.move_names(role, legal), self.role_name(role).to_owned());
        errors::from_play(PlayError::Illegal { role, action: action.to_owned(), legal })
    }

    /// In the order of terms.
    pub fn move_names(&self, role: Role, moves: &[Move]) -> Vec<String> {
        terms::sorted(moves.iter().map(|&action| self.move_name(role, action)).collect())
    }

    /// In the order of terms.
    pub fn percept_names(&self, role: Role, percepts: &[Percept]) -> Vec<String> {
        terms::sorted(percepts.iter().filter_map(|&percept| self.core.percept_name(role, percept)).collect())
    }

    pub fn move_name(&self, role: Role, action: Move) -> String {
        self.core.move_name(role, action).unwrap_or_default()
    }

    pub fn joint_names(&self, joint: &[Move]) -> Vec<String> {
        self.all_roles().zip(joint).map(|(role, &action)| self.move_name(role, action)).collect()
    }

    /// Puts a question to a machine at `state`.
    pub fn ask<T: Send>(
        &self,
        py: Python<'_>,
        state: &[u64],
        question: impl FnOnce(&mut dyn Machine) -> T + Send,
    ) -> PyResult<T> {
        let ask = || {
            let mut machine = lock(&self.machine);
            machine.load(state);
            let answer = question(&mut **machine);
            machine.failure().map_or(Ok(answer), |reason| Err(Unsupported::new_err(reason.to_owned())))
        };
        // The other engines answer sooner than the interpreter lock could be handed over.
        if self.core.engine() == Engine::Interpreter { py.detach(ask) } else { ask() }
    }

    /// `state` in this loading's words. Those of another loading of the same sheet are found by playing its moves again.
    pub fn adopt(&self, py: Python<'_>, state: &State) -> PyResult<State> {
        if self.is(state.owner()) {
            return Ok(state.clone());
        }
        self.check_same("state", state.owner())?;
        let origin = State::at(py, self, &state.origin_in(&*self.core)?)?;
        state.history().iter().try_fold(origin, |state, joint| state.play_text(py, joint))
    }

    pub fn draw(&self, facts: &[Term]) -> String {
        self.board.get_or_init(|| Diagram::find(&*self.core, TIME_TO_FIND_A_BOARD)).draw(facts)
    }
}

impl Deref for Game {
    type Target = Loaded;

    fn deref(&self) -> &Loaded {
        &self.0
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        self.is(other) || self.core.rules() == other.core.rules()
    }
}

#[pymethods]
impl Game {
    /// The name of the bundled game, or of the file without its extension.
    #[getter]
    fn name(&self) -> &str {
        &self.0.name
    }

    /// The text of the sheet.
    #[getter]
    fn rules(&self, py: Python<'_>) -> Py<PyString> {
        self.0.rules.get_or_init(py, || PyString::new(py, self.core.rules()).unbind()).clone_ref(py)
    }

    /// The engine that runs it.
    #[getter]
    fn engine(&self) -> String {
        self.core.engine().to_string()
    }

    /// The names of the roles, in the order of a joint move.
    #[getter]
    fn roles(&self) -> Vec<String> {
        self.core.roles().to_vec()
    }

    /// The names of the roles that need an agent: all but chance.
    #[getter]
    fn players(&self) -> Vec<&str> {
        self.core.player_roles().into_iter().map(|role| self.role_name(role)).collect()
    }

    /// The name of the role that is chance, `random`, or `None` if there is none.
    #[getter]
    fn chance(&self) -> Option<&str> {
        self.core.chance().map(|role| self.role_name(role))
    }

    /// Whether the sheet has `sees`. Then a player is shown only its own moves and its percepts.
    #[getter]
    fn has_percepts(&self) -> bool {
        self.core.has_percepts()
    }

    /// What the compiler finds doubtful in the sheet.
    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.0.warnings.clone()
    }

    /// The state in which a match starts.
    #[getter]
    fn initial(&self, py: Python<'_>) -> PyResult<State> {
        State::initial(py, self)
    }

    /// The state in which just these facts hold, given as a list or as one text. It has no history.
    ///
    /// It raises `ValueError` for facts that the engine would not play rightly, and says why.
    fn state(&self, py: Python<'_>, facts: &Bound<'_, PyAny>) -> PyResult<State> {
        let text = facts.extract::<String>().or_else(|_| facts.extract::<Vec<String>>().map(|all| all.join("\n")))?;
        State::at(py, self, &self.core.parse_state(&text).map_err(crate::errors::bad_value)?)
    }

    fn __hash__(&self) -> u64 {
        self.hash
    }

    fn __repr__(&self) -> String {
        format!("<ggp.Game {} for {}>", self.0.name, self.core.roles().join(", "))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let is_interpreted = self.core.engine() == Engine::Interpreter;
        pickles::reduce(py, ("Game", &self.0.name, self.rules(py), is_interpreted))
    }

    fn __deepcopy__<'py>(this: Bound<'py, Self>, _memo: &Bound<'py, PyAny>) -> Bound<'py, Self> {
        this
    }
}

/// The text of each bundled game, by name.
#[pyfunction]
pub fn bundled_games() -> Vec<(&'static str, &'static str)> {
    ggp_games::ALL.iter().map(|game| (game.name, game.rules)).collect()
}

#[pyfunction]
pub fn read_game(py: Python<'_>, path: PathBuf, engine: &str) -> PyResult<Game> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    load(py, name, engine, move || Sheet::read(path))
}

#[pyfunction]
pub fn parse_game(py: Python<'_>, name: String, rules: String, engine: &str) -> PyResult<Game> {
    load(py, name.clone(), engine, move || Sheet::parse(&name, &rules))
}

fn load(
    py: Python<'_>,
    name: String,
    engine: &str,
    read: impl FnOnce() -> Result<Sheet, ggp_compiler::Error> + Send + 'static,
) -> PyResult<Game> {
    let engine = (engine != "auto").then(|| engine.parse::<Engine>()).transpose();
    let engine = engine.map_err(|error| bad_value(format_args!("{error}, auto")))?;
    interruptible(py, move |halt| {
        let sheet = read().map_err(errors::from_compiler)?;
        let allowance = Allowance::new().with_stop(halt.flag());
        let tape = || sheet.compile_within(&allowance, &mut |_| {}).map(Compilation::into_game);
        let core = match engine {
            None => sheet
                .compile_if_faster(&allowance, &mut |_| {})
                .map(Compilation::into_game)
                .or_else(|_| sheet.interpret_within(&allowance)),
            Some(Engine::Tape) => tape(),
            Some(Engine::Interpreter) => sheet.interpret_within(&allowance),
            Some(_) => sheet.load(engine),
        };
        let warnings = sheet.warnings().iter().map(ToString::to_string).collect();
        Ok(Game::new(&name, core.map_err(errors::from_compiler)?, warnings))
    })
}

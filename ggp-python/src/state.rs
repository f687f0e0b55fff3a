//! Immutable states.

use std::sync::{Arc, OnceLock};

use ggp_runtime::{Machine, Move, Percept, PlayError, Role, Term};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::errors::{self, IllegalMove, bad_value};
use crate::game::{Game, RoleRef};
use crate::history::History;
use crate::view::View;
use crate::{pickles, terms};

/// A position in a game. Two states are equal if their games are, and the same facts hold.
#[pyclass(module = "ggp", frozen, eq, from_py_object)]
#[derive(Clone)]
pub struct State(Arc<Reached>);

struct Reached {
    game: Game,
    words: Vec<u64>,
    /// By role. All are empty once play has ended.
    legal: Vec<Vec<Move>>,
    /// The words of the state from which its history goes, unless that is the initial one.
    origin: Option<Arc<[u64]>>,
    history: History,
    hash: OnceLock<u64>,
}

impl State {
    pub fn initial(py: Python<'_>, game: &Game) -> PyResult<Self> {
        Self::at(py, game, game.core.initial())
    }

    /// A state with no history.
    pub fn at(py: Python<'_>, game: &Game, words: &[u64]) -> PyResult<Self> {
        let origin = (words != game.core.initial()).then(|| words.into());
        game.ask(py, words, |machine| Self::read(game, machine, origin, History::default()))
    }

    /// The words of the state from which its history goes.
    pub fn origin(&self) -> &[u64] {
        self.0.origin.as_deref().unwrap_or(self.owner().core.initial())
    }

    /// The words of that state in another loading or form of the game.
    pub fn origin_in(&self, game: &dyn ggp_runtime::Game) -> PyResult<Vec<u64>> {
        match &self.0.origin {
            Some(origin) => words_with_facts(game, &self.owner().core.fact_terms(origin)),
            None => Ok(game.initial().to_vec()),
        }
    }

    fn read(game: &Game, machine: &mut dyn Machine, origin: Option<Arc<[u64]>>, history: History) -> Self {
        let mut legal = vec![Vec::new(); machine.role_count()];
        if !machine.is_terminal() {
            legal.iter_mut().zip(game.all_roles()).for_each(|(moves, role)| moves.extend(machine.legal(role)));
        }
        if legal.iter().any(Vec::is_empty) {
            legal.iter_mut().for_each(Vec::clear);
        }
        let words = machine.state().to_vec();
        Self(Arc::new(Reached { game: game.clone(), words, legal, origin, history, hash: OnceLock::new() }))
    }

    pub fn owner(&self) -> &Game {
        &self.0.game
    }

    pub fn words(&self) -> &[u64] {
        &self.0.words
    }

    pub fn joints(&self) -> Vec<&[Move]> {
        self.0.history.steps().map(|step| &*step.joint).collect()
    }

    /// A role's own move and its percepts in each step, oldest first.
    pub fn seen_by(&self, role: Role) -> impl DoubleEndedIterator<Item = (Move, &[Percept])> {
        self.0.history.steps().map(move |step| (step.joint[role.index()], step.percepts(role)))
    }

    pub fn moves(&self, role: Role) -> &[Move] {
        &self.0.legal[role.index()]
    }

    /// The roles that have more than one legal move.
    fn choosers(&self) -> impl Iterator<Item = Role> {
        self.owner().all_roles().filter(|&role| self.moves(role).len() > 1)
    }

    pub fn check_running(&self) -> PyResult<()> {
        if self.is_terminal() { Err(errors::from_play(PlayError::GameOver)) } else { Ok(()) }
    }

    /// The state after a joint move that is known to be legal.
    pub fn play(&self, py: Python<'_>, joint: &[Move]) -> PyResult<Self> {
        self.owner().ask(py, self.words(), |machine| {
            let viewers = self.owner().all_roles().filter(|_| self.owner().core.has_percepts());
            let percepts = viewers.map(|role| machine.percepts(role, joint).to_vec()).collect();
            machine.advance(joint);
            Self::read(self.owner(), machine, self.0.origin.clone(), self.0.history.then(joint, percepts))
        })
    }

    pub fn play_text(&self, py: Python<'_>, texts: &[String]) -> PyResult<Self> {
        let roles = self.owner().all_roles();
        if texts.len() != roles.len() {
            return Err(errors::from_play(PlayError::WrongCount { roles: roles.len(), moves: texts.len() }));
        }
        let joint: PyResult<Vec<_>> = roles.zip(texts).map(|(role, text)| self.parse_move(role, text)).collect();
        self.play(py, &joint?)
    }

    fn parse_move(&self, role: Role, text: &str) -> PyResult<Move> {
        self.check_running()?;
        self.owner().parse_move(role, text, self.moves(role))
    }

    /// The joint move in which one role plays `text`, and the others have no choice.
    fn complete(&self, text: &str) -> PyResult<Vec<Move>> {
        self.check_running()?;
        let has_it = |&role: &Role| self.owner().parse_move(role, text, self.moves(role)).is_ok();
        let mover = match self.choosers().collect::<Vec<_>>()[..] {
            [] => self.owner().all_roles().find(has_it).unwrap_or(Role::new(0)),
            [only] => only,
            _ => return Err(IllegalMove::new_err("several roles have a choice, so give one move for each role")),
        };
        let mut joint: Vec<_> = self.0.legal.iter().map(|moves| moves[0]).collect();
        joint[mover.index()] = self.parse_move(mover, text)?;
        Ok(joint)
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        let same_words = self.owner().is(other.owner()) && self.words() == other.words();
        same_words
            || (self.__hash__() == other.__hash__() && self.owner() == other.owner() && self.facts() == other.facts())
    }
}

#[pymethods]
impl State {
    /// The game that it belongs to.
    #[getter]
    fn game(&self) -> Game {
        self.owner().clone()
    }

    /// The facts that hold, in order.
    #[getter]
    fn facts(&self) -> Vec<String> {
        terms::sorted(self.owner().core.facts(self.words()))
    }

    /// The joint moves that led here, from the initial state or from one that was set up or read from a batch.
    /// Equal states may have different ones.
    #[getter]
    pub fn history(&self) -> Vec<Vec<String>> {
        self.joints().into_iter().map(|joint| self.owner().joint_names(joint)).collect()
    }

    /// Whether play has ended: by the rules, or because a faulty sheet leaves a role without a move.
    #[getter]
    pub fn is_terminal(&self) -> bool {
        self.0.legal.iter().any(Vec::is_empty)
    }

    /// Each role's highest goal value, or 0 if it has none, as chance need not.
    #[getter]
    pub fn goals(&self, py: Python<'_>) -> PyResult<Vec<u32>> {
        let roles = self.owner().all_roles();
        self.owner().ask(py, self.words(), |machine| roles.map(|role| machine.goal(role).into()).collect())
    }

    /// The moves that a role may make, in order. There are none once play has ended.
    fn legal(&self, role: RoleRef) -> PyResult<Vec<String>> {
        let role = self.owner().role(&role)?;
        Ok(self.owner().move_names(role, self.moves(role)))
    }

    /// What the last step showed a role, in order. Like the history, it may differ between equal states.
    fn percepts(&self, role: RoleRef) -> PyResult<Vec<String>> {
        let role = self.owner().role(&role)?;
        Ok(self.0.history.last().map(|step| self.owner().percept_names(role, step.percepts(role))).unwrap_or_default())
    }

    /// All that a player knows of the match, in a game with percepts.
    fn view<'py>(&self, py: Python<'py>, role: RoleRef) -> PyResult<Bound<'py, PyAny>> {
        self.owner().check_percepts()?;
        let role = self.owner().player(&role)?;
        if self.0.origin.is_some() {
            return Err(bad_value("a view goes from the initial state, and this state's history does not"));
        }
        View::create(py, self.owner(), role, self.seen_by(role), self.moves(role))
    }

    /// The state after one move for each role. One move alone will do, if no other role has a choice.
    fn next(&self, py: Python<'_>, moves: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(text) = moves.extract::<String>() {
            return self.play(py, &self.complete(&text)?);
        }
        let help = "for action numbers, use `Encoding.next`";
        let wrong_type =
            |_| PyTypeError::new_err(format!("expected a move as a str, or a list of them, not {moves:?}; {help}"));
        self.play_text(py, &moves.extract::<Vec<String>>().map_err(wrong_type)?)
    }

    fn __hash__(&self) -> u64 {
        *self.0.hash.get_or_init(|| terms::hash(self.owner().core.facts(self.words()).iter().map(String::as_str)))
    }

    fn __str__(&self, py: Python<'_>) -> String {
        py.detach(|| self.owner().draw(&terms::sorted(self.owner().core.fact_terms(self.words()))))
    }

    fn __repr__(&self) -> String {
        format!("<ggp.State of {}: {}>", self.owner().name, self.facts().join(" "))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let origin = self.0.origin.as_ref().map(|words| terms::sorted(self.owner().core.facts(words)));
        pickles::reduce(py, ("State", self.game(), self.history(), origin))
    }

    fn __deepcopy__<'py>(this: Bound<'py, Self>, _memo: &Bound<'py, PyAny>) -> Bound<'py, Self> {
        this
    }
}

/// For pickles: the state in which just these facts hold.
#[pyfunction]
pub fn state_with_facts(py: Python<'_>, game: &Game, facts: Vec<String>) -> PyResult<State> {
    let facts: Vec<_> = facts.iter().map(|fact| Term::from(fact.as_str())).collect();
    State::at(py, game, &words_with_facts(&*game.core, &facts)?)
}

fn words_with_facts(game: &dyn ggp_runtime::Game, facts: &[Term]) -> PyResult<Vec<u64>> {
    game.state_with_facts(facts).map_err(bad_value)
}

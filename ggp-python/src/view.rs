//! What one role knows of a match with percepts: `ggp.View`, which is text, and so the same on every engine.

use ggp_runtime::{Move, Percept, Role};
use pyo3::prelude::*;

use crate::errors::bad_value;
use crate::game::{Game, RoleRef};
use crate::state::State;

#[derive(FromPyObject, IntoPyObject)]
pub struct View {
    game: Py<Game>,
    role: String,
    pub moves: Vec<String>,
    pub percepts: Vec<Vec<String>>,
    pub legal: Vec<String>,
}

/// A match, as the referee knows it or as one role does.
#[derive(FromPyObject)]
pub enum Position {
    State(Py<State>),
    View(View),
}

impl View {
    /// A `ggp.View` of a role's own moves and percepts, oldest first.
    pub fn create<'py, 's>(
        py: Python<'py>,
        game: &Game,
        role: Role,
        steps: impl Iterator<Item = (Move, &'s [Percept])>,
        legal: &[Move],
    ) -> PyResult<Bound<'py, PyAny>> {
        let (moves, percepts): (Vec<_>, Vec<_>) =
            steps.map(|(action, percepts)| (game.move_name(role, action), game.percept_names(role, percepts))).unzip();
        let (legal, role) = (game.move_names(role, legal), game.role_name(role).to_owned());
        let fields = Self { game: Py::new(py, game.clone())?, role, moves, percepts, legal }.into_pyobject(py)?;
        py.import("ggp._view")?.call_method("View", (), Some(&fields))
    }

    /// Refuses a view that is not that of `role` in `game`.
    pub fn check(&self, game: &Game, role: Role) -> PyResult<()> {
        game.check_same("view", self.game.get())?;
        game.check_percepts()?;
        if game.role(&RoleRef::Name(self.role.clone()))? != role {
            return Err(bad_value(format_args!("this view is of {}, not of {}", self.role, game.role_name(role))));
        }
        Ok(())
    }
}

/// For a view that was written by hand.
pub fn unknown_term(kind: &str, term: &str) -> PyErr {
    bad_value(format_args!("the view has `{term}`, which is no {kind} of this game"))
}

//! Many games of one sheet, stepped together. `ggp.Batch` turns its bytes into arrays.

mod arrays;
mod block;
mod deadlines;
mod hidden;
mod open;
mod output;
mod reader;
mod transpose;

use std::sync::Arc;

use ggp_runtime::Rng;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use self::arrays::Arrays;
use self::hidden::HiddenGames;
use self::open::OpenGames;
use crate::encoding::{Encoding, Tables};
use crate::errors::{IllegalMove, Unsupported, bad_value};
use crate::game::Game;
use crate::state::State;

const MOST_GAMES: usize = 1 << 20;
/// For the observations and masks of one step.
const MOST_BYTES: usize = 1 << 30;
/// Lanes cut off any game at this length.
const MOST_STEPS: u64 = 10_000;

type Buffers<'py> = [Bound<'py, PyByteArray>; 7];
/// An `i64` in the machine's order.
type Action = [u8; 8];

#[pyclass(module = "ggp._native")]
pub struct Batch {
    setup: Setup,
    games: Box<dyn Games>,
    rng: Rng,
    arrays: Arrays,
}

struct Setup {
    game: Game,
    tables: Arc<Tables>,
    size: usize,
    max_steps: u64,
    /// Whether every player is given an action, or only the one that has the turn.
    is_joint: bool,
    shows_endings: bool,
}

/// A way to keep the games of a batch.
trait Games: Send + Sync {
    /// Starts every game, with its chance from `rng`.
    fn restart(&mut self, setup: &Setup, rng: &mut Rng);

    /// Checks every action before it plays any. Games that end start again.
    fn step(&mut self, setup: &Setup, actions: &[Action]) -> PyResult<()>;

    /// Appends to arrays that are empty.
    fn show(&mut self, setup: &Setup, arrays: &mut Arrays);
}

impl Setup {
    /// The actions, observations and masks of one game.
    fn seats(&self) -> usize {
        if self.is_joint { self.tables.players.len() } else { 1 }
    }

    #[cold]
    fn illegal(&self, game: usize, player: usize, action: Action) -> PyErr {
        let action = i64::from_ne_bytes(action);
        let (role, term) = (self.game.role_name(self.tables.players[player]), self.tables.actions.describe(action));
        IllegalMove::new_err(format!("`{term}` (action {action}) is not legal for {role} in game {game}"))
    }
}

#[cold]
fn simultaneous(game: usize) -> PyErr {
    Unsupported::new_err(format!("several players have a choice in game {game}; use joint=True"))
}

impl Batch {
    /// Makes a change without the interpreter lock, and gives the arrays that follow it.
    fn show<'py>(
        &mut self,
        py: Python<'py>,
        change: impl FnOnce(&mut Self) -> PyResult<()> + Send,
    ) -> PyResult<Buffers<'py>> {
        py.detach(|| {
            change(self).map(|()| {
                self.arrays.clear();
                self.games.show(&self.setup, &mut self.arrays);
            })
        })?;
        Ok(self.arrays.bytes().map(|bytes| PyByteArray::new(py, bytes)))
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(
        py: Python<'_>,
        encoding: &Encoding,
        size: i64,
        joint: bool,
        max_steps: i64,
        final_observations: bool,
        seed: u64,
    ) -> PyResult<Self> {
        let max_steps = u64::try_from(max_steps).ok().filter(|steps| (1..=MOST_STEPS).contains(steps));
        let max_steps =
            max_steps.ok_or_else(|| bad_value(format_args!("`max_steps` must be from 1 to {MOST_STEPS}")))?;
        let (game, tables) = (encoding.game.clone(), Arc::clone(&encoding.tables));
        if State::initial(py, &game)?.is_terminal() {
            return Err(Unsupported::new_err("this game is over at its start"));
        }
        if !joint && !tables.conduct.takes_turns {
            return Err(Unsupported::new_err("the players of this game move at once; use joint=True"));
        }
        // With percepts, each player's observation is kept even while it is not shown.
        let viewers = if joint || encoding.recall.is_some() { tables.players.len() } else { 1 };
        let endings = if final_observations { tables.players.len() * encoding.size() } else { 0 };
        let most = MOST_GAMES.min(MOST_BYTES / (viewers * (encoding.size() + tables.actions.len()) + endings));
        let size = usize::try_from(size).ok().filter(|size| (1..=most).contains(size));
        let size = size.ok_or_else(|| bad_value(format_args!("a batch of this game has from 1 to {most} games")))?;
        let setup = Setup { game, tables, size, max_steps, is_joint: joint, shows_endings: final_observations };
        let mut games: Box<dyn Games> = match encoding.recall {
            Some(recall) => Box::new(HiddenGames::new(recall)),
            None => Box::new(OpenGames::new(&setup)),
        };
        // From a copy, so that the first `reset` gives what one with this seed would.
        let rng = Rng::new(seed);
        py.detach(|| games.restart(&setup, &mut rng.clone()));
        Ok(Self { setup, games, rng, arrays: Arrays::default() })
    }

    fn reset<'py>(&mut self, py: Python<'py>, seed: Option<u64>) -> PyResult<Buffers<'py>> {
        if let Some(seed) = seed {
            self.rng = Rng::new(seed);
        }
        self.show(py, |batch| {
            batch.games.restart(&batch.setup, &mut batch.rng);
            Ok(())
        })
    }

    fn step<'py>(&mut self, py: Python<'py>, actions: &[u8]) -> PyResult<Buffers<'py>> {
        let (actions, expected) = (actions.as_chunks().0, self.setup.size * self.setup.seats());
        if actions.len() != expected {
            return Err(bad_value(format_args!("expected {expected} actions, found {}", actions.len())));
        }
        self.show(py, |batch| batch.games.step(&batch.setup, actions))
    }
}

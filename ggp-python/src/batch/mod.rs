//! Many games of one sheet, stepped together on lanes. `ggp.Batch` turns its bytes into arrays.

mod actions;
mod arrays;
mod block;
mod games;
mod output;
mod percepts;
mod rows;
mod rules;
mod transpose;

use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock};
use std::thread;

use ggp_runtime::{Mask, Rng};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use self::arrays::Arrays;
use self::block::Block;
use self::games::{Games, in_parallel};
use self::rows::Rows;
pub use self::rules::Rules;
use self::rules::Scratch;
use crate::encoding::Encoding;
use crate::errors::{Unsupported, bad_value};
use crate::game::Game;
use crate::state::State;
use crate::tables::Tables;

const MOST_GAMES: usize = 1 << 20;
/// For the arrays of one step, and again for the games themselves.
const MOST_BYTES: usize = 1 << 30;
/// Lanes cut off any game at this length.
const MOST_STEPS: u64 = 10_000;
const MOST_THREADS: usize = 1024;
/// A thread is worth starting for so many bytes of a step's arrays.
const BYTES_A_THREAD: usize = 1 << 20;

/// They set apart the seeds that follow from one. Smaller numbers stand for blocks.
const RESET: u64 = 1 << 32;
const STEP: u64 = 2 << 32;
const GATHER: u64 = 3 << 32;
const MOVES: u64 = 4 << 32;

type Buffers<'py> = Vec<Bound<'py, PyByteArray>>;
/// The fields of [`Batch`] that chance comes from.
type Seeds = (u64, u64, u64);
/// Each game's state, with its age and the number of its start; the starts; and the seeds.
type Snapshot = (Vec<State>, Vec<(u64, u64)>, Vec<State>, Seeds);

#[pyclass(module = "ggp._native")]
#[derive(Clone)]
pub struct Batch {
    pub setup: Arc<Setup>,
    games: Games,
    seed: u64,
    /// The seed with which games last began.
    opening: u64,
    /// How many batches were gathered from it.
    gathered: u64,
}

/// What a batch shares with those that are gathered from it.
pub struct Setup {
    pub game: Game,
    pub tables: Arc<Tables>,
    rules: Arc<Rules>,
    starts: Rows,
    max_steps: u64,
    /// Whether every player is given an action, or only the one that has the turn.
    is_joint: bool,
    shows_endings: bool,
    threads: Option<usize>,
}

/// The options of `ggp.Batch`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Options {
    joint: bool,
    max_steps: i64,
    final_observations: bool,
    threads: Option<i64>,
}

impl Setup {
    fn new(py: Python<'_>, encoding: &Encoding, options: &Options) -> PyResult<Self> {
        let (game, tables) = (encoding.game.clone(), Arc::clone(&encoding.tables));
        if !options.joint && !tables.takes_turns() {
            return Err(Unsupported::new_err("the players of this game move at once; use joint=True"));
        }
        Ok(Self {
            max_steps: within("`max_steps`", options.max_steps, MOST_STEPS as usize)? as u64,
            threads: options.threads.map(|threads| within("`threads`", threads, MOST_THREADS)).transpose()?,
            rules: Arc::clone(tables.batch_rules(py, &game)?),
            game,
            tables,
            starts: Rows::default(),
            is_joint: options.joint,
            shows_endings: options.final_observations,
        })
    }

    /// The actions, observations and masks of one game.
    fn seats(&self) -> usize {
        if self.is_joint { self.tables.players().len() } else { 1 }
    }

    /// Whether games play on until a player has a choice. A joint batch does not, or all would learn whether any has one.
    fn skips(&self) -> bool {
        !self.is_joint && self.tables.recall().is_some()
    }

    fn bytes_a_game(&self) -> usize {
        arrays::widths(self).iter().sum()
    }

    fn check_size(&self, size: i64) -> PyResult<usize> {
        let in_blocks = MOST_BYTES / (Mask::LANES * size_of::<u64>() * self.rules.width) * Mask::LANES;
        within(
            "the size of a batch of this game",
            size,
            MOST_GAMES.min(MOST_BYTES / self.bytes_a_game()).min(in_blocks),
        )
    }

    fn threads_for(&self, size: usize) -> usize {
        static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));
        self.threads.unwrap_or_else(|| (size * self.bytes_a_game() / BYTES_A_THREAD).clamp(1, *CORES))
    }
}

impl Batch {
    /// The words of each game's state, in a game without percepts.
    pub fn state_words(&mut self) -> impl Iterator<Item = &[u64]> {
        self.games.rows(&self.setup).state_words(&self.setup)
    }

    /// Has `work` change each block and fill its arrays.
    fn change<'py>(
        &mut self,
        py: Python<'py>,
        work: impl Fn(&mut Scratch, usize, &mut Block, &mut Arrays) + Sync,
    ) -> PyResult<Buffers<'py>> {
        let (setup, games) = (&*self.setup, &mut self.games);
        arrays::make(py, setup, &block_sizes(games.size), |arrays| {
            let size = games.size;
            let parts = games.blocks_mut(setup).iter_mut().zip(arrays).enumerate().collect();
            in_parallel(setup, size, parts, |scratch, (nth, (block, mut arrays))| {
                work(scratch, nth, block, &mut arrays)
            });
        })
    }

    fn places(&self, indices: &[u8]) -> PyResult<Vec<usize>> {
        let size = self.games.size as i64;
        let place = |&index: &[u8; 8]| match i64::from_ne_bytes(index) {
            index if (-size..size).contains(&index) => Ok(if index < 0 { index + size } else { index } as usize),
            index => Err(PyIndexError::new_err(format!("there is no game {index} in a batch of {size}"))),
        };
        indices.as_chunks().0.iter().map(place).collect()
    }
}

#[pymethods]
impl Batch {
    /// `starts` has one state for all games, or one for each.
    #[new]
    fn new(
        py: Python<'_>,
        encoding: &Encoding,
        size: i64,
        starts: Vec<State>,
        options: Options,
        seed: u64,
    ) -> PyResult<Self> {
        let mut setup = Setup::new(py, encoding, &options)?;
        let size = setup.check_size(size)?;
        if ![1, size].contains(&starts.len()) {
            return Err(bad_value(format_args!("{size} games cannot have {} starts", starts.len())));
        }
        setup.starts = Rows::of(py, &setup, &starts)?;
        let rows = setup.starts.gather(setup.rules.width, &Vec::from_iter((0..starts.len()).cycle().take(size)));
        // The seed stays, so that the first `reset` gives what one with this seed would.
        let (mut games, opening) = (Games::new(&setup, rows), follow(seed, RESET));
        if setup.skips() {
            py.detach(|| {
                in_parallel(
                    &setup,
                    size,
                    games.blocks_mut(&setup).iter_mut().zip(0..).collect(),
                    |scratch, (block, nth)| {
                        block.restart(&setup, &mut scratch.lanes, block.all(), follow(opening, nth));
                    },
                )
            });
        }
        Ok(Self { setup: Arc::new(setup), games, seed, opening, gathered: 0 })
    }

    #[staticmethod]
    fn restore(py: Python<'_>, encoding: &Encoding, options: Options, snapshot: Snapshot) -> PyResult<Self> {
        let (mut setup, (states, tallies, starts, (seed, opening, gathered))) =
            (Setup::new(py, encoding, &options)?, snapshot);
        let is_sound = |&(age, start): &(u64, u64)| age <= setup.max_steps && start < starts.len() as u64;
        if setup.check_size(states.len() as i64)? != tallies.len() || !tallies.iter().all(is_sound) {
            return Err(bad_value("this batch is damaged: its ages and starts do not fit its games"));
        }
        setup.starts = Rows::of(py, &setup, &starts)?;
        let mut rows = Rows::of(py, &setup, &states)?;
        rows.set_tallies(&setup, &tallies);
        Ok(Self { games: Games::new(&setup, rows), setup: Arc::new(setup), seed, opening, gathered })
    }

    fn snapshot(&mut self, py: Python<'_>) -> PyResult<Snapshot> {
        let (setup, seeds) = (&*self.setup, (self.seed, self.opening, self.gathered));
        let rows = self.games.rows(setup);
        Ok((rows.states(py, setup)?, rows.tallies(setup), setup.starts.states(py, setup)?, seeds))
    }

    fn states(&mut self, py: Python<'_>) -> PyResult<Vec<State>> {
        self.games.rows(&self.setup).states(py, &self.setup)
    }

    fn copy(&self) -> Self {
        self.clone()
    }

    fn gather(&mut self, indices: &[u8], seed: Option<u64>) -> PyResult<Self> {
        let (places, setup) = (self.places(indices)?, Arc::clone(&self.setup));
        setup.check_size(places.len() as i64)?;
        let games = Games::new(&setup, self.games.rows(&setup).gather(setup.rules.width, &places));
        self.gathered = self.gathered.wrapping_add(1);
        let seed = seed.unwrap_or_else(|| follow(follow(self.seed, GATHER), self.gathered));
        Ok(Self { setup, games, seed, opening: follow(seed, GATHER), gathered: 0 })
    }

    /// `other` must have the same options, and an encoding that was made with the same.
    fn scatter(&mut self, py: Python<'_>, indices: &[u8], other: &mut Self) -> PyResult<()> {
        let (places, setup, theirs) = (self.places(indices)?, &*self.setup, &*other.setup);
        if places.len() != other.games.size {
            return Err(bad_value(format_args!("{} games do not fit {} places", other.games.size, places.len())));
        }
        let (mut adopted, mut rows) = (None, other.games.rows(theirs));
        // Another loading of the sheet may lay out its states in another way.
        if !Arc::ptr_eq(&setup.rules, &theirs.rules) {
            let new = adopted.insert(Rows::of(py, setup, &rows.states(py, theirs)?)?);
            new.set_tallies(setup, &rows.tallies(theirs));
            rows = new;
        }
        self.games.rows_mut(setup).scatter(setup, &places, rows);
        Ok(())
    }

    fn observe<'py>(&mut self, py: Python<'py>) -> PyResult<Buffers<'py>> {
        let (setup, games) = (&*self.setup, &mut self.games);
        arrays::make(py, setup, &block_sizes(games.size), |arrays| {
            let size = games.size;
            in_parallel(
                setup,
                size,
                games.blocks(setup).iter().zip(arrays).collect(),
                |scratch, (block, mut arrays)| {
                    scratch.output.show_endings(setup, block, Mask::ALL, &mut arrays);
                    scratch.output.show_positions(setup, block, &mut arrays);
                },
            );
        })
    }

    fn reset<'py>(&mut self, py: Python<'py>, seed: Option<u64>) -> PyResult<Buffers<'py>> {
        let (setup, seed) = (Arc::clone(&self.setup), follow(seed.unwrap_or(self.seed), RESET));
        let buffers = self.change(py, |Scratch { lanes, output }, nth, block, arrays| {
            block.restart(&setup, lanes, block.all(), follow(seed, nth as u64));
            output.show_endings(&setup, block, Mask::ALL, arrays);
            output.show_positions(&setup, block, arrays);
        })?;
        (self.seed, self.opening) = (seed, seed);
        Ok(buffers)
    }

    fn step<'py>(&mut self, py: Python<'py>, actions: &[u8], restart: bool) -> PyResult<Buffers<'py>> {
        let (setup, (actions, _)) = (Arc::clone(&self.setup), actions.as_chunks());
        if actions.len() != self.games.size * setup.seats() {
            return Err(bad_value(format_args!("{} actions do not fit {} games", actions.len(), self.games.size)));
        }
        let chosen = py.detach(|| {
            let blocks = self.games.blocks(&setup).iter().zip(actions.chunks(Mask::LANES * setup.seats())).enumerate();
            let chosen = blocks.map(|(nth, (block, given))| actions::choose(&setup, block, nth * Mask::LANES, given));
            chosen.collect::<PyResult<Vec<_>>>()
        })?;
        let (seed, before) = (follow(self.seed, STEP), self.opening);
        let buffers = self.change(py, |Scratch { lanes, output }, nth, block, arrays| {
            let (running, opening) = (block.running(), follow(seed, nth as u64));
            block.step(&setup, lanes, &chosen[nth], follow(opening, MOVES), follow(before, nth as u64));
            output.show_endings(&setup, block, running, arrays);
            if restart {
                block.restart(&setup, lanes, block.ended(), opening);
            }
            output.show_positions(&setup, block, arrays);
        })?;
        (self.seed, self.opening) = (seed, seed);
        Ok(buffers)
    }
}

fn block_sizes(size: usize) -> Vec<usize> {
    (0..size).step_by(Mask::LANES).map(|first| Mask::LANES.min(size - first)).collect()
}

/// The seed that follows from `seed` for one purpose.
fn follow(seed: u64, purpose: u64) -> u64 {
    Rng::new(Rng::new(seed).next_u64() ^ purpose).next_u64()
}

fn within(what: &str, given: i64, most: usize) -> PyResult<usize> {
    let number = usize::try_from(given).ok().filter(|number| (1..=most).contains(number));
    number.ok_or_else(|| bad_value(format_args!("{what} must be from 1 to {most}")))
}

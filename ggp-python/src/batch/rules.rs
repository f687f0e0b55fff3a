//! The game that a batch's lanes run, and how a game of the batch is laid out in bits.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use ggp_analysis::encoding::{Encoding, Home};
use ggp_runtime::{Game, Lanes, Move, Role, Simd, Stop, Term};
use pyo3::PyResult;

use super::output::Output;
use super::percepts::with_percepts_as_facts;
use crate::errors::{self, Unsupported};
use crate::interrupt::lock;

/// The bits of the tally that count a game's steps.
pub const AGE: Range<usize> = 0..14;
/// Those that have the number of its start.
pub const START: Range<usize> = 32..53;

/// A game is a row of words: its state, a tally, and with percepts each player's observation.
pub struct Rules {
    /// Lanes have no percepts, so in a game that has any, this is a copy that keeps them as facts.
    pub game: Arc<dyn Game>,
    /// By role, the action of each of that game's moves.
    pub actions: Vec<Vec<usize>>,
    /// Of each fact, or of each player's percepts.
    pub homes: Vec<Home>,
    /// The place of the tally in a row, which is the length of a state.
    pub tally: usize,
    pub width: usize,
    idle: Mutex<Vec<Scratch>>,
}

/// What one thread steps games with.
pub struct Scratch {
    pub lanes: Lanes,
    pub output: Output,
}

impl Rules {
    pub fn new(own: Arc<dyn Game>, encoding: &Encoding, stop: Stop) -> PyResult<Self> {
        let (players, percepts) = (encoding.players(), encoding.percepts());
        let (game, homes) = if own.has_percepts() {
            let (game, relation) = with_percepts_as_facts(&*own, stop).map_err(errors::from_compiler)?;
            let number = |fact: &Term| match fact.args() {
                [role, percept] if fact.name() == relation => {
                    Some(encoding.player(game.find_role(role)?)? * percepts.len() + percepts.find(percept)?)
                }
                _ => None,
            };
            let homes = Home::all(&*game, players.len() * percepts.len(), number);
            (game, homes)
        } else {
            let homes = Home::all(&*own, encoding.facts().len(), |fact| encoding.facts().find(fact));
            (own, homes)
        };
        let of_role = |role: Role| {
            let moves = (0..game.move_count(role)?).map(|index| game.move_term(role, Move::new(index)));
            moves.map(|term| encoding.moves_of(role).find(&term?)).collect()
        };
        let actions = Role::all(game.roles().len()).map(of_role).collect::<Option<_>>();
        let actions = actions.ok_or_else(|| Unsupported::new_err("the moves of this game differ on lanes"))?;
        let (tally, recalled) = (game.initial().len(), encoding.recall().map_or(0, |it| players.len() * it.entries()));
        Ok(Self { game, actions, homes, tally, width: tally + 1 + recalled.div_ceil(64), idle: Mutex::default() })
    }

    /// The places of some bits of the tally in a row.
    pub fn in_tally(&self, bits: Range<usize>) -> Range<usize> {
        64 * self.tally + bits.start..64 * self.tally + bits.end
    }

    /// The first bit of the players' observations in a row.
    pub fn recalled(&self) -> usize {
        64 * (self.tally + 1)
    }

    /// Lends scratch space, which is kept for the next step of any batch.
    pub fn with_scratch<T>(&self, work: impl FnOnce(&mut Scratch) -> T) -> T {
        let idle = lock(&self.idle).pop();
        let mut scratch = idle.unwrap_or_else(|| Scratch {
            lanes: self.game.lanes(Simd::best()).expect("an engine that lists its moves has lanes"),
            output: Output::default(),
        });
        let result = work(&mut scratch);
        lock(&self.idle).push(scratch);
        result
    }
}
